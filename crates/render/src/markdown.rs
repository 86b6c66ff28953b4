//! Markdown to blocks of sanitised HTML, whole or as it streams.

use crate::{
    chips::{Resolve, chip, with_chips},
    sanitise::sanitise,
};
use comrak::{
    Arena, Node, Options,
    nodes::{NodeHtmlBlock, NodeValue},
};
use html_escape::{encode_double_quoted_attribute, encode_text};
use percent_encoding::percent_decode_str;
use protocol::Prose;

/// Deeper nesting is shown as the text it was typed as; no person writes it, and it is slow to lay out.
const DEPTH_LIMIT: usize = 64;

pub struct Context<'a> {
    pub copy_label: &'a str,
    pub resolve: Resolve<'a>,
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.autolink = true;
    options.extension.tasklist = true;
    options.extension.strikethrough = true;
    options.extension.cjk_friendly_emphasis = true;
    options.render.hardbreaks = true;
    // Raw HTML is made text in `rewrite`, so that what passes through is only our own.
    options.render.r#unsafe = true;
    options
}

fn replace(node: Node, value: NodeValue) {
    node.children().collect::<Vec<_>>().into_iter().for_each(|child| child.detach());
    node.data_mut().value = value;
}

fn raw_block(html: String) -> NodeValue {
    let mut block = NodeHtmlBlock::default();
    block.literal = html;
    NodeValue::HtmlBlock(block)
}

fn rewrite<'a>(node: Node<'a>, arena: &'a Arena<'a>, context: &Context, colours: bool) {
    let in_link = || node.ancestors().skip(1).any(|outer| matches!(outer.data().value, NodeValue::Link(_)));
    let local = |url: &str| (context.resolve)(&percent_decode_str(url).decode_utf8_lossy());
    let column = |node: Node| node.data().sourcepos.start.column;
    let value = node.data().value.clone();
    let html = match value {
        NodeValue::HtmlBlock(block) => {
            return replace(
                node,
                raw_block(format!("<p>{}</p>", encode_text(block.literal.trim_end()).replace('\n', "<br>"))),
            );
        }
        NodeValue::CodeBlock(code) => {
            let language = code.info.split_whitespace().next().filter(|_| colours).unwrap_or_default();
            let (label, code) = (encode_text(context.copy_label), crate::code(&code.literal, language));
            return replace(
                node,
                raw_block(format!("<div class=\"code\"><button class=\"copy\">{label}</button>{code}</div>")),
            );
        }
        // Korean writes ranges as 1~4, so only a double tilde strikes through.
        NodeValue::Strikethrough(_) if node.first_child().is_some_and(|inner| column(inner) == column(node) + 1) => {
            let tilde = || arena.alloc(NodeValue::Text("~".into()).into());
            node.insert_before(tilde());
            node.children().collect::<Vec<_>>().into_iter().for_each(|child| node.insert_before(child));
            Some("~".into())
        }
        NodeValue::HtmlInline(tag) if matches!(tag.as_str(), "<br>" | "<br/>" | "<br />") => None,
        NodeValue::HtmlInline(tag) => Some(encode_text(&tag).into()),
        // Loading a picture would tell its server whatever the address says, so the address is shown instead.
        NodeValue::Image(image) => Some(match local(&image.url) {
            Some(path) => chip(&image.url, &path),
            None => {
                let (url, alt) = (encode_double_quoted_attribute(&image.url), text_of(node));
                format!("{} <a href=\"{url}\">{url}</a>", encode_text(&alt))
            }
        }),
        NodeValue::Link(link) => local(&link.url).map(|path| chip(&text_of(node), &path)),
        NodeValue::Code(code) if !in_link() => (context.resolve)(&code.literal).map(|path| chip(&code.literal, &path)),
        NodeValue::Text(text) if !in_link() => with_chips(&text, context.resolve),
        _ => None,
    };
    if let Some(html) = html {
        replace(node, NodeValue::HtmlInline(html));
    }
}

fn text_of(node: Node) -> String {
    let mut text = String::new();
    for part in node.descendants() {
        match &part.data().value {
            NodeValue::Text(words) => text += words,
            NodeValue::Code(code) => text += &code.literal,
            NodeValue::CodeBlock(code) => text += &code.literal,
            NodeValue::SoftBreak | NodeValue::LineBreak | NodeValue::Paragraph | NodeValue::TableCell => text.push(' '),
            _ => {}
        }
    }
    text.trim().into()
}

/// Each top-level block's first line, from 1, and its HTML.
fn blocks(text: &str, context: &Context, unfinished: bool) -> Vec<(usize, String)> {
    let (arena, options) = (Arena::new(), options());
    let root = comrak::parse_document(&arena, text, &options);
    if root.descendants().any(|node| node.ancestors().nth(DEPTH_LIMIT).is_some()) {
        return vec![(1, crate::code(text, ""))];
    }
    let render = |block| {
        let block: Node = block;
        // Code that is still growing would be coloured again on every frame.
        let colours = !unfinished || block.next_sibling().is_some();
        block.descendants().collect::<Vec<_>>().into_iter().for_each(|node| rewrite(node, &arena, context, colours));
        let mut html = String::new();
        // Writing to a string cannot fail.
        _ = comrak::format_html(block, &options, &mut html);
        (block.data().sourcepos.start.line, sanitise(html.trim_end()))
    };
    root.children().map(render).collect()
}

pub fn markdown(text: &str, context: &Context) -> Vec<String> {
    blocks(text, context, false).into_iter().map(|(_, html)| html).collect()
}

/// The opening of `text` without its markup, for previews.
pub fn plain_text(text: &str) -> String {
    let arena = Arena::new();
    let root = comrak::parse_document(&arena, &text[..text.floor_char_boundary(500)], &options());
    root.children().map(text_of).collect::<Vec<_>>().join(" ")
}

fn shared_bytes(old: &str, new: &str) -> usize {
    new.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count())
}

/// Renders growing text, at a cost that follows its last blocks and not its length.
#[derive(Default)]
pub struct Stream {
    sent: Vec<String>,
    /// Text whose blocks can no longer change, and how many they are.
    settled: String,
    settled_blocks: usize,
}

impl Stream {
    /// What has changed since the last frame.
    pub fn update(&mut self, text: String, finished: bool, context: &Context) -> Prose {
        // Link definitions reach backwards, so the finished text is rendered whole.
        if finished || !text.starts_with(&self.settled) {
            (self.settled, self.settled_blocks) = (String::new(), 0);
        }
        let tail = &text[self.settled.len()..];
        let (lines, fresh): (Vec<usize>, Vec<String>) = blocks(tail, context, !finished).into_iter().unzip();
        let same = fresh.iter().zip(&self.sent[self.settled_blocks..]).take_while(|(new, old)| new == old).count();
        let keep = self.settled_blocks + same;
        let keep_bytes = self.sent.get(keep).zip(fresh.get(same)).map_or(0, |(old, new)| shared_bytes(old, new));
        self.sent.truncate(keep);
        self.sent.extend(fresh.into_iter().skip(same));

        // The last block can still join the one before it, as a list item does, until its first line is complete.
        let complete_lines = tail.matches('\n').count();
        let after_code = self.sent.iter().nth_back(1).is_some_and(|html| html.starts_with("<div class=\"code\">"));
        let open = lines
            .len()
            .saturating_sub(if after_code || lines.last().is_some_and(|line| *line <= complete_lines) { 1 } else { 2 });
        if open > 0 && !tail.contains('\r') {
            self.settled.extend(tail.split_inclusive('\n').take(lines[open] - 1));
            self.settled_blocks += open;
        }
        let mut blocks = self.sent[keep..].to_vec();
        blocks.iter_mut().take(1).for_each(|first| _ = first.drain(..keep_bytes));
        Prose { keep, keep_bytes, blocks, source: finished.then_some(text) }
    }
}
