//! One to-do in the panel: its words, its field, and where a dragged one can land.

use super::{
    FolderSheet, show,
    todo_outbox::{change, waiting_change},
    todo_state::{apply, checkbox, step},
    todo_touch::touchable,
    todos::{Key, List},
};
use crate::{
    browser::{closest, effect, is_touch},
    state::Ui,
    widgets::{
        Face, Icon, block, character, field, is_input_method_key, live, menu_button, nothing, point_of, text, when,
    },
};
use leptos::{ev, html, prelude::*};
use protocol::{BotId, Todo, TodoChange, TodoPlace, TodoSection};
use wasm_bindgen::JsCast;

/// Enter saves; so does leaving the field, and Escape does not. Text that the host refuses comes back.
pub fn entry_field(
    list: List,
    initial: String,
    saved_as: impl Fn(String) -> TodoChange + Copy + 'static,
    close: impl Fn() + Copy + 'static,
) -> AnyView {
    let (ui, stays_open) = (list.ui, initial.is_empty());
    let (typed, settled) = (RwSignal::new(initial.clone()), StoredValue::new(initial));
    let save = move || {
        let Some(words) =
            typed.try_get_untracked().filter(|words| !words.trim().is_empty() && *words != settled.get_value())
        else {
            return;
        };
        apply(ui, list.bot.get_value(), saved_as(words.clone()));
        if stays_open { typed.set(String::new()) } else { settled.set_value(words) }
    };
    let on_enter = move || {
        let was_empty = typed.read_untracked().trim().is_empty();
        save();
        if was_empty || !stays_open {
            close();
        }
    };
    let on_key = move |event: ev::KeyboardEvent| {
        if event.key() == "Escape" && !is_input_method_key(&event) {
            event.prevent_default();
            settled.set_value(typed.get_untracked());
            close();
        }
    };
    let on_leave = move |_| {
        // Switching to another window is not leaving.
        if document().has_focus() == Ok(true) {
            save();
            close();
        }
    };
    // The line may change on disk, or the person may move to another bot.
    let save_at_the_end = StoredValue::new_local(save);
    on_cleanup(move || _ = save_at_the_end.try_with_value(|save| save()));
    view! { <div class="todo-field" on:keydown=on_key on:focusout=on_leave>{field(ui.lang.todo_field(), typed, true, on_enter)}</div> }.into_any()
}

/// Lets a dragged item be dropped on `content`. `place` is told whether the pointer is in its lower half.
pub fn drop_zone(
    list: List,
    class: &'static str,
    content: AnyView,
    place: impl Fn(bool) -> Option<TodoPlace> + 'static,
) -> AnyView {
    let over = RwSignal::new(None::<bool>);
    let on_over = move |event: ev::DragEvent| {
        if let (Some(zone), true) = (closest(&event, ".drop-zone"), list.dragged.read_value().is_some()) {
            let area = zone.get_bounding_client_rect();
            event.prevent_default();
            over.set(Some(event.client_y() as f64 > area.top() + area.height() / 2.0));
        }
    };
    let on_drop = move |_| {
        if let (Some(item), Some(to)) = (list.dragged.get_value(), over.get_untracked().and_then(&place)) {
            apply(list.ui, list.bot.get_value(), TodoChange::Move { item, to });
        }
        over.set(None);
    };
    view! {
        <div
            class=format!("drop-zone {class}")
            data-drop=move || over.get().map(|below| if below { "below" } else { "above" })
            on:dragover=on_over
            on:dragleave=move |_| over.set(None)
            on:drop=on_drop
        >
            {content}
        </div>
    }
    .into_any()
}

pub fn words(ui: Ui, bot: &BotId, item: &Todo) -> AnyView {
    let lines = block(
        "lines",
        [
            text("title", item.label.clone()),
            text("faint detail", item.detail.clone()),
            text("faint notes", item.notes.clone()),
        ],
    );
    let colour = untrack(|| ui.bot_named(bot)).filter(|_| item.by_bot).map(|bot| bot.colour);
    let author = colour.map(|colour| view! { <span class="by-bot" title=ui.lang.left_by_bot()>{character(colour, Face::Idle, ui.lang)}</span> });
    (lines, author).into_any()
}

pub fn row(list: List, section: Memo<Option<TodoSection>>, (line, twin): Key) -> AnyView {
    let (ui, editing, expanded) = (list.ui, RwSignal::new(false), RwSignal::new(false));
    // It keeps its last value, for an edit that is saved as the row goes.
    let item = Memo::new(move |last: Option<&Option<Todo>>| {
        let found = section
            .read()
            .as_ref()
            .and_then(|section| section.items.iter().filter(|item| item.mark.text == line).nth(twin).cloned());
        found.or_else(|| last?.clone())
    });
    let mark = move || item.get_untracked().map(|item| item.mark).unwrap_or_default();
    let options = move |at| show(ui, FolderSheet::TodoMenu { item: mark(), at, editing });
    let on_key = move |event: ev::KeyboardEvent| {
        let is_move = event.alt_key() && matches!(event.key().as_str(), "ArrowUp" | "ArrowDown");
        let Some(moved) = is_move.then(|| step(ui, &mark(), event.key() == "ArrowDown")).flatten() else { return };
        let (moving, line) = (change(ui, list.bot.get_value(), moved), mark().text);
        ui.attempt(async move { moving.await.map(|_| _ = list.refocused.try_set(Some(line))) });
    };
    // An element loses the focus when it is moved in the page.
    let node = NodeRef::<html::Div>::new();
    effect(move || {
        if let Some(row) = node.get().filter(|_| list.refocused.read().as_ref() == Some(&mark().text)) {
            request_animation_frame(move || {
                _ = row.first_element_child().map(|check| check.unchecked_into::<web_sys::HtmlElement>().focus())
            });
            list.refocused.set(None);
        }
    });
    let on_menu = move |event: ev::MouseEvent| {
        event.prevent_default();
        if !is_touch() {
            options(point_of(&event));
        }
    };
    let on_drag = move |event: ev::DragEvent| {
        list.dragged.set_value(Some(mark()));
        _ = event.data_transfer().map(|transfer| transfer.set_data("application/x-todo", ""));
    };
    // A further change would have to name a line that only the host can know.
    let held_change = Memo::new(move |_| {
        waiting_change(ui, &list.bot.read_value(), &item.read().as_ref()?.mark).filter(|_| !ui.connected.get())
    });
    let expected = move || {
        let item = item.get()?;
        Some(if let Some(TodoChange::Edit { text, .. }) = held_change.get() {
            Todo { label: text, detail: String::new(), ..item }
        } else {
            item
        })
    };
    let shown = move || {
        let row = view! {
            <div class="todo" node_ref=node inert=move || held_change.read().is_some() hidden=move || matches!(held_change.get(), Some(TodoChange::Delete { .. })) draggable=(!is_touch()).to_string() on:dragstart=on_drag on:dragend=move |_| list.dragged.set_value(None) on:contextmenu=on_menu on:keydown=on_key>
                {checkbox(ui, list.bot.get_value(), item.into())}
                <button
                    class="todo-words"
                    aria-expanded=move || expanded.get().to_string()
                    on:click=move |_| expanded.update(|expanded| *expanded = !*expanded)
                    on:dblclick=move |_| editing.set(true)
                >
                    {live(move || expected().map_or_else(nothing, |item| words(ui, &list.bot.read_value(), &item)))}
                </button>
                {menu_button(Icon::More, ui.lang.todo_options(), options)}
            </div>
        };
        if is_touch() { touchable(list, item, editing, expanded, row.into_any()) } else { row.into_any() }
    };
    let edited = move || {
        let typed = item.get_untracked().map(|item| item.text).unwrap_or_default();
        entry_field(
            list,
            typed,
            move |text| TodoChange::Edit { item: mark(), text },
            move || _ = editing.try_set(false),
        )
    };
    let place = move |below: bool| {
        let TodoSection { mark: section, items, .. } = section.get_untracked()?;
        let at = items.iter().position(|other| other.mark == mark())? + usize::from(below);
        Some(TodoPlace { section, before: items.get(at).map(|next| next.mark.clone()) })
    };
    drop_zone(list, "", (when(move || editing.get(), edited), when(move || !editing.get(), shown)).into_any(), place)
}
