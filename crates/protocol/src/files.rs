//! Files as a conversation meets them: mentions, attachments and previews.

use serde::{Deserialize, Serialize};

pub const UPLOAD_LIMIT_BYTES: usize = 50 * 1024 * 1024;

/// A completion for `@` or `/` in the composer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub label: String,
    pub detail: String,
    pub insert: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Preview {
    Html(String),
    Image,
    /// The paths of its entries.
    Folder(Vec<String>),
    /// Not text, or too large to show.
    DownloadOnly,
}

/// The media type of a picture that is safe to show inline and that the agents accept.
pub fn image_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "png" => Some("image/png"),
        "jpg" | "jpeg" => Some("image/jpeg"),
        "gif" => Some("image/gif"),
        "webp" => Some("image/webp"),
        _ => None,
    }
}

/// The last component of a path from the vault root.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder that holds a path; empty at the top level.
pub fn parent_path(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}
