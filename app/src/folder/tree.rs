//! The file tree. The host sends the rows of the open folders, and no others.

use super::{
    FolderSheet, Naming, SyncDots,
    arrange::{attempt, upload_to},
    open_file_menu, show,
    tree_memory::{arrangement, fetch, last_tree},
};
use crate::{
    browser::{closest, effect, now},
    panel::section,
    state::Ui,
    widgets::{
        Icon, block, fetched, field, icon_button, is_input_method_key, live, menu_button, move_focus, name, nothing,
        point_of, text, when,
    },
};
use leptos::{ev, prelude::*};
use protocol::{BotId, FileCommand, FileRow, Millis, TreeQuery, TreeRow, file_name, parent_path, within};

/// How long a file stays marked as just written.
const MARK_MILLIS: Millis = 60 * 60_000;

#[derive(Clone, Copy)]
struct Files {
    ui: Ui,
    root: Memo<String>,
    open: RwSignal<Vec<String>>,
    more: RwSignal<Vec<String>>,
    filter: RwSignal<String>,
    dragged: StoredValue<Option<String>>,
    /// The folder that a drop would land in.
    target: RwSignal<Option<String>>,
    current: Memo<Option<String>>,
    dots: SyncDots,
}

impl Files {
    fn set_open(self, folder: &str, open: bool) {
        let mut folders = self.open.write();
        folders.retain(|other| other != folder);
        folders.extend(open.then(|| folder.into()));
    }

    /// Opens the folders down to `folder`.
    fn reveal(self, folder: &str) {
        let root = self.root.get_untracked();
        let above = std::iter::successors(Some(folder), |folder| Some(parent_path(folder)));
        for folder in above.take_while(|folder| within(&root, folder).is_some_and(|rest| !rest.is_empty())) {
            if !self.open.read_untracked().iter().any(|open| open == folder) {
                self.set_open(folder, true);
            }
        }
    }

    fn depth(self, path: &str) -> usize {
        within(&self.root.read_untracked(), path).map_or(0, |rest| rest.matches('/').count())
    }

    fn drag_over(self, event: &ev::DragEvent, folder: &str) {
        let has_files = event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0));
        let can_move = self
            .dragged
            .read_value()
            .as_ref()
            .is_some_and(|path| within(path, folder).is_none() && parent_path(path) != folder);
        event.stop_propagation();
        if has_files || can_move {
            event.prevent_default();
        }
        self.target.set((has_files || can_move).then(|| folder.into()));
    }

    fn drop(self, event: &ev::DragEvent) {
        event.prevent_default();
        event.stop_propagation();
        let Some(folder) = self.target.write().take() else { return };
        self.reveal(&folder);
        match self.dragged.write_value().take() {
            Some(path) => attempt(self.ui, FileCommand::Move { path, folder }),
            None => event
                .data_transfer()
                .and_then(|transfer| transfer.files())
                .iter()
                .for_each(|files| upload_to(self.ui, &folder, files)),
        }
    }
}

fn written_mark(ui: Ui, label: String) -> AnyView {
    let minutes = Memo::new(move |_| {
        ui.clock.track();
        let age = now() - ui.panel.read().written.iter().find(|file| within(&label, &file.label).is_some())?.at;
        (age < MARK_MILLIS).then_some(age / 60_000)
    });
    let mark = move |minutes: Millis| {
        let words = if minutes < 1 { ui.lang.just_now().into() } else { ui.lang.minutes_ago(&minutes) };
        view! { <span class="faint written" title=ui.lang.bot_wrote_this() data-text=words></span> }.into_any()
    };
    live(move || minutes.get().map_or_else(nothing, mark))
}

fn entry(files: Files, file: FileRow, is_match: bool) -> AnyView {
    let (ui, is_folder, label, depth) =
        (files.ui, file.is_folder, file.label.clone(), if is_match { 0 } else { files.depth(&file.path) });
    let (path, file) = (StoredValue::new(file.path.clone()), StoredValue::new(file));
    let is_open = move || !is_match && files.open.read().contains(&path.read_value());
    let choose = move |keep: bool| match (is_folder, is_match) {
        (false, _) => ui.open_file(&path.read_value(), keep),
        (true, false) => files.set_open(&path.read_value(), !untrack(is_open)),
        (true, true) => {
            files.reveal(&path.get_value());
            files.filter.set(String::new());
        }
    };
    let on_click = move |event: ev::MouseEvent| {
        if closest(&event, "button").is_none() && !(is_folder && event.detail() > 1) {
            choose(event.detail() > 1);
        }
    };
    let on_key = move |event: ev::KeyboardEvent| {
        match event.key().as_str() {
            _ if closest(&event, "button").is_some() => return,
            "Enter" | " " => choose(event.key() == "Enter"),
            "ArrowRight" | "ArrowLeft" if is_folder => files.set_open(&path.read_value(), event.key() == "ArrowRight"),
            "F2" => show(ui, FolderSheet::Name(Naming::Rename, path.get_value())),
            "Delete" => attempt(ui, FileCommand::Trash { path: path.get_value() }),
            _ => return,
        }
        event.prevent_default();
    };
    let on_menu = move |event: ev::MouseEvent| {
        event.prevent_default();
        open_file_menu(ui, file.get_value(), point_of(&event));
    };
    let on_drag = move |event: ev::DragEvent| {
        files.dragged.set_value(Some(path.get_value()));
        _ = event.data_transfer().map(|transfer| transfer.set_data("application/x-vault-file", ""));
    };
    let folder = move || if is_folder { path.get_value() } else { parent_path(&path.read_value()).into() };
    let is_own = move |other: &Option<String>| other.as_ref() == Some(&path.read_value());
    let place = parent_path(&label)
        .split('/')
        .skip(files.root.read_untracked().split_terminator('/').count())
        .collect::<Vec<_>>()
        .join("/");
    view! {
        <div
            class="entry file"
            role="treeitem"
            tabindex="-1"
            draggable="true"
            aria-label=file_name(&label).to_owned()
            {..leptos::attr::custom::custom_attribute("aria-level", depth + 1)}
            aria-expanded=move || is_folder.then(|| is_open().to_string())
            aria-current=move || is_own(&files.current.read()).then_some("true")
            data-drop=move || is_own(&files.target.read())
            style=("--depth", depth.to_string())
            on:click=on_click
            on:keydown=on_key
            on:contextmenu=on_menu
            on:dragstart=on_drag
            on:dragend=move |_| files.dragged.set_value(None)
            on:dragover=move |event| files.drag_over(&event, &folder())
        >
            {if is_folder { Icon::Folder } else { Icon::File }.view()}
            {block("lines", [name(file_name(&label)), if is_match { text("faint cut", place) } else { nothing() }])}
            {written_mark(ui, label.clone())}
            {files.dots.dot(path.get_value())}
            {menu_button(Icon::More, ui.lang.file_options(), move |at| open_file_menu(ui, file.get_value(), at))}
        </div>
    }
    .into_any()
}

fn row(files: Files, row: TreeRow) -> AnyView {
    match row {
        TreeRow::Entry(file) => entry(files, file, false),
        TreeRow::Found(file) => entry(files, file, true),
        TreeRow::More(folder, count) => {
            let depth = files.depth(&protocol::join(&folder, "-"));
            view! {
                <button class="entry file faint" role="treeitem" style=("--depth", depth.to_string()) on:click=move |_| files.more.write().push(folder.clone())>
                    {files.ui.lang.show_more(&count)}
                </button>
            }
            .into_any()
        }
    }
}

pub fn files(ui: Ui, bot: BotId) -> AnyView {
    let (lang, TreeQuery { open, sort, .. }, last) = (ui.lang, arrangement(&bot), last_tree(&bot));
    let (open, sort) = (RwSignal::new(open), RwSignal::new(sort));
    let (more, filter, filtering) =
        (RwSignal::<Vec<String>>::default(), RwSignal::<String>::default(), RwSignal::new(false));
    let tree = fetched(move || {
        ui.disk.track();
        fetch(bot.clone(), TreeQuery { open: open.get(), more: more.get(), sort: sort.get(), filter: filter.get() })
    });
    tree.set(last.map(Ok));
    let root = Memo::new(move |_| tree.read().iter().flatten().map(|tree| tree.root.clone()).collect());
    let current = Memo::new(move |_| ui.tabs.with(|tabs| Some(tabs.current().filter(|_| tabs.shown)?.path.clone())));
    let rows = move || tree.read().iter().flatten().flat_map(|tree| tree.rows.clone()).collect::<Vec<_>>();
    let file_path =
        |row| if let TreeRow::Entry(FileRow { path, is_folder: false, .. }) = row { Some(path) } else { None };
    let dots = SyncDots::of(ui, move || rows().into_iter().filter_map(file_path).collect());
    let files = Files {
        ui,
        dots,
        root,
        open,
        more,
        filter,
        current,
        dragged: StoredValue::default(),
        target: RwSignal::default(),
    };
    effect(move || {
        current
            .get()
            .filter(|_| tree.read_untracked().is_some())
            .iter()
            .for_each(|path| files.reveal(parent_path(path)))
    });

    let open_first = move || {
        let first =
            untrack(rows).into_iter().find_map(|row| if let TreeRow::Found(file) = row { Some(file) } else { None });
        first.iter().for_each(|file| ui.open_file(&file.path, false));
    };
    let toggle_filter = move || {
        filter.set(String::new());
        filtering.update(|filtering| *filtering = !*filtering);
    };
    let tools = (
        icon_button("tool", Icon::Search, lang.filter_files(), toggle_filter),
        menu_button(Icon::More, lang.sort_and_trash(), move |at| show(ui, FolderSheet::SortMenu(sort, at))),
        menu_button(Icon::Plus, lang.add_file(), move |at| {
            if tree.read_untracked().as_ref().is_some_and(Result::is_ok) {
                show(ui, FolderSheet::AddMenu(root.get_untracked(), at));
            }
        }),
    );
    let status = live(move || match &*tree.read() {
        Some(Ok(tree)) if !tree.rows.is_empty() => nothing(),
        Some(Ok(_)) => {
            text("hint", if filter.read_untracked().is_empty() { lang.empty_folder() } else { lang.nothing_found() })
        }
        Some(Err(failure)) => text("hint bad", failure.clone().explain(lang)),
        None => text("hint late", lang.loading()),
    });
    let on_key = move |event: ev::KeyboardEvent| match event.key().as_str() {
        _ if is_input_method_key(&event) => {}
        "Escape" if filtering.get_untracked() => toggle_filter(),
        "Home" | "End" if closest(&event, "input").is_some() => {}
        _ => _ = move_focus(&event, ".tree", "[role=treeitem]"),
    };
    let body = view! {
        <div
            class="tree"
            data-drop=move || files.target.read().as_ref() == Some(&root.read())
            on:keydown=on_key
            on:pointerenter=move |_| ui.near_files.set(true)
            on:dragover=move |event| files.drag_over(&event, &root.get_untracked())
            on:dragleave=move |_| files.target.set(None)
            on:drop=move |event| files.drop(&event)
        >
            {when(move || filtering.get(), move || field(lang.filter_files(), filter, true, open_first))}
            <div role="tree" tabindex="0" aria-label=lang.files()>
                <For each=rows key=TreeRow::clone children=move |own| row(files, own) />
            </div>
            {status}
        </div>
    };
    section(ui, "files", text("", lang.files()), tools.into_any(), body.into_any())
}
