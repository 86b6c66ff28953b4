//! The loaded stretch of a conversation. Each row has a signal of its own, so a change redraws one row.

use leptos::prelude::*;
use protocol::{Body, Item, Millis, Page};

#[derive(Clone)]
pub struct Row {
    /// With `n`, identifies the row across resets.
    pub generation: u32,
    pub n: u32,
    pub at: Millis,
    /// Prose holds all of its blocks here, and its `keep` counts those that are already on screen.
    pub body: ArcRwSignal<Body>,
    /// The number and time of the row above it.
    pub previous: ArcRwSignal<Option<(u32, Millis)>>,
}

#[derive(Clone, Copy)]
pub struct Transcript {
    pub rows: RwSignal<Vec<Row>>,
    pub has_earlier: RwSignal<bool>,
    generation: StoredValue<u32>,
}

fn patch(old: &mut Body, new: Body) {
    match (old, new) {
        (Body::Answer(old), Body::Answer(new)) => old.patch(new),
        (old, new) => *old = new,
    }
}

impl Transcript {
    pub fn new() -> Self {
        Self { rows: RwSignal::default(), has_earlier: RwSignal::default(), generation: StoredValue::default() }
    }

    pub fn generation(self) -> Option<u32> {
        self.generation.try_get_value()
    }

    pub fn reset(self, page: Page) {
        self.generation.update_value(|generation| *generation += 1);
        self.rows.set(Vec::new());
        self.add_page(page);
    }

    pub fn add_page(self, page: Page) {
        page.items.into_iter().for_each(|item| self.put(item));
        self.has_earlier.set(page.has_earlier);
    }

    /// A change to an item that is not loaded is dropped, or it would leave a gap.
    pub fn merge(self, items: Vec<Item>) {
        let first =
            self.rows.read_untracked().first().filter(|_| self.has_earlier.get_untracked()).map_or(0, |row| row.n);
        items.into_iter().filter(|item| item.n >= first).for_each(|item| self.put(item));
    }

    fn put(self, Item { n, at, body }: Item) {
        let place = self.rows.read_untracked().binary_search_by_key(&n, |row| row.n);
        match place {
            Ok(index) => {
                let row = self.rows.read_untracked()[index].body.clone();
                row.update(|old| patch(old, body));
            }
            Err(index) => {
                let mut rows = self.rows.write();
                let previous = ArcRwSignal::new(rows[..index].last().map(|row| (row.n, row.at)));
                rows.get(index).into_iter().for_each(|next| next.previous.set(Some((n, at))));
                let (generation, body) = (self.generation.get_value(), ArcRwSignal::new(body));
                rows.insert(index, Row { generation, n, at, body, previous });
            }
        }
    }
}
