//! One thread that owns the database and every session. Others hand it jobs. A batch of jobs is one
//! transaction, and nothing is acknowledged, shown or said to a worker until that has committed.

mod asks;
mod errands;
mod ledger;
mod lifecycle;
mod logins;
mod notices;
mod quiet;
mod roster;
mod routines;
mod routing;
mod session;
mod state;
mod usage;
mod views;
mod wakefulness;

pub use asks::Proposal;
pub use errands::ToolUser;
pub use logins::Sign;
pub use roster::{Placed, Survey};
pub use session::{as_item, shelf_of};
pub use state::Core;
pub use views::{Changes, Cursor};

use crate::{DataDir, blocking, clock::Clock, now};
use formats::config::Config;
use protocol::{Refusal, Reply};
use std::{sync::Arc, time::Duration};
use tokio::{
    runtime::{Builder, Handle, Runtime},
    sync::{Notify, mpsc, oneshot, watch},
    time::timeout,
};

const QUEUE: usize = 1024;
const BATCH: usize = 64;
/// Deadlines are in wall-clock time, which jumps when the machine sleeps.
const LONGEST_SLEEP_MILLIS: i64 = 60_000;

/// Called with the fate of the transaction.
type Acknowledge = Box<dyn FnOnce(Reply<()>) + Send>;
/// Fails only when the database does.
type Job = Box<dyn FnOnce(&mut Core) -> (Reply<()>, Acknowledge) + Send>;

/// The revisions of the latest changes, by how soon they must be shown.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pulse {
    pub any: u64,
    /// To anything but streaming text.
    pub views: u64,
    pub ask: u64,
}

#[derive(Clone)]
pub struct Engine {
    jobs: mpsc::Sender<Job>,
    pulse: watch::Receiver<Pulse>,
    /// Rung when there may be something to push, or the time for it has changed.
    pub courier_bell: Arc<Notify>,
    /// Rung when a turn in a checkout begins, goes on, or ends a tool call.
    pub keeper_bell: Arc<Notify>,
    /// Rung when a login was refused.
    pub watchdog_bell: Arc<Notify>,
}

impl Engine {
    pub async fn start(data: DataDir, config: Config, tools_url: String) -> Reply<Self> {
        let (jobs, inbox) = mpsc::channel(QUEUE);
        let (publisher, pulse) = watch::channel(Pulse::default());
        let (engine, runtime) = (
            Self {
                jobs,
                pulse,
                courier_bell: Arc::default(),
                keeper_bell: Arc::default(),
                watchdog_bell: Arc::default(),
            },
            Handle::current(),
        );
        let own = engine.clone();
        let core = blocking(move || Core::open(own, data, config, tools_url)).await?;
        // Its own timer, since the host's runtime shuts down while this thread is still waiting.
        let timer = Builder::new_current_thread().enable_time().build().map_err(|error| Refusal::io("timer", error))?;
        std::thread::spawn(move || {
            // A host without its engine would accept connections and do nothing; a service manager restarts a dead one.
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                work(core, inbox, &publisher, &runtime, &timer)
            }))
            .is_err()
            {
                std::process::abort();
            }
        });
        Ok(engine)
    }

    /// A job must refuse before it changes anything.
    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce(&mut Core) -> Reply<T> + Send + 'static) -> Reply<T> {
        let (reply, replied) = oneshot::channel();
        let job: Job = Box::new(move |core| {
            let result = job(core);
            let storage = match &result {
                // A damaged page that was only being read costs no other session its work.
                Err(Refusal::DamagedDatabase(_)) if core.touched.is_empty() => Ok(()),
                Err(failure) if failure.is_of_a_database() => Err(failure.clone()),
                _ => Ok(()),
            };
            (storage, Box::new(move |committed| _ = reply.send(committed.and(result))))
        });
        self.jobs.send(job).await.map_err(|_| Refusal::ShuttingDown)?;
        replied.await.map_err(|_| Refusal::ShuttingDown)?
    }

    pub fn pulse(&self) -> Pulse {
        *self.pulse.borrow()
    }

    pub async fn wait_for(&self, wanted: impl Fn(&Pulse) -> bool) -> Reply<()> {
        self.pulse.clone().wait_for(wanted).await.map(drop).map_err(|_| Refusal::ShuttingDown)
    }

    /// Runs `check` after every change, other than to streaming text, until it gives something.
    pub async fn until<T: Send + 'static>(
        &self,
        check: impl Fn(&mut Core) -> Reply<Option<T>> + Clone + Send + 'static,
    ) -> Reply<T> {
        loop {
            let seen = self.pulse().views;
            if let Some(found) = self.run(check.clone()).await? {
                return Ok(found);
            }
            self.wait_for(|pulse| pulse.views != seen).await?;
        }
    }
}

fn work(
    mut core: Core,
    mut inbox: mpsc::Receiver<Job>,
    publisher: &watch::Sender<Pulse>,
    runtime: &Handle,
    timer: &Runtime,
) {
    let _context = runtime.enter();
    let (mut jobs, mut clock) = (Vec::<Job>::new(), Clock::new());
    loop {
        let mut acknowledgements = Vec::new();
        core.begin(now(), clock.jump());
        let ran = jobs.drain(..).try_for_each(|job| {
            let (storage, acknowledge) = job(&mut core);
            acknowledgements.push(acknowledge);
            storage.and_then(|()| core.settle())
        });
        let committed = ran.and_then(|()| core.commit());
        if let Err(failure) = &committed {
            core.start_over(failure.clone());
        }
        publisher.send_if_modified(|published| std::mem::replace(published, core.pulse()) != core.pulse());
        acknowledgements.into_iter().for_each(|acknowledge| acknowledge(committed.clone()));

        let sleep = core.next_deadline().saturating_sub(now()).clamp(0, LONGEST_SLEEP_MILLIS);
        _ = timer
            .block_on(async { timeout(Duration::from_millis(sleep as u64), inbox.recv_many(&mut jobs, BATCH)).await });
    }
}
