//! Changing a canvas. The file is cut into its nodes and edges once, so a large selection costs no more than its size.

use super::{or_empty, parse};
use crate::{json::Container, merge::merge};
use protocol::{CanvasEdit, CanvasList, Refusal, Reply};
use serde_json::{Value, value::RawValue};

const LISTS: [(CanvasList, &str); 2] = [(CanvasList::Nodes, "nodes"), (CanvasList::Edges, "edges")];

fn whole(json: &str) -> Option<Container<'_>> {
    Container::at(json, 0..json.len())
}

struct Item {
    json: String,
    id: Option<String>,
    /// The nodes that an edge joins.
    ends: [Option<String>; 2],
    /// What stands between it and the item before it, as the file has it.
    gap: Option<String>,
}

impl Item {
    fn new(json: &str, gap: Option<&str>) -> Self {
        let object = whole(json);
        let [id, from, to] = ["id", "fromNode", "toNode"].map(|key| object.as_ref()?.string(key));
        Self { json: json.into(), id, ends: [from, to], gap: gap.map(Into::into) }
    }
}

struct Draft {
    lists: [Vec<Item>; 2],
    undo: Vec<CanvasEdit>,
}

impl Draft {
    /// Its list, and its place there.
    fn find(&self, id: &str) -> Option<(usize, usize)> {
        (0..2).find_map(|list| Some((list, self.lists[list].iter().position(|item| item.id.as_deref() == Some(id))?)))
    }

    fn insert(&mut self, list: CanvasList, index: u32, json: &str) -> Option<()> {
        let item = Item::new(json, None);
        // A careless file's edge may have no id, and still comes back with its node.
        if item.id.is_some() || item.ends == [None, None] {
            self.undo.push(CanvasEdit::Remove { id: item.id.clone().filter(|id| self.find(id).is_none())? });
        }
        let items = &mut self.lists[list as usize];
        items.insert(items.len().min(index as usize), item);
        Some(())
    }

    fn take(&mut self, (list, index): (usize, usize)) {
        self.undo.push(CanvasEdit::Insert {
            list: LISTS[list].0,
            index: index as u32,
            json: self.lists[list].remove(index).json,
        });
    }

    fn remove(&mut self, id: &str) {
        self.find(id).into_iter().for_each(|place| self.take(place));
        while let Some(index) = self.lists[1].iter().position(|edge| edge.ends.iter().flatten().any(|end| end == id)) {
            self.take((1, index));
        }
    }

    fn set(&mut self, id: &str, key: &str, json: Option<&str>, index: u32) -> Option<()> {
        let (list, place) = self.find(id)?;
        let item = &mut self.lists[list][place];
        let object = whole(&item.json)?;
        let at = object.position(key);
        let was = at.map(|at| object.value(at).into());
        self.undo.push(CanvasEdit::Set { id: id.into(), key: key.into(), json: was, index: at.unwrap_or(0) as u32 });
        let changed = match (at, json) {
            (Some(at), Some(json)) => object.with_value(at, json),
            (Some(at), None) => object.without(at),
            (None, Some(json)) => object.with_member(index as usize, key, json),
            (None, None) => return Some(()),
        };
        *item = Item::new(&changed, item.gap.as_deref());
        Some(())
    }

    fn write(&mut self, id: &str, key: &str, base: &str, ours: &str) -> Option<()> {
        let (list, place) = self.find(id)?;
        let theirs = whole(&self.lists[list][place].json)?.string(key).unwrap_or_default();
        let merged =
            merge(base, ours, &theirs).clean().unwrap_or_else(|both| format!("{}\n\n{}", both.ours, both.theirs));
        if merged == theirs {
            return Some(());
        }
        let json = (key == "text" || !merged.is_empty()).then(|| Value::from(merged).to_string());
        self.set(id, key, json.as_deref(), u32::MAX)
    }

    fn apply(&mut self, edit: &CanvasEdit) -> Option<()> {
        let is_value = |json: &String| serde_json::from_str::<&RawValue>(json).is_ok();
        match edit {
            CanvasEdit::Add { list, index, fields } => {
                fields.iter().all(|(_, json)| is_value(json)).then_some(())?;
                let model =
                    self.lists[*list as usize].last().or(self.lists[0].last()).map_or("{}", |model| &model.json);
                self.insert(*list, *index, &whole(model)?.sibling(fields))
            }
            CanvasEdit::Insert { list, index, json } => self.insert(*list, *index, json),
            CanvasEdit::Remove { id } => {
                self.remove(id);
                Some(())
            }
            CanvasEdit::Set { id, key, json, index } => {
                json.iter().all(is_value).then(|| self.set(id, key, json.as_deref(), *index))?
            }
            CanvasEdit::Write { id, key, base, text } => self.write(id, key, base, text),
        }
    }
}

fn read_list(text: &str, key: &str) -> Option<Vec<Item>> {
    let root = whole(text)?;
    let Some(at) = root.position(key) else { return Some(Vec::new()) };
    let list = root.child(at)?;
    Some((0..list.entries.len()).map(|index| Item::new(list.value(index), list.gap(index))).collect())
}

/// A list that was empty is laid out as Obsidian does it, an item to a line.
fn write_list(text: &str, key: &str, items: &[Item]) -> Option<String> {
    let root = whole(text)?;
    let old = root.position(key).and_then(|at| root.child(at)).filter(|old| !old.entries.is_empty());
    let deeper = [root.lead(), root.lead().trim_start_matches(['\r', '\n'])].concat();
    let (lead, trail) = old.as_ref().map_or((deeper.as_str(), root.lead()), |old| (old.lead(), old.trail()));
    let usual_gap = old.as_ref().map_or_else(|| format!(",{lead}"), Container::separator);
    let gaps =
        [lead].into_iter().chain(items.iter().skip(1).map(|item| item.gap.as_ref().unwrap_or(&usual_gap).as_str()));
    let inside: String = gaps.zip(items).flat_map(|(gap, item)| [gap, &item.json]).collect();
    let list = if items.is_empty() { "[]".into() } else { format!("[{inside}{trail}]") };
    Some(match root.position(key) {
        _ if items.is_empty() && old.is_none() => text.into(),
        Some(at) => root.with_value(at, &list),
        None => root.with_member(usize::MAX, key, &list),
    })
}

/// The new text, and the edits that undo these. All of them apply, or none.
pub fn edit(text: &str, path: &str, edits: &[CanvasEdit]) -> Reply<(String, Vec<CanvasEdit>)> {
    parse(text, path)?;
    let (text, [nodes, edges]) = (or_empty(text), LISTS.map(|(_, key)| key));
    let edited = || {
        let mut draft = Draft { lists: [read_list(text, nodes)?, read_list(text, edges)?], undo: Vec::new() };
        edits.iter().try_for_each(|edit| draft.apply(edit))?;
        draft.undo.reverse();
        Some((write_list(&write_list(text, nodes, &draft.lists[0])?, edges, &draft.lists[1])?, draft.undo))
    };
    edited().ok_or_else(|| Refusal::BadEdit(path.into()))
}
