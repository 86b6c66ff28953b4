//! "In this folder": a bot's sessions, and what it may always do.

use crate::{
    Route, api,
    sheets::Sheet,
    state::Ui,
    widgets::{Icon, all, button, icon_button, live, nothing, text, when},
};
use leptos::prelude::*;
use protocol::{Focus, Grant, Session, Target};

fn session_row(ui: Ui, session: &Session) -> AnyView {
    let (id, current) = (session.id.clone(), ui.session.read().as_ref() == Some(&session.id));
    let options = icon_button("tool", Icon::More, ui.lang.session_options(), move || {
        ui.sheet.set(Some(Sheet::Session(id.clone())))
    });
    view! {
        <div class="entry" aria-current=current.then_some("true") data-unread=session.unread>
            <a class="grow" href=Route::to(&ui.focus.read().bot, Some(&session.id)).path()>
                <span class="dot" data-state=session.state.key()></span>
                {text("grow cut", session.name.clone())}
                {text("faint", session.agent.short_name())}
            </a>
            {options}
        </div>
    }
    .into_any()
}

fn grant_row(ui: Ui, grant: &Grant) -> AnyView {
    let (description, grant) = (grant.describe(ui.lang), grant.clone());
    let withdraw = move || ui.attempt(api::withdraw_grant(ui.focus.get_untracked().bot, grant.clone()));
    view! {
        <div class="entry">
            {text("grow mono", description)}{icon_button("tool", Icon::Close, ui.lang.withdraw(), withdraw)}
        </div>
    }
    .into_any()
}

pub fn panel(ui: Ui) -> AnyView {
    let lang = ui.lang;
    let active = move || ui.bot.read().as_ref().is_some_and(|bot| bot.active);
    let new_session = move || ui.go(Route::Chat(Focus { target: Target::New, ..ui.focus.get_untracked() }));
    let stop = move || ui.attempt(async move { api::stop_bot(ui.focus.get_untracked().bot).await.map(drop) });
    let sessions = move || match &ui.panel.read().sessions[..] {
        [] if ui.conversation.read().is_none() => nothing(),
        [] => text("hint", lang.no_sessions_yet()),
        sessions => all(sessions.iter().map(|session| session_row(ui, session))),
    };
    let grants = move || match &ui.panel.read().grants[..] {
        [] => nothing(),
        grants => all([text("label", lang.always_allowed_here())]
            .into_iter()
            .chain(grants.iter().map(|grant| grant_row(ui, grant)))),
    };
    view! {
        <aside class="panel" aria-label=lang.in_this_folder()>
            <header class="head">
                {icon_button("tool close-panel", Icon::Left, lang.back(), move || ui.panel_open.set(false))}
                <b class="grow">{lang.in_this_folder()}</b>
            </header>
            <div class="scroll">
                <div class="label">
                    {text("grow", lang.sessions())}
                    {when(active, move || icon_button("tool", Icon::Plus, lang.new_session(), new_session))}
                </div>
                {live(sessions)}
                {live(grants)}
            </div>
            {when(
                move || active() && !ui.focus.read().bot.is_orchestrator(),
                move || button("button quiet stop-bot", lang.stop_bot(), stop),
            )}
        </aside>
    }
    .into_any()
}
