//! Moving between conversations, and what the Back button does.

use super::Ui;
use crate::{Route, browser::effect, browser::now, sheets::Sheet};
use leptos::{ev, prelude::*};
use protocol::{Panel, Target};
use wasm_bindgen::JsValue;

/// A dialog, or a panel or file that covers the page, has a history entry of its own with this state, so that Back closes it.
const COVER: &str = "cover";
/// The state of an entry that lies directly on the home screen's.
const ABOVE_HOME: &str = "above-home";

fn entry_state() -> JsValue {
    window().history().and_then(|history| history.state()).unwrap_or_default()
}

fn write_entry(replace: bool, state: &JsValue, path: &str) {
    _ = window().history().and_then(|history| match replace {
        true => history.replace_state_with_url(state, "", Some(path)),
        false => history.push_state_with_url(state, "", Some(path)),
    });
}

impl Ui {
    /// A move by the person.
    pub fn go(self, route: Route) {
        if route == Route::Home && entry_state() == ABOVE_HOME {
            _ = window().history().and_then(|history| history.back());
            return;
        }
        let state = if self.route.read_untracked() == Route::Home { ABOVE_HOME.into() } else { JsValue::NULL };
        write_entry(entry_state() == COVER, &state, &route.path());
        self.show_conversation();
        self.begin_visit(route);
    }

    /// Opens what a link's `show` names.
    pub fn show(self, name: &str) {
        match name {
            "folder" => self.panel_open.set(true),
            _ => self.sheet.set(Sheet::named(name)),
        }
    }

    fn follow_query(self, query: &str) {
        for (name, value) in query.trim_start_matches('?').split('&').filter_map(|pair| pair.split_once('=')) {
            match (name, js_sys::decode_uri_component(value).map(String::from)) {
                ("show", Ok(what)) => self.show(&what),
                ("file", Ok(path)) => self.open_file(&path, false),
                _ => {}
            }
        }
    }

    /// `false` for an address that is not one of the app's.
    pub fn follow_link(self, address: &str) -> bool {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let Some(route) = Route::parse(path) else { return false };
        // A dialog opens over whatever is on screen.
        if query.is_empty() || route != Route::Home {
            self.go(route);
        }
        self.follow_query(query);
        true
    }

    /// The same conversation has a new address.
    pub fn go_instead(self, route: Route) {
        write_entry(true, &entry_state(), &route.path());
        self.arrive(route);
    }

    /// Takes away whatever hides the conversation in focus.
    pub fn show_conversation(self) {
        self.panel_open.set(false);
        self.sheet.set(None);
        if untrack(|| self.is_covered_by_file()) {
            self.tabs.write().shown = false;
        }
    }

    /// One cover at a time, from the top.
    fn step_out(self) {
        if self.sheet.read_untracked().is_some() {
            self.sheet.set(None);
        } else if untrack(|| self.is_covered_by_file()) {
            self.tabs.write().shown = false;
        } else {
            self.panel_open.set(false);
        }
    }

    fn begin_visit(self, route: Route) {
        self.visit.set(now().max(self.visit.get_untracked() + 1));
        self.arrive(route);
    }

    fn arrive(self, route: Route) {
        let (from, to) = (self.focus.get_untracked(), route.focus());
        if from.bot != to.bot {
            self.panel.set(Panel::default());
            self.todos.set(None);
        }
        // A new conversation whose first message has been sent is about to be a session.
        if from != to || to.target == Target::New && self.first_message.read_value().is_none() {
            self.cursor.set_value(String::new());
            self.conversation.set(None);
            self.transcript.reset(Default::default());
            self.focus.set(to);
        }
        self.route.set(route);
    }
}

fn leave_dead_ends(ui: Ui) {
    effect(move || {
        let (focus, heard) = (ui.focus.get(), ui.conversation.read().is_some());
        let way_out = if heard && ui.bot.read().is_none() && !focus.bot.is_orchestrator() {
            Route::Home
        } else if heard && matches!(focus.target, Target::Session(_)) && ui.session.read().is_none() {
            if ui.route.read_untracked() == Route::Home { Route::Home } else { Route::to(&focus.bot, None) }
        } else {
            return;
        };
        write_entry(true, &entry_state(), &way_out.path());
        ui.begin_visit(way_out);
    });
}

/// The page that was served may be the saved home screen, whatever the address.
fn open_address(ui: Ui) {
    let (route, query) = (route_of_address(), window().location().search().unwrap_or_default());
    if ui.route.read_untracked() != route {
        ui.arrive(route.clone());
    }
    // Opened by a notification, Back would otherwise leave the app.
    if matches!(route, Route::Chat(_)) && window().history().and_then(|history| history.length()) == Ok(1) {
        write_entry(true, &JsValue::NULL, "/");
        write_entry(false, &ABOVE_HOME.into(), &route.path());
    } else if !query.is_empty() {
        write_entry(true, &entry_state(), &route.path());
    }
    ui.follow_query(&query);
}

fn route_of_address() -> Route {
    window().location().pathname().ok().and_then(|path| Route::parse(&path)).unwrap_or(Route::Home)
}

pub fn follow_history(ui: Ui) {
    effect(move || untrack(|| open_address(ui)));
    leave_dead_ends(ui);
    let covered = Memo::new(move |_| ui.sheet.read().is_some() || ui.panel_open.get() || ui.is_covered_by_file());
    // We are taking a cover's entry off ourselves, which the browser reports a moment later.
    let stepping_back = StoredValue::new(false);
    let match_entry_to_cover = move || match (covered.get_untracked(), entry_state() == COVER) {
        _ if stepping_back.get_value() => {}
        (true, false) => write_entry(false, &COVER.into(), &ui.route.read_untracked().path()),
        (false, true) => stepping_back.set_value(window().history().and_then(|history| history.back()).is_ok()),
        _ => {}
    };
    effect(move || {
        covered.get();
        match_entry_to_cover();
    });
    effect(move || {
        window_event_listener(ev::popstate, move |_| {
            let (route, uncovered) =
                (route_of_address(), Some(entry_state()).filter(|state| *state != COVER).unwrap_or(JsValue::NULL));
            if stepping_back.get_value() {
                stepping_back.set_value(false);
                write_entry(true, &uncovered, &ui.route.read_untracked().path());
                return match_entry_to_cover();
            }
            // Forward can land on the entry of a cover that is gone.
            write_entry(true, &uncovered, &route.path());
            if ui.route.read_untracked() == route {
                ui.step_out();
                match_entry_to_cover();
            } else {
                ui.show_conversation();
                ui.begin_visit(route);
            }
        });
    });
}
