//! A map with a signal for each entry, so that a change to one item of a large canvas wakes only that item.

use crate::browser::effect;
use leptos::prelude::*;
use std::collections::HashMap;

pub struct Watched<V>(StoredValue<HashMap<String, ArcRwSignal<Option<V>>>>);

impl<V> Clone for Watched<V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Watched<V> {}

impl<V: Clone + PartialEq + Send + Sync + 'static> Watched<V> {
    /// Follows `entries`, at a cost that grows with them alone. Of two with one id, the first counts.
    pub fn new(entries: impl Fn() -> Vec<(String, V)> + 'static) -> Self {
        let (this, mut before) = (Self(StoredValue::default()), HashMap::<String, V>::new());
        effect(move || {
            let now: HashMap<String, V> = entries().into_iter().rev().collect();
            before.keys().filter(|id: &&String| !now.contains_key(*id)).for_each(|id| this.signal(id).set(None));
            for (id, value) in now.iter().filter(|(id, value)| before.get(*id) != Some(value)) {
                this.signal(id).set(Some(value.clone()));
            }
            before = now;
        });
        this
    }

    pub fn signal(self, id: &str) -> ArcRwSignal<Option<V>> {
        self.0.write_value().entry(id.into()).or_default().clone()
    }
}
