//! Running routines when they are due. The engine sleeps until then, so an idle host spends nothing.

use super::{Core, Placed, ledger::Ledger};
use formats::schedule::Schedule;
use protocol::{
    BotId, CommandId, Message, Millis, Refusal, Reply, Routine, RoutineState, RoutineView, Run, RunOutcome, SessionId,
    Settings, Source,
};

/// While the host has no room for a run.
const RETRY_MILLIS: Millis = 15_000;
/// Whatever is configured, a slot is not missed for being noticed a moment late.
const LEAST_GRACE_MILLIS: Millis = 90_000;

fn key(bot: &BotId) -> String {
    format!("routines/{bot}")
}

fn ledger_for<'a>(ledgers: &'a mut Vec<Ledger>, name: &str) -> &'a mut Ledger {
    let at = ledgers.iter().position(|ledger| ledger.name == name).unwrap_or_else(|| {
        ledgers.push(Ledger::new(name));
        ledgers.len() - 1
    });
    &mut ledgers[at]
}

impl Core {
    fn ledgers(&self, bot: &BotId) -> Reply<Vec<Ledger>> {
        Ok(self.shared.store.memo(&key(bot))?.unwrap_or_default())
    }

    fn change_ledgers<T>(
        &mut self,
        bot: &BotId,
        change: impl FnOnce(&mut Self, &mut Vec<Ledger>) -> Reply<T>,
    ) -> Reply<T> {
        let before = self.ledgers(bot)?;
        let mut ledgers = before.clone();
        let result = change(self, &mut ledgers)?;
        if ledgers != before {
            self.shared.store.set_memo(&key(bot), &ledgers)?;
            self.shared.roster.revision += 1;
            self.shared.views_changed();
        }
        Ok(result)
    }

    pub fn schedule(&self, cron: &str, zone: Option<&str>) -> Reply<Schedule> {
        Schedule::new(cron, zone.or(self.shared.config.zone()))
    }

    fn routine(&self, bot: &BotId, name: &str) -> Reply<Routine> {
        let routines = &self.shared.placed(bot)?.settings.routines;
        routines
            .iter()
            .find(|routine| routine.name == vault::nfc(name))
            .cloned()
            .ok_or_else(|| Refusal::NoRoutine(name.into()))
    }

    fn start_run(&mut self, bot: &BotId, id: CommandId, routine: &Routine) -> Reply<SessionId> {
        let settings = Settings { mode: routine.mode(), ..self.new_settings(bot, routine.vendor) };
        let message =
            Message { source: Some(Source::Routine(routine.name.clone())), ..Message::new(id, &routine.prompt) };
        self.assign(bot, None, settings, message)
    }

    /// Returns when it next needs looking at.
    fn tend(&mut self, placed: &Placed, routine: &Routine, ledger: &mut Ledger) -> Reply<Option<Millis>> {
        let (now, limits) = (self.shared.now, &self.shared.config.limits);
        ledger.note_present(routine, now);
        if ledger.state(routine, placed.entry.active) != RoutineState::Scheduled {
            ledger.stop_clock();
            return Ok(None);
        }
        let schedule = self.schedule(&routine.cron, routine.timezone.as_deref())?;
        let grace = LEAST_GRACE_MILLIS.max(Millis::from(limits.catch_up_seconds) * 1000);
        if let Some(slot) = ledger.due(&routine.cron, &schedule, now, grace) {
            match ledger.obstacle(now, limits.runs_per_day) {
                Some(obstacle) => ledger.fill(slot, obstacle, None),
                None => match self.start_run(&placed.entry.id, CommandId::from_random(rand::random()), routine) {
                    Ok(session) => ledger.fill(slot, RunOutcome::Running, Some(session)),
                    Err(failure) if failure.is_of_a_database() => return Err(failure),
                    Err(_) => return Ok(Some(now + RETRY_MILLIS)),
                },
            }
        }
        Ok(ledger.next(&schedule))
    }

    pub(super) fn tend_routines(&mut self) -> Reply<()> {
        let mut wake_ups = Vec::new();
        for placed in self.roster().to_vec() {
            let routines = &placed.settings.routines;
            self.change_ledgers(&placed.entry.id, |core, ledgers| {
                let is_listed = |ledger: &Ledger| routines.iter().any(|routine| routine.name == ledger.name);
                ledgers.retain_mut(|ledger| is_listed(ledger) || ledger.note_absent(core.shared.now));
                routines.iter().try_for_each(|routine| {
                    core.tend(&placed, routine, ledger_for(ledgers, &routine.name)).map(|at| wake_ups.extend(at))
                })
            })?;
        }
        self.routines_due = wake_ups.into_iter().min().unwrap_or(Millis::MAX);
        self.plan_wake_up();
        Ok(())
    }

    /// Returns whether that was one failure too many.
    pub(super) fn finish_run(&mut self, bot: &BotId, session: &SessionId, outcome: RunOutcome) -> Reply<bool> {
        let failing =
            |core: &Self| core.ledgers(bot).map(|ledgers| ledgers.iter().filter(|ledger| ledger.is_failing()).count());
        let failing_before = failing(self)?;
        let too_old = self.change_ledgers(bot, |_, ledgers| {
            Ok(Vec::from_iter(ledgers.iter_mut().flat_map(|ledger| ledger.finish(session, outcome))))
        })?;
        for id in too_old {
            if self.sessions.get(&id).is_some_and(|old| old.record.origin.is_some() && old.record.errand.is_none()) {
                self.sessions.remove(&id);
                self.shared.store.delete_session(&id)?;
            }
        }
        self.routines_due = self.shared.now;
        Ok(failing(self)? > failing_before)
    }

    pub(super) fn routine_notice(&self, placed: &Placed) -> Reply<Option<RoutineState>> {
        if placed.settings.routines.is_empty() || !placed.entry.active {
            return Ok(None);
        }
        let mut ledgers = self.ledgers(&placed.entry.id)?;
        let mut states =
            placed.settings.routines.iter().map(|routine| ledger_for(&mut ledgers, &routine.name).state(routine, true));
        Ok(states.find(|state| matches!(state, RoutineState::Unconfirmed | RoutineState::Failing)))
    }

    pub fn routines(&self, bot: &BotId) -> Reply<Vec<RoutineView>> {
        let (placed, mut ledgers) = (self.shared.placed(bot)?, self.ledgers(bot)?);
        let view = |routine: &Routine| {
            let ledger = ledger_for(&mut ledgers, &routine.name);
            let schedule = self.schedule(&routine.cron, routine.timezone.as_deref())?;
            let next = ledger.next(&schedule).or_else(|| schedule.after(self.shared.now).next());
            let (state, history) = (ledger.state(routine, placed.entry.active), ledger.history.clone());
            Ok(RoutineView { routine: routine.clone(), state, next: next.map(|at| (at, schedule.iso(at))), history })
        };
        placed.settings.routines.iter().map(view).collect()
    }

    /// A person has seen exactly this version. It takes over the history of the routine called `was`.
    pub fn confirm_routine(&mut self, bot: &BotId, was: &str, routine: &Routine) -> Reply<()> {
        if self.routine(bot, &routine.name)? != *routine {
            return Err(Refusal::RoutineChanged);
        }
        self.change_ledgers(bot, |_, ledgers| {
            ledgers.retain(|ledger| ledger.name == was || ledger.name != routine.name);
            ledger_for(ledgers, was).confirm(routine);
            Ok(())
        })?;
        self.tend_routines()
    }

    pub fn forget_routine(&mut self, bot: &BotId, name: &str) -> Reply<()> {
        self.change_ledgers(bot, |_, ledgers| {
            ledgers.retain(|ledger| ledger.name != name);
            Ok(())
        })
    }

    pub fn pause_routine(&mut self, bot: &BotId, name: &str, paused: bool) -> Reply<()> {
        let routine = self.routine(bot, name)?;
        self.change_ledgers(bot, |_, ledgers| {
            ledger_for(ledgers, &routine.name).set_paused(paused);
            Ok(())
        })?;
        self.tend_routines()
    }

    pub fn run_routine(&mut self, id: CommandId, bot: &BotId, name: &str) -> Reply<SessionId> {
        if let Some(session) = self.shared.store.command(&id)? {
            return Ok(session);
        }
        let routine = self.routine(bot, name)?;
        self.change_ledgers(bot, |core, ledgers| {
            let ledger = ledger_for(ledgers, &routine.name);
            if ledger.state(&routine, true) == RoutineState::Unconfirmed {
                return Err(Refusal::Unconfirmed(name.into()));
            }
            if ledger.is_running() {
                return Err(Refusal::StillRunning(name.into()));
            }
            let session = core.start_run(bot, id.clone(), &routine)?;
            ledger.add(Run {
                at: core.shared.now,
                slots: 1,
                outcome: RunOutcome::Running,
                session: Some(session.clone()),
            });
            core.shared.store.add_command(&id, &session).map(|()| session)
        })
    }
}
