//! The service traits of `protocol`, a module each.

mod access;
mod asks;
mod bots;
mod files;
mod history;
mod sessions;
mod setup;

pub use access::Caller;

use crate::Host;
use protocol::{BotId, Refusal, Reply};

impl Host {
    /// A bot's folder as spelled on disk.
    async fn folder_of(&self, bot: BotId) -> Reply<String> {
        let placed = self.engine.run(move |core| core.placed(&bot)).await?;
        placed.folder.clone().ok_or_else(|| Refusal::NotFound(placed.path()))
    }
}
