//! What the engine holds, and how a batch of changes to it is settled and committed.

use super::{
    Engine, Pulse,
    asks::OpenAsk,
    roster::Roster,
    session::{Desk, Session},
    wakefulness::Wakefulness,
};
use crate::DataDir;
use formats::config::Config;
use protocol::{Agent, Millis, Preferences, Refusal, Reply, SessionId, State};
use std::collections::{HashMap, HashSet};
use store::Store;

pub struct Core {
    pub(super) sessions: HashMap<SessionId, Session>,
    pub(super) shared: Shared,
    /// Changed by the current job, and not yet advanced and saved.
    pub(super) touched: HashSet<SessionId>,
    pub(super) deadline: Millis,
    /// When the routines next need looking at.
    pub(super) routines_due: Millis,
    pub(super) wakefulness: Wakefulness,
}

/// Everything that is not one session's own.
pub(super) struct Shared {
    pub engine: Engine,
    pub data: DataDir,
    pub store: Store,
    pub config: Config,
    pub preferences: Preferences,
    pub tools_url: String,
    pub installed: Vec<Agent>,
    pub roster: Roster,
    pub asks: Vec<OpenAsk>,
    /// The time at which the current batch began.
    pub now: Millis,
    /// A cursor from another epoch says nothing about what its client has.
    pub epoch: u64,
    pub revision: u64,
    /// The revision of the last change to anything but streaming text.
    pub views_revision: u64,
    /// The revision at which the latest ask was raised.
    pub ask_revision: u64,
    pub closing: bool,
    /// Why the last write failed, until one succeeds.
    pub storage_failure: Option<Refusal>,
}

impl Shared {
    pub fn tick(&mut self) -> u64 {
        self.revision += 1;
        self.revision
    }

    pub fn views_changed(&mut self) {
        self.views_revision = self.tick();
    }

    pub fn state_of(&self, session: &Session) -> State {
        session.state(self.asks.iter().any(|open| open.ask.session == session.record.id), self.now)
    }
}

impl Core {
    pub fn store(&self) -> &Store {
        &self.shared.store
    }

    pub fn config(&self) -> &Config {
        &self.shared.config
    }

    pub fn views_changed(&mut self) {
        self.shared.views_changed();
    }

    pub(super) fn pulse(&self) -> Pulse {
        Pulse { any: self.shared.revision, views: self.shared.views_revision, ask: self.shared.ask_revision }
    }

    pub(super) fn next_deadline(&self) -> Millis {
        self.deadline
    }

    pub(super) fn desk(&mut self, id: &SessionId) -> Reply<Desk<'_>> {
        let session = self.sessions.get_mut(id).ok_or(Refusal::NoSession)?;
        self.touched.insert(id.clone());
        Ok(Desk { session, shared: &mut self.shared })
    }

    pub(super) fn each_desk(
        &mut self,
        wanted: impl Fn(&Session) -> bool,
        mut act: impl FnMut(Desk) -> Reply<()>,
    ) -> Reply<()> {
        let ids: Vec<SessionId> =
            self.sessions.values().filter(|session| wanted(session)).map(|session| session.record.id.clone()).collect();
        ids.iter().try_for_each(|id| act(self.desk(id)?))
    }

    /// Routines follow the time of day, and timeouts do not.
    pub(super) fn begin(&mut self, now: Millis, jump: Option<Millis>) {
        self.shared.now = now;
        if let Some(jump) = jump {
            self.sessions.values_mut().for_each(|session| session.shift_timers(jump));
            (self.deadline, self.routines_due) = (0, 0);
        }
    }

    /// Lets each changed session take its next step, and saves it.
    pub(super) fn settle(&mut self) -> Reply<()> {
        if self.touched.is_empty() {
            return Ok(());
        }
        // Reporting a result changes the session that waited for it.
        while !self.touched.is_empty() {
            self.make_room()?;
            let touched = std::mem::take(&mut self.touched);
            for id in &touched {
                if let Some(session) = self.sessions.get_mut(id) {
                    Desk { session, shared: &mut self.shared }.drive_flow()?;
                }
                self.review_if_due(id)?;
                let Some(session) = self.sessions.get_mut(id) else { continue };
                let mut desk = Desk { session, shared: &mut self.shared };
                desk.advance()?;
                desk.save()?;
                if desk.session.is_abandoned_draft() {
                    self.sessions.remove(id);
                }
            }
            touched.iter().try_for_each(|id| self.report_if_finished(id))?;
        }
        let is_running = |session| self.shared.state_of(session) == State::Running;
        self.wakefulness.hold(|| self.shared.config.keep_awake && self.sessions.values().any(is_running));
        self.shared.views_changed();
        self.plan_wake_up();
        Ok(())
    }

    pub(super) fn plan_wake_up(&mut self) {
        if self.shared.storage_failure.is_some() {
            return;
        }
        self.deadline = self
            .sessions
            .values()
            .filter_map(|session| session.deadline(&self.shared))
            .fold(self.routines_due, Millis::min);
    }

    pub(super) fn commit(&mut self) -> Reply<()> {
        let now = self.shared.now;
        if self.deadline <= now {
            self.retry_storage()?;
            let due: HashSet<SessionId> = self
                .sessions
                .iter()
                .filter(|(_, session)| session.deadline(&self.shared).is_some_and(|at| at <= now))
                .map(|(id, _)| id.clone())
                .collect();
            self.each_desk(|session| due.contains(&session.record.id), |mut desk| desk.on_deadline())?;
            if self.routines_due <= now {
                self.tend_routines()?;
            }
            self.settle()?;
            self.plan_wake_up();
        }
        self.shared.store.commit(self.shared.revision)?;
        self.sessions.values_mut().for_each(Session::flush);
        Ok(())
    }
}
