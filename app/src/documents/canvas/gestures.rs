//! What the pointer, the wheel and the keys do on a canvas.

use super::{
    board::{Board, addition},
    geometry::{Drag, Point, SIDES, Shift, around, bounds, holds, side_facing},
};
use crate::browser::closest;
use leptos::{ev, prelude::*};
use protocol::{CanvasList, NodeKind, Side};
use std::collections::HashSet;

/// Less movement than this is a click.
const SLACK: f64 = 4.0;
/// Presses on these are their own.
const CONTROLS: &str = "button, a, textarea, input, .canvas-tools";

#[derive(Clone, Default, PartialEq)]
enum Intent {
    #[default]
    Pan,
    Lasso,
    Move,
    Resize(String),
    Connect(String, Side),
}

#[derive(Default)]
pub struct Gesture {
    intent: Intent,
    start: Point,
    moved: bool,
    pointers: Vec<(i32, Point)>,
}

fn position(board: Board, event: &ev::MouseEvent) -> Point {
    let corner = board.root.get_untracked().map(|root| root.get_bounding_client_rect());
    let (left, top) = corner.map_or((0.0, 0.0), |corner| (corner.left(), corner.top()));
    (event.client_x() as f64 - left, event.client_y() as f64 - top)
}

fn data(event: &web_sys::Event, name: &str) -> Option<String> {
    closest(event, &format!("[data-{name}]"))?.get_attribute(&format!("data-{name}"))
}

fn side_name(side: Side) -> &'static str {
    SIDES.iter().find(|(own, _)| *own == side).map_or("", |(_, name)| name)
}

/// The selection, and whatever lies wholly inside a selected group.
fn carried(board: Board) -> HashSet<String> {
    let (selected, canvas) = (board.selected_nodes(), board.canvas.read());
    let groups = Vec::from_iter(selected.iter().filter(|node| node.kind == NodeKind::Group));
    let inside = canvas.nodes.iter().filter(|node| groups.iter().any(|group| holds(group.rect, node.rect)));
    inside.chain(&selected).map(|node| node.id.clone()).collect()
}

fn connect(board: Board, from: &str, side: Side, end: Point) {
    let canvas = board.canvas.get_untracked();
    let under = canvas.nodes.iter().filter(|node| node.id != from && holds(node.rect, around(end, 0, 0)));
    // A card wins over the group that it lies in.
    if let Some(to) = under.max_by_key(|node| node.kind != NodeKind::Group) {
        let words = [
            ("fromNode", from),
            ("fromSide", side_name(side)),
            ("toNode", &to.id),
            ("toSide", side_name(side_facing(to.rect, end))),
        ];
        board.edit(vec![addition(CanvasList::Edges, &words, None).1]);
    }
}

impl Gesture {
    pub fn press(&mut self, board: Board, event: &ev::PointerEvent) {
        if closest(event, CONTROLS).is_some() || event.button() == 2 {
            return;
        }
        if event.is_primary() {
            self.pointers.clear();
        }
        self.pointers.push((event.pointer_id(), position(board, event)));
        if self.pointers.len() > 1 {
            self.intent = Intent::Pan;
            return cancel(board);
        }
        let (id, side) = (data(event, "item").filter(|_| event.button() == 0), data(event, "side"));
        if let Some(id) = &id {
            let (was_selected, mut selected) = (board.is_selected(id), board.selected.write());
            match (event.shift_key(), was_selected) {
                (true, true) => selected.retain(|other| other != id),
                (true, false) => selected.push(id.clone()),
                (false, false) => *selected = vec![id.clone()],
                (false, true) => {}
            }
        }
        let side = SIDES.iter().find(|(_, name)| side.as_deref() == Some(name));
        self.intent = match (id, side) {
            (Some(id), Some((side, _))) => Intent::Connect(id, *side),
            (Some(id), None) if closest(event, ".corner").is_some() => Intent::Resize(id),
            (Some(_), None) => Intent::Move,
            (None, _) if event.shift_key() => Intent::Lasso,
            (None, _) => Intent::Pan,
        };
        (self.start, self.moved) = (position(board, event), false);
    }

    pub fn drag(&mut self, board: Board, event: &ev::PointerEvent) {
        let (now, view) = (position(board, event), board.view.get_untracked());
        let Some(own) = self.pointers.iter().position(|(id, _)| *id == event.pointer_id()) else { return };
        let distance = |a: Point, b: Point| (a.0 - b.0).hypot(a.1 - b.1);
        if !self.moved && distance(self.start, now) < SLACK {
            return;
        }
        // Capturing at once would take clicks away from what was pressed.
        _ = board.root.get_untracked().map(|root| root.set_pointer_capture(event.pointer_id()));
        let before = std::mem::replace(&mut self.pointers[own].1, now);
        let (from, to) = (view.on_canvas(self.start), view.on_canvas(now));
        let by = ((to.0 - from.0).round() as i32, (to.1 - from.1).round() as i32);
        self.moved = true;
        match (&self.intent, self.pointers.iter().find(|(id, _)| *id != event.pointer_id())) {
            (_, Some((_, other))) => {
                board.view.set(view.zoomed(distance(now, *other) / distance(before, *other).max(1.0), *other))
            }
            (Intent::Pan, _) => board.view.set(view.panned((now.0 - before.0, now.1 - before.1))),
            (Intent::Lasso, _) => board.lasso.set(bounds([from, to].into_iter().map(|corner| around(corner, 0, 0)))),
            (Intent::Move, _) => {
                let ids = board.drag.get_untracked().map_or_else(|| carried(board), |drag| drag.ids);
                board.drag.set(Some(Drag { ids, shift: Shift { by, resizes: false } }));
            }
            (Intent::Resize(id), _) => {
                board.drag.set(Some(Drag { ids: [id.clone()].into(), shift: Shift { by, resizes: true } }))
            }
            (Intent::Connect(id, side), _) => board.loose_edge.set(Some((id.clone(), *side, to))),
        }
    }

    pub fn release(&mut self, board: Board, event: &ev::PointerEvent) {
        let Some(own) = self.pointers.iter().position(|(id, _)| *id == event.pointer_id()) else { return };
        self.pointers.remove(own);
        if event.type_() == "pointerup" {
            board.drag.get_untracked().iter().for_each(|drag| board.commit(drag));
            board.loose_edge.get_untracked().iter().for_each(|(from, side, end)| connect(board, from, *side, *end));
            if let Some(lasso) = board.lasso.get_untracked() {
                let caught = board.canvas.get_untracked().nodes.into_iter().filter(|node| holds(lasso, node.rect));
                board.selected.set(caught.map(|node| node.id).collect());
            } else if !self.moved && self.intent == Intent::Pan {
                board.selected.set(Vec::new());
            }
        }
        cancel(board);
    }
}

fn cancel(board: Board) {
    board.drag.set(None);
    board.loose_edge.set(None);
    board.lasso.set(None);
}

/// Edits a card's or an edge's text, or opens a file.
pub fn enter(board: Board, id: String) {
    match board.node(&id).map(|node| node.kind) {
        Some(NodeKind::File(file)) => {
            file.iter().for_each(|file| _ = (board.pane.pin(), board.pane.ui.open_file(&file.path, false)))
        }
        Some(NodeKind::Unknown) => {}
        Some(NodeKind::Text | NodeKind::Group | NodeKind::Link) | None => board.editing.set(Some(id)),
    }
}

pub fn double_click(board: Board, event: &ev::MouseEvent) {
    match data(event, "item") {
        _ if closest(event, CONTROLS).is_some() => {}
        Some(id) => enter(board, id),
        None => board.add_card(around(board.view.get_untracked().on_canvas(position(board, event)), 250, 60)),
    }
}

/// A trackpad's pinch arrives as the wheel with Control held.
pub fn wheel(board: Board, event: &ev::WheelEvent) {
    let scrolls_itself = closest(event, "textarea, [aria-selected=true] .content")
        .is_some_and(|own| own.scroll_height() > own.client_height());
    let view = board.view.get_untracked();
    if event.ctrl_key() || event.meta_key() {
        board.view.set(view.zoomed((-event.delta_y().clamp(-30.0, 30.0) / 100.0).exp(), position(board, event)));
    } else if scrolls_itself {
        return;
    } else {
        board.view.set(view.panned((-event.delta_x(), -event.delta_y())));
    }
    event.prevent_default();
}

pub fn key(board: Board, event: &ev::KeyboardEvent) {
    let (command, first) = (event.ctrl_key() || event.meta_key(), board.selected.read_untracked().first().cloned());
    let nudge =
        |x, y| board.commit(&Drag { ids: carried(board), shift: Shift { by: (x, y), resizes: event.shift_key() } });
    // By the key's place, since a Korean layout gives other letters.
    match (event.code().as_str(), first) {
        _ if closest(event, "textarea, input").is_some() => return,
        ("KeyZ", _) if command && event.shift_key() => board.step_forward(),
        ("KeyZ", _) if command => board.step_back(),
        ("KeyA", _) if command => {
            board.selected.set(board.canvas.get_untracked().nodes.into_iter().map(|node| node.id).collect())
        }
        ("Delete" | "Backspace", _) => board.remove_selected(),
        ("Escape", Some(_)) => board.selected.set(Vec::new()),
        ("Enter", Some(id)) if closest(event, CONTROLS).is_none() => enter(board, id),
        ("ArrowLeft", Some(_)) => nudge(-10, 0),
        ("ArrowRight", Some(_)) => nudge(10, 0),
        ("ArrowUp", Some(_)) => nudge(0, -10),
        ("ArrowDown", Some(_)) => nudge(0, 10),
        _ => return,
    }
    event.prevent_default();
}
