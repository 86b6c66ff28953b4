//! An agent's rendered markdown. While it streams, only the blocks that changed are touched.

use leptos::{html, prelude::*};
use protocol::Body;

/// Each block is one element, so blocks and children count alike.
fn joined(blocks: &[String]) -> String {
    blocks.iter().flat_map(|block| ["<div>", block, "</div>"]).collect()
}

pub fn prose(body: RwSignal<Body>) -> AnyView {
    let node = NodeRef::<html::Div>::new();
    // Returns the blocks that are not on screen and how many are, and counts them all as shown.
    let take_changes = move |everything: bool| match &mut *body.write_untracked() {
        Body::Answer(prose) | Body::Thinking(prose) => {
            let keep = std::mem::replace(&mut prose.keep, prose.blocks.len()) * usize::from(!everything);
            (keep as u32, joined(prose.blocks.get(keep..).unwrap_or_default()))
        }
        _ => Default::default(),
    };
    let (_, initial) = take_changes(true);
    Effect::new(move || {
        body.track();
        let Some(node) = node.get() else { return };
        let (keep, html) = take_changes(false);
        while let Some(stale) = node.last_element_child().filter(|_| node.child_element_count() > keep) {
            stale.remove();
        }
        _ = node.insert_adjacent_html("beforeend", &html);
    });
    view! { <div class="prose" node_ref=node inner_html=initial></div> }.into_any()
}
