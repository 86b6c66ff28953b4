//! The card that ends a turn which changed files.

use super::file_chips;
use crate::{
    api,
    sheets::Sheet,
    state::{Row, Ui},
    widgets::{all, block, button, live, nothing, text},
};
use leptos::prelude::*;
use protocol::{Body, ChangeSummary, CommandId, Revert};

pub fn line_counts(added: u32, removed: u32) -> AnyView {
    let counts = [("good", '+', added), ("bad", '−', removed)].into_iter().filter(|_| added + removed > 0);
    all(counts.map(|(class, sign, count)| text(class, format!("{sign}{count}"))))
}

pub fn tell_remarks(ui: Ui, remarks: &[String]) {
    if !remarks.is_empty() {
        ui.tell(remarks.join(" "));
    }
}

/// `is_busy` holds until the host has answered.
pub fn revert(ui: Ui, turn: CommandId, how: Revert, is_busy: RwSignal<bool>) {
    is_busy.set(true);
    ui.attempt(async move {
        let remarks = api::revert(turn, how).await;
        is_busy.try_set(false);
        remarks.map(|remarks| tell_remarks(ui, &remarks))
    });
}

fn card(ui: Ui, summary: ChangeSummary, is_busy: RwSignal<bool>) -> AnyView {
    let (lang, headline) = (ui.lang, summary.headline(ui.lang));
    let ChangeSummary {
        id,
        files,
        added,
        removed,
        unsure,
        uncovered,
        undoable,
        redoable,
        kept,
        paths,
        synced,
        problem,
    } = summary;
    let (turn, redo) = (id.clone(), undoable == 0);
    let review = button("button", lang.review_changes(), move || ui.sheet.set(Some(Sheet::Review(turn.clone()))));
    let action = button("button", if redo { lang.redo_changes() } else { lang.undo() }, move || {
        revert(ui, id.clone(), Revert { redo, file: None }, is_busy)
    });
    let actions = [(files > 0).then_some(review), (undoable + redoable > 0).then_some(action)];
    let notes = [
        (redo && redoable > kept).then(|| lang.undone().into()),
        (kept > 0).then(|| lang.left_by_undo(&kept)),
        synced.then(|| lang.in_dropbox().into()),
        (unsure > 0).then(|| lang.count_unsure(&unsure)),
        (uncovered > 0).then(|| lang.count_uncovered(&uncovered)),
        problem,
    ];
    view! {
        <fieldset class="card changed" disabled=move || is_busy.get()>
            {block("changed-head", [block("inline grow", [text("", headline), line_counts(added, removed)]), all(actions.into_iter().flatten())])}
            {if paths.is_empty() { nothing() } else { file_chips(paths) }}
            {all(notes.into_iter().flatten().map(|note| text("faint", note)))}
        </fieldset>
    }
    .into_any()
}

pub fn changed(ui: Ui, row: Row) -> AnyView {
    let is_busy = RwSignal::new(false);
    live(move || if let Body::Changed(summary) = row.body.get() { card(ui, summary, is_busy) } else { nothing() })
}
