//! Turns mentions of files that exist into chips.

use html_escape::{encode_double_quoted_attribute, encode_text};
use std::ops::Range;

/// Gives the path from the vault root of a mention, which is a path or a `[[wikilink]]`, if there is such a file.
pub type Resolve<'a> = &'a dyn Fn(&str) -> Option<String>;

/// How many words back from its extension a path may begin.
const WORDS: usize = 8;
const PATH_BYTES: usize = 512;

pub fn chip(label: &str, path: &str) -> String {
    format!(
        "<button class=\"chip\" data-path=\"{}\">{}</button>",
        encode_double_quoted_attribute(path),
        encode_text(label)
    )
}

/// Where each `.ext` ends. A Korean particle may follow with no space, as in `계획.md에`.
fn extension_ends(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('.').filter_map(|(dot, _)| {
        let extension = &text.as_bytes()[dot + 1..];
        let length = extension.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let plausible = (1..=8).contains(&length) && extension[..length].iter().any(u8::is_ascii_alphabetic);
        plausible.then_some(dot + 1 + length)
    })
}

fn mentions(text: &str, resolve: Resolve) -> Vec<(Range<usize>, String)> {
    let mut found: Vec<(Range<usize>, String)> = Vec::new();
    for end in extension_ends(text) {
        let floor =
            found.last().map_or(0, |(range, _)| range.end).max(text.ceil_char_boundary(end.saturating_sub(PATH_BYTES)));
        let breaks = text[floor..end].rmatch_indices([' ', '(', '"', '\'', '“', '‘', '「', ':', '@']);
        let starts = breaks.map(|(at, mark)| floor + at + mark.len()).chain([floor]).take(WORDS);
        let longest = starts.filter_map(|start| Some((start..end, resolve(&text[start..end])?))).last();
        found.extend(longest);
    }
    found
}

fn with_paths(text: &str, resolve: Resolve) -> String {
    let (mut html, mut done) = (String::new(), 0);
    for (range, path) in mentions(text, resolve) {
        html += &encode_text(&text[done..range.start]);
        done = range.end;
        html += &chip(&text[range], &path);
    }
    html + &encode_text(&text[done..])
}

/// `text` as HTML with chips in it, or `None` when it mentions no file.
pub fn with_chips(text: &str, resolve: Resolve) -> Option<String> {
    let (mut html, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices("[[") {
        let near = &text[start + 2..text.floor_char_boundary(start + 2 * PATH_BYTES)];
        let Some((inside, _)) = near.split_once("]]").filter(|_| start >= done) else { continue };
        let (target, label) = inside.split_once('|').unwrap_or((inside, inside));
        let Some(path) = resolve(&format!("[[{target}]]")) else { continue };
        let before = &text[done..start];
        html += &(with_paths(before.strip_suffix('!').unwrap_or(before), resolve) + &chip(label, &path));
        done = start + inside.len() + 4;
    }
    html += &with_paths(&text[done..], resolve);
    html.contains('<').then_some(html)
}
