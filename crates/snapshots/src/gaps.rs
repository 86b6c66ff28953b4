//! Copying the files for which there was no room, once there is.

use crate::{
    Snapshots,
    content::Content,
    listing::{self, Found},
};
use protocol::{Reply, join, within};
use std::{collections::HashSet, path::Path};

/// Room comes and goes by less than this all the time.
const WORTH_A_LOOK: i64 = 16 << 20;

impl Snapshots {
    /// Under `folder`, and within three quarters of the cap. Nothing has changed, so no step is recorded.
    pub fn fill_gaps(&mut self, root: &Path, folder: &str) -> Reply<()> {
        let mut spare = self.store.measure_room()? - self.store.reserve();
        let (store, root) = self.root(root)?;
        let (room, least) = (store.room.get(), root.least_room.entry(folder.into()).or_insert(i64::MIN));
        *least = room.min(*least);
        if room < *least + WORTH_A_LOOK {
            return Ok(());
        }
        *least = room;
        let gaps = store.db.rows(
            "SELECT folder, name, stamp FROM files WHERE content = ?",
            [Content::UNCOVERED.0],
            |row| row.try_into(),
        )?;
        let gaps: HashSet<(i64, String, i64)> = gaps.into_iter().collect();
        let holders: HashSet<i64> = gaps.iter().map(|(folder, ..)| *folder).collect();
        for (path, folder) in
            root.folders.iter().filter(|(path, known)| holders.contains(&known.id) && within(folder, path).is_some())
        {
            let Found::Folder(listing) = listing::list(&root.files, path) else { continue };
            for (name, found) in listing.entries.iter().filter(|_| !listing.is_cache) {
                let length = found.len() as i64;
                if length <= spare.min(store.limits.file_bytes as i64)
                    && store.has_room_for(length)
                    && gaps.contains(&(folder.id, name.clone(), listing::stamp(found)))
                {
                    spare -= length;
                    let content = store.capture(&root.files, &join(path, name), found, true)?;
                    store.db.write(
                        "UPDATE files SET content = ? WHERE folder = ? AND name = ?",
                        (content.0, folder.id, name),
                    )?;
                }
            }
        }
        store.db.commit()
    }
}
