//! The host's SQLite database: schema, migrations and queries. One thread owns the [`Store`] and is its only
//! writer. It knows nothing of processes or of the vault.

mod access;
mod ancestry;
mod asks;
mod happenings;
mod items;
mod journal;
mod notices;
mod sessions;
mod tools;
mod usage;

pub use access::PushTarget;
pub use ancestry::ForkPoint;
pub use notices::{News, NoticeRecord, StoredNotice};
pub use sessions::{Chain, SessionRecord};
pub use tools::Activity;
pub use usage::Spent;

use database::{Database, Json, id, json};
use protocol::Reply;
use serde::{Serialize, de::DeserializeOwned};
use std::path::Path;

/// Append only: a released migration never changes.
const MIGRATIONS: &[&str] = &[include_str!("../migrations/1.sql"), include_str!("../migrations/2.sql")];

pub struct Store(Database);

impl Store {
    pub fn open(path: &Path) -> Reply<Self> {
        // FULL, because an acknowledged message must survive a power cut.
        Database::open(path, "PRAGMA synchronous = FULL;", MIGRATIONS).map(Self)
    }

    /// For reading, beside its host.
    pub fn examine(path: &Path) -> Reply<Self> {
        Database::examine(path, MIGRATIONS).map(Self)
    }

    /// The copy has no workers: a host that opened it would end those of the host that it came from.
    pub fn copy(&self, to: &Path) -> Reply<()> {
        let copy = self.0.copy(to)?;
        copy.write("DELETE FROM workers", []).and_then(|_| copy.commit())
    }

    /// Commits whatever was written, together with the feed's `revision`.
    pub fn commit(&self, revision: u64) -> Reply<()> {
        if self.0.has_writes() {
            self.set_memo("revision", &revision)?;
        }
        self.0.commit()
    }

    pub fn roll_back(&self) {
        self.0.roll_back();
    }

    pub fn revision(&self) -> Reply<u64> {
        Ok(self.memo("revision")?.unwrap_or(0))
    }

    /// Small facts that need no table of their own.
    pub fn memo<T: DeserializeOwned>(&self, key: &str) -> Reply<Option<T>> {
        self.0.row("SELECT value FROM memos WHERE key = ?", [key], |row| json(row, 0))
    }

    pub fn remove_memo(&self, key: &str) -> Reply<()> {
        self.0.write("DELETE FROM memos WHERE key = ?", [key]).map(drop)
    }

    /// Writes nothing when the value is unchanged.
    pub fn set_memo(&self, key: &str, value: &impl Serialize) -> Reply<()> {
        let same = self.0.row("SELECT 1 FROM memos WHERE key = ? AND value = ?", (key, Json(value)), |_| Ok(()))?;
        if same.is_none() {
            self.0.write("REPLACE INTO memos VALUES (?, ?)", (key, Json(value)))?;
        }
        Ok(())
    }
}
