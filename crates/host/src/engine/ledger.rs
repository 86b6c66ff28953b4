//! What the host remembers of one routine: who agreed to it, and which of its slots are dealt with.

use formats::schedule::Schedule;
use protocol::{Millis, Mode, Routine, RoutineState, Run, RunOutcome, SessionId};
use serde::{Deserialize, Serialize};

const DAY: Millis = 24 * 3600 * 1000;
/// Editors and sync clients take a file away for a moment.
const BRIEF_ABSENCE: Millis = 5 * 60 * 1000;
const RUNS_KEPT: usize = 30;
const FAILURES_ALLOWED: u32 = 3;
const MISSES_COUNTED: usize = 1000;

/// Stored as JSON: a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub name: String,
    /// The version that a person agreed to.
    consent: Option<Routine>,
    paused: bool,
    failures: u32,
    /// While it is scheduled: its cron and zone, and the time up to which its slots are dealt with.
    clock: Option<(String, Millis)>,
    gone_since: Option<Millis>,
    /// When the present 24 hours began, and the runs in them.
    day: (Millis, u32),
    /// Newest first.
    pub history: Vec<Run>,
}

impl Ledger {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Other words could do anything with the right to write, so only a read-only routine's may change. How often it
    /// runs, and on whose account, never does.
    fn covers(&self, routine: &Routine) -> bool {
        self.consent.as_ref().is_some_and(|agreed| {
            let is_same_task = *agreed == Routine { approve: agreed.approve, ..routine.clone() };
            let is_same_cost =
                (&agreed.cron, &agreed.timezone, agreed.vendor) == (&routine.cron, &routine.timezone, routine.vendor);
            routine.mode() == Mode::ReadOnly && is_same_cost
                || is_same_task && routine.mode().reach() <= agreed.mode().reach()
        })
    }

    pub fn state(&self, routine: &Routine, is_active: bool) -> RoutineState {
        match () {
            () if !self.covers(routine) => RoutineState::Unconfirmed,
            () if !is_active => RoutineState::Dormant,
            () if self.paused => RoutineState::Paused,
            () if self.is_failing() => RoutineState::Failing,
            () => RoutineState::Scheduled,
        }
    }

    pub fn is_failing(&self) -> bool {
        self.failures >= FAILURES_ALLOWED
    }

    pub fn confirm(&mut self, routine: &Routine) {
        (self.name, self.consent, self.failures) = (routine.name.clone(), Some(routine.clone()), 0);
        self.gone_since = None;
    }

    pub fn set_paused(&mut self, paused: bool) {
        (self.paused, self.failures) = (paused, 0);
    }

    /// Returns whether it is still worth keeping.
    pub fn note_absent(&mut self, now: Millis) -> bool {
        now - *self.gone_since.get_or_insert(now) < 30 * DAY
    }

    /// Rights that were given up are not still there to take back.
    pub fn note_present(&mut self, routine: &Routine, now: Millis) {
        if self.gone_since.take().is_some_and(|since| now - since > BRIEF_ABSENCE) {
            (self.consent, self.clock) = (None, None);
        }
        if self.covers(routine) {
            self.consent = Some(routine.clone());
        }
    }

    pub fn stop_clock(&mut self) {
        self.clock = None;
    }

    pub fn next(&self, schedule: &Schedule) -> Option<Millis> {
        schedule.after(self.clock.as_ref()?.1).next()
    }

    /// The latest slot that has passed, if it is at most `grace` old. Earlier ones are noted as missed.
    /// It stays due until it is given to [`Self::fill`].
    pub fn due(&mut self, cron: &str, schedule: &Schedule, now: Millis, grace: Millis) -> Option<Millis> {
        let timing = format!("{cron} {}", schedule.zone_name());
        // A clock that is set back a little repeats no slot; one that was far ahead must not block them all.
        let known = self.clock.take().filter(|(known, seen)| *known == timing && *seen < now + DAY);
        let mut seen = known.map_or(now, |(_, seen)| seen);
        let due = schedule.after(seen.max(now - grace - 1)).take_while(|slot| *slot <= now).last();
        let missed_until = due.map_or(now, |slot| slot - 1);
        let missed = Vec::from_iter(schedule.after(seen).take_while(|slot| *slot <= missed_until).take(MISSES_COUNTED));
        if let Some(&at) = missed.last() {
            self.add(Run { at, slots: missed.len() as u32, outcome: RunOutcome::Missed, session: None });
            seen = missed_until;
        }
        self.clock = Some((timing, seen));
        due
    }

    pub fn is_running(&self) -> bool {
        self.history.iter().any(|run| run.outcome == RunOutcome::Running)
    }

    /// Why a slot that is due must be skipped.
    pub fn obstacle(&self, now: Millis, runs_per_day: u32) -> Option<RunOutcome> {
        let is_spent = (0..DAY).contains(&(now - self.day.0)) && self.day.1 >= runs_per_day;
        self.is_running().then_some(RunOutcome::Overlapped).or(is_spent.then_some(RunOutcome::TooOften))
    }

    pub fn fill(&mut self, slot: Millis, outcome: RunOutcome, session: Option<SessionId>) {
        self.clock.iter_mut().for_each(|clock| clock.1 = slot);
        if session.is_some() {
            self.day = if (0..DAY).contains(&(slot - self.day.0)) { (self.day.0, self.day.1 + 1) } else { (slot, 1) };
        }
        self.add(Run { at: slot, slots: 1, outcome, session });
    }

    pub fn add(&mut self, run: Run) {
        match self.history.first_mut() {
            Some(last) if run.session.is_none() && last.session.is_none() && last.outcome == run.outcome => {
                *last = Run { slots: last.slots.saturating_add(run.slots), ..run };
            }
            _ => self.history.insert(0, run),
        }
    }

    /// Returns the sessions of the runs that are too old to keep.
    pub fn finish(&mut self, session: &SessionId, outcome: RunOutcome) -> Vec<SessionId> {
        let Some(run) = self.history.iter_mut().find(|run| run.session.as_ref() == Some(session)) else {
            return Vec::new();
        };
        run.outcome = outcome;
        match outcome {
            RunOutcome::Failed => self.failures += 1,
            RunOutcome::Done => self.failures = 0,
            _ => {}
        }
        self.history.drain(self.history.len().min(RUNS_KEPT)..).filter_map(|run| run.session).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::StdRng};
    use std::collections::BTreeMap;

    const HOUR: Millis = 3600 * 1000;
    /// 2027-01-01, 00:00 in New York.
    const NEW_YEAR: Millis = 1_798_779_600_000;

    /// Lives through 2027 with a restart before every look, and up to `outage` lost at a time.
    /// Returns the slots that ran, as local times, and how many were noted as missed.
    fn year(cron: &str, outage: Millis) -> (Vec<String>, usize) {
        let schedule = Schedule::new(cron, Some("America/New_York")).unwrap();
        let (mut random, mut now, end) = (StdRng::seed_from_u64(7), NEW_YEAR - 1, NEW_YEAR + 365 * DAY - 1);
        let (mut stored, mut ran, mut missed) = (serde_json::to_string(&Ledger::default()).unwrap(), Vec::new(), 0);
        loop {
            let mut ledger: Ledger = serde_json::from_str(&stored).unwrap();
            if let Some(slot) = ledger.due(cron, &schedule, now, HOUR) {
                ledger.fill(slot, RunOutcome::Done, Some(SessionId::from_random(1)));
                ran.push(schedule.iso(slot));
            }
            missed += ledger
                .history
                .drain(..)
                .filter(|run| run.session.is_none())
                .map(|run| run.slots as usize)
                .sum::<usize>();
            stored = serde_json::to_string(&ledger).unwrap();
            if now == end {
                return (ran, missed);
            }
            let next = ledger.next(&schedule).unwrap();
            // Woken early, on time or late, or with the clock set back.
            let choices = [random.random_range(now..next), next, next + random.random_range(0..outage), now - HOUR / 4];
            now = choices[random.random_range(0..4)].min(end);
        }
    }

    #[test]
    fn a_year_with_restarts_and_both_clock_changes_fires_each_slot_once() {
        for (time, cron) in [("02:30", "30 2 * * *"), ("01:30", "30 1 * * *"), ("08:00", "0 8 * * *")] {
            let (ran, missed) = year(cron, HOUR);
            let by_day = BTreeMap::from_iter(ran.iter().map(|slot| (&slot[..10], &slot[11..16])));
            assert_eq!((ran.len(), by_day.len(), missed), (365, 365, 0), "{cron}");
            let shifted = Vec::from_iter(by_day.into_iter().filter(|(_, at)| *at != time));
            assert_eq!(shifted, if time == "02:30" { &[("2027-03-14", "03:00")][..] } else { &[] });
        }
        let (hourly, missed) = year("15 * * * *", HOUR / 2);
        assert_eq!((hourly.len(), missed), (365 * 24, 0));
        assert_eq!(year("0 19 * * 1-5", HOUR).0.len(), 261);
    }

    #[test]
    fn after_long_outages_every_slot_either_ran_or_shows_as_missed() {
        for (cron, slots) in [("30 2 * * *", 365), ("*/20 * * * *", 365 * 72)] {
            let (mut ran, missed) = year(cron, 3 * DAY);
            ran.dedup();
            assert!(missed > 0 && !ran.is_empty());
            assert_eq!(ran.len() + missed, slots, "{cron}");
        }
    }

    #[test]
    fn runs_stop_at_the_daily_limit_and_begin_again_a_day_later() {
        let mut ledger = Ledger::default();
        (0..3).for_each(|run| ledger.fill(NEW_YEAR + run * HOUR, RunOutcome::Done, Some(SessionId::from_random(1))));
        assert_eq!([4, 3].map(|limit| ledger.obstacle(NEW_YEAR + 3 * HOUR, limit)), [None, Some(RunOutcome::TooOften)]);
        assert_eq!(ledger.obstacle(NEW_YEAR + DAY, 3), None);
    }

    #[test]
    fn consent_covers_nothing_wider_than_what_a_person_saw() {
        let with =
            |approve, prompt: &str| Routine { approve: Some(approve), prompt: prompt.into(), ..Routine::default() };
        let mut ledger = Ledger::default();
        assert!(!ledger.covers(&with(Mode::ReadOnly, "a")));
        ledger.confirm(&with(Mode::Edits, "a"));
        assert!(ledger.covers(&with(Mode::Ask, "a")) && ledger.covers(&with(Mode::ReadOnly, "b")));
        assert!(!ledger.covers(&with(Mode::All, "a")) && !ledger.covers(&with(Mode::Edits, "b")));
        assert!(!ledger.covers(&Routine { cron: "* * * * *".into(), ..with(Mode::ReadOnly, "a") }));
        ledger.note_present(&with(Mode::Ask, "a"), 0);
        assert!(!ledger.covers(&with(Mode::Edits, "a")));
        for (absence, is_covered) in [(1000, true), (DAY, false)] {
            ledger.note_absent(0);
            ledger.note_present(&with(Mode::Ask, "a"), absence);
            assert_eq!(ledger.covers(&with(Mode::Ask, "a")), is_covered);
        }
    }
}
