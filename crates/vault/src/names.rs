//! Names for new files and folders: not hidden, and fit for sync services and Obsidian on any system.

use crate::nfc;
use protocol::{Refusal, Reply};

const LIMIT_BYTES: usize = 200;

/// For a name that came with an upload or from a title.
pub fn tame_name(name: &str) -> String {
    let name = nfc(name).replace(|letter: char| letter.is_control() || "/\\:*?\"<>|".contains(letter), "_");
    let name = name.trim_matches([' ', '.']);
    // The end holds the extension.
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(LIMIT_BYTES))..].trim_start_matches('.');
    if name.is_empty() { "_".into() } else { name.into() }
}

/// For a name that a person typed, which is not ours to change.
pub fn checked_name(typed: &str) -> Reply<String> {
    let name = nfc(typed.trim());
    if tame_name(&name) == name { Ok(name) } else { Err(Refusal::BadName(name)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upload_cannot_choose_its_place_or_hide() {
        assert_eq!(["../../.mcp.json", "..", "a\nb.png"].map(tame_name), ["_.._.mcp.json", "_", "a_b.png"]);
        assert!(tame_name(&format!("{}.png", "한".repeat(200))).ends_with("한.png"));
    }

    #[test]
    fn a_typed_name_is_taken_as_it_is_or_refused() {
        assert_eq!(checked_name(" 2026_정원 "), Ok("2026_정원".into()));
        assert!(["", ".git", "a.", "a:b", &"a".repeat(201)].iter().all(|name| checked_name(name).is_err()));
    }
}
