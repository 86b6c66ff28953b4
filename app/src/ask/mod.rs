//! Cards for approvals, questions and plans. A card stays until the host says that it is settled.

mod inbox;
mod questions;

pub use questions::AnswerDraft;

use crate::{
    Route, api,
    browser::new_command_id,
    conversation::deed_lines,
    dates::short_date,
    state::{Ui, until_answered},
    widgets::{Face, block, button, character, field, live, name, nothing, text, trusted_html, when},
};
use leptos::prelude::*;
use protocol::{Ask, AskId, AskKind, Grant, Verdict};
use questions::questions;
use text::Lang;

fn title(kind: AskKind, lang: Lang) -> &'static str {
    match kind {
        AskKind::Command => lang.run_this_command(),
        AskKind::Edit => lang.make_this_change(),
        AskKind::Tool => lang.use_this_tool(),
        AskKind::Question => lang.a_question(),
        AskKind::Plan => lang.follow_this_plan(),
        AskKind::Organise => lang.organise_like_this(),
        AskKind::Inbox => lang.sort_the_inbox(),
    }
}

#[derive(Clone, Copy)]
struct Reply {
    ui: Ui,
    ask: StoredValue<AskId>,
    sending: RwSignal<bool>,
}

impl Reply {
    fn give(self, verdict: Verdict) {
        if self.sending.get_untracked() {
            return;
        }
        self.sending.set(true);
        let (id, ask) = (new_command_id(), self.ask.get_value());
        self.ui.attempt(async move {
            let answer = until_answered(|| api::answer(id.clone(), ask.clone(), verdict.clone())).await;
            answer.inspect_err(|_| _ = self.sending.try_set(false))
        });
    }
}

fn approval(ask: Ask, reply: Reply, lang: Lang) -> AnyView {
    let (explaining, reason, is_plan) = (RwSignal::new(false), RwSignal::new(String::new()), ask.kind == AskKind::Plan);
    let deny = move || reply.give(Verdict::Deny(reason.read_untracked().trim().into()));
    let describe = |grant: &Grant| match grant {
        Grant::Command(_) => lang.this_command().into(),
        other => other.describe(lang),
    };
    let scope = ask.always.iter().map(describe).collect::<Vec<_>>().join(", ");
    let choices = move || {
        if explaining.get() {
            let actions = [
                button("button", lang.cancel(), move || explaining.set(false)),
                button("button primary", lang.deny(), deny),
            ];
            return (field(lang.deny_reason(), reason, true, deny), block("actions", actions)).into_any();
        }
        let allow = if is_plan { lang.approve_plan() } else { lang.allow() };
        let (always, scope) = match scope.is_empty() {
            true => (nothing(), nothing()),
            false => (
                button("button", lang.always(), move || reply.give(Verdict::Always)),
                text("faint scope", lang.always_scope(&scope)),
            ),
        };
        let actions = [
            button("button primary", allow, move || reply.give(Verdict::Allow)),
            always,
            button("button", lang.deny(), move || reply.give(Verdict::Deny(String::new()))),
        ];
        let explain = button("link", lang.deny_with_reason(), move || explaining.set(true));
        (block("actions", actions), block("small-print", [scope, explain])).into_any()
    };
    let subject = trusted_html(if is_plan { "subject prose" } else { "subject" }, ask.html);
    (deed_lines(&ask.deeds, lang), subject, live(choices)).into_any()
}

fn card(ui: Ui, ask: Ask, with_bot: bool) -> AnyView {
    let (lang, reply) = (ui.lang, Reply { ui, ask: StoredValue::new(ask.id.clone()), sending: RwSignal::new(false) });
    let at = ask.at;
    let heading = match untrack(|| ui.bot_named(&ask.bot)).filter(|_| with_bot) {
        Some(bot) => view! {
            <a class="ask-head" href=Route::to(&ask.bot, Some(&ask.session)).path()>
                {character(bot.colour, Face::Asking, lang)}
                {name(&ui.name_of(&bot))}
                {live(move || ui.clock.get().map_or_else(nothing, |now| text("faint", short_date(at, now, lang))))}
            </a>
            {if ask.kind == AskKind::Question {
                nothing()
            } else {
                text("faint", format!("{} {}", title(ask.kind, lang), ask.reason))
            }}
        }
        .into_any(),
        None => view! {
            <div class="ask-head">
                <b>{title(ask.kind, lang)}</b>
                {text("faint", ask.reason.clone())}
            </div>
        }
        .into_any(),
    };
    let label = title(ask.kind, lang);
    let body = match ask.kind {
        AskKind::Question => questions(ask.questions, reply),
        AskKind::Inbox => inbox::inbox(ask.rows, deed_lines(&ask.deeds, lang), reply),
        _ => approval(ask, reply, lang),
    };
    view! {
        <fieldset class="card ask" aria-label=label disabled=move || reply.sending.get()>
            {heading}
            {body}
            {when(move || reply.sending.get(), move || text("faint late", lang.waiting_for_host()))}
        </fieldset>
    }
    .into_any()
}

/// Those of every bot for the home screen, or else those of the session on screen.
pub fn ask_cards(ui: Ui, home: bool) -> AnyView {
    let belongs = move |ask: &&Ask| {
        if home {
            matches!(*ui.route.read(), Route::Home | Route::Glance)
        } else {
            Some(&ask.session) == ui.session.read().as_ref()
        }
    };
    let asks = move || ui.asks.read().iter().filter(belongs).cloned().collect::<Vec<_>>();
    view! { <For each=asks key=|ask| ask.id.clone() children=move |ask| card(ui, ask, home) /> }.into_any()
}
