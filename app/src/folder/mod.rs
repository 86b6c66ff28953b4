//! What the panel shows of a bot's folder: to-dos, files, routines, instructions and skills. It is a lazy chunk.

mod all_todos;
mod arrange;
mod code;
mod file_dialogs;
mod file_menu;
mod gesture;
mod harness;
mod hover_card;
mod routines;
mod sync_dots;
mod todo_menu;
mod todo_outbox;
mod todo_row;
mod todo_sheet;
mod todo_state;
mod todo_touch;
mod todos;
mod tree;
mod tree_memory;

pub use arrange::arrange;
pub use file_menu::open_file_menu;
pub use gesture::{Swipe, Swipes};
pub use harness::scope_name;
pub use sync_dots::SyncDots;
pub use todo_outbox::QueuedTodo;

use crate::{
    api::Failure,
    browser::matches_media,
    chunks::chunk,
    state::Ui,
    widgets::{Point, all, deferred, live, nothing},
};
use leptos::prelude::*;
use protocol::{BotId, FileRow, Mark, Sort, Todo};

#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    Note,
    Canvas,
    Folder,
    Rename,
}

/// The folder's menus and dialogs.
#[derive(Clone, PartialEq)]
pub enum FolderSheet {
    AllTodos,
    EditTodo(Todo),
    TodoMenu {
        item: Mark,
        at: Point,
        editing: RwSignal<bool>,
    },
    FileMenu(FileRow, Point),
    /// With the folder to add to.
    AddMenu(String, Point),
    SortMenu(RwSignal<Sort>, Point),
    /// With the folder to add to, or the file to rename.
    Name(Naming, String),
    Move(String),
    Trash,
}

pub fn sheet(ui: Ui, sheet: FolderSheet) -> AnyView {
    match sheet {
        FolderSheet::AllTodos => all_todos::all_todos(ui),
        FolderSheet::EditTodo(item) => todo_sheet::edit_todo(ui, item),
        FolderSheet::TodoMenu { item, at, editing } => todo_menu::todo_menu(ui, &item, at, editing),
        FolderSheet::FileMenu(file, at) => file_menu::file_menu(ui, file, at),
        FolderSheet::AddMenu(folder, at) => file_menu::add_menu(ui, &folder, at),
        FolderSheet::SortMenu(sort, at) => file_menu::sort_menu(ui, sort, at),
        FolderSheet::Name(naming, path) => file_dialogs::name(ui, naming, path),
        FolderSheet::Move(path) => file_dialogs::destination(ui, path),
        FolderSheet::Trash => file_dialogs::trash(ui),
    }
}

fn show(ui: Ui, sheet: FolderSheet) {
    ui.sheet.set(Some(crate::sheets::Sheet::Folder(sheet)));
}

#[derive(Clone)]
pub enum Part {
    /// For the to-do with this title.
    Checkbox(String),
    Sections,
    HoverCard,
}

pub type Draw = fn(Ui, Part) -> AnyView;

fn sections(ui: Ui) -> AnyView {
    todo_state::follow(ui);
    let bot = Memo::new(move |_| ui.bot.read().as_ref().filter(|bot| !bot.missing).map(|bot| bot.id.clone()));
    let of = move |bot: BotId| {
        all([
            code::code(ui, bot.clone()),
            todos::todos(ui, bot.clone()),
            tree::files(ui, bot.clone()),
            deferred(move || {
                (
                    crate::runs::section(ui, bot.clone()),
                    routines::routines(ui, bot.clone()),
                    harness::harness(ui, bot.clone()),
                )
                    .into_any()
            }),
        ]
        .into_iter())
    };
    live(move || bot.get().map_or_else(nothing, |bot| untrack(|| of(bot))))
}

fn draw(ui: Ui, part: Part) -> AnyView {
    match part {
        Part::Checkbox(title) => todo_state::checkbox_by_title(ui, title),
        Part::Sections => sections(ui),
        Part::HoverCard => hover_card::hover_card(ui),
    }
}

#[leptos::wasm_split::wasm_split(folder, wasm_split_path = ::leptos::wasm_split, fallible)]
fn load() -> Result<Draw, Failure> {
    Ok(draw)
}

/// Fetches the chunk: at once where the panel is on screen.
pub fn prepare(ui: Ui) {
    let likely = move || ui.at_rest.get() || matches_media("(min-width: 1150px)");
    chunk(ui, ui.folder_chunk, load, move || ui.panel_open.get(), likely);
}

pub fn part(ui: Ui, part: Part) -> AnyView {
    live(move || ui.folder_chunk.get().map_or_else(nothing, |draw| untrack(|| draw(ui, part.clone()))))
}
