//! The items of a conversation, or of a subagent's.

use super::{changes, errands, problem::problem_card, prose::prose, tools};
use crate::{
    api::{self, Failure},
    dates::{local_day, long_date, time_of_day},
    folder::{self, Part},
    sheets::{RoutineSheet, Sheet},
    state::{Row, Transcript, Ui},
    widgets::{Icon, all, block, button, icon_button, live, nothing, text, when},
};
use leptos::{html, prelude::*};
use protocol::{Body, Message, Millis, Page, SessionCommand, Task, TaskStatus, file_name};

pub fn file_chips(paths: Vec<String>) -> AnyView {
    let chip = |path: String| {
        view! {
            <button class="chip" data-path=path.clone()>
                {file_name(&path).to_owned()}
            </button>
        }
        .into_any()
    };
    view! { <div class="chips">{all(paths.into_iter().map(chip))}</div> }.into_any()
}

pub fn bubble(Message { text: words, attachments, source, workflow, .. }: Message, lang: text::Lang) -> AnyView {
    let source = source
        .map(|source| errands::source_line(source, lang))
        .or(workflow.map(|workflow| text("source", workflow.name(lang))))
        .unwrap_or_else(nothing);
    let attachments = if attachments.is_empty() { nothing() } else { file_chips(attachments) };
    block("bubble", [source, text("words", words), attachments])
}

/// For what needs the browser's time zone. Thousands of rows must not each follow the clock.
fn once_hydrated(ui: Ui, view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    if ui.clock.read_untracked().is_some() { view() } else { when(move || ui.clock.read().is_some(), view) }
}

fn time(ui: Ui, at: Millis) -> AnyView {
    once_hydrated(ui, move || text("faint time", time_of_day(at)))
}

fn tasks(tasks: &[Task], ui: Ui) -> AnyView {
    let task = |task: &Task| {
        let status = match task.status {
            TaskStatus::Pending => "task",
            TaskStatus::Active => "task active",
            TaskStatus::Done => "task done",
        };
        text(status, task.title.clone())
    };
    let done = tasks.iter().filter(|task| task.status == TaskStatus::Done).count();
    view! {
        <div class="card tasks">
            {text("faint", ui.lang.tasks_done(&done, &tasks.len()))}{all(tasks.iter().map(task))}
        </div>
    }
    .into_any()
}

fn left_todo(ui: Ui, title: String) -> AnyView {
    block(
        "left-todo",
        [folder::part(ui, Part::Checkbox(title.clone())), text("aside", ui.lang.left_you_a_todo()), text("cut", title)],
    )
}

/// From the message that led to item `n`.
fn make_a_routine(ui: Ui, n: u32) {
    let words = |row: &Row| {
        if let Body::User(message) = &*row.body.read_untracked() { Some(message.text.clone()) } else { None }
    };
    let words = ui.transcript.rows.read_untracked().iter().rev().filter(|row| row.n < n).find_map(words);
    ui.sheet.set(Some(Sheet::Routine(RoutineSheet::Sentence(words.unwrap_or_default()))));
}

fn answer(ui: Ui, row: Row, in_main: bool) -> AnyView {
    let (n, at, body) = (row.n, row.at, RwSignal::from(row.body));
    let source = move || {
        if let Body::Answer(prose) = &*body.read() {
            prose.source.clone().filter(|source| !source.is_empty())
        } else {
            None
        }
    };
    let footer = move || {
        let copy =
            icon_button("tool", Icon::Copy, ui.lang.copy(), move || ui.copy(untrack(source).unwrap_or_default()));
        let retry = icon_button("tool", Icon::Retry, ui.lang.ask_again(), move || ui.direct(SessionCommand::Retry(n)));
        let routine = icon_button("tool", Icon::Clock, ui.lang.make_a_routine(), move || make_a_routine(ui, n));
        block("answer-tools", [copy, retry, routine, time(ui, at)])
    };
    view! { <div class="answer">{prose(body)}{when(move || in_main && source().is_some(), footer)}</div> }.into_any()
}

fn content(ui: Ui, row: Row, in_main: bool) -> AnyView {
    let lang = ui.lang;
    match row.body.get_untracked() {
        Body::User(message) => {
            let (n, words) = (row.n, message.text.clone());
            let rewind = move || ui.sheet.set(Some(Sheet::Rewind(n, words.clone())));
            let edit = (in_main && message.source.is_none())
                .then(|| icon_button("tool", Icon::Pencil, lang.edit_and_go_on(), rewind));
            block("said", [bubble(message, lang), edit.unwrap_or_else(nothing), time(ui, row.at)])
        }
        Body::Answer(_) => answer(ui, row, in_main),
        Body::Thinking(_) => tools::fold(text("", lang.thought()), move || prose(row.body.clone().into())),
        Body::Tools(_) => tools::tool_run(ui, row),
        Body::Subagent(_) => tools::subagent(ui, row),
        Body::Tasks(_) => {
            live(move || if let Body::Tasks(list) = &*row.body.read() { tasks(list, ui) } else { nothing() })
        }
        Body::Organised(_) => errands::organised(ui, row),
        Body::Ran(ran, _) => errands::ran(ui, row, ran),
        Body::Changed(_) => changes::changed(ui, row),
        Body::Files(paths) => file_chips(paths),
        Body::LeftTodo(title) => left_todo(ui, title),
        Body::Settled(_, summary, settlement) => {
            text("aside cut", format!("{} · {summary}", settlement.describe(lang)))
        }
        Body::Problem(problem, remedy) => problem_card(ui, row.n, problem, remedy),
        Body::Remark(words) => text("aside", words),
        Body::Note(note) => text("aside", note.describe(lang)),
    }
}

/// Lies hidden under the last message, and sticks to the top once that has scrolled away.
fn pin(row: &Row, node: NodeRef<html::Div>) -> AnyView {
    let Body::User(message) = &*row.body.read_untracked() else { return nothing() };
    let reveal = move |_| node.get_untracked().into_iter().for_each(|row| row.scroll_into_view());
    view! {
        <button
            class="pin cut"
            tabindex="-1"
            aria-hidden="true"
            data-text=text::first_line(&message.text, 200)
            on:click=reveal
        ></button>
    }
    .into_any()
}

fn dividers(ui: Ui, &Row { n, at, ref previous, .. }: &Row) -> AnyView {
    let (previous, read) = (previous.clone(), ui.read_on_arrival.get_untracked());
    live(move || {
        let previous = previous.get();
        let day = once_hydrated(ui, move || match previous {
            Some((_, before)) if local_day(before) == local_day(at) => nothing(),
            _ => text("divider", long_date(at, ui.lang)),
        });
        let is_first_unread = (previous.map_or(0, |(before, _)| before)..n).contains(&read);
        all([day].into_iter().chain(is_first_unread.then(|| text("divider unread", ui.lang.unread()))))
    })
}

fn main_row(ui: Ui, row: Row, last_message: Memo<u32>) -> AnyView {
    let (n, node, pinned) = (row.n, NodeRef::new(), row.clone());
    let is_last_message = move || n >= last_message.get_untracked() && last_message.get() == n;
    let pin = if is_message(&row) { when(is_last_message, move || pin(&pinned, node)) } else { nothing() };
    view! {
        {dividers(ui, &row)}
        <div class="item" data-n=n node_ref=node>
            {content(ui, row, true)}
        </div>
        {pin}
    }
    .into_any()
}

fn is_message(row: &Row) -> bool {
    matches!(*row.body.read_untracked(), Body::User(_))
}

pub async fn load_earlier(ui: Ui, transcript: Transcript, thread: u32) -> Result<(), Failure> {
    let first =
        transcript.rows.read_untracked().first().map(|row| row.n).filter(|_| transcript.has_earlier.get_untracked());
    let (Some(session), Some(first), generation) = (ui.session.get_untracked(), first, transcript.generation()) else {
        return Ok(());
    };
    let page = api::page(session, thread, first).await?;
    if transcript.generation() == generation {
        transcript.add_page(page);
    }
    Ok(())
}

/// What was said on a page of some conversation, with nothing to act on.
pub fn read_only(ui: Ui, page: Page) -> AnyView {
    let transcript = Transcript::new();
    transcript.add_page(page);
    let said = transcript
        .rows
        .get_untracked()
        .into_iter()
        .filter(|row| matches!(*row.body.read_untracked(), Body::User(_) | Body::Answer(_)));
    block(
        "talk",
        [all(
            said.map(|row| view! { <div class="item" data-n=row.n>{content(ui, row.clone(), false)}</div> }.into_any())
        )],
    )
}

/// The rows before item `end`. Each earlier page is a list of its own, since a list that grows at its top moves every row.
fn rows_before(transcript: Transcript, end: u32, draw: Callback<Row, AnyView>) -> AnyView {
    let key = |row: &Row| (row.generation, row.n);
    let start = Memo::new(move |before: Option<&Option<(u32, u32)>>| {
        let first = transcript.rows.read().first().filter(|row| row.n < end).map(key)?;
        before.copied().flatten().filter(|before| before.0 == first.0).or(Some(first))
    });
    live(move || {
        let Some((generation, start)) = start.get() else { return nothing() };
        let own = move || {
            let rows = transcript.rows.read();
            let [from, to] = [start, end].map(|n| rows.partition_point(|row| key(row) < (generation, n)));
            rows[from..to].to_vec()
        };
        (rows_before(transcript, start, draw), view! { <For each=own key=key children=move |row| draw.run(row) /> })
            .into_any()
    })
}

/// `thread` is 0 for the main conversation, or a subagent's item.
pub fn rows(ui: Ui, transcript: Transcript, thread: u32) -> AnyView {
    let last_message =
        Memo::new(move |_| transcript.rows.read().iter().rfind(|row| is_message(row)).map_or(0, |row| row.n));
    let draw = move |row| if thread == 0 { main_row(ui, row, last_message) } else { content(ui, row, false) };
    let earlier = move || {
        button("link earlier", ui.lang.show_earlier(), move || ui.attempt(load_earlier(ui, transcript, thread)))
    };
    view! {
        {when(move || transcript.has_earlier.get(), earlier)}
        {rows_before(transcript, u32::MAX, Callback::new(draw))}
    }
    .into_any()
}
