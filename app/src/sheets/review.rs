//! What a turn changed, file by file.

use super::Sheet;
use crate::{
    api,
    browser::{closest, nfc},
    conversation::{line_counts, revert},
    state::{Handed, Ui},
    widgets::{
        Icon, all, block, button, dialog, fetched, live, loaded, move_focus, name, nothing, text, trusted_html, when,
    },
};
use leptos::{ev, prelude::*};
use protocol::{ChangeKind, ChangedFile, CommandId, Diff, Reversal, Revert, file_name, parent_path};
use wasm_bindgen::JsCast;

const OPEN_AT_FIRST: usize = 8;
const FILES_AT_FIRST: usize = 50;

#[derive(Clone, Copy)]
struct Review {
    ui: Ui,
    turn: StoredValue<CommandId>,
    is_busy: RwSignal<bool>,
    /// The line that is chosen, and its quotation.
    chosen: RwSignal<Option<(web_sys::HtmlElement, String)>, LocalStorage>,
}

pub fn diff(Diff { html, remarks }: Diff) -> AnyView {
    all([trusted_html("lines-changed", html)].into_iter().chain(remarks.into_iter().map(|remark| text("hint", remark))))
}

impl Review {
    fn action(self, label: &'static str, class: &'static str, how: Revert) -> AnyView {
        button(class, label, move || revert(self.ui, self.turn.get_value(), how, self.is_busy))
    }

    /// Quotes the line as it now reads.
    fn choose(self, event: &web_sys::Event, path: &str) -> Option<()> {
        let line = closest(event, "[data-line]")?;
        let (parts, number) = (line.child_nodes(), line.get_attribute("data-line")?);
        let kept = (0..parts.length()).filter_map(|index| parts.get(index)).filter(|part| part.node_name() != "DEL");
        let quote =
            format!("> {}:{number}\n> {}", nfc(path), kept.filter_map(|part| part.text_content()).collect::<String>());
        _ = self.chosen.get_untracked().map(|(earlier, _)| earlier.remove_attribute("data-chosen"));
        _ = line.set_attribute("data-chosen", "");
        self.chosen.set(Some((line.unchecked_into(), quote)));
        Some(())
    }

    fn contents(self, file: &ChangedFile) -> AnyView {
        let (ui, n, path) = (self.ui, file.n, StoredValue::new(file.path.clone()));
        let on_key = move |event: ev::KeyboardEvent| _ = move_focus(&event, ".file-diff", "[data-line]");
        let lines = match file.is_covered {
            true => loaded(ui, fetched(move || api::diff(self.turn.get_value(), n)), diff),
            false => text("hint", ui.lang.uncovered_help()),
        };
        let open = (file.is_in_vault && file.kind != ChangeKind::Deleted).then(|| {
            button("link", ui.lang.open(), move || {
                ui.open_file(&path.get_value(), false);
                ui.sheet.set(None);
            })
        });
        let history = file.is_in_vault.then(|| {
            button("link", ui.lang.file_history(), move || ui.sheet.set(Some(Sheet::Versions(path.get_value()))))
        });
        view! {
            <div class="file-diff" tabindex="0" on:keydown=on_key on:focusin=move |event| _ = self.choose(&event, &path.read_value())>
                {lines}
            </div>
            {block("small-print", [all(open.into_iter().chain(history))])}
        }
        .into_any()
    }

    fn file(self, file: ChangedFile, state: Memo<Reversal>, is_open: bool) -> AnyView {
        let (lang, is_open, label, n) = (self.ui.lang, RwSignal::new(is_open), nfc(&file.path), file.n);
        let kind = match (file.kind, &file.from) {
            (_, Some(from)) => lang.was_renamed(&nfc(from)),
            (ChangeKind::Created, _) => lang.was_created().into(),
            (ChangeKind::Deleted, _) => lang.was_deleted().into(),
            _ => String::new(),
        };
        let place = Vec::from_iter([kind.as_str(), parent_path(&label)].into_iter().filter(|part| !part.is_empty()))
            .join(" · ");
        let marks = [(!file.is_sure).then(|| lang.unsure()), (!file.is_covered).then(|| lang.uncovered())];
        let marks = all(marks.into_iter().flatten().map(|mark| text("tag warn", mark)));
        let (counts, is_covered) = (line_counts(file.added, file.removed), file.is_covered);
        let kept = when(move || state.get() == Reversal::Kept, move || text("tag warn", lang.later_edit_kept()));
        let action = live(move || match state.get() {
            _ if !is_covered => nothing(),
            Reversal::Stands => self.action(lang.undo(), "button", Revert { redo: false, file: Some(n) }),
            Reversal::Undone => self.action(lang.redo_changes(), "button", Revert { redo: true, file: Some(n) }),
            Reversal::Kept => nothing(),
        });
        view! {
            <section class="changed-file" data-undone=move || state.get() == Reversal::Undone>
                <div class="changed-head">
                    <button class="summary grow" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|open| *open = !*open)>
                        {Icon::Right.view()}
                        {block("lines", [name(file_name(&label)), block("inline faint", [counts, marks, kept, text("cut", place)])])}
                    </button>
                    {action}
                </div>
                {when(move || is_open.get(), move || self.contents(&file))}
            </section>
        }
        .into_any()
    }
}

pub fn review(ui: Ui, turn: CommandId) -> AnyView {
    let (lang, shown) = (ui.lang, RwSignal::new(FILES_AT_FIRST));
    let this =
        Review { ui, turn: StoredValue::new(turn), is_busy: RwSignal::new(false), chosen: RwSignal::new_local(None) };
    let files = fetched(move || {
        this.is_busy.track();
        api::changed_files(this.turn.get_value())
    });
    let count =
        move |test: fn(&ChangedFile) -> bool| files.read().iter().flatten().flatten().filter(|file| test(file)).count();
    let listed = move || Vec::from_iter(files.read().iter().flatten().flatten().take(shown.get()).cloned().enumerate());
    let row = move |(index, file): (usize, ChangedFile)| {
        let state = Memo::new(move |_| {
            files.read().iter().flatten().find_map(|files| files.get(index)).map_or(Reversal::Stands, |file| file.state)
        });
        this.file(file, state, untrack(|| count(|_| true)) <= OPEN_AT_FIRST)
    };
    let more = live(move || match count(|_| true).saturating_sub(shown.get()) {
        0 => nothing(),
        left => {
            view! { <button class="entry faint" on:click=move |_| *shown.write() *= 2>{lang.show_more(&left)}</button> }
                .into_any()
        }
    });
    let status = live(move || match &*files.read() {
        None => text("hint late", lang.loading()),
        Some(Err(failure)) => text("hint bad", failure.clone().explain(lang)),
        Some(Ok(_)) => nothing(),
    });
    let quote = move || {
        ui.handed.set(this.chosen.get_untracked().map(|(_, quote)| Handed::Quote(quote)));
        ui.show_conversation();
    };
    let can_reply = ui.bot.read().as_ref().is_some_and(|bot| bot.active);
    let quoting = live(move || match this.chosen.read().is_some() {
        _ if !can_reply => nothing(),
        true => button("button primary", lang.quote_line(), quote),
        false => text("faint grow", lang.tap_to_quote()),
    });
    let whole = move |label, redo, test: fn(&ChangedFile) -> bool| {
        when(move || count(test) > 0, move || this.action(label, "button", Revert { redo, file: None }))
    };
    let actions = [
        quoting,
        whole(lang.redo_turn(), true, |file| file.state != Reversal::Stands),
        whole(lang.undo_turn(), false, |file| file.is_sure && file.is_covered && file.state == Reversal::Stands),
    ];
    let body = view! {
        <fieldset class="reviewing" disabled=move || this.is_busy.get()>
            <div class="scroll">{status}<For each=listed key=|(index, _)| *index children=row />{more}</div>
            <footer>{block("actions", actions)}</footer>
        </fieldset>
    };
    dialog(ui, "sheet tall broad", lang.changes_title().into(), body.into_any())
}
