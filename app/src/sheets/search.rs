//! The search palette.

use super::landing::land;
use crate::{
    Route, api,
    browser::{closest, effect},
    list::status_line,
    state::Ui,
    widgets::{
        Fetched, Icon, all, block, character, dialog, face_of, field, is_input_method_key, live, move_focus, name,
        nothing, text,
    },
};
use leptos::{ev, html, prelude::*, task::spawn_local};
use protocol::{Bot, FileRow, Found, LineHit, MessageHit, SearchQuery, Snippet, file_name, parent_path};
use std::time::Duration;
use wasm_bindgen::JsCast;

/// Of each kind, at first.
const FEW: usize = 6;
const LOOK_AGAIN: Duration = Duration::from_millis(500);

fn row(parts: AnyView, open: impl Fn() + 'static) -> AnyView {
    let open: Box<dyn Fn()> = Box::new(open);
    view! { <button class="entry hit" on:click=move |_| open()>{parts}</button> }.into_any()
}

fn snippet(Snippet { before, found, after }: Snippet) -> AnyView {
    view! { <span class="snippet">{before}<mark>{found}</mark>{after}</span> }.into_any()
}

fn bot_row(ui: Ui, bot: Bot) -> AnyView {
    let lines = block("lines", [name(&ui.name_of(&bot)), text("faint cut", untrack(|| status_line(ui, &bot)))]);
    row((character(bot.colour, face_of(&bot), ui.lang), lines).into_any(), move || {
        ui.go(Route::to(&bot.id, bot.session.as_ref()))
    })
}

fn file_row(ui: Ui, icon: Icon, file: FileRow, line: u32, words: Option<Snippet>) -> AnyView {
    let place = block("inline", [name(file_name(&file.label)), text("faint grow cut", parent_path(&file.label))]);
    row((icon.view(), block("lines", [place, words.map_or_else(nothing, snippet)])).into_any(), move || {
        // A phone's list has no room for a file.
        if crate::browser::is_narrow() && ui.route.read_untracked() == Route::Home {
            ui.go(Route::Chat(ui.focus.get_untracked()));
        }
        ui.open_line(&file.path, line);
        ui.sheet.set(None);
    })
}

fn message_row(ui: Ui, hit: MessageHit) -> AnyView {
    let who = untrack(|| ui.bot_named(&hit.bot)).map_or(hit.path.clone(), |bot| ui.name_of(&bot));
    let place = block("inline", [name(&who), text("faint grow cut", hit.name.clone())]);
    row((Icon::Sessions.view(), block("lines", [place, snippet(hit.snippet.clone())])).into_any(), move || {
        land(ui, hit.clone())
    })
}

fn results(
    ui: Ui,
    Found { bots, names, todos, lines, messages, indexed, problem }: Found,
    limit: RwSignal<usize>,
) -> AnyView {
    let (lang, most) = (ui.lang, limit.get_untracked());
    let has_more = [names.len(), todos.len(), lines.len(), messages.len()].contains(&most) && most < 200;
    let line_rows = |icon, hits: Vec<LineHit>| {
        Vec::from_iter(hits.into_iter().map(|hit| file_row(ui, icon, hit.file, hit.line, Some(hit.snippet))))
    };
    let named = names
        .into_iter()
        .map(|file| file_row(ui, if file.is_folder { Icon::Folder } else { Icon::File }, file, 0, None));
    let groups: [(_, Vec<AnyView>); 5] = [
        (lang.bots(), bots.into_iter().map(|bot| bot_row(ui, bot)).collect()),
        (lang.files(), named.collect()),
        (lang.todos(), line_rows(Icon::Tick, todos)),
        (lang.in_notes(), line_rows(Icon::File, lines)),
        (lang.in_conversations(), messages.into_iter().map(|hit| message_row(ui, hit)).collect()),
    ];
    let is_empty = groups.iter().all(|(_, rows)| rows.is_empty());
    let status = indexed
        .map(|percent| lang.indexed_so_far(&percent))
        .or(problem)
        .or(is_empty.then(|| lang.nothing_found().into()));
    let groups = groups
        .into_iter()
        .filter(|(_, rows)| !rows.is_empty())
        .map(|(title, rows)| (text("label", title), rows).into_any());
    let more = has_more.then(|| row(text("faint", lang.more()), move || *limit.write() = (most * 5).min(200)));
    all(status.map(|status| text("hint", status)).into_iter().chain(groups).chain(more))
}

pub fn search(ui: Ui) -> AnyView {
    let (words, limit, node) = (RwSignal::new(String::new()), RwSignal::new(FEW), NodeRef::<html::Div>::new());
    let (found, is_asking, again): (Fetched<Found>, _, _) =
        (RwSignal::new(None), RwSignal::new(false), RwSignal::new(0));
    let (asked, wants_first) = (StoredValue::new(None), StoredValue::new(false));
    let open_first = move || {
        let first = node.try_get_untracked()??.query_selector(".hit").ok()??;
        first.unchecked_into::<web_sys::HtmlElement>().click();
        Some(())
    };
    effect(move || _ = (words.track(), limit.set(FEW)));
    // One search at a time, so that fast typing queues none.
    effect(move || {
        let query = SearchQuery { words: words.read().trim().into(), limit: limit.get(), wait: false };
        let key = Some((query.clone(), again.get()));
        if is_asking.get() {
            return;
        } else if std::mem::replace(&mut *asked.write_value(), key.clone()) == key {
            if std::mem::take(&mut *wants_first.write_value()) {
                request_animation_frame(move || _ = open_first());
            }
            return;
        } else if query.words.is_empty() {
            return found.set(Some(Ok(Found { bots: ui.bots.get_untracked(), ..Found::default() })));
        }
        is_asking.set(true);
        spawn_local(async move {
            let answer = api::search(query).await;
            if answer.as_ref().is_ok_and(|found| found.indexed.is_some()) {
                set_timeout(move || _ = again.try_update(|count| *count += 1), LOOK_AGAIN);
            }
            found.try_maybe_update(|known| (known.replace(answer.clone()) != Some(answer), ()));
            is_asking.try_set(false);
        });
    });
    let on_enter = move || if is_asking.get_untracked() { wants_first.set_value(true) } else { _ = open_first() };
    let on_key = move |event: ev::KeyboardEvent| {
        if !is_input_method_key(&event) && (closest(&event, "input").is_none() || event.key().starts_with("Arrow")) {
            move_focus(&event, ".picker", "input, .hit");
        }
    };
    // On a phone too: there is nothing else to do here.
    request_animation_frame(move || {
        let input = node.try_get_untracked().flatten().and_then(|node| node.query_selector("input").ok()?);
        _ = input.map(|input| input.unchecked_into::<web_sys::HtmlElement>().focus());
    });
    let rows = live(move || match found.get() {
        None => nothing(),
        Some(Ok(found)) => results(ui, found, limit),
        Some(Err(failure)) => text("hint bad", failure.explain(ui.lang)),
    });
    let body = view! {
        <div class="picker" node_ref=node on:keydown=on_key>
            {field(ui.lang.search_everything(), words, true, on_enter)}
            {block("scroll hits", [rows])}
        </div>
    };
    dialog(ui, "sheet tall", ui.lang.search().into(), body.into_any())
}
