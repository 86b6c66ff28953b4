//! A bot's code checkout: its branch, what is uncommitted, and its worktrees.

use crate::{
    Route, api,
    browser::new_command_id,
    panel::section,
    state::Ui,
    widgets::{Icon, after_change, all, block, fetched, icon_button, loaded, nothing, text, when},
};
use leptos::prelude::*;
use protocol::{BotId, Checkout, Repository, Worktree};

fn checkout(ui: Ui, Checkout { branch, changes, uncommitted, .. }: Checkout, unmerged: usize, end: AnyView) -> AnyView {
    let (lang, omitted) = (ui.lang, uncommitted - changes.len());
    let state = if uncommitted == 0 { lang.all_committed().into() } else { lang.uncommitted(&uncommitted) };
    let state = if unmerged == 0 { state } else { format!("{state} · {}", lang.unmerged(&unmerged)) };
    let change =
        |(code, path): (String, String)| block("entry uncommitted", [text("mono warn", code), text("grow cut", path)]);
    let more = (omitted > 0).then(|| text("hint", lang.more_of_them(&omitted)));
    all([block("entry", [block("lines", [text("mono cut", branch), text("faint", state)]), end])]
        .into_iter()
        .chain(changes.into_iter().map(change))
        .chain(more))
}

fn repository(ui: Ui, bot: BotId) -> AnyView {
    let (lang, bot, changed) = (ui.lang, StoredValue::new(bot), Trigger::new());
    let activity = after_change(move || ui.bot.read().as_ref().map(|bot| bot.state));
    let repository = fetched(move || {
        _ = (changed.track(), activity.track(), ui.clock.track(), ui.panel_open.track());
        api::repository(bot.get_value())
    });
    let add = move || {
        let bot = bot.get_value();
        ui.attempt(async move {
            let session = api::add_worktree(new_command_id(), bot.clone()).await?;
            changed.notify();
            ui.go(Route::to(&bot, Some(&session)));
            Ok(())
        });
    };
    let worktree = move |Worktree { session, checkout: own, unmerged }| {
        let remove = move || {
            let removing = api::remove_worktree(bot.get_value(), session.clone());
            ui.attempt(async move { removing.await.map(|()| changed.notify()) });
        };
        let end = if unmerged + own.uncommitted == 0 {
            icon_button("tool", Icon::Trash, lang.remove_worktree(), remove)
        } else {
            nothing()
        };
        checkout(ui, own, unmerged, end)
    };
    let body = loaded(ui, repository, move |repository| match repository {
        None => text("hint", lang.not_under_git()),
        Some(Repository { main, worktrees }) => {
            all([checkout(ui, main, 0, nothing())].into_iter().chain(worktrees.into_iter().map(worktree)))
        }
    });
    let tools = when(
        move || matches!(*repository.read(), Some(Ok(Some(_)))),
        move || icon_button("tool", Icon::Plus, lang.new_worktree(), add),
    );
    section(ui, "code", text("", lang.code()), tools, body)
}

pub fn code(ui: Ui, bot: BotId) -> AnyView {
    when(
        move || ui.bot.read().as_ref().is_some_and(|bot| bot.has_repo && bot.active),
        move || repository(ui, bot.clone()),
    )
}
