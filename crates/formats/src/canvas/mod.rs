//! JSON Canvas 1.0. An edit is a splice, so unknown fields, key order and layout survive.

mod edit;

pub use edit::edit;

use crate::{
    json::Container,
    links::{Link, Style, Visit, rewrite_markdown},
    splices::{Edit, apply},
};
use protocol::{Canvas, CanvasEdge, CanvasNode, EdgeEnd, NodeKind, Rect, Refusal, Reply};
use serde::Deserialize;
use serde_json::Value;

/// As Obsidian lays one out.
pub const EMPTY: &str = "{\n\t\"nodes\":[],\n\t\"edges\":[]\n}";
/// Far enough for any drawing, and near enough that sums of coordinates cannot overflow.
const REACH: f64 = 1e8;

#[derive(Deserialize)]
struct Lists {
    #[serde(default)]
    nodes: Vec<Value>,
    #[serde(default)]
    edges: Vec<Value>,
}

fn or_empty(text: &str) -> &str {
    if matches!(text.trim(), "" | "{}") { EMPTY } else { text }
}

fn string(item: &Value, key: &str) -> String {
    item[key].as_str().unwrap_or_default().into()
}

fn colour(item: &Value) -> String {
    let colour = string(item, "color");
    let is_hex = colour.strip_prefix('#').is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    if is_hex || matches!(colour.as_bytes(), [b'1'..=b'6']) { colour } else { String::new() }
}

fn node(item: &Value) -> CanvasNode {
    let number = |key: &str| {
        item[key].as_f64().or_else(|| string(item, key).trim().parse().ok()).unwrap_or(0.0).clamp(-REACH, REACH).round()
            as i32
    };
    let (kind, text) = match item["type"].as_str() {
        Some("text") => (NodeKind::Text, string(item, "text")),
        Some("file") => (NodeKind::File(None), string(item, "file") + &string(item, "subpath")),
        Some("link") => (NodeKind::Link, string(item, "url")),
        Some("group") => (NodeKind::Group, string(item, "label")),
        _ => (NodeKind::Unknown, string(item, "type")),
    };
    let rect = Rect { x: number("x"), y: number("y"), width: number("width").max(1), height: number("height").max(1) };
    CanvasNode { id: string(item, "id"), kind, rect, colour: colour(item), text, html: String::new() }
}

fn edge(item: &Value) -> CanvasEdge {
    let end = |end: &str| EdgeEnd {
        node: string(item, &format!("{end}Node")),
        side: Deserialize::deserialize(&item[format!("{end}Side")]).ok(),
        arrow: item[format!("{end}End")].as_str().map_or(end == "to", |shape| shape == "arrow"),
    };
    CanvasEdge {
        id: string(item, "id"),
        ends: ["from", "to"].map(end),
        colour: colour(item),
        label: string(item, "label"),
    }
}

/// The nodes' HTML and files are left for the caller to fill in.
pub fn parse(text: &str, path: &str) -> Reply<Canvas> {
    let lists: Lists = serde_json::from_str(or_empty(text)).map_err(|error| {
        let cause = error.to_string().split(" at line ").next().unwrap_or_default().into();
        Refusal::BadFile { path: path.into(), line: error.line(), cause }
    })?;
    Ok(Canvas { nodes: lists.nodes.iter().map(node).collect(), edges: lists.edges.iter().map(edge).collect() })
}

pub(crate) fn rewrite_links(text: &str, path: &str, visit: Visit) -> Reply<String> {
    parse(text, path)?;
    let nodes = Container::at(text, 0..text.len()).and_then(|root| root.child(root.position("nodes")?));
    let Some(nodes) = nodes else { return Ok(text.into()) };
    let mut edits = Vec::new();
    for node in (0..nodes.entries.len()).filter_map(|index| nodes.child(index)) {
        for entry in node.entries.iter().filter(|entry| matches!(entry.key.as_str(), "file" | "background" | "text")) {
            let old = node.string(&entry.key).unwrap_or_default();
            let new = match entry.key.as_str() {
                "text" => Some(rewrite_markdown(&old, &mut |link| {
                    visit(&Link { line: 0, target: link.target.clone(), ..*link })
                })?),
                _ => visit(&Link { target: old.clone(), style: Style::Exact, line: 0, context: "" })?,
            };
            let new = new.filter(|new| *new != old);
            edits.extend(new.map(|new| Edit { range: entry.value.clone(), text: Value::from(new).to_string() }));
        }
    }
    Ok(apply(text, edits))
}
