//! The whole disk less the host's own files, as a list of what may be read.
//!
//! Codex can deny a path, but then no command ever leaves its sandbox, even one that a person approves.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// Of one folder. Each is a mount for every command.
const ENTRIES: usize = 300;
/// The sandbox has its own.
const SPECIAL: [&str; 2] = ["/dev", "/proc"];

/// Everything that lies beside the way down to `private`, and `wanted` in any case unless it holds any of that.
pub fn public_places(private: &[PathBuf], wanted: &[&Path]) -> Vec<String> {
    let private = Vec::from_iter(private.iter().flat_map(|path| [path.clone(), real(path)]));
    let is_apart = |path: &Path| private.iter().all(|own| !own.starts_with(path) && !path.starts_with(own));
    let above = BTreeSet::from_iter(private.iter().flat_map(|path| path.ancestors().skip(1)));
    let beside = above.into_iter().flat_map(|folder| {
        let mut entries = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten());
        entries.sort_by_cached_key(|entry| !entry.file_type().is_ok_and(|kind| kind.is_dir()));
        entries.into_iter().take(ENTRIES).map(|entry| entry.path())
    });
    let places = beside.chain(wanted.iter().map(|path| path.into()));
    let places = places.filter(|path| is_apart(path) && is_apart(&real(path)) && path.exists());
    // Codex would take these for patterns, and refuse to start.
    let is_plain = |path: &String| !path.contains(['*', '?', '[', ']']) && !SPECIAL.contains(&path.as_str());
    places.filter_map(|path| path.into_os_string().into_string().ok()).filter(is_plain).collect()
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn no_place_leads_to_a_private_one_even_by_a_link() {
        let scratch = tempfile::tempdir().unwrap();
        let home = real(scratch.path());
        for folder in ["data/state", "data/memory", "vault", "a[1]"] {
            fs::create_dir_all(home.join(folder)).unwrap();
        }
        symlink(home.join("data"), home.join("above")).unwrap();
        symlink(home.join("data/state"), home.join("inside")).unwrap();
        let places = public_places(&[home.join("data/state")], &[&home]);
        let own = BTreeSet::from_iter(places.iter().filter_map(|place| Path::new(place).strip_prefix(&home).ok()));
        assert_eq!(own, ["data/memory", "vault"].map(Path::new).into());
        assert!(places.contains(&"/usr".into()));
    }
}
