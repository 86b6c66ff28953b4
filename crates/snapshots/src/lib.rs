//! Versions of files, in a SQLite file of their own. It follows the disk step by step, sums up the steps of a turn,
//! and takes them back. It knows nothing of sessions or agents, and never runs git.

mod content;
mod gaps;
mod history;
mod listing;
mod retention;
mod revert;
mod scan;
mod turns;

pub use retention::Limits;
pub use revert::Leftover;
pub use scan::Baseline;
pub use turns::{Author, Versions};

use content::Content;
use database::{Database, Json, json};
use protocol::{Millis, Reply, within};
use std::{
    cell::Cell,
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};
use vault::{Vault, Watch, now};

/// Append only: a released migration never changes.
const MIGRATIONS: &[&str] = &[include_str!("../migrations/1.sql")];
/// A power cut can cost the last few steps, and never the file.
const PRAGMAS: &str = "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
    PRAGMA cache_size = -512;";

/// After a failure its memory may be ahead of its file, so it must be dropped and opened again.
pub struct Snapshots {
    store: Storage,
    vault: Vault,
    watch: Option<Watch>,
    roots: HashMap<PathBuf, Root>,
}

struct Storage {
    db: Database,
    path: PathBuf,
    limits: Limits,
    /// How many more bytes may be kept.
    room: Cell<i64>,
}

/// A tree that is followed: the vault, or a code checkout.
struct Root {
    id: i64,
    files: Vault,
    /// Without one, every folder is read each time.
    watch: Option<Watch>,
    folders: BTreeMap<String, Folder>,
    /// Where the baseline is complete. Only there does a new file mean that one was made.
    covered: Vec<String>,
    /// What is found to have changed did so after this.
    looked_at: Millis,
    /// For each file that was just copied: `looked_at` as it was then, and when it may be copied again.
    resting: HashMap<String, (Millis, Millis)>,
    /// For a folder, since its gaps were last filled.
    least_room: HashMap<String, i64>,
}

#[derive(Clone, Copy)]
struct Folder {
    id: i64,
    stamp: u32,
    content: Content,
}

impl Root {
    fn covers(&self, path: &str) -> bool {
        self.covered.iter().any(|folder| within(folder, path).is_some())
    }
}

impl Snapshots {
    pub fn open(path: &Path, vault: Vault, watch: Option<Watch>, limits: Limits) -> Reply<Self> {
        let store =
            Storage { db: Database::open(path, PRAGMAS, MIGRATIONS)?, path: path.into(), limits, room: Cell::new(0) };
        store.measure_room()?;
        Ok(Self { store, vault, watch, roots: HashMap::new() })
    }

    pub fn examine(path: &Path) -> Reply<()> {
        Database::examine(path, MIGRATIONS).map(drop)
    }

    pub fn copy(path: &Path, to: &Path) -> Reply<()> {
        Database::examine(path, MIGRATIONS)?.copy(to).map(drop)
    }

    fn load_root(&self, path: &Path) -> Reply<Root> {
        let (db, name, is_vault) = (&self.store.db, path.to_string_lossy(), path == self.vault.root());
        db.write("INSERT INTO roots VALUES (NULL, ?1, '[]', ?2) ON CONFLICT DO UPDATE SET used = ?2", (&name, now()))?;
        let known =
            db.row("SELECT id, covered FROM roots WHERE path = ?", [&name], |row| Ok((row.get(0)?, json(row, 1)?)))?;
        let (id, covered) = known.unwrap_or_default();
        let folders = db.rows("SELECT path, id, stamp, content FROM folders WHERE root = ?", [id], |row| {
            Ok((row.get(0)?, Folder { id: row.get(1)?, stamp: row.get(2)?, content: Content(row.get(3)?) }))
        })?;
        let files = if is_vault { self.vault.clone() } else { Vault::at(path.into()) };
        let watch = self.watch.clone().filter(|_| is_vault);
        Ok(Root {
            id,
            files,
            watch,
            folders: folders.into_iter().collect(),
            covered,
            looked_at: 0,
            resting: HashMap::new(),
            least_room: HashMap::new(),
        })
    }

    fn root(&mut self, path: &Path) -> Reply<(&Storage, &mut Root)> {
        let root = match self.roots.remove(path) {
            Some(root) => root,
            None => self.load_root(path)?,
        };
        Ok((&self.store, self.roots.entry(path.into()).or_insert(root)))
    }
}

impl Storage {
    fn save_coverage(&self, root: &Root) -> Reply<()> {
        self.db.write("UPDATE roots SET covered = ? WHERE id = ?", (Json(&root.covered), root.id)).map(drop)
    }
}
