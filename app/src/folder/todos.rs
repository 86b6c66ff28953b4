//! The panel's mirror of `todo.md`.

use super::todo_row::{drop_zone, entry_field, row};
use crate::{
    panel::section,
    state::Ui,
    widgets::{Icon, all, block, icon_button, live, nothing, text, when},
};
use leptos::prelude::*;
use protocol::{BotId, Mark, TodoChange, TodoPlace};

/// Of a longer section, the rest is a click away.
const ROWS: usize = 100;

/// A line's text, and how many equal lines are above it. It stays the same while other lines come and go.
pub type Key = (String, usize);

#[derive(Clone, Copy)]
pub struct List {
    pub ui: Ui,
    pub bot: StoredValue<BotId>,
    /// The section that has the field for a new item.
    adding: RwSignal<Option<Key>>,
    pub dragged: StoredValue<Option<Mark>>,
    /// The line that the keys have just moved.
    pub refocused: RwSignal<Option<String>>,
}

fn keys<'a>(marks: impl Iterator<Item = &'a Mark> + Clone) -> Vec<Key> {
    let twins =
        |(index, mark): (usize, &Mark)| marks.clone().take(index).filter(|other| other.text == mark.text).count();
    marks.clone().enumerate().map(|(index, mark)| (mark.text.clone(), twins((index, mark)))).collect()
}

fn group(list: List, key: Key) -> AnyView {
    let (ui, lang, key) = (list.ui, list.ui.lang, StoredValue::new(key));
    let section = Memo::new(move |_| {
        let (heading, twin) = key.get_value();
        ui.todos.read().as_ref()?.sections.iter().filter(|section| section.mark.text == heading).nth(twin).cloned()
    });
    let (mark, is_done) = section.get_untracked().map(|section| (section.mark, section.done)).unwrap_or_default();
    let (name, mark, rows) =
        (mark.section.clone(), StoredValue::new(mark), RwSignal::new(if is_done { 0 } else { ROWS }));
    let count = move || section.read().as_ref().map_or(0, |section| section.items.len());
    let start_adding = move || list.adding.set(Some(key.get_value()));
    let heading = match name.as_str() {
        "" => nothing(),
        _ if is_done => view! {
            <button class="summary grow" aria-expanded=move || (rows.get() > 0).to_string() on:click=move |_| rows.update(|rows| *rows = if *rows > 0 { 0 } else { ROWS })>
                {Icon::Right.view()}
                {move || format!("{name} · {}", count())}
            </button>
        }
        .into_any(),
        _ => (text("grow cut", name), icon_button("tool wide", Icon::Plus, lang.new_todo(), start_adding)).into_any(),
    };
    let top = move |_| {
        let section = section.get_untracked()?;
        Some(TodoPlace {
            before: section.items.first().filter(|_| !is_done).map(|first| first.mark.clone()),
            section: section.mark,
        })
    };
    let is_adding = move || list.adding.read().as_ref() == Some(&key.read_value());
    let stop_adding = move || {
        _ = list.adding.try_maybe_update(|adding| {
            (adding.take_if(|adding| key.try_get_value().as_ref() == Some(adding)).is_some(), ())
        })
    };
    let new_item = move || {
        entry_field(
            list,
            String::new(),
            move |text| TodoChange::Add { section: Some(mark.get_value()), text },
            stop_adding,
        )
    };
    let add = move || {
        view! { <button class="todo add narrow" on:click=move |_| start_adding()>{Icon::Plus.view()}{lang.new_todo()}</button> }.into_any()
    };
    let unconfirmed = move || {
        let is_here =
            |section: &Option<Mark>| section.as_ref().is_some_and(|section| section.text == mark.read_value().text);
        all(ui.todo_outbox.read().iter().filter_map(|queued| match &queued.change {
            TodoChange::Add { section, text: words } if queued.bot == *list.bot.read_value() && is_here(section) => {
                Some(block("todo unconfirmed late", [Icon::Clock.view(), text("todo-words", words.clone())]))
            }
            _ => None,
        }))
    };
    let more = move || {
        view! { <button class="hint" on:click=move |_| rows.update(|rows| *rows *= 2)>{move || lang.show_more(&count().saturating_sub(rows.get()))}</button> }.into_any()
    };
    let shown = move || {
        section
            .read()
            .as_ref()
            .map(|section| keys(section.items.iter().take(rows.get()).map(|item| &item.mark)))
            .unwrap_or_default()
    };
    view! {
        <div class="todo-group" hidden=move || is_done && count() == 0>
            {drop_zone(list, "todo-heading", heading, top)}
            <For each=shown key=Key::clone children=move |key| row(list, section, key) />
            {when(move || (1..count()).contains(&rows.get()), more)}
            {live(unconfirmed)}
            {when(is_adding, new_item)}
            {when(move || !is_done && !is_adding(), add)}
        </div>
    }
    .into_any()
}

pub fn todos(ui: Ui, bot: BotId) -> AnyView {
    let (lang, list) = (
        ui.lang,
        List {
            ui,
            bot: StoredValue::new(bot),
            adding: RwSignal::default(),
            refocused: RwSignal::default(),
            dragged: StoredValue::default(),
        },
    );
    let groups = move || {
        ui.todos.read().as_ref().map(|list| keys(list.sections.iter().map(|section| &section.mark))).unwrap_or_default()
    };
    let open = Memo::new(move |_| ui.todos.read().as_ref().map(|list| list.items().filter(|item| !item.done).count()));
    let title = live(move || {
        text(
            "",
            open.get()
                .filter(|open| *open > 0)
                .map_or(lang.todos().into(), |open| format!("{} · {open}", lang.todos())),
        )
    });
    let add = move || {
        let first =
            ui.todos.read_untracked().as_ref().and_then(|list| list.sections.iter().position(|section| !section.done));
        list.adding.set(first.and_then(|first| untrack(groups).into_iter().nth(first)));
    };
    let path = move || ui.todos.read().as_ref()?.path.clone();
    let source = move || {
        icon_button("tool", Icon::File, lang.open_source(), move || {
            untrack(path).iter().for_each(|path| ui.open_file(path, false))
        })
    };
    let tools = (when(move || path().is_some(), source), icon_button("tool wide", Icon::Plus, lang.new_todo(), add));
    let body = view! {
        {live(move || ui.todos.read().as_ref().and_then(|list| list.problem.clone()).map_or_else(nothing, |problem| text("hint bad", problem)))}
        {when(move || open.get() == Some(0) && list.adding.read().is_none(), move || text("hint wide", lang.nothing_to_do()))}
        {when(move || ui.todos.read().is_none(), move || text("hint late", lang.loading()))}
        <For each=groups key=Key::clone children=move |key| group(list, key) />
    };
    section(ui, "todos", title, tools.into_any(), body.into_any())
}
