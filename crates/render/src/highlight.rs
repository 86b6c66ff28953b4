//! Syntax colours as a handful of classes, so that the theme stays in the stylesheet.

use html_escape::encode_text;
use std::sync::LazyLock;
use two_face::re_exports::syntect::{
    easy::ScopeRegionIterator,
    parsing::{ParseState, Scope, ScopeStack, SyntaxSet},
    util::LinesWithEndings,
};

/// Past these, code is shown without colours: grammars can be slow on long input.
const LIMIT_BYTES: usize = 32 * 1024;
const LINE_LIMIT_BYTES: usize = 1000;

pub const CLASSES: [(&str, &str); 7] = [
    ("comment", "t-comment"),
    ("string", "t-string"),
    ("constant", "t-constant"),
    ("keyword", "t-keyword"),
    ("storage", "t-keyword"),
    ("entity", "t-name"),
    ("support", "t-name"),
];

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
static SCOPES: LazyLock<Vec<(Scope, &str)>> =
    LazyLock::new(|| CLASSES.iter().filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, *class))).collect());

fn class_of(stack: &ScopeStack) -> Option<&'static str> {
    let class = |scope: &Scope| SCOPES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
    stack.as_slice().iter().rev().find_map(class).map(|(_, class)| *class)
}

fn coloured(code: &str, language: &str) -> Option<String> {
    if language.is_empty() || code.len() > LIMIT_BYTES || code.lines().any(|line| line.len() > LINE_LIMIT_BYTES) {
        return None;
    }
    let mut parser = ParseState::new(SYNTAXES.find_syntax_by_token(language)?);
    let mut stack = ScopeStack::new();
    let mut html = String::new();
    for line in LinesWithEndings::from(code) {
        for (text, step) in ScopeRegionIterator::new(&parser.parse_line(line, &SYNTAXES).ok()?, line) {
            stack.apply(step).ok()?;
            match class_of(&stack).filter(|_| !text.is_empty()) {
                Some(class) => html += &format!("<span class=\"{class}\">{}</span>", encode_text(text)),
                None => html += &encode_text(text),
            }
        }
    }
    Some(html)
}

pub fn highlight(code: &str, language: &str) -> String {
    coloured(code, language).unwrap_or_else(|| encode_text(code).into())
}
