//! A bot's details, beside its row while the mouse rests there.

use crate::{
    api,
    browser::{now, sleep},
    dates::moment,
    list::status_line,
    state::Ui,
    widgets::{all, block, character, face_of, fetched, live, nothing, text},
};
use leptos::prelude::*;
use protocol::{Bot, Session};

const DELAY_MILLIS: u32 = 350;
const SESSIONS: usize = 4;

fn session_line(session: &Session) -> AnyView {
    let dot = view! { <span class="dot" data-state=session.state.key()></span> }.into_any();
    block("inline", [dot, text("grow cut", session.name.clone()), text("faint", session.agent.short_name())])
}

fn card(ui: Ui, bot: Bot, (left, top): (i32, i32)) -> AnyView {
    super::tree_memory::prefetch(&bot.id);
    let (id, is_current) = (bot.id.clone(), StoredValue::new(()));
    let details = fetched(move || {
        let id = id.clone();
        async move {
            sleep(DELAY_MILLIS).await;
            // A mouse that only passed by asks the host nothing.
            is_current.try_get_value().ok_or(api::Failure::Unreachable)?;
            let (sessions, todos) = futures::future::join(api::sessions(id.clone()), api::todos(id)).await;
            Ok((sessions?, todos.map_or(0, |todos| todos.items().filter(|item| !item.done).count())))
        }
    });
    live(move || {
        let Some(Ok((sessions, open))) = details.get() else { return nothing() };
        let facts = [ui.lang.open_todos(&open)].into_iter().chain(bot.at.map(|at| moment(at, now(), ui.lang)));
        view! {
            <div class="hover-card" role="tooltip" style=("--x", format!("{left}px")) style=("--y", format!("{top}px"))>
                {block("inline", [character(bot.colour, face_of(&bot), ui.lang), text("title", ui.name_of(&bot))])}
                {text("faint", if bot.id.is_orchestrator() { ui.lang.scope_vault() } else { &bot.path })}
                {text("dim", status_line(ui, &bot))}
                {all(sessions.iter().take(SESSIONS).map(session_line))}
                {text("faint", facts.collect::<Vec<_>>().join(" · "))}
            </div>
        }
        .into_any()
    })
}

pub fn hover_card(ui: Ui) -> AnyView {
    live(move || {
        ui.hovered.get().and_then(|(id, at)| untrack(|| Some(card(ui, ui.bot_named(&id)?, at)))).unwrap_or_else(nothing)
    })
}
