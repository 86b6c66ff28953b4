//! Unsent text and attachments, kept in this browser for each session.

use super::Composer;
use crate::{Route, browser};
use leptos::prelude::*;
use protocol::{Choices, Focus, Target};

type Draft = (String, Vec<String>);

fn key(Focus { bot, target }: Focus) -> String {
    let target = if target == Target::Latest { Target::New } else { target };
    format!("draft{}", Route::Chat(Focus { bot, target }).path())
}

pub fn save(composer: Composer) {
    let (key, draft) = (composer.draft_key.get_value(), (composer.text(), composer.attachments.paths.get_untracked()));
    if draft == Draft::default() { browser::forget(&key) } else { browser::save(&key, &draft) }
}

pub fn attach_to(key: &str, path: String) {
    let mut draft: Draft = browser::load(key).unwrap_or_default();
    draft.1.push(path);
    browser::save(key, &draft);
}

/// Swaps drafts when the person opens another conversation. When the one on screen only becomes a session, what
/// they have typed goes with it.
pub fn follow(composer: Composer) {
    let ui = composer.ui;
    Effect::new(move |before: Option<u32>| {
        let (visit, key) = (ui.visits.get(), key(ui.destination()));
        let old_key = composer.draft_key.get_value();
        if composer.textarea.get().is_none() || key == old_key {
            return visit;
        }
        composer.draft_key.set_value(key.clone());
        let moved = before.is_some_and(|before| before != visit);
        if moved {
            composer.choices.set(Choices::default());
        }
        if moved || composer.text().is_empty() && composer.attachments.paths.read_untracked().is_empty() {
            let (text, attachments): Draft = browser::load(&key).unwrap_or_default();
            composer.set_text(&text);
            composer.attachments.paths.set(attachments);
        } else {
            browser::forget(&old_key);
            let (saved, mut attachments): Draft = browser::load(&key).unwrap_or_default();
            let typed = composer.text();
            // A browser may restore the field itself after a reload.
            if !typed.contains(&saved) {
                composer.set_text(&format!("{saved}\n{typed}"));
            }
            composer.attachments.paths.write().append(&mut attachments);
            composer.changed();
        }
        visit
    });
}
