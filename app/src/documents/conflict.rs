//! Two versions of one file. Both are on disk already; the person says which stays.

use super::sheet::Pane;
use crate::{
    api,
    browser::new_command_id,
    state::Ui,
    widgets::{block, button, fetched, loaded, text, trusted_html},
};
use leptos::prelude::*;
use protocol::{FileCommand, file_name};

/// Marks the tab of `copy`. A conflict in a conflicted copy is still one with the first file.
pub fn begin(ui: Ui, copy: &str, original: &str) {
    for tab in ui.tabs.write().open.iter_mut().filter(|tab| tab.path == copy) {
        tab.conflict_with.get_or_insert_with(|| original.into());
        tab.pinned = true;
    }
}

pub fn conflict(pane: Pane, original: String) -> AnyView {
    let (ui, lang, original) = (pane.ui, pane.ui.lang, StoredValue::new(original));
    let settle = move |command: FileCommand| {
        let (copy, original) = (pane.path.get_untracked(), original.get_value());
        ui.attempt(async move {
            api::arrange(new_command_id(), command).await?;
            let mut tabs = ui.tabs.write();
            tabs.retarget(&copy, &original);
            tabs.change(pane.key, |tab| tab.conflict_with = None);
            Ok(())
        });
    };
    let keep_both = move || {
        let original = original.get_value();
        ui.tabs.write().change(pane.key, |tab| tab.conflict_with = None);
        ui.open_file(&original, true);
    };
    let difference = fetched(move || {
        ui.disk.track();
        api::compare(original.get_value(), pane.path.get_untracked())
    });
    let actions = [
        button("button primary", lang.use_mine(), move || {
            settle(FileCommand::Adopt { path: original.get_value(), copy: pane.path.get_untracked() })
        }),
        button("button", lang.use_theirs(), move || settle(FileCommand::Trash { path: pane.path.get_untracked() })),
        button("button", lang.keep_both(), keep_both),
    ];
    let words = text("", lang.conflict(&file_name(&original.read_value())));
    block(
        "card conflict",
        [
            words,
            loaded(ui, difference, |html| trusted_html("subject", html)),
            text("faint", lang.sides_of_diff()),
            block("actions", actions),
        ],
    )
}
