//! A canvas's state in the page, and its edits on their way to the host.

use super::geometry::{Drag, Point, View, around, bounds, centre, grown};
use crate::{api, browser::new_command_id, documents::sheet::Pane, state::until_answered};
use leptos::{html, prelude::*, task::spawn_local};
use protocol::{Canvas, CanvasEdit, CanvasList, CanvasNode, Rect, Side};
use std::{
    cell::RefCell,
    collections::{HashSet, VecDeque},
    rc::Rc,
};

const HISTORY: usize = 200;

/// Which history the undoing of an edit belongs in.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Person,
    Undo,
    Redo,
}

struct Job {
    path: String,
    edits: Vec<CanvasEdit>,
    /// Tried if the host refuses those.
    otherwise: Vec<CanvasEdit>,
    origin: Origin,
}

#[derive(Clone, Copy)]
pub struct Board {
    pub pane: Pane,
    pub root: NodeRef<html::Div>,
    pub canvas: RwSignal<Canvas>,
    pub view: RwSignal<View>,
    pub selected: RwSignal<Vec<String>>,
    /// The node or edge whose text is being typed.
    pub editing: RwSignal<Option<String>>,
    /// Since when that text has differed from what was sent.
    pub typing_since: RwSignal<Option<protocol::Millis>>,
    pub drag: RwSignal<Option<Drag>>,
    /// An edge that is being drawn: from which node and side, to where.
    pub loose_edge: RwSignal<Option<(String, Side, Point)>>,
    pub lasso: RwSignal<Option<Rect>>,
    pub undo: RwSignal<Vec<Vec<CanvasEdit>>>,
    pub redo: RwSignal<Vec<Vec<CanvasEdit>>>,
    /// How many edits have been made, and how many of them answered.
    pub progress: RwSignal<(u32, u32)>,
    /// The first is under way. They are still sent after the board has gone.
    jobs: StoredValue<Rc<RefCell<VecDeque<Rc<Job>>>>, LocalStorage>,
}

pub fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

pub fn set(id: &str, key: &str, json: Option<String>) -> CanvasEdit {
    CanvasEdit::Set { id: id.into(), key: key.into(), json, index: u32::MAX }
}

/// A new node or edge, and its id. A group goes below everything else.
pub fn addition(list: CanvasList, words: &[(&str, &str)], rect: Option<Rect>) -> (String, CanvasEdit) {
    let id = new_command_id().to_string();
    let words_with_id =
        [("id", id.as_str())].into_iter().chain(words.iter().copied()).map(|(key, word)| (key.into(), quoted(word)));
    let numbers = rect
        .into_iter()
        .flat_map(|Rect { x, y, width, height }| [("x", x), ("y", y), ("width", width), ("height", height)]);
    let fields = words_with_id.chain(numbers.map(|(key, number)| (key.into(), number.to_string()))).collect();
    (id.clone(), CanvasEdit::Add { list, index: if words.contains(&("type", "group")) { 0 } else { u32::MAX }, fields })
}

impl Board {
    pub fn new(pane: Pane) -> Self {
        let (canvas, selected, editing, typing_since, drag, loose_edge, lasso, undo, redo, progress) =
            Default::default();
        let (view, jobs) =
            (RwSignal::new(View { offset: (0.0, 0.0), zoom: 1.0 }), StoredValue::new_local(Rc::default()));
        Self {
            pane,
            root: NodeRef::new(),
            canvas,
            view,
            selected,
            editing,
            typing_since,
            drag,
            loose_edge,
            lasso,
            undo,
            redo,
            progress,
            jobs,
        }
    }

    pub fn node(self, id: &str) -> Option<CanvasNode> {
        self.canvas.read().nodes.iter().find(|node| node.id == id).cloned()
    }

    pub fn rect(self, id: &str) -> Option<Rect> {
        Some(self.canvas.read().nodes.iter().find(|node| node.id == id)?.rect)
    }

    pub fn selected_nodes(self) -> Vec<CanvasNode> {
        let ids = HashSet::<String>::from_iter(self.selected.get_untracked());
        self.canvas.read_untracked().nodes.iter().filter(|node| ids.contains(&node.id)).cloned().collect()
    }

    pub fn is_selected(self, id: &str) -> bool {
        self.selected.read().iter().any(|own| own == id)
    }

    pub fn is_saved(self) -> bool {
        self.progress.with(|(made, answered)| made == answered) && self.typing_since.read().is_none()
    }

    fn size(self) -> Point {
        self.root.get_untracked().map_or((0.0, 0.0), |root| (root.client_width().into(), root.client_height().into()))
    }

    pub fn middle(self) -> Point {
        let (width, height) = self.size();
        (width / 2.0, height / 2.0)
    }

    pub fn fit(self) {
        let content = bounds(self.canvas.read_untracked().nodes.iter().map(|node| node.rect));
        self.view.set(View::fitting(content.unwrap_or_default(), self.size()));
    }

    /// In the middle of the view, and not exactly on another node.
    pub fn free_place(self, width: i32, height: i32) -> Rect {
        let (x, y) = self.view.get_untracked().on_canvas(self.middle());
        let mut places =
            (0..).map(|step| around((x + 30.0 * f64::from(step), y + 30.0 * f64::from(step)), width, height));
        places
            .find(|place| self.canvas.read_untracked().nodes.iter().all(|node| centre(node.rect) != centre(*place)))
            .unwrap_or_default()
    }

    fn receive(self, undo: Vec<CanvasEdit>, origin: Origin) {
        let history = if origin == Origin::Undo { self.redo } else { self.undo };
        let mut history = history.write();
        let excess = history.len().saturating_sub(HISTORY);
        history.drain(..excess);
        history.extend((!undo.is_empty()).then_some(undo));
    }

    async fn send_all(self, jobs: Rc<RefCell<VecDeque<Rc<Job>>>>) {
        let ui = self.pane.ui;
        while let Some(job) = { jobs.borrow().front().cloned() } {
            let send = async |edits: &[CanvasEdit]| {
                let id = new_command_id();
                until_answered(|| api::edit_canvas(id.clone(), job.path.clone(), edits.to_vec())).await
            };
            let outcome = match send(&job.edits).await {
                Err(_) if !job.otherwise.is_empty() => send(&job.otherwise).await,
                outcome => outcome,
            };
            jobs.borrow_mut().pop_front();
            let is_last = self.progress.try_update(|(made, answered)| {
                *answered += 1;
                made == answered
            });
            match (outcome, is_last) {
                (Err(failure), _) => _ = (ui.tell(failure.explain(ui.lang)), ui.disk.notify()),
                (Ok(outcome), Some(is_last)) => {
                    self.receive(outcome.undo, job.origin);
                    // An earlier answer would take back what the page already shows of later edits.
                    is_last.then(|| self.canvas.set(outcome.canvas));
                }
                (Ok(_), None) => {}
            }
        }
    }

    fn queue(self, edits: Vec<CanvasEdit>, otherwise: Vec<CanvasEdit>, origin: Origin) {
        let Some(jobs) = self.jobs.try_get_value().filter(|_| !edits.is_empty()) else { return };
        self.pane.pin();
        self.progress.write().0 += 1;
        jobs.borrow_mut().push_back(Rc::new(Job { path: self.pane.path.get_untracked(), edits, otherwise, origin }));
        if jobs.borrow().len() == 1 {
            spawn_local(self.send_all(jobs));
        }
    }

    pub fn edit_or(self, edits: Vec<CanvasEdit>, otherwise: Vec<CanvasEdit>) {
        self.redo.set(Vec::new());
        self.queue(edits, otherwise, Origin::Person);
    }

    pub fn edit(self, edits: Vec<CanvasEdit>) {
        self.edit_or(edits, Vec::new());
    }

    pub fn step_back(self) {
        let edits = self.undo.write().pop();
        self.queue(edits.unwrap_or_default(), Vec::new(), Origin::Undo);
    }

    pub fn step_forward(self) {
        let edits = self.redo.write().pop();
        self.queue(edits.unwrap_or_default(), Vec::new(), Origin::Redo);
    }

    pub fn add_node(self, words: &[(&str, &str)], rect: Rect) -> String {
        let (id, edit) = addition(CanvasList::Nodes, words, Some(rect));
        self.edit(vec![edit]);
        self.selected.set(vec![id.clone()]);
        id
    }

    pub fn add_card(self, rect: Rect) {
        self.editing.set(Some(self.add_node(&[("type", "text"), ("text", "")], rect)));
    }

    /// Around the selection, if there is one.
    pub fn add_group(self) {
        let chosen = bounds(self.selected_nodes().iter().map(|node| node.rect));
        let rect = chosen.map_or_else(|| self.free_place(400, 300), |chosen| grown(chosen, 24));
        self.editing.set(Some(self.add_node(&[("type", "group")], rect)));
    }

    /// Shows a finished drag at once, and saves the numbers that it changed.
    pub fn commit(self, drag: &Drag) {
        let mut edits = Vec::new();
        for node in self.canvas.write().nodes.iter_mut().filter(|node| drag.ids.contains(&node.id)) {
            let (old, new) = (node.rect, drag.shift.apply(node.rect));
            let numbers = [
                ("x", old.x, new.x),
                ("y", old.y, new.y),
                ("width", old.width, new.width),
                ("height", old.height, new.height),
            ];
            edits.extend(
                numbers
                    .iter()
                    .filter(|(_, old, new)| old != new)
                    .map(|(key, _, new)| set(&node.id, key, Some(new.to_string()))),
            );
            node.rect = new;
        }
        self.edit(edits);
    }

    pub fn remove_selected(self) {
        let ids = std::mem::take(&mut *self.selected.write());
        self.edit(ids.into_iter().map(|id| CanvasEdit::Remove { id }).collect());
    }
}
