//! The service traits of `protocol`, a module each.

mod access;
mod asks;
mod bots;
mod changes;
mod documents;
mod files;
mod handoff;
mod history;
mod links;
mod notices;
pub mod organising;
mod routines;
mod runs;
mod searching;
mod sessions;
mod setup;
mod syncing;
mod todos;
mod upkeep;
mod workflows;

pub use access::Caller;
pub use files::Destination;
pub(crate) use setup::VAULT_KEY;

use crate::{Host, blocking, library::Library};
use protocol::{BotId, CommandId, Refusal, Reply, SessionId};

/// Goes on when its caller has gone, so that nothing is left half done and unrecorded.
async fn to_the_end<T: Send + 'static>(work: impl Future<Output = Reply<T>> + Send + 'static) -> Reply<T> {
    tokio::spawn(work).await.map_err(|_| Refusal::ShuttingDown)?
}

impl Host {
    /// The session that took this command, if it was carried out before.
    async fn carried_out(&self, id: &CommandId) -> Reply<Option<SessionId>> {
        let id = id.clone();
        self.engine.run(move |core| core.store().command(&id)).await
    }

    /// Works on the vault, off the async threads.
    pub(crate) async fn in_library<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Library) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let library = self.library()?;
        blocking(move || work(&library)).await
    }

    /// The same, once its names are indexed.
    pub(crate) async fn in_index<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Library) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        self.library()?.wait_for_index().await;
        self.in_library(work).await
    }

    /// For a write that a device keeps and may repeat after a restart. Such a repeat gives the default.
    pub(crate) async fn once_ever<T: Clone + Default + Send + 'static>(
        &self,
        id: CommandId,
        write: impl FnOnce(&Library) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let (is_repeat, noted) = (self.carried_out(&id).await?.is_some(), id.clone());
        let write =
            move |library: &Library| library.once(&id, || if is_repeat { Ok(T::default()) } else { write(library) });
        let reply = self.in_library(write).await?;
        self.engine.run(move |core| core.store().add_command(&noted, &SessionId::from_random(0))).await?;
        Ok(reply)
    }

    /// A bot's folder as spelled on disk.
    pub(crate) async fn folder_of(&self, bot: BotId) -> Reply<String> {
        let placed = self.engine.run(move |core| core.placed(&bot)).await?;
        placed.folder.clone().ok_or_else(|| Refusal::NotFound(placed.path()))
    }
}
