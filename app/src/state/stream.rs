//! The page's one event stream. It reopens from its cursor when it fails, goes silent, or comes back into view.

use super::{Ui, outbox, replace, saved};
use crate::{
    Route,
    api::{self, Failure},
    browser::{self, callback, effect, encode, now, property, sleep},
};
use leptos::{ev, prelude::*, task::spawn_local};
use protocol::{Focus, HEARTBEAT_SECONDS, Millis, Target};
use std::time::Duration;
use web_sys::EventSource;

const SILENCE_MILLIS: Millis = HEARTBEAT_SECONDS as Millis * 2500;

struct Connection {
    source: EventSource,
    attempt: u32,
    /// The host follows a conversation into its session, as the page does.
    shows: ArcStoredValue<Focus>,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.source.close();
    }
}

#[derive(Clone, Copy)]
struct Link {
    ui: Ui,
    attempt: RwSignal<u32>,
    heard_at: StoredValue<Millis>,
    failures: StoredValue<u32>,
    /// The host is of another build.
    outdated: RwSignal<bool>,
}

impl Link {
    fn reopen(self) {
        *self.attempt.write() += 1;
    }

    fn heard(self) {
        self.heard_at.set_value(now());

        self.failures.set_value(0);
        if !self.ui.connected.get_untracked() {
            self.ui.connected.set(true);
        }
    }

    fn failed(self) {
        let failures = self.failures.get_value();
        self.failures.set_value(failures + 1);
        if failures > 0 {
            self.ui.connected.set(false);
        }
        spawn_local(async move {
            sleep((100 << failures.min(5)).min(2000)).await;
            self.reopen();
            // An event stream does not say why it failed.
            if matches!(api::status().await, Err(Failure::Unpaired)) {
                saved::forget_everything().await;
                _ = window().location().replace("/");
            }
        });
    }

    fn open(self, build: String) -> Option<Connection> {
        let (ui, focus) = (self.ui, self.ui.focus.get_untracked());
        let first = (focus.target == Target::New).then(browser::new_command_id);
        let address = format!(
            "{}?at={}&cursor={}{}",
            api::EVENTS,
            encode(&Route::Chat(focus.clone()).path()),
            ui.cursor.get_value(),
            first.as_ref().map(|id| format!("&first={id}")).unwrap_or_default()
        );
        ui.first_message.set_value(first);
        let shows = ArcStoredValue::new(focus);
        let focus = shows.clone();
        let source = EventSource::new(&address).ok()?;
        self.heard_at.set_value(now());
        let data = |event: &wasm_bindgen::JsValue| property(event, "data").as_string().unwrap_or_default();
        let listen =
            |name: &str, handler: js_sys::Function| _ = source.add_event_listener_with_callback(name, &handler);
        listen(
            "beat",
            callback(move |event| if data(&event) == build { self.heard() } else { self.outdated.set(true) }),
        );
        listen(
            "update",
            callback(move |event| {
                if let Some(update) =
                    serde_json::from_str(&data(&event)).ok().filter(|_| ui.focus.read_untracked() == focus.get_value())
                {
                    self.heard();
                    ui.apply(update);
                    focus.set_value(ui.focus.get_untracked());
                    replace(ui.saved_at, Some(None));
                    outbox::drop_delivered(ui);
                }
            }),
        );
        let failing = source.clone();
        listen(
            "error",
            callback(move |_| {
                // Left alone it would retry with the cursor that it began with.
                failing.close();
                self.failed();
            }),
        );
        Some(Connection { source, attempt: self.attempt.get_untracked(), shows })
    }
}

pub fn follow(ui: Ui, build: String) {
    let link = Link {
        ui,
        attempt: RwSignal::default(),
        heard_at: StoredValue::new(0),
        failures: StoredValue::new(0),
        outdated: RwSignal::default(),
    };
    Effect::new(move |previous: Option<Option<Connection>>| {
        let (focus, attempt) = (ui.focus.get(), link.attempt.get());
        let still_fits = |open: &Connection| {
            open.attempt == attempt && open.shows.read_value() == focus && !ui.cursor.read_value().is_empty()
        };
        let kept = previous.flatten().filter(still_fits);
        // A browser allows six connections to a host, so hidden tabs give theirs up.
        ui.visible.get().then(|| kept.or_else(|| link.open(build.clone()))).flatten()
    });
    effect(move || {
        // Drafts, unsent messages and unsaved edits are in storage. What is typed in a dialog is not.
        if link.outdated.get() && ui.sheet.read().is_none() {
            spawn_local(async {
                // Or else a slow link would get this build's saved page again.
                saved::drop_caches("copies").await;
                browser::reload();
            });
        }
    });
    effect(move || {
        let check_visible = move || {
            ui.visible.set(!document().hidden());
            ui.clock.set(Some(now()));
        };
        document().set_onvisibilitychange(Some(&callback(move |_| check_visible())));
        if document().hidden() {
            check_visible();
        }
        window_event_listener(ev::online, move |_| link.reopen());
        window_event_listener(ev::offline, move |_| link.reopen());
        let watchdog = move || {
            if ui.visible.get_untracked() && now() - link.heard_at.get_value() > SILENCE_MILLIS {
                ui.connected.set(false);
                link.reopen();
            }
        };
        set_interval(watchdog, Duration::from_secs(5));
    });
}
