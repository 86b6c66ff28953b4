//! Untrusted text as HTML that is safe to put in a page and makes no request when shown.
//! It knows nothing of sessions or of the file system.

mod chips;
mod highlight;
mod markdown;
mod review;
mod sanitise;
mod table;
mod verbatim;

pub use markdown::{Context, Stream, markdown, plain_text};
pub use review::review;
pub use table::table;
pub use verbatim::{diff, heading, mark_invisible, patch, verbatim};

/// Of the grammars that colour code.
pub fn syntax_licences() -> String {
    two_face::acknowledgement::listing().to_md()
}

/// Source code with syntax colours. `language` is a name or a file extension.
fn code(text: &str, language: &str) -> String {
    format!("<pre><code>{}</code></pre>", highlight::highlight(text, language))
}
