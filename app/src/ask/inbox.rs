//! The orchestrator's proposal for the Inbox: a row per item, each of which can be left out or changed.

use super::Reply;
use crate::widgets::{Icon, all, block, button, checkbox, field, icon_button, labelled, live, nothing, text, when};
use leptos::prelude::*;
use protocol::{InboxRow, Verdict, file_name, join};
use text::Lang;

struct Draft {
    offered: InboxRow,
    accepted: RwSignal<bool>,
    name: RwSignal<String>,
    folder: RwSignal<String>,
    start: RwSignal<bool>,
}

impl Draft {
    fn accepted(&self) -> Option<InboxRow> {
        let row = || InboxRow {
            name: self.name.get(),
            folder: self.folder.get(),
            start: self.start.get(),
            ..self.offered.clone()
        };
        self.accepted.get().then(row)
    }
}

fn row(&Draft { ref offered, accepted, name, folder, start }: &Draft, lang: Lang) -> AnyView {
    let (editing, own_name) = (RwSignal::new(false), file_name(&offered.from).to_owned());
    let outcome = live(move || {
        let starts = if start.get() { text("tag good", lang.start_a_bot()) } else { nothing() };
        let place = if name.read() == own_name { folder.get() } else { join(&folder.read(), &name.read()) };
        block("destination", [text("", format!("→ {place}")), starts])
    });
    let words =
        block("lines", [text("item-name", file_name(&offered.from)), outcome, text("faint", offered.reason.clone())]);
    let fields = move || {
        let typed = |label, value| labelled(label, field(label, value, false, move || editing.set(false)));
        block(
            "row-fields",
            [
                typed(lang.new_name(), name),
                typed(lang.destination(), folder),
                checkbox(text("", lang.start_a_bot()), start),
            ],
        )
    };
    let edit = icon_button("tool", Icon::Pencil, lang.edit(), move || editing.update(|editing| *editing = !*editing));
    block("inbox-row", [checkbox(words, accepted), edit, when(move || editing.get(), fields)])
}

pub fn inbox(offered: Vec<InboxRow>, details: AnyView, reply: Reply) -> AnyView {
    let draft = |row: InboxRow| Draft {
        accepted: RwSignal::new(true),
        name: RwSignal::new(row.name.clone()),
        folder: RwSignal::new(row.folder.clone()),
        start: RwSignal::new(row.start),
        offered: row,
    };
    let (lang, total, drafts) = (reply.ui.lang, offered.len(), Vec::from_iter(offered.into_iter().map(draft)));
    let rows = all(drafts.iter().map(|draft| row(draft, lang)));
    let accepted = Memo::new(move |_| Vec::from_iter(drafts.iter().filter_map(Draft::accepted)));
    let label = move || {
        Some(accepted.read().len())
            .filter(|count| *count < total)
            .map_or(lang.accept_all().into(), |count| lang.accept_some(&count))
    };
    view! {
        {block("inbox-rows", [rows])}
        <details>
            <summary class="faint">{lang.every_step()}</summary>
            {details}
        </details>
        <div class="actions">
            <button class="button primary" disabled=move || accepted.read().is_empty() on:click=move |_| reply.give(Verdict::Rows(accepted.get_untracked()))>
                {label}
            </button>
            {button("button", lang.deny(), move || reply.give(Verdict::Deny(String::new())))}
        </div>
    }
    .into_any()
}
