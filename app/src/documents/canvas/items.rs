//! Nodes and edges as they are drawn, and the field in which their text is typed.

use super::{
    board::{Board, addition},
    geometry::{Curve, Drag, SIDES, Shift, around, curve},
    watched::Watched,
};
use crate::{
    browser::{effect, file_address, now, sleep},
    documents::saver::LONGEST_WAIT_MILLIS,
    widgets::{all, block, is_input_method_key, live, nothing, text, trusted_html, when},
};
use leptos::{ev, html, prelude::*, task::spawn_local};
use protocol::{CanvasEdge, CanvasEdit, CanvasList, CanvasNode, EdgeEnd, FileKind, NodeKind, Rect, file_name};

const PAUSE_MILLIS: u32 = 800;

pub fn tone(colour: &str) -> String {
    match colour {
        "" => "var(--faint)".into(),
        hex if hex.starts_with('#') => hex.into(),
        preset => format!("var(--canvas-{preset})"),
    }
}

/// Through the style object: the policy forbids style attributes, and not this.
pub fn placed(node: NodeRef<html::Div>, rect: impl Fn() -> Rect + 'static) {
    Effect::new(move |_| {
        let (Rect { x, y, width, height }, style) = (rect(), web_sys::HtmlElement::style(&*node.get()?));
        [("left", x), ("top", y), ("width", width), ("height", height)]
            .iter()
            .try_for_each(|(name, pixels)| style.set_property(name, &format!("{pixels}px")))
            .ok()
    });
}

/// Saves after a pause and when it goes. If somebody has removed the card meanwhile, the text gets a new one.
fn typing(board: Board, id: String, key: &'static str, initial: String, rect: Rect) -> AnyView {
    let (node, id) = (NodeRef::<html::Textarea>::new(), StoredValue::new(id));
    let (saved, typed) = (StoredValue::new(initial.clone()), StoredValue::new(initial.clone()));
    let save = move |is_last: bool| {
        let Some((base, text)) = saved.try_get_value().zip(typed.try_get_value()).filter(|(base, text)| base != text)
        else {
            return;
        };
        saved.set_value(text.clone());
        board.typing_since.set(None);
        let rescue = (is_last && key == "text")
            .then(|| addition(CanvasList::Nodes, &[("type", "text"), ("text", &text)], Some(rect)).1);
        board.edit_or(
            vec![CanvasEdit::Write { id: id.get_value(), key: key.into(), base, text }],
            rescue.into_iter().collect(),
        );
    };
    let on_input = move |event| {
        let text = event_target_value(&event);
        typed.set_value(text.clone());
        let since = board.typing_since.get_untracked().unwrap_or_else(now);
        board.typing_since.set((text != saved.get_value()).then_some(since));
        if now() - since > LONGEST_WAIT_MILLIS {
            save(false);
        }
        spawn_local(async move {
            sleep(PAUSE_MILLIS).await;
            (typed.try_get_value() == Some(text)).then(|| save(false));
        });
    };
    let on_key = move |event: ev::KeyboardEvent| {
        let ends = event.key() == "Escape"
            || event.key() == "Enter" && (key != "text" || event.ctrl_key() || event.meta_key());
        if ends && !is_input_method_key(&event) {
            event.prevent_default();
            _ = board.root.get_untracked().map(|root| root.focus());
        }
    };
    let on_blur = move |_| {
        if document().has_focus() == Ok(true)
            && id.try_get_value().is_some_and(|id| board.editing.get_untracked() == Some(id))
        {
            board.editing.set(None);
        }
    };
    effect(move || _ = node.get().map(|field| (field.set_value(&initial), field.focus())));
    effect(move || _ = (!board.pane.ui.visible.get()).then(|| untrack(|| save(false))));
    on_cleanup(move || save(true));
    view! { <textarea node_ref=node aria-label=board.pane.ui.lang.card_text() on:input=on_input on:keydown=on_key on:blur=on_blur></textarea> }.into_any()
}

fn content(kind: NodeKind, words: String, html: String) -> AnyView {
    match kind {
        NodeKind::Group => text("caption", words),
        NodeKind::Text => trusted_html("content prose", html),
        NodeKind::Link if !html.is_empty() => trusted_html("content prose", html),
        NodeKind::File(Some(file)) => {
            let inside = match file.kind {
                FileKind::Image => view! { <img src=file_address(&file.path) alt="" draggable="false" /> }.into_any(),
                FileKind::Note => trusted_html("content prose", html),
                _ => block("content", [crate::conversation::file_chips(vec![file.path.clone()])]),
            };
            (text("caption", file_name(&words)), inside).into_any()
        }
        NodeKind::File(None) | NodeKind::Link | NodeKind::Unknown => text("content faint", words),
    }
}

/// What is being done to an item.
#[derive(Clone, Copy, Default, PartialEq)]
struct Handling {
    selected: bool,
    editing: bool,
}

/// The board, item by item.
#[derive(Clone, Copy)]
pub struct Items {
    board: Board,
    nodes: Watched<CanvasNode>,
    edges: Watched<CanvasEdge>,
    shifts: Watched<Shift>,
    handling: Watched<Handling>,
}

impl Items {
    pub fn of(board: Board) -> Self {
        let Board { canvas, drag, selected, editing, .. } = board;
        let handling = move || {
            let typed_in =
                editing.get().map(|id| (id.clone(), Handling { selected: board.is_selected(&id), editing: true }));
            let chosen = selected.get().into_iter().map(|id| (id, Handling { selected: true, editing: false }));
            typed_in.into_iter().chain(chosen).collect()
        };
        let shifts = move || {
            drag.get().into_iter().flat_map(|Drag { ids, shift }| ids.into_iter().map(move |id| (id, shift))).collect()
        };
        Self {
            board,
            nodes: Watched::new(move || {
                canvas.read().nodes.iter().map(|node| (node.id.clone(), node.clone())).collect()
            }),
            edges: Watched::new(move || {
                canvas.read().edges.iter().map(|edge| (edge.id.clone(), edge.clone())).collect()
            }),
            shifts: Watched::new(shifts),
            handling: Watched::new(handling),
        }
    }

    /// With the drag that is under way.
    fn rect(self, id: &str) -> Option<Rect> {
        let rect = self.nodes.signal(id).read().as_ref()?.rect;
        Some(self.shifts.signal(id).get().map_or(rect, |shift| shift.apply(rect)))
    }

    fn handling(self, id: &str) -> Signal<Handling> {
        let own = self.handling.signal(id);
        Signal::derive(move || own.get().unwrap_or_default())
    }
}

pub fn node(items: Items, id: String) -> AnyView {
    let (board, element, handling) = (items.board, NodeRef::new(), items.handling(&id));
    let (node, id) = (RwSignal::from(items.nodes.signal(&id)), StoredValue::new(id));
    let inside = Memo::new(move |_| node.get().map(|node| (node.kind, node.text, node.html)));
    placed(element, move || items.rect(&id.read_value()).unwrap_or_default());
    let field = move || {
        let Some(node) = node.get() else { return nothing() };
        let key = match node.kind {
            NodeKind::Group => "label",
            NodeKind::Link => "url",
            _ => "text",
        };
        typing(board, node.id, key, node.text, node.rect)
    };
    let handles = || {
        let side = |(_, name): &(_, &'static str)| view! { <i class="port" data-side=*name></i> }.into_any();
        all(SIDES.iter().map(side).chain([text("corner", "")]))
    };
    view! {
        <div
            node_ref=element
            class="node"
            class:group=move || node.read().as_ref().is_some_and(|node| node.kind == NodeKind::Group)
            data-item=id.get_value()
            aria-selected=move || handling.get().selected.to_string()
            style=("--tone", move || node.read().as_ref().map(|node| tone(&node.colour)))
        >
            {live(move || inside.get().map_or_else(nothing, |(kind, words, html)| content(kind, words, html)))}
            {when(move || handling.get().editing && node.read().is_some(), field)}
            {when(move || handling.get().selected, handles)}
        </div>
    }
    .into_any()
}

pub fn line(curve: Memo<Curve>) -> AnyView {
    let path = move || curve.read().line.clone();
    view! {
        <svg>
            <path class="reach" d=path></path>
            <path d=path></path>
            <path class="arrows" d=move || curve.read().arrows.clone()></path>
        </svg>
    }
    .into_any()
}

pub fn edge(items: Items, id: String) -> AnyView {
    let handling = items.handling(&id);
    let (edge, id) = (RwSignal::from(items.edges.signal(&id)), StoredValue::new(id));
    let drawn = Memo::new(move |_| {
        let end = |end: &EdgeEnd| Some((items.rect(&end.node)?, end.side, end.arrow));
        let ends = edge.read().as_ref().and_then(|edge| Some([end(&edge.ends[0])?, end(&edge.ends[1])?]));
        ends.map(curve).unwrap_or_default()
    });
    let words = move || edge.read().as_ref().map(|edge| edge.label.clone()).unwrap_or_default();
    let label = move || {
        let (element, place) = (NodeRef::new(), move || {
            let (x, y) = drawn.read().middle;
            around((x.into(), y.into()), 200, 32)
        });
        placed(element, place);
        view! {
            <div class="edge-label" node_ref=element>
                {live(move || text("", words()))}
                {when(move || handling.get().editing, move || typing(items.board, id.get_value(), "label", words(), place()))}
            </div>
        }
        .into_any()
    };
    view! {
        <div
            class="edge"
            data-item=id.get_value()
            aria-selected=move || handling.get().selected.to_string()
            style=("--tone", move || edge.read().as_ref().map(|edge| tone(&edge.colour)))
        >
            {line(drawn)}
            {when(move || handling.get().editing || !words().is_empty() && !drawn.read().line.is_empty(), label)}
        </div>
    }
    .into_any()
}
