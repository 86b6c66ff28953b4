//! Completing `@` files and `/` commands.

use super::{Composer, settings};
use crate::{
    api,
    state::tabs::recently_opened,
    widgets::{all, is_input_method_key, live, text},
};
use leptos::{ev, prelude::*, task::spawn_local};
use protocol::Suggestion;

#[derive(Clone, Copy, Default)]
pub struct Suggestions {
    offered: RwSignal<Vec<Suggestion>>,
    selected: RwSignal<usize>,
    /// Counts requests, so that a slow answer to an old one is dropped.
    asked: StoredValue<u32>,
}

impl Suggestions {
    pub fn close(self) {
        self.asked.update_value(|asked| *asked += 1);
        if self.offered.try_read_untracked().is_some_and(|offered| !offered.is_empty()) {
            self.offered.set(Vec::new());
        }
    }
}

/// The word that ends at the caret, and where it starts and ends in UTF-16 units.
fn word_at_caret(composer: Composer) -> Option<(String, u32, u32)> {
    let caret = composer.textarea.get_untracked()?.selection_start().ok()??;
    let before = String::from_utf16_lossy(&composer.text().encode_utf16().take(caret as usize).collect::<Vec<_>>());
    let word = before.rsplit(char::is_whitespace).next()?;
    Some((word.into(), caret - word.encode_utf16().count() as u32, caret))
}

pub fn refresh(composer: Composer) {
    let (this, bot) = (composer.suggestions, composer.ui.focus.get_untracked().bot);
    let Some((word, _, _)) = word_at_caret(composer)
        .filter(|(word, start, _)| word.starts_with('@') || word.starts_with('/') && *start == 0)
    else {
        return this.close();
    };
    this.asked.update_value(|asked| *asked += 1);
    let (asked, query, agent) = (
        this.asked.get_value(),
        word[1..].to_owned(),
        untrack(|| settings::current(composer)).unwrap_or_default().agent,
    );
    spawn_local(async move {
        let found = match word.starts_with('@') {
            true => api::suggest_files(bot, query, recently_opened()).await,
            false => api::suggest_commands(bot, agent, query).await,
        };
        if this.asked.try_get_value() == Some(asked) {
            this.offered.set(found.unwrap_or_default());
            this.selected.set(0);
        }
    });
}

fn accept(composer: Composer, index: usize) -> Option<()> {
    let insert = composer.suggestions.offered.read_untracked().get(index)?.insert.clone();
    let textarea = composer.textarea.get_untracked()?;
    // Leaving the field commits a syllable that is being composed, and closes the list.
    _ = (textarea.blur(), textarea.focus());
    let (_, start, end) = word_at_caret(composer).filter(|(word, ..)| word.starts_with(['@', '/']))?;
    let caret = start + insert.encode_utf16().count() as u32 + 1;
    textarea.set_range_text_with_start_and_end(&format!("{insert} "), start, end).ok()?;
    textarea.set_selection_range(caret, caret).ok()?;
    composer.suggestions.close();
    composer.changed();
    Some(())
}

pub fn accept_selected(composer: Composer) -> bool {
    accept(composer, composer.suggestions.selected.get_untracked()).is_some()
}

pub fn on_key(composer: Composer, event: &ev::KeyboardEvent) {
    let (this, count) = (composer.suggestions, composer.suggestions.offered.read_untracked().len());
    match event.key().as_str() {
        _ if count == 0 || is_input_method_key(event) => return,
        "ArrowDown" => this.selected.update(|selected| *selected = (*selected + 1) % count),
        "ArrowUp" => this.selected.update(|selected| *selected = (*selected + count - 1) % count),
        "Tab" => _ = accept_selected(composer),
        "Escape" => this.close(),
        "ArrowLeft" | "ArrowRight" | "Home" | "End" => return this.close(),
        _ => return,
    }
    event.prevent_default();
}

pub fn list(composer: Composer) -> AnyView {
    let this = composer.suggestions;
    let option = move |(index, Suggestion { label, detail, .. })| {
        let on_press = move |event: ev::MouseEvent| {
            event.prevent_default();
            accept(composer, index);
        };
        view! {
            <div role="option" aria-selected=(this.selected.get() == index).to_string() on:mousedown=on_press>
                {text("cut", label)}
                {text("faint cut", detail)}
            </div>
        }
        .into_any()
    };
    view! {
        <div
            class="suggestions"
            role="listbox"
            aria-label=composer.ui.lang.suggestions()
            hidden=move || this.offered.read().is_empty()
        >
            {live(move || all(this.offered.get().into_iter().enumerate().map(option)))}
        </div>
    }
    .into_any()
}
