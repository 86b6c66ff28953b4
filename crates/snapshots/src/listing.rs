//! One folder as it is on disk, less what is not worth keeping.

use protocol::{Millis, parent_path};
use std::{
    fs::{self, DirEntry, Metadata},
    io::ErrorKind,
    os::unix::fs::MetadataExt,
};
use vault::{DEPENDENCY_FOLDERS, DEPENDENCY_MARKS, MARKER, Vault, join};

/// Only their coming and going is noted.
const UNCOVERED_FOLDERS: [&str; 9] =
    [".git", ".hg", ".jj", ".cache", ".gradle", ".next", ".tox", ".stversions", ".dropbox.cache"];

/// File times come from a clock that moves in steps of up to this.
pub const TICK: Millis = 20;

pub struct Listing {
    pub mode: u32,
    pub entries: Vec<(String, Metadata)>,
    pub folders: Vec<String>,
    /// It has marked itself as a cache, and only its mark is listed.
    pub is_cache: bool,
}

pub enum Found {
    Folder(Listing),
    Unreadable,
    Gone,
}

/// Programs rewrite these all the time, and nobody misses them.
fn is_noise(folder: &str, name: &str) -> bool {
    matches!(name, MARKER | ".ai-runs" | ".DS_Store")
        || name.ends_with(".tmp") && [".~", ".syncthing.", "~syncthing~"].iter().any(|start| name.starts_with(start))
        || folder.ends_with(".obsidian") && name.starts_with("workspace")
}

/// An empty `.git` is no repository. One comes and goes in a folder that Codex's sandbox may write to.
fn is_empty_git(entry: &DirEntry, found: &Metadata) -> bool {
    entry.file_name() == ".git"
        && (found.is_file() && found.len() == 0
            || found.is_dir()
                && fs::read_dir(entry.path())
                    .map_or_else(|error| error.kind() == ErrorKind::NotFound, |mut inside| inside.next().is_none()))
}

pub fn list(files: &Vault, folder: &str) -> Found {
    let absolute = files.absolute(folder);
    // A link that has taken a folder's place is not followed.
    let own = match absolute.canonicalize().and_then(|real| Ok((real.metadata()?, real))) {
        Ok((own, real)) if own.is_dir() && real == absolute => own,
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Found::Unreadable;
        }
        _ => return Found::Gone,
    };
    let Ok(all) = fs::read_dir(&absolute).and_then(Iterator::collect::<Result<Vec<_>, _>>) else {
        return Found::Unreadable;
    };
    let (mut entries, mut folders) = (Vec::new(), Vec::new());
    for entry in all {
        let Some(name) = entry.file_name().into_string().ok().filter(|name| !is_noise(folder, name)) else { continue };
        let is_left_out = DEPENDENCY_FOLDERS.contains(&name.as_str()) || UNCOVERED_FOLDERS.contains(&name.as_str());
        match entry.metadata() {
            Ok(found) if is_empty_git(&entry, &found) => {}
            Ok(found) if found.is_dir() && !is_left_out => folders.push(join(folder, &name)),
            Ok(found) => entries.push((name, found)),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(_) => return Found::Unreadable,
        }
    }
    let is_mark = |(name, _): &(String, Metadata)| DEPENDENCY_MARKS.contains(&name.as_str());
    let is_cache = entries.iter().any(is_mark);
    if is_cache {
        entries.retain(is_mark);
        folders.clear();
    }
    Found::Folder(Listing { mode: own.mode(), entries, folders, is_cache })
}

pub fn changed(found: &Metadata) -> Millis {
    found.ctime() * 1000 + found.ctime_nsec() / 1_000_000
}

/// Differs whenever the file may have changed. Never 0.
pub fn stamp(found: &Metadata) -> i64 {
    let nanoseconds = found.ctime().wrapping_mul(1_000_000_000).wrapping_add(found.ctime_nsec());
    let stamp = nanoseconds ^ found.len().rotate_left(24) as i64 ^ found.ino().rotate_left(44) as i64;
    if found.is_dir() || stamp == 0 { 1 } else { stamp }
}

/// What was removed or moved has no time of its own, so the nearest folder that has changed after `since` gives it.
pub fn time_of_change(files: &Vault, path: &str, since: Millis) -> Option<Millis> {
    let upwards = std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent_path(path)));
    let mut times =
        upwards.filter_map(|path| files.absolute(path).symlink_metadata().ok()).map(|found| changed(&found));
    // A write just after `since` can be dated just before it.
    times.clone().find(|at| *at >= since).or_else(|| times.any(|at| at >= since - TICK).then_some(since))
}
