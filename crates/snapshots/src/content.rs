//! What a path holds at one moment, and the bytes behind it. Equal bytes are kept once.

use crate::Storage;
use protocol::{Refusal, Reply};
use sha2::{Digest, Sha256};
use std::{fs::Metadata, os::unix::fs::MetadataExt};
use vault::{Vault, is_online_only};

const TYPE: i64 = 0o170000;
const FILE: i64 = 0o100000;
const LINK: i64 = 0o120000;
/// When room is short, what is left goes to notes.
const SMALL_BYTES: i64 = 256 * 1024;

/// A blob's id, above the 16 bits of a Unix file mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Content(pub i64);

impl Content {
    pub const NOTHING: Self = Self(0);
    /// Something is there, and we have no copy.
    pub const UNCOVERED: Self = Self(1);

    pub fn of(blob: i64, mode: u32) -> Self {
        Self(blob << 16 | i64::from(mode & 0xffff))
    }

    pub fn blob(self) -> i64 {
        self.0 >> 16
    }

    pub fn is_file(self) -> bool {
        self.0 & TYPE == FILE
    }

    pub fn is_link(self) -> bool {
        self.0 & TYPE == LINK
    }

    pub fn permissions(self) -> u32 {
        (self.0 & 0o7777) as u32
    }

    pub fn with_blob(self, blob: i64) -> Self {
        Self::of(blob, self.0 as u32)
    }

    pub fn same_bytes(self, other: Self) -> bool {
        self.0 & !0o7777 == other.0 & !0o7777 && (self.blob() > 0 || self == other)
    }
}

impl Storage {
    /// The part of the cap that is kept for small files.
    pub fn reserve(&self) -> i64 {
        self.limits.bytes as i64 / 4
    }

    pub fn has_room_for(&self, length: i64) -> bool {
        self.room.get() >= length + if length > SMALL_BYTES { self.reserve() } else { 0 }
    }

    /// With `if_room`, `None` when they are new and do not fit.
    fn store(&self, bytes: &[u8], if_room: bool) -> Reply<Option<i64>> {
        let (hash, length) = (Sha256::digest(bytes), bytes.len() as i64);
        let known = self.db.value("SELECT id FROM blobs WHERE hash = ?", [&hash[..]])?;
        if known.is_some() || if_room && !self.has_room_for(length) {
            return Ok(known);
        }
        self.room.set(self.room.get() - length);
        self.db.insert("INSERT INTO blobs VALUES (NULL, ?, ?)", [&hash[..], bytes]).map(Some)
    }

    pub fn keep(&self, bytes: &[u8]) -> Reply<i64> {
        self.store(bytes, false).map(Option::unwrap_or_default)
    }

    /// Empty for what has none.
    pub fn bytes(&self, content: Content) -> Reply<Vec<u8>> {
        match content.blob() {
            0 => Ok(Vec::new()),
            blob => self.db.value("SELECT bytes FROM blobs WHERE id = ?", [blob])?.ok_or(Refusal::NoLongerKept),
        }
    }

    /// Keeps what is at `path` now.
    pub fn capture(&self, files: &Vault, path: &str, found: &Metadata, if_room: bool) -> Reply<Content> {
        let read = match () {
            () if found.is_symlink() => files.link_target(path).map(Some),
            () if found.is_file() && !is_online_only(found.len(), found.blocks()) => {
                files.read(path, self.limits.file_bytes as usize)
            }
            () => return Ok(Content::UNCOVERED),
        };
        Ok(match read {
            Ok(Some(bytes)) => {
                self.store(&bytes, if_room)?.map_or(Content::UNCOVERED, |blob| Content::of(blob, found.mode()))
            }
            Ok(None) | Err(Refusal::NotFound(_)) => Content::NOTHING,
            // A failed read is never an empty file.
            Err(_) => Content::UNCOVERED,
        })
    }
}
