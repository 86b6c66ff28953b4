//! What the page knows. The host's updates are the only source of anything that another device could see.

mod calls;
pub mod disk;
pub mod navigation;
pub mod outbox;
pub mod saved;
pub mod stream;
pub mod tabs;
mod transcript;

pub use calls::{Toast, until_answered};
pub use transcript::{Row, Transcript};

use crate::{Route, ask::AnswerDraft, sheets::Sheet};
use leptos::prelude::*;
use outbox::Pending;
use protocol::{
    Ask, AskId, Bot, BotId, CommandId, Conversation, Focus, Host, Millis, Notice, Panel, Session, SessionId, Target,
    TodoList, Update,
};
use tabs::Tabs;
use text::Lang;

/// What another part of the page gives the composer.
pub enum Handed {
    File(String),
    Quote(String),
}

#[derive(Clone, Copy)]
pub struct Ui {
    pub lang: Lang,
    pub route: RwSignal<Route>,
    /// The conversation on screen. "The latest" is pinned to a session as soon as there is one, so a session that
    /// another device starts never takes its place under the person's hands.
    pub focus: RwSignal<Focus>,
    /// When the person last moved to a conversation, which tells one visit from the next.
    pub visit: RwSignal<Millis>,
    pub host: RwSignal<Host>,
    pub bots: RwSignal<Vec<Bot>>,
    /// The bot in focus.
    pub bot: Memo<Option<Bot>>,
    pub asks: RwSignal<Vec<Ask>>,
    /// The newest of those that are open.
    pub notices: RwSignal<Vec<Notice>>,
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
    pub tabs: RwSignal<Tabs>,
    /// The to-dos of the bot in focus.
    pub todos: RwSignal<Option<TodoList>>,
    /// Changes to any bot's to-dos that the host has not yet confirmed.
    pub todo_outbox: RwSignal<Vec<crate::folder::QueuedTodo>>,
    pub folder_chunk: RwSignal<Option<crate::folder::Draw>>,
    pub handed: RwSignal<Option<Handed>>,
    /// The bot under the mouse, and where its card goes.
    pub hovered: RwSignal<Option<(BotId, (i32, i32))>>,
    pub toast: RwSignal<Option<Toast>>,
    /// Notified when anything in the vault may have changed.
    pub disk: Trigger,
    /// When this page last changed a file other than by typing in it.
    pub changed_files_at: StoredValue<Millis>,
    /// The first screen is done, so what may be needed next can be fetched.
    pub at_rest: RwSignal<bool>,
    /// The person has come near a file, so the editor is worth fetching.
    pub near_files: RwSignal<bool>,
    pub connected: RwSignal<bool>,
    /// While a saved copy is on screen, the time up to which it is right.
    pub saved_at: RwSignal<Option<Millis>>,
    pub visible: RwSignal<bool>,
    /// The time to the minute. `None` until hydration, since only the browser knows its time zone.
    pub clock: RwSignal<Option<Millis>>,
    /// Half-written answers to questions, which outlast a look at another bot.
    pub answers: StoredValue<Vec<(AskId, Vec<AnswerDraft>)>>,
    /// The id for the first message of a new conversation, by which the stream follows it into its session.
    pub first_message: StoredValue<Option<CommandId>>,
    /// How many calls the person is waiting for.
    pub calls: RwSignal<u32>,
    cursor: StoredValue<String>,
}

fn replace<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: Option<T>) {
    if let Some(value) = value.filter(|value| signal.with_untracked(|old| old != value)) {
        signal.set(value);
    }
}

impl Ui {
    pub fn new(lang: Lang, route: Route, snapshot: Update, saved_at: Option<Millis>) -> Self {
        let (route, bots, conversation) =
            (RwSignal::new(route), RwSignal::<Vec<Bot>>::default(), RwSignal::<Option<Conversation>>::default());
        let focus = RwSignal::new(route.read_untracked().focus());
        let ui = Self {
            lang,
            route,
            focus,
            visit: RwSignal::default(),
            host: RwSignal::default(),
            bots,
            bot: Memo::new(move |_| bots.read().iter().find(|bot| bot.id == focus.read().bot).cloned()),
            asks: RwSignal::default(),
            notices: RwSignal::default(),
            todo_outbox: RwSignal::default(),
            panel: RwSignal::default(),
            conversation,
            session: Memo::new(move |_| conversation.read().as_ref()?.session.clone()),
            transcript: Transcript::new(),
            read_on_arrival: RwSignal::default(),
            outbox: RwSignal::default(),
            sheet: RwSignal::default(),
            panel_open: RwSignal::default(),
            tabs: RwSignal::default(),
            todos: RwSignal::default(),
            folder_chunk: RwSignal::default(),
            handed: RwSignal::default(),
            hovered: RwSignal::default(),
            toast: RwSignal::default(),
            disk: Trigger::new(),
            changed_files_at: StoredValue::default(),
            at_rest: RwSignal::default(),
            near_files: RwSignal::default(),
            connected: RwSignal::new(saved_at.is_none()),
            saved_at: RwSignal::new(saved_at),

            visible: RwSignal::new(true),
            clock: RwSignal::default(),
            answers: StoredValue::default(),
            first_message: StoredValue::default(),
            calls: RwSignal::default(),
            cursor: StoredValue::default(),
        };
        ui.apply(snapshot);
        ui
    }

    fn apply(self, Update { cursor, host, bots, asks, notices, panel, conversation, page, items }: Update) {
        self.cursor.set_value(cursor);
        replace(self.host, host);
        replace(self.bots, bots);
        replace(self.asks, asks);
        replace(self.notices, notices);
        replace(self.panel, panel);
        replace(self.conversation, conversation.map(Some));
        if let Some(page) = page {
            let unread = untrack(|| self.current_session()).is_some_and(|session| session.unread);
            let read =
                self.conversation.read_untracked().as_ref().filter(|_| unread).map(|conversation| conversation.read);
            self.read_on_arrival.set(read.unwrap_or(u32::MAX));
            self.transcript.reset(page);
        }
        self.transcript.merge(items);
        if let (Some(session), Target::Latest | Target::New) =
            (self.session.get_untracked(), self.focus.get_untracked().target)
        {
            self.focus.write().target = Target::Session(session);
        }
    }

    pub fn take_overview(self, bots: Vec<Bot>, asks: Vec<Ask>, notices: Vec<Notice>) {
        replace(self.bots, Some(bots));
        replace(self.asks, Some(asks));
        replace(self.notices, Some(notices));
    }

    pub fn current_session(self) -> Option<Session> {
        self.panel.read().sessions.iter().find(|session| Some(&session.id) == self.session.read().as_ref()).cloned()
    }

    pub fn bot_named(self, id: &BotId) -> Option<Bot> {
        self.bots.read().iter().find(|bot| bot.id == *id).cloned()
    }

    pub fn name_of(self, bot: &Bot) -> String {
        bot.called(self.lang).into()
    }
}
