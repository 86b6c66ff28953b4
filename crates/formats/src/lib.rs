//! The files that people edit by hand. Each is parsed with errors that name a line, and changed by splicing,
//! so that every other byte survives. Nothing here touches the file system.

pub mod bot_list;
pub mod bot_settings;
pub mod canvas;
pub mod config;
pub mod conflicts;
mod encoding;
pub mod folder_rules;
pub mod harness;
pub mod hooks;
mod json;
pub mod lines;
pub mod links;
pub mod merge;
pub mod outline;
pub mod reports;
pub mod schedule;
pub mod sentence;
pub mod splices;
pub mod table;
pub mod todo;
pub mod yaml;
mod yaml_list;

pub use encoding::{TextFile, check_is_text, decode, decode_opening};

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// Appends `addition` on a line of its own, with the line ends that `text` already uses.
pub fn append(text: &str, addition: &str) -> String {
    let newline = lines::usual_ending(text);
    let gap = if text.is_empty() || text.ends_with(['\n', '\r']) { "" } else { newline };
    format!("{text}{gap}{}", addition.replace('\n', newline))
}

/// Names are compared and shown in NFC, and opened by their bytes on disk.
pub fn nfc(name: &str) -> String {
    if is_nfc_quick(name.chars()) == IsNormalized::Yes { name.into() } else { name.nfc().collect() }
}

/// The form in which names are compared where case does not count.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { nfc(name).to_lowercase() }
}
