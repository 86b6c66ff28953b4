//! The host: it implements the service traits for the browser and the command line, so each rule is written once.
//! It knows nothing of Leptos or HTTP.
//!
//! The [`engine`] is one thread that owns the database and all session state. The [`library`] reads and writes
//! the vault, off that thread. The [`services`] join the two for people, and the [`tools`] for agents.

mod accounts;
mod backup;
mod cards;
mod clock;
mod courier;
mod data_dir;
mod desktop;
mod doctor;
mod dropbox;
mod engine;
mod feed;
mod hooks;
mod keeper;
mod library;
mod outbound;
mod pairing;
mod prose;
mod replay;
mod searcher;
mod services;
mod site_icons;
mod tailscale;
mod tools;
mod turns;
mod workflows;
mod workshop;

pub use agents::{MARK_VARIABLE as WORKER_VARIABLE, TOOL_SERVER};
pub use backup::back_up;
pub use data_dir::{Beacon, DataDir, Hold, Ticket};
pub use doctor::examine_without_host;
pub use engine::ToolUser;
pub use feed::{Position, Subscription};
pub use formats::config::Config;
pub use hooks::{Hooked, install_hooks, install_spring_hooks};
pub use library::install_rules;
pub use render::syntax_licences;
pub use replay::{Replay, ReplayOptions, replay};
pub use services::{Caller, Destination};
pub use vault::now;
pub use workflows::install_workflow;

use engine::Engine;
use library::Library;
use protocol::{Refusal, Reply};
use std::{
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
};
use tokio::{sync::watch, task::AbortHandle};

pub const TOOLS_ROUTE: &str = "/mcp";

pub struct Host {
    engine: Engine,
    data: DataDir,
    library: OnceLock<Arc<Library>>,
    choosing_vault: tokio::sync::Mutex<()>,
    codes: Mutex<pairing::Codes>,
    beacon: Beacon,
    public_url: watch::Sender<Option<String>>,
    subscribers: Arc<()>,
    /// The Codex sign-in that waits for a person.
    signing_in: tokio::sync::Mutex<Option<AbortHandle>>,
}

impl Host {
    /// Opens the data directory that `hold` locks, settles what a previous run left, and opens the vault:
    /// `vault` if given, or else the one used last.
    pub async fn open(hold: &Hold, config: Config, url: String, vault: Option<PathBuf>) -> Reply<Arc<Self>> {
        let data = hold.data().clone();
        let public_url = watch::Sender::new(config.public_url.clone().map(|origin| origin.0));
        let engine = Engine::start(data.clone(), config, format!("{url}{TOOLS_ROUTE}")).await?;
        let beacon = Beacon { pid: std::process::id(), url };
        let (library, choosing_vault, codes, subscribers, signing_in) = Default::default();
        let host = Arc::new(Self {
            engine,
            data,
            library,
            choosing_vault,
            codes,
            beacon,
            public_url,
            subscribers,
            signing_in,
        });
        host.open_vault_at_start(vault).await?;
        hold.announce(&host.beacon)?;
        tokio::spawn(host.clone().carry_notices());
        tokio::spawn(host.clone().watch_logins());
        Ok(host)
    }

    pub fn url(&self) -> &str {
        &self.beacon.url
    }

    pub fn public_url(&self) -> Option<String> {
        self.public_url.borrow().clone()
    }

    /// As the file has it now, or else as it last could be read.
    async fn config(&self) -> Reply<Config> {
        let data = self.data.clone();
        match blocking(move || data.config()).await {
            Ok(config) => Ok(config),
            Err(_) => self.engine.run(|core| Ok(core.config().clone())).await,
        }
    }

    /// Takes no more messages, and gives running turns the configured time to finish.
    pub async fn drain(&self) {
        self.engine.drain().await;
    }

    /// Ends every worker, leaving conversations as a crash would.
    pub async fn close(&self) {
        self.engine.close().await;
    }

    fn library(&self) -> Reply<Arc<Library>> {
        self.library.get().cloned().ok_or(Refusal::NoVault)
    }
}

/// Runs file or processor work off the async threads.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Reply<T> + Send + 'static) -> Reply<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Refusal::ShuttingDown)?
}
