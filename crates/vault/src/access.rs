//! Finding and reading.

use crate::{join, nfc};
use cap_std::{ambient_authority, fs::Dir};
use protocol::{Refusal, Reply};
use std::{
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
};

/// Our folder in the vault. It also tells a vault from the empty mount point that it left behind.
pub const MARKER: &str = ".folderbot";

#[derive(Clone, Debug)]
pub struct Vault {
    root: PathBuf,
}

impl Vault {
    /// `root` is absolute and has no symbolic links.
    pub fn at(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        if path.is_empty() { self.root.clone() } else { self.root.join(path) }
    }

    fn missing(&self) -> Refusal {
        Refusal::VaultMissing(self.root.display().to_string())
    }

    /// Opened for each operation, so that a vault that was remounted or replaced is the one we see.
    pub(crate) fn dir(&self) -> Reply<Dir> {
        Dir::open_ambient_dir(&self.root, ambient_authority()).map_err(|error| match error.kind() {
            ErrorKind::NotFound => self.missing(),
            _ => Refusal::io(&self.root, error),
        })
    }

    pub fn check_present(&self) -> Reply<()> {
        let mut entries = self.dir()?.entries().map_err(|error| Refusal::io(&self.root, error))?;
        // Finder leaves hidden files even in an empty mount point.
        let counts = |name: std::ffi::OsString| name == MARKER || !name.as_encoded_bytes().starts_with(b".");
        entries
            .any(|entry| entry.is_ok_and(|entry| counts(entry.file_name())))
            .then_some(())
            .ok_or_else(|| self.missing())
    }

    pub fn list(&self, folder: &str) -> Reply<Vec<String>> {
        let entries = self.dir()?.read_dir(Path::new(".").join(folder)).map_err(|error| Refusal::io(folder, error))?;
        Ok(entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect())
    }

    /// The spelling on disk of a path as a person typed it.
    pub fn locate(&self, path: &str) -> Reply<String> {
        if path.starts_with('/') || path.split('/').any(|name| name == "..") {
            return Err(Refusal::OutsideVault(path.into()));
        }
        let mut found = String::new();
        for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
            let present = if self.is_folder(&found) { self.list(&found)? } else { Vec::new() };
            let wanted = nfc(name);
            let same = present
                .iter()
                .find(|other| *other == name)
                .or_else(|| present.iter().find(|other| nfc(other) == wanted));
            found = join(&found, same.ok_or_else(|| Refusal::NotFound(path.into()))?);
        }
        Ok(found)
    }

    /// Like [`Self::locate`], for a folder that can be a bot: not hidden, and not reached through a link.
    pub fn locate_folder(&self, path: &str) -> Reply<String> {
        self.check_present()?;
        let found = self.locate(path)?;
        if found.split('/').any(|name| name.starts_with('.')) {
            return Err(Refusal::Hidden(path.into()));
        }
        let absolute = self.absolute(&found);
        match absolute.canonicalize() {
            Ok(real) if real != absolute => Err(Refusal::OutsideVault(path.into())),
            Ok(real) if real.is_dir() => Ok(found),
            _ => Err(Refusal::NotFound(path.into())),
        }
    }

    pub fn is_folder(&self, path: &str) -> bool {
        path.is_empty() || self.dir().is_ok_and(|dir| dir.is_dir(path))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.dir().is_ok_and(|dir| dir.exists(path))
    }

    /// `None` when there is no such file.
    pub fn read(&self, path: &str, limit_bytes: usize) -> Reply<Option<Vec<u8>>> {
        let dir = self.dir()?;
        let failed = |error| Refusal::io(path, error);
        let metadata = match dir.metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            other => other.map_err(failed)?,
        };
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Ok(None);
        }
        if metadata.len() > limit_bytes as u64 {
            return Err(Refusal::TooLarge { path: path.into(), limit_bytes });
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        dir.open(path).and_then(|mut file| file.read_to_end(&mut bytes)).map_err(failed)?;
        Ok(Some(bytes))
    }
}
