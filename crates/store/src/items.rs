//! The items of conversations. Each row's revision is its entry in the change feed.

use crate::{Json, Store, json};
use protocol::{Body, Item, Reply, SessionId};
use rusqlite::Row;

fn item(row: &Row) -> rusqlite::Result<Item<String>> {
    Ok(Item { n: row.get(0)?, at: row.get(1)?, body: json(row, 2)? })
}

impl Store {
    pub fn put_item(&self, session: &SessionId, thread: u32, item: &Item<String>, revision: u64) -> Reply<()> {
        let row = (session.as_str(), item.n, thread, item.at, revision as i64, Json(&item.body));
        self.write("REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?)", row).map(drop)
    }

    pub fn update_item(&self, session: &SessionId, n: u32, body: &Body<String>, revision: u64) -> Reply<()> {
        let row = (Json(body), revision as i64, session.as_str(), n);
        self.write("UPDATE items SET body = ?, revision = ? WHERE session = ? AND n = ?", row).map(drop)
    }

    pub fn item(&self, session: &SessionId, n: u32) -> Reply<Option<Item<String>>> {
        self.row("SELECT n, at, body FROM items WHERE session = ? AND n = ?", (session.as_str(), n), item)
    }

    /// Up to `limit` items of a thread that come before item `before`, newest first.
    pub fn items_before(&self, session: &SessionId, thread: u32, before: u32, limit: u32) -> Reply<Vec<Item<String>>> {
        let sql = "SELECT n, at, body FROM items WHERE session = ? AND thread = ? AND n < ? ORDER BY n DESC LIMIT ?";
        self.rows(sql, (session.as_str(), thread, before, limit), item)
    }

    /// Up to `limit` items of the main conversation that changed after `revision`.
    pub fn items_since(&self, session: &SessionId, revision: u64, limit: u32) -> Reply<Vec<Item<String>>> {
        let sql = "SELECT n, at, body FROM items INDEXED BY items_by_revision
                   WHERE session = ? AND revision > ? AND thread = 0 LIMIT ?";
        self.rows(sql, (session.as_str(), revision as i64, limit), item)
    }

    /// The person's last message at or before item `n`.
    pub fn message_before(&self, session: &SessionId, n: u32) -> Reply<Option<Item<String>>> {
        let sql = "SELECT n, at, body FROM items
                   WHERE session = ? AND n <= ? AND body -> '$.User' NOT NULL ORDER BY n DESC LIMIT 1";
        self.row(sql, (session.as_str(), n), item)
    }

    pub fn running_subagents(&self, session: &SessionId) -> Reply<Vec<u32>> {
        let sql = "SELECT n FROM items INDEXED BY running_subagents
                   WHERE session = ? AND body ->> '$.Subagent.status' = 'Running'";
        self.rows(sql, [session.as_str()], |row| row.get(0))
    }
}
