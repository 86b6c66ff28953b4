use super::{RunSheet, proof, show};
use crate::{
    api,
    browser::now,
    dates::moment,
    state::Ui,
    widgets::{Icon, after_change, all, block, dialog, fetched, icon_button, loaded, text},
};
use leptos::prelude::*;
use protocol::{BotId, RunSummary};

const IN_THE_PANEL: usize = 2;

fn row(ui: Ui, class: &'static str, run: RunSummary, first: Option<String>) -> AnyView {
    let details =
        format!("{} · {} · {}", moment(run.at, now(), ui.lang), run.agent.short_name(), run.state.describe(ui.lang));
    let open = move |_| {
        show(ui, first.clone().map_or(RunSheet::One(run.id.clone()), |first| RunSheet::Two([first, run.id.clone()])))
    };
    view! { <button class=class on:click=open>{block("lines", [text("cut", run.title), text("faint cut", details)])}{proof(run.verified, ui.lang)}</button> }.into_any()
}

pub fn section(ui: Ui, bot: BotId) -> AnyView {
    let activity =
        after_change(move || Vec::from_iter(ui.panel.read().sessions.iter().map(|session| session.state.is_working())));
    let runs = fetched(move || {
        _ = (activity.track(), ui.clock.track(), ui.panel_open.track());
        api::runs(bot.clone())
    });
    let rows = loaded(ui, runs, move |runs| {
        if runs.is_empty() {
            text("hint", ui.lang.no_runs())
        } else {
            all(runs.into_iter().take(IN_THE_PANEL).map(|run| row(ui, "entry run", run, None)))
        }
    });
    let more = icon_button("tool", Icon::Clock, ui.lang.all_runs(), move || show(ui, RunSheet::All(None)));
    crate::panel::section(ui, "runs", text("", ui.lang.runs()), more, rows)
}

pub fn all_runs(ui: Ui, first: Option<String>) -> AnyView {
    let title = if first.is_some() { ui.lang.choose_the_other_run() } else { ui.lang.runs() };
    let rows = loaded(ui, fetched(move || api::runs(ui.focus.get_untracked().bot)), move |mut runs| {
        runs.retain(|run| Some(&run.id) != first.as_ref());
        if runs.is_empty() {
            text("hint", ui.lang.no_runs())
        } else {
            all(runs.into_iter().map(|run| row(ui, "entry hit", run, first.clone())))
        }
    });
    dialog(ui, "sheet tall", title.into(), block("scroll hits", [rows]))
}
