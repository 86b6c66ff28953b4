//! The only way to the vault's files: paths cannot leave it, saves are atomic and nothing is overwritten.
//! It also keeps an index of folders that follows the disk. It knows nothing of sessions or agents.

mod access;
mod index;
mod names;
mod save;
mod watch;

pub use access::{MARKER, Vault};
pub use index::{FolderInfo, Identity, Index};
pub use names::{checked_name, tame_name};
pub use watch::Watch;

use unicode_normalization::UnicodeNormalization;

/// Names are compared and shown in NFC, and opened by their bytes on disk.
pub fn nfc(name: &str) -> String {
    name.nfc().collect()
}

/// Joins paths from the vault root, which is itself the empty path.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}
