//! An agent's rendered markdown. While it streams, only the nodes that changed are touched.

use crate::browser::{effect, invoke};
use leptos::{html, prelude::*};
use protocol::Body;
use web_sys::{Element, Node};

/// Blocks are grouped so that the browser can pass over a finished group at once, on every frame.
const GROUP: usize = 24;

/// Each block is one element, so blocks and children count alike.
fn wrapped(blocks: &[String]) -> String {
    blocks.iter().flat_map(|block| ["<div>", block, "</div>"]).collect()
}

fn grouped(blocks: &[String]) -> String {
    blocks.chunks(GROUP).map(|group| format!("<div class=\"blocks\">{}</div>", wrapped(group))).collect()
}

fn keep_children(parent: &Element, count: usize) {
    while let Some(stale) = parent.last_element_child().filter(|_| parent.child_element_count() as usize > count) {
        stale.remove();
    }
}

/// `false` when `shown` cannot be made like `wanted`, and must be replaced.
fn grow(shown: &Node, wanted: &Node) -> bool {
    if let Some((old, new)) = shown.node_value().zip(wanted.node_value()) {
        return new.strip_prefix(&old).map(|more| invoke(shown, "appendData", &[more.into()])).is_some();
    }
    let is_alike = shown.clone_node().is_ok_and(|bare| bare.is_equal_node(wanted.clone_node().ok().as_ref()));
    is_alike.then(|| grow_children(shown, wanted)).is_some()
}

/// What is already there stays, with its layout, its selection and how far it is scrolled.
fn grow_children(shown: &Node, wanted: &Node) {
    let (mut old, mut new) = (shown.first_child(), wanted.first_child());
    while let (Some(left), Some(right)) = (&old, &new)
        && (left.is_equal_node(Some(right)) || grow(left, right))
    {
        (old, new) = (left.next_sibling(), right.next_sibling());
    }
    std::iter::successors(old, Node::next_sibling).for_each(|stale| _ = shown.remove_child(&stale));
    std::iter::successors(new, Node::next_sibling).for_each(|fresh| _ = shown.append_child(&fresh));
}

/// `None` when block `index` is not on screen yet.
fn grow_block(root: &Element, index: usize, html: &str) -> Option<()> {
    let child = |parent: &Element, index: usize| parent.children().item(index as u32);
    let (shown, wanted) = (child(&child(root, index / GROUP)?, index % GROUP)?, document().create_element("div").ok()?);
    wanted.set_inner_html(html);
    grow_children(&shown, &wanted);
    Some(())
}

/// Makes `root`, which shows at least the first `keep` of `blocks`, show all of them.
fn show(root: &Element, blocks: &[String], keep: usize) {
    let keep = keep + usize::from(blocks.get(keep).and_then(|html| grow_block(root, keep, html)).is_some());
    keep_children(root, keep.div_ceil(GROUP));
    let boundary = keep.next_multiple_of(GROUP).min(blocks.len());
    if let Some(open_group) = root.last_element_child().filter(|_| !keep.is_multiple_of(GROUP)) {
        keep_children(&open_group, keep % GROUP);
        _ = open_group.insert_adjacent_html("beforeend", &wrapped(&blocks[keep..boundary]));
    }
    if boundary < blocks.len() {
        _ = root.insert_adjacent_html("beforeend", &grouped(&blocks[boundary..]));
    }
}

/// Gives `draw` the blocks and how many of them are on screen, and counts them all as shown.
fn with_blocks<T: Default>(body: RwSignal<Body>, draw: impl FnOnce(&[String], usize) -> T) -> T {
    let (Body::Answer(prose) | Body::Thinking(prose) | Body::Ran(_, prose)) = &mut *body.write_untracked() else {
        return T::default();
    };
    let count = prose.blocks.len();
    draw(&prose.blocks, std::mem::replace(&mut prose.keep, count).min(count))
}

pub fn prose(body: RwSignal<Body>) -> AnyView {
    let (node, initial) = (NodeRef::<html::Div>::new(), with_blocks(body, |blocks, _| grouped(blocks)));
    effect(move || {
        body.track();
        if let Some(root) = node.get() {
            with_blocks(body, |blocks, keep| show(&root, blocks, keep));
        }
    });
    view! { <div class="prose" node_ref=node inner_html=initial></div> }.into_any()
}
