//! What the page knows. The host's updates are the only source of anything that another device could see.

mod calls;
pub mod outbox;
pub mod stream;
mod transcript;

pub use calls::until_answered;
pub use transcript::{Row, Transcript};

use crate::{Route, sheets::Sheet};
use leptos::prelude::*;
use outbox::Pending;
use protocol::{Ask, Bot, BotId, Conversation, Focus, Host, Millis, Panel, SessionId, Target, Update};
use text::Lang;

#[derive(Clone, Copy)]
pub struct Ui {
    pub lang: Lang,
    pub route: RwSignal<Route>,
    pub focus: Memo<Focus>,
    /// Counts the person's moves between conversations.
    pub visits: RwSignal<u32>,
    pub host: RwSignal<Host>,
    pub bots: RwSignal<Vec<Bot>>,
    /// The bot in focus.
    pub bot: Memo<Option<Bot>>,
    pub asks: RwSignal<Vec<Ask>>,
    pub panel: RwSignal<Panel>,
    /// `None` between choosing a conversation and hearing about it.
    pub conversation: RwSignal<Option<Conversation>>,
    pub session: Memo<Option<SessionId>>,
    pub transcript: Transcript,
    /// What had been read when the conversation was opened.
    pub read_on_arrival: RwSignal<u32>,
    pub outbox: RwSignal<Vec<Pending>>,
    pub sheet: RwSignal<Option<Sheet>>,
    pub panel_open: RwSignal<bool>,
    pub toast: RwSignal<String>,
    pub connected: RwSignal<bool>,
    pub visible: RwSignal<bool>,
    /// The time to the minute. `None` until hydration, since only the browser knows its time zone.
    pub clock: RwSignal<Option<Millis>>,
    cursor: StoredValue<String>,
}

fn replace<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: Option<T>) {
    if let Some(value) = value.filter(|value| signal.with_untracked(|old| old != value)) {
        signal.set(value);
    }
}

impl Ui {
    pub fn new(lang: Lang, route: Route, snapshot: Update) -> Self {
        let (route, bots, conversation) =
            (RwSignal::new(route), RwSignal::<Vec<Bot>>::default(), RwSignal::<Option<Conversation>>::default());
        let focus = Memo::new(move |_| route.read().focus());
        let ui = Self {
            lang,
            route,
            focus,
            visits: RwSignal::default(),
            host: RwSignal::default(),
            bots,
            bot: Memo::new(move |_| bots.read().iter().find(|bot| bot.id == focus.read().bot).cloned()),
            asks: RwSignal::default(),
            panel: RwSignal::default(),
            conversation,
            session: Memo::new(move |_| conversation.read().as_ref()?.session.clone()),
            transcript: Transcript::new(),
            read_on_arrival: RwSignal::default(),
            outbox: RwSignal::default(),
            sheet: RwSignal::default(),
            panel_open: RwSignal::default(),
            toast: RwSignal::default(),
            connected: RwSignal::new(true),
            visible: RwSignal::new(true),
            clock: RwSignal::default(),
            cursor: StoredValue::default(),
        };
        ui.apply(snapshot);
        ui
    }

    fn apply(self, Update { cursor, host, bots, asks, panel, conversation, page, items }: Update) {
        self.cursor.set_value(cursor);
        replace(self.host, host);
        replace(self.bots, bots);
        replace(self.asks, asks);
        replace(self.panel, panel);
        replace(self.conversation, conversation.map(Some));
        if let Some(page) = page {
            let unread = self
                .panel
                .read_untracked()
                .sessions
                .iter()
                .any(|session| session.unread && Some(&session.id) == self.session.read_untracked().as_ref());
            let read =
                self.conversation.read_untracked().as_ref().filter(|_| unread).map(|conversation| conversation.read);
            self.read_on_arrival.set(read.unwrap_or(u32::MAX));
            self.transcript.reset(page);
        }
        self.transcript.merge(items);
    }

    pub fn bot_named(self, id: &BotId) -> Option<Bot> {
        self.bots.read().iter().find(|bot| bot.id == *id).cloned()
    }

    pub fn name_of(self, bot: &Bot) -> String {
        if bot.id.is_orchestrator() { self.lang.orchestrator().into() } else { bot.name.clone() }
    }

    /// Where a message typed now would go: the session on screen, even if another has since become the latest.
    pub fn destination(self) -> Focus {
        let focus = self.focus.get();
        Focus { target: self.session.get().map_or(focus.target, Target::Session), ..focus }
    }

    pub fn go(self, route: Route) {
        _ = window()
            .history()
            .map(|history| history.push_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(&route.path())));
        self.visit(route);
    }

    /// A move by the person, once the address has changed.
    pub fn visit(self, route: Route) {
        *self.visits.write() += 1;
        self.panel_open.set(false);
        self.arrive(route);
    }

    /// A move that the person did not make, from a place that Back should not return to.
    pub fn go_instead(self, route: Route) {
        _ = window()
            .history()
            .map(|history| history.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(&route.path())));
        self.arrive(route);
    }

    fn arrive(self, route: Route) {
        let (from, to) = (self.focus.get_untracked(), route.focus());
        if from != to && untrack(|| self.destination()) != to {
            self.cursor.set_value(String::new());
            self.conversation.set(None);
            self.transcript.reset(Default::default());
        }
        if from.bot != to.bot {
            self.panel.set(Panel::default());
        }
        self.route.set(route);
    }
}
