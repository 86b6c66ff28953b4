//! Paired devices. Only a hash of each credential is kept.

use crate::{Store, id};
use protocol::{Device, DeviceId, Reply};

impl Store {
    pub fn add_device(&self, device: &Device, token_hash: &str) -> Reply<()> {
        let row = (device.id.as_str(), &device.name, token_hash, device.paired_at);
        self.write("INSERT INTO devices VALUES (?, ?, ?, ?)", row).map(drop)
    }

    pub fn devices(&self) -> Reply<Vec<Device>> {
        let read = |row: &rusqlite::Row| Ok(Device { id: id(row, 0)?, name: row.get(1)?, paired_at: row.get(2)? });
        self.rows("SELECT id, name, paired_at FROM devices ORDER BY paired_at", [], read)
    }

    pub fn device_with(&self, token_hash: &str) -> Reply<Option<DeviceId>> {
        self.row("SELECT id FROM devices WHERE token_hash = ?", [token_hash], |row| id(row, 0))
    }

    /// `false` when there is no such device.
    pub fn remove_device(&self, device: &DeviceId) -> Reply<bool> {
        Ok(self.write("DELETE FROM devices WHERE id = ?", [device.as_str()])? > 0)
    }
}
