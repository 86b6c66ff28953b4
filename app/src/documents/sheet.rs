//! The sheet's frame: its tabs, and a pane for each that keeps its editor while another is in front.

use super::{
    SHOWN_KEY,
    conflict::conflict,
    drafts, scripts,
    viewers::{has_source, viewer},
};
use crate::{
    Route,
    browser::{self, closest, effect, encode, nfc},
    folder::{SyncDots, open_file_menu},
    state::{
        Ui,
        tabs::{Tab, Tabs, is_overlaid},
    },
    widgets::{Edge, Icon, button, grip, icon_button, is_input_method_key, live, menu_button, name, nothing, when},
};
use leptos::{ev, html, prelude::*, task::spawn_local};
use protocol::{FileKind, FileRow, file_name};

const TABS_KEY: &str = "tabs";

/// One tab's place in the sheet.
#[derive(Clone, Copy)]
pub struct Pane {
    pub ui: Ui,
    pub key: u32,
    pub path: Memo<String>,
    /// It is in front, and the sheet is open.
    pub is_current: Memo<bool>,
    /// Notified when the person asks to find text in the file in front.
    pub finding: Trigger,
}

fn tab_of(ui: Ui, key: u32) -> Option<Tab> {
    ui.tabs.read().open.iter().find(|tab| tab.key == key).cloned()
}

impl Pane {
    fn new(ui: Ui, key: u32, finding: Trigger) -> Self {
        // A tab that has closed keeps its path, for whatever it is still saving.
        let path = Memo::new(move |last: Option<&String>| {
            tab_of(ui, key).map(|tab| tab.path).or(last.cloned()).unwrap_or_default()
        });
        Self {
            ui,
            key,
            path,
            finding,
            is_current: Memo::new(move |_| ui.tabs.with(|tabs| tabs.shown && tabs.current == key)),
        }
    }

    pub fn pin(self) {
        if untrack(|| tab_of(self.ui, self.key)).is_some_and(|tab| !tab.pinned) {
            self.ui.tabs.write().change(self.key, |tab| tab.pinned = true);
        }
    }

    /// A pane in the background looks at the disk again when it comes to the front.
    pub fn track_disk(self) {
        if self.is_current.get() {
            self.ui.disk.track();
        }
    }
}

fn tab(pane: Pane) -> AnyView {
    let (Pane { ui, key, .. }, node) = (pane, NodeRef::<html::Div>::new());
    let close = move || ui.tabs.write().close(|tab| tab.key == key);
    let is_preview = move || tab_of(ui, key).is_some_and(|tab| !tab.pinned);
    effect(move || {
        if let Some((strip, tab)) =
            node.get().filter(|_| pane.is_current.get()).and_then(|tab| Some((tab.parent_element()?, tab)))
        {
            strip.set_scroll_left(tab.offset_left() + tab.offset_width() - strip.client_width());
        }
    });
    view! {
        <div class="tab" node_ref=node data-preview=is_preview on:auxclick=move |event| _ = (event.button() == 1).then(close)>
            <button
                role="tab"
                aria-selected=move || pane.is_current.get().to_string()
                aria-label=move || nfc(file_name(&pane.path.read()))
                aria-description=move || is_preview().then(|| ui.lang.keep_open())
                on:click=move |_| ui.tabs.write().current = key
                aria-keyshortcuts="Delete"
                on:keydown=move |event| _ = (event.key() == "Delete").then(close)
                on:dblclick=move |_| pane.pin()
            >
                {live(move || name(&nfc(file_name(&pane.path.read()))))}
            </button>
            // A tab list may hold only tabs, so the keyboard and screen readers close one with Delete.
            {icon_button("tool", Icon::Close, ui.lang.close_tab(), close).attr("aria-hidden", "true").attr("tabindex", "-1")}
        </div>
    }
    .into_any()
}

fn pane(pane: Pane, sources: RwSignal<Vec<u32>>) -> AnyView {
    let Pane { ui, key, .. } = pane;
    let was_shown = Memo::new(move |before: Option<&bool>| before == Some(&true) || pane.is_current.get());
    let original = Memo::new(move |_| tab_of(ui, key)?.conflict_with);
    let as_source = Memo::new(move |_| sources.read().contains(&key) || original.read().is_some());
    let as_source = Memo::new(move |_| as_source.get() && has_source(FileKind::of(&pane.path.read())));
    view! {
        <div class="pane" role="tabpanel" hidden=move || !pane.is_current.get()>
            {live(move || original.get().map_or_else(nothing, |original| untrack(|| conflict(pane, original))))}
            {when(move || was_shown.get(), move || viewer(pane, as_source))}
        </div>
    }
    .into_any()
}

fn tools(ui: Ui, sources: RwSignal<Vec<u32>>, finding: Trigger) -> AnyView {
    let (lang, current) =
        (ui.lang, Memo::new(move |_| ui.tabs.read().current().map(|tab| (tab.key, tab.path.clone()))));
    let source = move || {
        let Some((key, _)) = current.get().filter(|(_, path)| has_source(FileKind::of(path))) else { return nothing() };
        let is_source = sources.read().contains(&key);
        let toggle =
            move || if is_source { sources.write().retain(|other| *other != key) } else { sources.write().push(key) };
        button("link", if is_source { lang.show_view() } else { lang.show_source() }, toggle)
    };
    let options = move |at| {
        let file = current.get_untracked().map(|(_, path)| FileRow { label: nfc(&path), path, is_folder: false });
        file.into_iter().for_each(|file| open_file_menu(ui, file, at));
    };
    let pop_out = move || {
        let Some((key, path)) = current.get_untracked() else { return };
        let opened = window().open_with_url_and_target_and_features(
            &Route::File(encode(&path)).path(),
            "_blank",
            "popup,width=860,height=900",
        );
        if opened.is_ok_and(|window| window.is_some()) {
            ui.tabs.write().close(|tab| tab.key == key);
        }
    };
    let window_tools = (!ui.is_popped_out()).then(|| {
        let close = icon_button("tool", Icon::Close, lang.close(), move || ui.tabs.write().shown = false);
        (icon_button("tool wide", Icon::PopOut, lang.pop_out(), pop_out), close)
    });
    let find = icon_button("tool find", Icon::Search, lang.find_in_file(), move || finding.notify());
    let dots = SyncDots::of(ui, move || {
        current.get().filter(|_| ui.tabs.read().shown).map(|(_, path)| path).into_iter().collect()
    });
    let dot = live(move || current.get().map_or_else(nothing, |(_, path)| dots.dot(path)));
    (dot, live(source), find, menu_button(Icon::More, lang.file_options(), options), window_tools).into_any()
}

fn remember_tabs(ui: Ui) {
    if let Route::File(address) = ui.route.get_untracked() {
        return ui.open_file(&js_sys::decode_uri_component(&address).map_or(address, String::from), true);
    }
    let mut tabs: Tabs = browser::load(TABS_KEY).unwrap_or_default();
    // A link to a conversation must not open on a file that covers it.
    tabs.shown &= !is_overlaid();
    let opened_meanwhile = std::mem::replace(&mut *ui.tabs.write(), tabs);
    opened_meanwhile.open.iter().for_each(|tab| ui.tabs.write().show(&tab.path, tab.pinned));
    ui.tabs.write().line = opened_meanwhile.line;
    effect(move || {
        browser::save(TABS_KEY, &*ui.tabs.read());
        if ui.tabs.read().shown && !is_overlaid() {
            browser::save(SHOWN_KEY, &true)
        } else {
            browser::forget(SHOWN_KEY)
        }
    });
}

pub fn sheet(ui: Ui) -> AnyView {
    remember_tabs(ui);
    drafts::deliver_all(ui);
    spawn_local(async { _ = scripts::module("editor").await });
    let (sources, keys) = (RwSignal::default(), move || Vec::from_iter(ui.tabs.read().open.iter().map(|tab| tab.key)));
    let close_cover = move || _ = untrack(|| ui.is_covered_by_file()).then(|| ui.tabs.write().shown = false);
    let escape = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape"
            && !event.default_prevented()
            && !is_input_method_key(&event)
            && closest(&event, "dialog").is_none()
        {
            close_cover();
        }
    });
    on_cleanup(move || escape.remove());
    effect(move || _ = (ui.is_popped_out() && ui.tabs.read().open.is_empty()).then(|| window().close()));
    let finding = Trigger::new();
    let hidden = move || !ui.tabs.read().shown;
    view! {
        <div class="scrim" hidden=hidden on:click=move |_| close_cover()></div>
        <section class="documents" aria-label=ui.lang.open_files() hidden=hidden>
            <header class="head">
                <div class="tabs" role="tablist">
                    <For each=keys key=|key| *key children=move |key| tab(Pane::new(ui, key, finding)) />
                </div>
                {tools(ui, sources, finding)}
            </header>
            <For each=keys key=|key| *key children=move |key| pane(Pane::new(ui, key, finding), sources) />
            {grip(ui.lang, "documents", Edge::Left)}
        </section>
    }
    .into_any()
}
