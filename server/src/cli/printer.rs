//! Printing for people and for scripts.

use super::lang;
use fast_qr::{ECL, QRBuilder};
use protocol::Pairing;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{IsTerminal, Write, stdout};

#[derive(Clone, Copy)]
pub struct Printer {
    pub json: bool,
}

/// What agents and files say must not be able to drive the terminal.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{fffd}")
}

impl Printer {
    pub fn is_for_a_person(self) -> bool {
        !self.json && stdout().is_terminal()
    }

    pub fn print(self, value: &impl Serialize, words: impl FnOnce() -> String) {
        let text = if self.json { json!(value).to_string() } else { printable(&words()) };
        if !text.is_empty() {
            // A reader that has gone, such as `head`, is not a failure.
            _ = writeln!(stdout(), "{text}");
        }
    }

    /// For people, a line per row with the given fields between tabs.
    pub fn print_rows(self, rows: &[impl Serialize], fields: &[&str]) {
        let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let line = |row: Value| fields.iter().map(|field| cell(&row[field])).collect::<Vec<_>>().join("\t");
        self.print(&rows, || rows.iter().map(|row| line(json!(row))).collect::<Vec<_>>().join("\n"));
    }

    pub fn print_pairing(self, pairing @ Pairing { url, code, .. }: &Pairing) {
        self.print(&json!({"url": url, "code": code}), || {
            let qr = QRBuilder::new(url.as_str()).ecl(ECL::L).build().map(|qr| qr.to_str()).unwrap_or_default();
            let local = if pairing.is_local() { lang().only_this_computer() } else { "" };
            format!("{qr}\n{}\n{} {local}", lang().open_to_pair(url, code), lang().code_works_once())
        });
    }
}
