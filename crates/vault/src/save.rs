//! Writing, beside other writers.

use crate::{Vault, join, nfc};
use cap_std::fs::{Dir, OpenOptions};
use cap_tempfile::TempFile;
use protocol::{Refusal, Reply};
use std::{
    io::{self, ErrorKind, Write},
    path::Path,
};

const EDIT_LIMIT_BYTES: usize = 4 * 1024 * 1024;

impl Vault {
    pub fn ensure_folder(&self, path: &str) -> Reply<()> {
        self.dir()?.create_dir_all(path).map_err(|error| Refusal::io(path, error))
    }

    fn taken(&self, folder: &str) -> Reply<impl Fn(&str) -> bool + use<>> {
        // Names that differ only by case or normalisation collide once they are synced.
        let fold = |name: &str| nfc(name).to_lowercase();
        let present: std::collections::HashSet<String> = self.list(folder)?.iter().map(|name| fold(name)).collect();
        Ok(move |name: &str| present.contains(&fold(name)))
    }

    pub fn create_folder(&self, parent: &str, name: &str) -> Reply<String> {
        let path = join(parent, name);
        if self.taken(parent)?(name) {
            return Err(Refusal::Exists(path));
        }
        self.dir()?.create_dir(&path).map_err(|error| Refusal::io(&path, error))?;
        Ok(path)
    }

    /// `false` when something is already there.
    pub fn create_file(&self, path: &str, bytes: &[u8]) -> Reply<bool> {
        let dir = self.dir()?;
        let mut file = match dir.open_with(path, OpenOptions::new().write(true).create_new(true)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
            other => other.map_err(|error| Refusal::io(path, error))?,
        };
        file.write_all(bytes).and_then(|()| file.sync_all()).map(|()| true).map_err(|error| {
            _ = dir.remove_file(path);
            Refusal::io(path, error)
        })
    }

    /// Creates `name`, or `name 2` and so on when it is taken. Returns the path.
    pub fn create_beside(&self, folder: &str, name: &str, bytes: &[u8]) -> Reply<String> {
        let taken = self.taken(folder)?;
        let (stem, extension) = name.split_at(name.rfind('.').filter(|dot| *dot > 0).unwrap_or(name.len()));
        let mut candidate = name.to_owned();
        for number in 2.. {
            if !taken(&candidate) && self.create_file(&join(folder, &candidate), bytes)? {
                break;
            }
            candidate = format!("{stem} {number}{extension}");
        }
        Ok(join(folder, &candidate))
    }

    /// Changes a text file, which is empty when missing. If another writer gets in between, starts again from theirs.
    pub fn edit(&self, path: &str, mut change: impl FnMut(&str) -> Reply<String>) -> Reply<()> {
        for _ in 0..3 {
            let base = self.read(path, EDIT_LIMIT_BYTES)?;
            let text =
                str::from_utf8(base.as_deref().unwrap_or_default()).map_err(|_| Refusal::NotUtf8(path.into()))?;
            let edited = change(text)?;
            let saved = match &base {
                Some(base) if base == edited.as_bytes() => true,
                Some(base) => {
                    replace(&self.dir()?, path, base, edited.as_bytes()).map_err(|error| Refusal::io(path, error))?
                }
                None => self.create_file(path, edited.as_bytes())?,
            };
            if saved {
                return Ok(());
            }
        }
        Err(Refusal::ChangedMeanwhile(path.into()))
    }
}

/// `false` when the file no longer holds `base`.
fn replace(root: &Dir, path: &str, base: &[u8], bytes: &[u8]) -> io::Result<bool> {
    // CLAUDE.md is often a link to AGENTS.md, and must stay one.
    let real = Path::new(".").join(root.canonicalize(path)?);
    let (Some(parent), Some(name)) = (real.parent(), real.file_name()) else {
        return Err(ErrorKind::InvalidInput.into());
    };
    let folder = root.open_dir(parent)?;
    let mut temporary = TempFile::new(&folder)?;
    temporary.write_all(bytes)?;
    temporary.as_file().set_permissions(folder.metadata(name)?.permissions())?;
    temporary.as_file().sync_all()?;
    if folder.read(name)? != base {
        return Ok(false);
    }
    temporary.replace(name)?;
    folder.open(".")?.sync_all()?;
    Ok(true)
}
