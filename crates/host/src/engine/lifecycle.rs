//! Starting, stopping, and starting over. All three leave conversations as a crash would.

use super::{Core, Engine, notices::PREFERENCES_KEY, roster::Roster, session::Session, state::Shared};
use crate::{DataDir, now};
use agents::Footprint;
use formats::config::Config;
use protocol::{Refusal, Reply, SessionId, State};
use std::{thread, time::Duration};
use store::Store;
use tokio::time::timeout;

/// Longer than a worker is given to end.
const EXIT_WAIT: Duration = Duration::from_secs(8);
const STORAGE_RETRY_MILLIS: i64 = 3000;

impl Core {
    pub(super) fn open(engine: Engine, data: DataDir, config: Config, tools_url: String) -> Reply<Self> {
        data.check_not_emptied()?;
        let store = Store::open(&data.database())?;
        // An orphaned worker keeps running tools, and two workers must never share a conversation.
        let leftovers: Vec<Footprint> = store.workers()?;
        thread::scope(|scope| leftovers.iter().for_each(|leftover| _ = scope.spawn(|| leftover.sweep())));
        leftovers.iter().try_for_each(|leftover| store.remove_worker(&leftover.mark))?;
        let shared = Shared {
            revision: store.revision()?,
            installed: super::session::installed_agents(&config),
            engine,
            data,
            store,
            config,
            tools_url,
            preferences: Default::default(),
            roster: Roster::default(),
            asks: Vec::new(),
            now: now(),
            epoch: 0,
            views_revision: 0,
            ask_revision: 0,
            closing: false,
            storage_failure: None,
        };
        let mut core = Self {
            shared,
            sessions: Default::default(),
            touched: Default::default(),
            deadline: 0,
            routines_due: 0,
            wakefulness: Default::default(),
        };
        core.load()?;
        core.close_leftover_turns()?;
        core.shared.store.commit(core.shared.revision)?;
        Ok(core)
    }

    fn load(&mut self) -> Reply<()> {
        self.shared.epoch = rand::random();
        self.shared.asks.clear();
        self.shared.preferences = self.shared.store.memo(PREFERENCES_KEY)?.unwrap_or_default();
        self.shared.views_changed();
        self.touched.clear();
        self.routines_due = 0;
        self.sessions.clear();
        for record in self.shared.store.sessions()? {
            let mut session = Session::stored(record);
            if session.record.in_workflow {
                session.flow = self.shared.store.memo(&super::session::flow_key(&session.record.id))?;
            }
            self.sessions.insert(session.record.id.clone(), session);
        }
        Ok(())
    }

    fn close_leftover_turns(&mut self) -> Reply<()> {
        let unfinished = self.shared.store.sessions_with_open_work()?;
        self.each_desk(
            |Session { record, .. }| {
                record.in_turn
                    || record.unreviewed.is_some()
                    || record.errand.is_some()
                    || record.in_workflow
                    || !record.queue.is_empty()
                    || unfinished.contains(&record.id)
            },
            |mut desk| desk.abandon(),
        )?;
        self.settle()
    }

    /// After a failed transaction, memory is ahead of the database. Dropping the sessions ends their workers.
    pub(super) fn start_over(&mut self, failure: Refusal) {
        self.shared.store.roll_back();
        if self.shared.storage_failure.replace(failure.clone()).is_none() {
            tracing::error!(?failure, "the database failed; work is stopped until it can be written");
        }
        // If it cannot even be read, the retry loads it.
        _ = self.load();
        self.deadline = self.shared.now + STORAGE_RETRY_MILLIS;
    }

    pub(super) fn retry_storage(&mut self) -> Reply<()> {
        let Some(failure) = self.shared.storage_failure.take() else { return Ok(()) };
        let probe = self.shared.store.set_memo("recovered", &self.shared.now);
        let recovered = probe
            .and_then(|()| self.load())
            .and_then(|()| self.close_leftover_turns())
            .and_then(|()| self.shared.store.commit(self.shared.revision));
        self.shared.storage_failure = recovered.is_err().then_some(failure);
        self.shared.views_changed();
        recovered
    }
}

impl Engine {
    pub async fn drain(&self) {
        let wait = self.run(|core| {
            core.shared.closing = true;
            Ok(core.shared.config.limits.stop_wait_seconds)
        });
        let wait = Duration::from_secs(wait.await.unwrap_or(0).into());
        // A turn that waits for a person is not going to finish.
        let quiet = self.until(|core| {
            let running = |session: &Session| match core.shared.state_of(session) {
                State::Asking => false,
                state => session.is_in_turn() && state == State::Running || session.has_background_work(),
            };
            Ok((!core.sessions.values().any(running)).then_some(()))
        });
        _ = timeout(wait, quiet).await;
    }

    /// Ends the workers of the bots in and under `folder`, so that it can be moved. Refuses while one is at work.
    pub async fn vacate(&self, folder: &str) -> Reply<()> {
        let folder = folder.to_owned();
        let bots = self.run(move |core| {
            let bots = core.resting_bots_in(&folder)?;
            let is_active = |session: &Session| bots.iter().any(|bot| bot.active && bot.id == session.record.bot);
            core.each_desk(|session| session.has_worker() && is_active(session), |mut desk| desk.end_worker(false))?;
            Ok(Vec::from_iter(bots.into_iter().map(|bot| bot.id)))
        });
        let bots = bots.await?;
        let gone = self.until(move |core| {
            let stays = |session: &Session| session.has_worker() && bots.contains(&session.record.bot);
            Ok((!core.sessions.values().any(stays)).then_some(()))
        });
        timeout(EXIT_WAIT, gone).await.unwrap_or(Ok(()))
    }

    /// For workers that have been told to end.
    pub async fn wait_for_exit(&self, sessions: Vec<SessionId>) -> Reply<()> {
        let gone = self.until(move |core| Ok((!sessions.iter().any(|id| core.has_worker(id))).then_some(())));
        timeout(EXIT_WAIT, gone).await.unwrap_or(Ok(()))
    }

    pub async fn close(&self) {
        let abandoned = self.run(|core| {
            core.shared.closing = true;
            core.each_desk(Session::has_worker, |mut desk| desk.abandon())
        });
        let gone = self.until(|core| Ok(core.store().workers::<Footprint>()?.is_empty().then_some(())));
        if abandoned.await.is_ok() {
            _ = timeout(EXIT_WAIT, gone).await;
        }
    }
}
