//! Copying a data directory, whether or not its host is running. The copy is itself a data directory.

use crate::{DataDir, services::VAULT_KEY};
use protocol::{Refusal, Reply};
use snapshots::Snapshots;
use std::{
    fs::{self, File, Permissions},
    io::{self, ErrorKind},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use store::Store;
use walkdir::WalkDir;

/// What a running host removes meanwhile is passed over.
fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let copied = entry.map_err(io::Error::from).and_then(|entry| {
            let target: PathBuf = to.iter().chain(entry.path().iter().skip(from.iter().count())).collect();
            if entry.path().is_dir() {
                fs::create_dir_all(target)
            } else {
                fs::copy(entry.path(), &target).and_then(|_| File::open(target)?.sync_all())
            }
        });
        copied.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
    }
    Ok(())
}

/// `to` appears whole or not at all.
pub fn back_up(data: &DataDir, to: &Path) -> Reply<PathBuf> {
    let failed = |error| Refusal::io(to, error);
    data.database().metadata().map_err(|error| Refusal::io(data.database(), error))?;
    data.check_not_emptied()?;
    let to = std::path::absolute(to).map_err(failed)?;
    let (Some(parent), Some(name), false) = (to.parent(), to.file_name(), to.exists()) else {
        return Err(Refusal::Exists(to.display().to_string()));
    };
    let parent = parent.canonicalize().map_err(failed)?;
    let store = Store::examine(&data.database())?;
    let vault: Option<PathBuf> = store.memo(VAULT_KEY)?;
    if vault.into_iter().chain(data.path().canonicalize()).any(|place| parent.starts_with(place)) {
        return Err(Refusal::BackupInside);
    }
    let mut draft = tempfile::Builder::new()
        .prefix(".~")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(&parent)
        .map_err(failed)?;
    let copy = DataDir::at(draft.path().into());
    fs::create_dir(copy.state()).map_err(failed)?;

    store.copy(&copy.database())?;
    // After the conversations, so that every card in them finds its files.
    if data.snapshots().exists() {
        Snapshots::copy(&data.snapshots(), &copy.snapshots())?;
    }
    for (from, to) in data.kept_files().iter().zip(copy.kept_files()) {
        copy_tree(from, &to).map_err(|error| Refusal::io(from, error))?;
    }
    fs::rename(draft.path(), parent.join(name)).map_err(failed)?;
    draft.disable_cleanup(true);
    Ok(parent.join(name))
}
