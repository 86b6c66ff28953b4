//! Keeps an [`Index`] in step with the disk. Events are only hints about which folders to read again.

use crate::{Index, MARKER, Vault, index::read_folder, join};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use protocol::{file_name, parent_path};
use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
    sync::{
        Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, Weak,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

const SETTLE: Duration = Duration::from_millis(40);
/// How often the vault is checked for having gone or come back, and rescanned when it cannot be watched.
const POLL: Duration = Duration::from_secs(5);
/// More pending events than this become one rescan.
const PENDING_LIMIT: usize = 4096;
/// Not indexed, but changes in them matter.
const WATCHED_HIDDEN: [&str; 3] = [MARKER, ".claude", ".codex"];
/// FSEvents watches a whole tree for free; inotify needs a watch per folder, so there we choose the folders.
const WHOLE_TREE: bool = cfg!(target_os = "macos");

/// The thread behind it ends soon after this is dropped.
pub struct Watch(Arc<RwLock<Index>>);

impl Watch {
    /// `on_change` is called after the first scan and after every later change.
    pub fn start(vault: Vault, on_change: impl Fn() + Send + 'static) -> Self {
        let index = Arc::default();
        let shared = Arc::downgrade(&index);
        thread::spawn(move || follow(&vault, &shared, on_change));
        Self(index)
    }

    pub fn index(&self) -> RwLockReadGuard<'_, Index> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write(index: &RwLock<Index>) -> RwLockWriteGuard<'_, Index> {
    index.write().unwrap_or_else(PoisonError::into_inner)
}

struct Scanner<'a> {
    vault: &'a Vault,
    /// `None` once the system has refused a watch.
    watcher: Option<RecommendedWatcher>,
}

impl Scanner<'_> {
    fn watch(&mut self, path: &str) {
        let Some(watcher) = self.watcher.as_mut().filter(|_| !WHOLE_TREE || path.is_empty()) else { return };
        let mode = if WHOLE_TREE { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        if watcher
            .watch(&self.vault.absolute(path), mode)
            .is_err_and(|error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch))
        {
            tracing::warn!("out of file watches; rescanning the vault every {POLL:?} instead");
            self.watcher = None;
        }
    }

    /// Reads `start` again, and all the way down any folder in it that is new.
    fn scan(&mut self, start: &str, index: &RwLock<Index>) {
        let mut pending = vec![start.to_owned()];
        while let Some(path) = pending.pop() {
            // Watching before reading leaves no moment in which a change is missed.
            self.watch(&path);
            let Some((info, folders)) = read_folder(&self.vault.absolute(&path)) else {
                write(index).remove_tree(&path);
                continue;
            };
            info.names().filter(|name| WATCHED_HIDDEN.contains(name)).for_each(|name| self.watch(&join(&path, name)));
            let mut index = write(index);
            if index.get(&path).is_some_and(|old| old.identity != info.identity) {
                index.remove_tree(&path);
            }
            let known: HashSet<String> = index.children(&path).map(Into::into).collect();
            let present: HashSet<String> = folders.iter().map(|name| join(&path, name)).collect();
            known.difference(&present).for_each(|gone| index.remove_tree(gone));
            pending.extend(present.difference(&known).cloned());
            index.insert(path, info);
        }
    }
}

/// The indexed folders that a change at `changed` concerns.
fn concerned(root: &Path, changed: &Path, index: &Index) -> Vec<String> {
    let Some(path) = changed.strip_prefix(root).ok().and_then(Path::to_str) else { return Vec::new() };
    let parent = parent_path(path);
    let holder = if WATCHED_HIDDEN.contains(&file_name(parent)) { parent_path(parent) } else { parent };
    [holder, path].into_iter().filter(|folder| index.get(folder).is_some()).map(Into::into).collect()
}

fn follow(vault: &Vault, shared: &Weak<RwLock<Index>>, on_change: impl Fn()) {
    let (sender, events) = mpsc::sync_channel(PENDING_LIMIT);
    let overflowed = Arc::new(AtomicBool::new(false));
    let new_watcher = || {
        let (sender, overflowed) = (sender.clone(), overflowed.clone());
        let forward = move |event: notify::Result<notify::Event>| {
            let paths = event.ok().filter(|event| !event.need_rescan()).map(|event| event.paths);
            let lost = paths.is_none();
            overflowed.fetch_or(sender.try_send(paths.unwrap_or_default()).is_err() || lost, Ordering::Relaxed);
        };
        RecommendedWatcher::new(forward, Config::default().with_event_kinds(EventKindMask::CORE)).ok()
    };
    let mut scanner = Scanner { vault, watcher: None };
    let mut was_present = None;
    let mut changed = Vec::new();
    while let Some(index) = shared.upgrade() {
        let present = vault.check_present().is_ok();
        let flipped = was_present.replace(present) != Some(present);
        if flipped {
            scanner.watcher = new_watcher();
        }
        let rescan = flipped || overflowed.swap(false, Ordering::Relaxed) || scanner.watcher.is_none();
        let dirty: BTreeSet<String> = {
            let index = index.read().unwrap_or_else(PoisonError::into_inner);
            changed.iter().flat_map(|path: &std::path::PathBuf| concerned(vault.root(), path, &index)).collect()
        };
        // A missing vault keeps its index: it is away, not empty.
        if present && rescan {
            let fresh = RwLock::default();
            scanner.scan("", &fresh);
            *write(&index) = std::mem::take(&mut write(&fresh));
        } else if present {
            dirty.iter().for_each(|path| scanner.scan(path, &index));
        }
        if rescan || !dirty.is_empty() {
            on_change();
        }
        drop(index);
        changed = events.recv_timeout(POLL).unwrap_or_default();
        if !changed.is_empty() {
            thread::sleep(SETTLE);
            changed.extend(events.try_iter().take(PENDING_LIMIT).flatten());
        }
    }
}
