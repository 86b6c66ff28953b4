//! Choosing a folder to start as a bot.

use crate::{
    Route,
    api::{self, Failure},
    browser::{effect, is_narrow, nfc},
    dates::short_date,
    state::Ui,
    widgets::{
        Icon, all, block, button, deferred, dialog, fetched, field, is_input_method_key, live, loaded, name, nothing,
        text, when,
    },
};
use leptos::{ev, prelude::*};
use protocol::{BotId, Folder, FolderQuery, Folders, Role, file_name, parent_path};
use text::Lang;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

const SCREENFUL: usize = 25;

#[derive(Clone, Copy)]
struct Picker {
    ui: Ui,
    /// The bot whose folder is being looked for, instead of a new one.
    locating: StoredValue<Option<BotId>>,
    query: RwSignal<String>,
    /// `None` until the person opens or closes one; the host chooses until then.
    open: RwSignal<Option<Vec<String>>>,
    /// With the query that they answer.
    folders: RwSignal<Option<Result<(String, Folders), Failure>>>,
    chosen: RwSignal<Option<String>>,
    naming: RwSignal<bool>,
    busy: RwSignal<bool>,
}

fn role_name(role: Role, lang: Lang) -> &'static str {
    match role {
        Role::Inbox => lang.role_inbox(),
        Role::Active => lang.role_active(),
        Role::Reference => lang.role_reference(),
        Role::Archive => lang.role_archive(),
    }
}

impl Picker {
    fn with_rows<T>(self, read: impl FnOnce(&[Folder]) -> T) -> T {
        read(self.folders.read().iter().flatten().next().map_or(&[], |(_, folders)| &folders.rows))
    }

    fn searching(self) -> bool {
        self.folders.read().iter().flatten().any(|(query, _)| !query.is_empty())
    }

    /// The best match stands selected while searching.
    fn selected(self) -> Option<Folder> {
        let (chosen, searching) = (self.chosen.get(), self.searching());
        self.with_rows(|rows| {
            rows.iter().find(|row| Some(&row.path) == chosen.as_ref()).or(rows.first().filter(|_| searching)).cloned()
        })
    }

    fn set_open(self, path: &str, open: bool) {
        let shown = || self.with_rows(|rows| rows.iter().filter(|row| row.open).map(|row| row.path.clone()).collect());
        let mut paths: Vec<String> = self.open.get_untracked().unwrap_or_else(|| untrack(shown));
        paths.retain(|other| other != path);
        paths.extend(open.then(|| path.into()));
        self.open.set(Some(paths));
    }

    /// On a phone the list is one folder's children, and that folder is the chosen one.
    fn enter(self, path: &str) {
        let above =
            std::iter::successors(Some(path), |path| Some(parent_path(path))).take_while(|path| !path.is_empty());
        self.query.set(String::new());
        self.open.set(Some(above.map(Into::into).collect()));
        self.chosen.set(Some(path.to_owned()).filter(|path| !path.is_empty()));
    }

    fn start(self, path: impl Future<Output = Result<String, Failure>> + 'static) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        let locating = self.locating.get_value();
        self.ui.attempt(async move {
            let started = async {
                match locating {
                    Some(bot) => api::locate_bot(bot, path.await?).await,
                    None => api::start_bot(path.await?).await,
                }
            }
            .await;
            self.busy.try_set(false);
            let bot = started?;
            self.ui.go(Route::to(&bot.id, bot.session.as_ref()));
            Ok(())
        });
    }

    /// If starting is refused, the new folder is left selected.
    fn create_and_start(self, parent: String, name: String) {
        self.start(async move {
            let path = api::create_folder(parent.clone(), name).await?;
            if self.naming.try_set(false).is_none() {
                if is_narrow() {
                    self.enter(&parent)
                } else {
                    self.set_open(&parent, true)
                }
                self.chosen.set(Some(path.clone()));
            }
            Ok(path)
        });
    }

    /// Enter can come before the answer to what was just typed, so that is asked for again.
    fn start_selected(self) {
        let query = self.query.read_untracked().trim().to_owned();
        if self.folders.read_untracked().iter().flatten().any(|(answered, _)| *answered == query) {
            return untrack(|| self.selected()).into_iter().for_each(|folder| self.start(async { Ok(folder.path) }));
        }
        let nothing_found = Failure::Refused(self.ui.lang.nothing_found().into());
        self.start(async {
            api::folders(FolderQuery::Search(query))
                .await?
                .rows
                .into_iter()
                .next()
                .map(|folder| folder.path)
                .ok_or(nothing_found)
        });
    }

    fn on_key(self, event: &ev::KeyboardEvent) {
        let (selected, in_tree) = (self.selected(), self.query.read().is_empty());
        let neighbour = |step: isize| {
            self.with_rows(|rows| {
                let at = rows.iter().position(|row| Some(row) == selected.as_ref());
                rows.get(at.map_or(0, |at| at.saturating_add_signed(step))).map(|row| row.path.clone())
            })
        };
        let mut choose = None;
        match (event.key().as_str(), &selected) {
            _ if is_input_method_key(event) || self.naming.get() => return,
            ("ArrowDown", _) => choose = neighbour(1),
            ("ArrowUp", _) => choose = neighbour(-1),
            ("ArrowRight", Some(folder)) if in_tree => self.set_open(&folder.path, true),
            ("ArrowLeft", Some(folder)) if in_tree && folder.open => self.set_open(&folder.path, false),
            ("ArrowLeft", Some(folder)) if in_tree => {
                choose = Some(parent_path(&folder.path).to_owned()).filter(|parent| !parent.is_empty())
            }
            _ => return,
        }
        event.prevent_default();
        if choose.is_some() {
            self.chosen.set(choose);
        }
    }
}

fn row(picker: Picker, selected: Memo<Option<Folder>>, folder: Folder, flat: bool) -> AnyView {
    let (ui, lang, path) = (picker.ui, picker.ui.lang, StoredValue::new(folder.path.clone()));
    let (depth, by_level) = (if flat { 0 } else { folder.path.matches('/').count() }, is_narrow() && !flat);
    let (expandable, open) = (folder.has_children && !flat && !by_level, folder.open);
    let goes_in = by_level && folder.has_children;
    let choose =
        move |_| if goes_in { picker.enter(&path.get_value()) } else { picker.chosen.set(Some(path.get_value())) };
    let badges = [
        folder
            .role
            .filter(|_| flat || depth == 0 || folder.role != Some(Role::Active) && depth == 1)
            .map(|role| text("tag", role_name(role, lang))),
        folder.harness.then(|| text("tag good", lang.has_harness())),
        folder.bot.is_some().then(|| text("tag blue", lang.already_active())),
        ui.clock.get_untracked().map(|now| text("faint when", short_date(folder.changed, now, lang))),
    ];
    let toggle = move |event: ev::MouseEvent| {
        event.stop_propagation();
        picker.set_open(&path.get_value(), !open);
    };
    let is_selected =
        move || selected.read().as_ref().is_some_and(|selected| selected.path == *path.read_value()).to_string();
    view! {
        <div
            class="folder-row"
            role="treeitem"
            aria-expanded=expandable.then(|| open.to_string())
            aria-selected=is_selected
            style:padding-left=format!("{}px", if by_level { 0 } else { depth * 18 })
            on:mousedown=|event| event.prevent_default()
            on:click=choose
            on:dblclick=move |_| if !by_level { picker.start_selected() }
        >
            <button
                class="tool"
                tabindex="-1"
                disabled=!expandable
                aria-label=if open { lang.collapse() } else { lang.expand() }
                on:click=toggle
                on:dblclick=|event| event.stop_propagation()
            >
                {Icon::Right.view()}
            </button>
            {Icon::Folder.view()}
            <span class="lines">
                {name(file_name(&folder.label))}
                {if flat { text("faint cut", parent_path(&folder.label)) } else { nothing() }}
            </span>
            {all(badges.into_iter().flatten().chain(goes_in.then(|| block("deeper", [Icon::Right.view()]))))}
        </div>
    }
    .attr("aria-level", depth + 1)
    .into_any()
}

fn warnings(folder: &Folder, lang: Lang) -> AnyView {
    let archived = (folder.role == Some(Role::Archive)).then(|| text("warn", lang.archived_warning()));
    let nested =
        folder.overlaps.as_ref().filter(|_| folder.bot.is_none()).map(|other| text("warn", lang.nested_warning(other)));
    all([text("faint cut", folder.label.clone())].into_iter().chain(archived).chain(nested))
}

fn footer(picker: Picker, selected: Memo<Option<Folder>>) -> AnyView {
    let lang = picker.ui.lang;
    if picker.naming.get() {
        let (name, parent) = (RwSignal::new(String::new()), move || {
            selected.get_untracked().map(|folder| folder.path).unwrap_or_default()
        });
        let create = move || picker.create_and_start(parent(), name.get_untracked());
        let place = move || lang.new_folder_in(&selected.get().map_or(lang.vault_root().into(), |folder| folder.label));
        return view! {
            <span class="faint cut">{place}</span>
            {field(lang.folder_name(), name, true, create)}
            <div class="actions">
                {button("button", lang.cancel(), move || picker.naming.set(false))}
                {button("button primary", lang.create_and_start(), create)}
            </div>
        }
        .into_any();
    }
    let label = move || {
        if picker.locating.read_value().is_some() {
            lang.it_is_here()
        } else if selected.read().as_ref().is_some_and(|folder| folder.bot.is_some()) {
            lang.open()
        } else {
            lang.start_here()
        }
    };
    view! {
        {live(move || selected.get().map_or_else(nothing, |folder| warnings(&folder, lang)))}
        <div class="actions">
            {button("button", lang.new_folder(), move || picker.naming.set(true))}
            <button
                class="button primary"
                disabled=move || selected.read().is_none() || picker.busy.get()
                on:click=move |_| picker.start_selected()
            >
                {label}
            </button>
        </div>
    }
    .into_any()
}

pub fn picker(ui: Ui, locating: Option<BotId>) -> AnyView {
    let title = if locating.is_some() { ui.lang.find_its_folder() } else { ui.lang.picker_title() };
    let (lang, query, open, chosen) = (ui.lang, RwSignal::new(String::new()), RwSignal::new(None), RwSignal::new(None));
    let folders = fetched(move || {
        ui.disk.track();
        let typed = query.read().trim().to_owned();
        let query = if typed.is_empty() {
            FolderQuery::Tree(open.get().or(is_narrow().then(Vec::new)))
        } else {
            FolderQuery::Search(typed.clone())
        };
        async move { Ok((typed, api::folders(query).await?)) }
    });
    let picker = Picker {
        ui,
        locating: StoredValue::new(locating),
        query,
        open,
        folders,
        chosen,
        naming: RwSignal::default(),
        busy: RwSignal::default(),
    };
    let selected = Memo::new(move |_| picker.selected());
    effect(move || {
        query.with(|typed| {
            if !typed.is_empty() || !is_narrow() {
                chosen.set(None)
            }
        })
    });
    // The deepest of the open folders, which `enter` puts first.
    let level = move || open.read().iter().flatten().next().cloned().unwrap_or_default();
    effect(move || {
        chosen.track();
        request_animation_frame(|| {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            let row = document().query_selector(".folder-row[aria-selected=true]").ok().flatten();
            row.into_iter().for_each(|row| row.scroll_into_view_with_scroll_into_view_options(&options));
        });
    });
    let drawn_for = StoredValue::new(None);
    let tree = loaded(ui, folders, move |(typed, Folders { mut rows, omitted })| {
        if is_narrow() && typed.is_empty() {
            let level = untrack(level);
            rows.retain(|row| parent_path(&row.path) == level);
        }
        let note = match (rows.len(), omitted) {
            (0, _) => Some(text("hint", lang.nothing_found())),
            (_, 0) => None,
            (_, omitted) => Some(text("hint", lang.more_folders(&omitted))),
        };
        // Drawn again for the same query, the list must keep its length, or it would lose its place.
        let is_new = drawn_for.write_value().replace(typed.clone()).as_ref() != Some(&typed);
        let (rest, flat) =
            (rows.split_off(rows.len().min(if is_new { SCREENFUL } else { usize::MAX })), !typed.is_empty());
        let draw = move |rows: Vec<Folder>| all(rows.into_iter().map(|folder| row(picker, selected, folder, flat)));
        all([draw(rows), deferred(move || draw(rest.clone()))].into_iter().chain(note))
    });
    let up = move || {
        view! {
            <button class="entry level" on:click=move |_| picker.enter(parent_path(&untrack(level)))>
                {Icon::Left.view()}
                <span class="cut">{move || nfc(&level())}</span>
            </button>
        }
        .into_any()
    };
    let body = view! {
        <div class="picker" on:keydown=move |event| untrack(|| picker.on_key(&event))>
            {field(lang.search_folders(), query, false, move || picker.start_selected())}
            {when(move || is_narrow() && query.read().is_empty() && !level().is_empty(), up)}
            <div class="scroll" role="tree" aria-label=lang.folders()>
                {tree}
            </div>
            <footer>{live(move || footer(picker, selected))}</footer>
        </div>
    };
    dialog(ui, "sheet tall", title.into(), body.into_any())
}
