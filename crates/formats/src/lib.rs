//! The files that people edit by hand. Each is parsed with errors that name a line, and changed by splicing,
//! so that every other byte survives. Nothing here touches the file system.

pub mod bot_list;
pub mod config;
pub mod folder_rules;
pub mod harness;
mod yaml;

use unicode_normalization::UnicodeNormalization;

/// Bytes as text: UTF-8, or whatever a byte order mark says.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Appends `addition` on a line of its own, with the line ends that `text` already uses.
fn append(text: &str, addition: &str) -> String {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = if text.trim_start_matches('\u{feff}').is_empty() || text.ends_with('\n') { "" } else { newline };
    format!("{text}{gap}{}", addition.replace('\n', newline))
}

/// The form in which names are compared.
fn fold(name: &str) -> String {
    name.nfc().collect::<String>().to_lowercase()
}
