//! Which session a message or a command goes to, and whether the host has room for it.

use super::{Core, session::Session};
use protocol::{
    Agent, BotId, Choices, CommandId, Focus, Outgoing, Refusal, Reply, RunOutcome, SessionCommand, SessionId, Settings,
    Target,
};
use store::SessionRecord;
use text::Lang;

impl Core {
    /// `None` when a message to `focus` would start a new session.
    pub(super) fn session_at(&self, focus: &Focus, agent: Option<Agent>) -> Option<&Session> {
        let ours = |session: &&Session| session.record.bot == focus.bot && !session.is_draft();
        match &focus.target {
            Target::New => None,
            Target::Session(id) => self.sessions.get(id).filter(ours),
            Target::Latest => {
                let fitting = self
                    .sessions
                    .values()
                    .filter(ours)
                    .filter(|session| session.record.origin.is_none())
                    .filter(|session| agent.is_none_or(|agent| session.record.settings.agent == agent));
                fitting.max_by_key(|session| (session.record.spoken_to, &session.record.id))
            }
        }
    }

    /// Names the session that `focus` stands for, once there is one. A new one is known by its `first` message.
    pub fn pin(&self, focus: &mut Focus, first: Option<&CommandId>) -> Reply<()> {
        let session = match (&focus.target, first) {
            (Target::New, Some(first)) => self.shared.store.command(first)?,
            _ => self.session_at(focus, None).map(|session| session.record.id.clone()),
        };
        session.into_iter().for_each(|session| focus.target = Target::Session(session));
        Ok(())
    }

    /// A new session uses its bot's `vendor`, or else the agent that it used last, if that is still installed.
    pub(super) fn new_settings(&self, bot: &BotId, agent: Option<Agent>) -> Settings {
        let installed = &self.shared.installed;
        let last = self
            .sessions_of(bot)
            .filter(|session| session.record.origin.is_none())
            .max_by_key(|session| session.record.spoken_to)
            .map(|session| session.record.settings.agent);
        let usual = last.filter(|agent| installed.contains(agent)).or(installed.first().copied());
        let vendor = self.shared.placed(bot).ok().and_then(|placed| placed.settings.vendor);
        self.shared.config.defaults(agent.or(vendor).or(usual).unwrap_or_default())
    }

    /// The session for `focus`, with `choices` applied. A new one is a draft until it gets a message.
    fn open_session(&mut self, focus: &Focus, choices: &Choices) -> Reply<SessionId> {
        let placed = self.shared.placed(&focus.bot)?;
        if !placed.entry.active {
            return Err(Refusal::NotStarted(placed.path()));
        }
        if let Some(session) = self.session_at(focus, choices.agent) {
            return Ok(session.record.id.clone());
        }
        if let Target::Session(_) = focus.target {
            return Err(Refusal::NoSession);
        }
        let (folder, settings) = (placed.path(), self.new_settings(&focus.bot, choices.agent));
        let is_ours = |draft: &&mut Session| {
            draft.is_draft() && draft.record.bot == focus.bot && draft.record.settings.agent == settings.agent
        };
        if let Some(draft) = self.sessions.values_mut().find(is_ours) {
            draft.record.settings = settings;
            return Ok(draft.record.id.clone());
        }
        Ok(self.add_draft(&focus.bot, folder, settings))
    }

    pub(super) fn add_draft(&mut self, bot: &BotId, folder: String, settings: Settings) -> SessionId {
        let id = SessionId::from_random(rand::random());
        self.sessions.insert(id.clone(), Session::draft(SessionRecord::new(id.clone(), bot.clone(), folder, settings)));
        self.touched.insert(id.clone());
        id
    }

    /// Refuses to set `id` to work when the host is closing or full.
    pub(super) fn admit(&self, id: &SessionId) -> Reply<()> {
        let (session, limits) = (self.sessions.get(id).ok_or(Refusal::NoSession)?, &self.shared.config.limits);
        let placed = self.shared.placed(&session.record.bot)?;
        let working = self.sessions.values().filter(|other| self.shared.state_of(other).is_working());
        if let Some(failure) = &self.shared.storage_failure {
            Err(failure.clone())
        } else if self.shared.closing {
            Err(Refusal::ShuttingDown)
        } else if !placed.entry.active {
            Err(Refusal::NotStarted(placed.path()))
        } else if self.shared.state_of(session).is_working() {
            Ok(())
        } else if working.clone().filter(|other| other.record.bot == session.record.bot).count()
            >= limits.working_per_bot
        {
            Err(Refusal::BotBusy(limits.working_per_bot))
        } else if working.count() >= limits.working {
            Err(Refusal::HostBusy(limits.working))
        } else {
            let free_mib = (!session.has_worker())
                .then(agents::free_memory_mib)
                .flatten()
                .filter(|free| *free < limits.free_memory_mib);
            free_mib.map_or(Ok(()), |free_mib| Err(Refusal::LowMemory { free_mib }))
        }
    }

    /// Puts the longest-idle workers to sleep when there are more than may work at once.
    pub(super) fn make_room(&mut self) -> Reply<()> {
        let resident = self.sessions.values().filter(|session| session.has_live_worker());
        let surplus = resident.clone().count().saturating_sub(self.shared.config.limits.working);
        let mut idle: Vec<_> = resident
            .filter_map(|session| Some((session.idle_since(&self.shared)?, session.record.id.clone())))
            .collect();
        idle.sort();
        idle.iter().take(surplus).try_for_each(|(_, id)| self.desk(id)?.end_worker(false))
    }

    pub fn warm(&mut self, focus: &Focus, choices: &Choices) -> Reply<()> {
        let id = self.open_session(focus, choices)?;
        self.admit(&id)?;
        let mut desk = self.desk(&id)?;
        if desk.session.is_draft() {
            desk.configure(choices)?;
        }
        desk.warm();
        Ok(())
    }

    pub fn send(&mut self, Outgoing { to, message, choices }: Outgoing) -> Reply<SessionId> {
        if let Some(session) = self.shared.store.command(&message.id)? {
            return Ok(session);
        }
        let id = self.open_session(&to, &choices)?;
        self.admit(&id)?;
        let (command, mut desk) = (message.id.clone(), self.desk(&id)?);
        desk.check_message(&message)?;
        desk.configure(&choices)?;
        desk.accept(message);
        self.shared.store.add_command(&command, &id)?;
        Ok(id)
    }

    pub fn direct(&mut self, id: CommandId, session: &SessionId, command: SessionCommand, lang: Lang) -> Reply<()> {
        use SessionCommand::{Compact, Delete, MarkRead, Recover, Retry, SendNow};
        if self.shared.store.command(&id)?.is_some() {
            return Ok(());
        }
        if matches!(command, Compact | SendNow(_) | Retry(_) | Recover(_)) {
            self.admit(session)?;
        }
        let (deleting, harmless_twice) = (command == Delete, matches!(command, MarkRead(_)));
        self.desk(session)?.obey(id.clone(), command, lang)?;
        if deleting {
            self.report(session, RunOutcome::Stopped)?;
            self.sessions.remove(session);
            self.shared.store.delete_session(session)?;
        }
        if harmless_twice { Ok(()) } else { self.shared.store.add_command(&id, session) }
    }
}
