//! Files as the file sheet opens and saves them. Text has `\n` line ends here, whatever the file has.

use crate::{FileKind, Millis};
use serde::{Deserialize, Serialize};

pub const TEXT_LIMIT_BYTES: usize = 8 * 1024 * 1024;

/// The bytes that a text was read from, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    pub hash: String,
    pub encoding: String,
    pub has_bom: bool,
    pub line_end: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub text: String,
    pub revision: Revision,
    /// Why it cannot be edited.
    pub read_only: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Opened {
    Text(Document),
    /// With the time of its last change. The browser fetches the bytes.
    Media(Millis),
    /// The paths of its entries.
    Folder(Vec<String>),
    /// Not text, or too large, in the viewer's language.
    DownloadOnly(String),
}

/// Offsets count UTF-16 units, as the editor does. In a list, all refer to the same original text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Splice {
    pub from: usize,
    pub to: usize,
    pub insert: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum SaveMode {
    #[default]
    AsRead,
    AsUtf8,
    /// Creates the file again if it has gone.
    Recreate,
    /// For text that the file itself cannot take. The answer is a conflict.
    AsCopy,
}

/// With no edits, it only asks what has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Save {
    pub path: String,
    pub base: Revision,
    /// Sent only when the host asks for it.
    pub base_text: Option<String>,
    pub edits: Vec<Splice>,
    /// What was typed a moment ago. A writer who removes it cannot have seen it.
    pub fresh: Vec<(usize, usize)>,
    pub mode: SaveMode,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub enum Saved {
    /// `incoming` turns the edited text into what is on disk.
    Synced {
        revision: Revision,
        incoming: Vec<Splice>,
    },
    /// Both sides changed the same place. The file has theirs, and `revision` and `incoming` are of a copy with ours.
    Conflict {
        kept_at: String,
        revision: Revision,
        incoming: Vec<Splice>,
    },
    /// The file has changed, and merging takes the text that the edits were made to.
    NeedsBase,
    Gone,
    /// The file's encoding cannot hold the new text; with the explanation.
    NeedsUtf8(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkTarget {
    pub path: String,
    pub kind: FileKind,
}

/// Where following a link lands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Landing {
    /// With the line of its heading or block, or 0.
    Found(String, u32),
    /// The folder and the name that a new note would get, if it can be one.
    Missing(String, Option<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Backlink {
    pub path: String,
    pub line: u32,
    pub snippet: String,
}

/// The first rows of a table file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub html: String,
    pub rest: TableRest,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TableRest {
    Rows(usize),
    /// The file was not read to its end.
    Uncounted,
    /// No more of it can be shown.
    PastLimit,
}
