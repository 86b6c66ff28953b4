//! Moving and copying. Neither overwrites.

use crate::{Vault, failed, join, save::rename_with};
use cap_std::fs::{Dir, OpenOptions};
use formats::fold;
use protocol::{Refusal, Reply, file_name, parent_path, split_extension, within};
use rustix::fs::RenameFlags;
use std::{
    io::{self, ErrorKind},
    path::Path,
};

const DUPLICATE_LIMIT: usize = 5000;

fn copy_one(root: &Dir, from: &str, to: &str) -> io::Result<()> {
    let metadata = root.symlink_metadata(from)?;
    if metadata.is_dir() {
        root.create_dir(to)
    } else if metadata.is_symlink() {
        root.symlink_contents(root.read_link_contents(from)?, to)
    } else if metadata.is_file() {
        let (mut source, mut copy) =
            (root.open(from)?, root.open_with(to, OpenOptions::new().write(true).create_new(true))?);
        let copied = copy.set_permissions(metadata.permissions()).and_then(|()| io::copy(&mut source, &mut copy));
        copied.map(drop).inspect_err(|_| _ = root.remove_file(to))
    } else {
        Ok(())
    }
}

impl Vault {
    /// Without looking for names that differ only in case.
    pub(crate) fn rename_exactly(&self, from: &str, to: &str) -> Reply<()> {
        let root = self.dir()?;
        let folder = |path: &str| root.open_dir(Path::new(".").join(parent_path(path))).map_err(failed(path));
        let by_looking = || {
            if root.symlink_metadata(to).is_ok() {
                Err(ErrorKind::AlreadyExists.into())
            } else {
                root.rename(from, &root, to)
            }
        };
        let (source, target) = ((&folder(from)?, file_name(from).as_ref()), (&folder(to)?, file_name(to).as_ref()));
        self.writes
            .during(&[from, to], || rename_with(source, target, RenameFlags::NOREPLACE, by_looking))
            .map_err(failed(to))
    }

    /// Whether `from` can become `to`.
    pub fn check_rename(&self, from: &str, to: &str) -> Reply<()> {
        if within(from, to).is_some_and(|rest| !rest.is_empty()) {
            return Err(Refusal::IntoItself(from.into()));
        }
        let is_relative_link = self.dir()?.read_link_contents(from).is_ok_and(|target| target.is_relative());
        if is_relative_link && parent_path(from) != parent_path(to) {
            return Err(Refusal::IsLink(from.into()));
        }
        let clashes = |name: &String| fold(name) == fold(file_name(to)) && join(parent_path(to), name) != from;
        if self.list(parent_path(to))?.iter().any(clashes) { Err(Refusal::Exists(to.into())) } else { Ok(()) }
    }

    pub fn rename(&self, from: &str, to: &str) -> Reply<()> {
        self.check_rename(from, to)?;
        // Where case does not count, the file would be in its own way.
        if fold(from) == fold(to) {
            return self.dir().and_then(|root| root.rename(from, &root, to).map_err(failed(to)));
        }
        self.rename_exactly(from, to)
    }

    /// A folder's name has no extension to keep last.
    pub(crate) fn stem_of<'a>(&self, path: &'a str) -> (&'a str, &'a str) {
        if self.is_folder(path) { (file_name(path), "") } else { split_extension(file_name(path)) }
    }

    /// Returns the copy's path.
    pub fn duplicate(&self, path: &str) -> Reply<String> {
        let (root, mut all, mut next) = (self.dir()?, vec![path.to_owned()], 0);
        while let Some(folder) = all.get(next).cloned() {
            if root.symlink_metadata(&folder).map_err(failed(&folder))?.is_dir() {
                all.extend(self.list(&folder)?.iter().map(|name| join(&folder, name)));
            }
            if all.len() > DUPLICATE_LIMIT {
                return Err(Refusal::TooManyFiles { path: path.into(), limit: DUPLICATE_LIMIT });
            }
            next += 1;
        }
        self.beside(parent_path(path), self.stem_of(path), |copy| {
            all.iter().try_for_each(|from| {
                let to = protocol::after_move(from, path, copy);
                let copied = self.writes.during(&[&to], || copy_one(&root, from, &to));
                // Once its first entry is there, the copy is ours to take away.
                copied.inspect_err(|_| _ = (from != path).then(|| root.remove_dir_all(copy))).map_err(failed(&to))
            })
        })
    }
}
