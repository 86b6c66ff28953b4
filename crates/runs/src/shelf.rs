//! A folder of bundles: finding one, listing them, and keeping their number down.

use crate::{
    Bundle, MASK, Mask,
    bundle::{MANIFEST, Manifest},
    events::EVENTS,
    files::{self, read_json},
    page,
};
use protocol::{Millis, Refusal, Reply, RunSummary, TaskState};
use std::{
    cmp::Reverse,
    fs::{self, File},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::Duration,
};

pub const FOLDER: &str = ".ai-runs";
const RUNS_KEPT: usize = 200;
/// Whatever their age, since a wrong clock makes all of them old.
const LATEST_KEPT: usize = 50;
const BYTES_KEPT: u64 = 512 << 20;
const AGE_KEPT: Millis = 90 * 86_400_000;
/// A terminal's run that has been silent for this long will not send its Stop.
const SILENCE: Millis = 3_600_000;
const SLUG_BYTES: usize = 80;
const LOCK_WAIT: (u32, Duration) = (200, Duration::from_millis(10));

#[derive(Clone, Debug, PartialEq)]
pub struct Shelf {
    pub path: PathBuf,
}

/// The first few words, fit for a file's name.
pub fn slug(text: &str, words: usize) -> String {
    let text = formats::fold(&text.replace(MASK, " "));
    let slug = Vec::from_iter(
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .filter(|word| !word.is_empty())
            .take(words),
    )
    .join("-");
    if slug.is_empty() { "run" } else { slug[..slug.floor_char_boundary(SLUG_BYTES)].trim_end_matches('-') }.into()
}

impl Shelf {
    /// At the top of the repository that holds `folder`, or else in it.
    pub fn of_project(folder: &Path) -> Self {
        Self { path: git::root_of(folder).unwrap_or(folder).join(FOLDER) }
    }

    /// It ignores itself, so no file of the project's changes.
    pub(crate) fn prepare(&self) -> Reply<()> {
        files::claim(&self.path.join(".gitignore"), "*\n").map(drop)
    }

    pub(crate) fn notes(&self) -> PathBuf {
        self.path.join(".index/runs")
    }

    fn link(&self, kind: &str, id: &str) -> PathBuf {
        self.path.join(".index").join(kind).join(files::key(id))
    }

    fn bundle(&self, name: &str, mask: &Mask) -> Option<Bundle> {
        let path = Some(self.path.join(name)).filter(|path| !name.contains('/') && path.join(MANIFEST).exists())?;
        Some(Bundle { shelf: self.clone(), path, mask: mask.clone() })
    }

    /// `kind` is `agents`, `turns` or `sessions`.
    pub fn bound_to(&self, kind: &str, id: &str, mask: &Mask) -> Option<Bundle> {
        let bundle = self.bundle(&fs::read_to_string(self.link(kind, id)).ok()?, mask)?;
        Some(Bundle { mask: mask.clone().with_files_of(&bundle.manifest().root), ..bundle })
    }

    pub fn bind(&self, kind: &str, id: &str, bundle: &Bundle) -> Reply<()> {
        files::replace(&self.link(kind, id), &bundle.path.file_name().unwrap_or_default().to_string_lossy())
    }

    /// The system lets it go however its holder ends. One that is held too long is done without.
    pub(crate) fn lock(&self) -> Option<File> {
        self.prepare().ok()?;
        let file = File::open(self.path.join(".gitignore")).ok()?;
        (0..LOCK_WAIT.0)
            .any(|_| file.try_lock().inspect_err(|_| std::thread::sleep(LOCK_WAIT.1)).is_ok())
            .then_some(file)
    }

    fn manifests(&self) -> Vec<Manifest> {
        let own = |entry: fs::DirEntry| {
            read_json(&entry.path().join(MANIFEST)).filter(|found: &Manifest| entry.file_name() == *found.summary.name)
        };
        let mut all = Vec::from_iter(fs::read_dir(&self.path).into_iter().flatten().flatten().filter_map(own));
        all.sort_by_key(|manifest| Reverse(manifest.summary.at));
        all
    }

    /// Newest first.
    pub fn list(&self, now: Millis) -> Vec<RunSummary> {
        let mut all = self.manifests();
        let last_heard = |manifest: &Manifest| {
            self.path.join(&manifest.summary.name).join(EVENTS).metadata().map_or(0, |file| file.mtime() * 1000)
        };
        for manifest in
            all.iter_mut().filter(|manifest| manifest.summary.state == TaskState::Running && manifest.source != "host")
        {
            let heard = last_heard(manifest);
            if let Some(bundle) =
                self.bundle(&manifest.summary.name, &Mask::default()).filter(|_| now - heard > SILENCE)
            {
                // A shelf that cannot be written can still be listed.
                _ = bundle.close(heard, TaskState::Interrupted, Default::default()).and_then(|()| bundle.write_pages());
                manifest.summary.state = TaskState::Interrupted;
            }
        }
        all.into_iter().map(|manifest| manifest.summary).collect()
    }

    /// By its id, or its folder's name.
    pub fn find(&self, id: &str) -> Option<Bundle> {
        let mut names =
            fs::read_dir(&self.path).ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        self.bundle(
            &names.find(|name| formats::nfc(name) == formats::nfc(id) || name.rsplit('-').next() == Some(id))?,
            &Mask::default(),
        )
    }

    fn prune(&self, now: Millis) -> Reply<()> {
        let (mut bytes, all) = (0, self.manifests());
        let is_surplus = |(index, manifest): &(usize, &Manifest)| {
            bytes += manifest.bytes;
            *index > 0
                && manifest.summary.state != TaskState::Running
                && (*index >= RUNS_KEPT
                    || bytes > BYTES_KEPT
                    || *index >= LATEST_KEPT && now - manifest.summary.updated > AGE_KEPT)
        };
        self.remove(&Vec::from_iter(
            all.iter().enumerate().filter(is_surplus).map(|(_, manifest)| &manifest.summary.name),
        ))
    }

    pub fn forget_session(&self, session: &str, now: Millis) -> Reply<()> {
        let all = self.manifests();
        let own = Vec::from_iter(
            all.iter().filter(|manifest| manifest.session == session).map(|manifest| &manifest.summary.name),
        );
        if own.is_empty() { Ok(()) } else { self.remove(&own).and_then(|()| self.write_index(now)) }
    }

    fn write_index(&self, now: Millis) -> Reply<()> {
        files::replace(&self.path.join("index.md"), &page::index(&self.list(now)))
    }

    fn remove(&self, surplus: &[&String]) -> Reply<()> {
        for name in surplus {
            _ = fs::remove_dir_all(self.notes().join(name));
            fs::remove_dir_all(self.path.join(name)).map_err(|error| Refusal::io(name, error))?;
        }
        let links = ["agents", "turns", "sessions"]
            .into_iter()
            .filter(|_| !surplus.is_empty())
            .flat_map(|kind| fs::read_dir(self.path.join(".index").join(kind)));
        for link in links
            .flatten()
            .flatten()
            .filter(|link| fs::read_to_string(link.path()).is_ok_and(|name| surplus.contains(&&name)))
        {
            _ = fs::remove_file(link.path());
        }
        Ok(())
    }
}

impl Bundle {
    /// Brings its pages and the index up to date. It is for a task's boundaries, since it reads everything.
    pub fn publish(&self, now: Millis) -> Reply<()> {
        let _held = self.shelf.lock();
        self.write_pages()?;
        self.shelf.prune(now)?;
        self.shelf.write_index(now)
    }
}
