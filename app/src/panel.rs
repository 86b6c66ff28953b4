//! "In this folder": the panel's frame, and the sessions. The rest is in `folder`, which loads afterwards.

use crate::{
    Route, api,
    browser::{self, effect},
    folder::{self, Part},
    sheets::Sheet,
    state::Ui,
    widgets::{Edge, Icon, all, block, grip, icon_button, live, nothing, text, when},
};
use leptos::prelude::*;
use protocol::{Focus, Grant, Session, Source, Target};

fn session_row(ui: Ui, session: &Session) -> AnyView {
    let (id, own) = (session.id.clone(), session.id.clone());
    let current = move || (ui.session.read().as_ref() == Some(&own)).then_some("true");
    let options = icon_button("tool", Icon::More, ui.lang.session_options(), move || {
        ui.sheet.set(Some(Sheet::Session(id.clone())))
    });
    view! {
        <div class="entry" aria-current=current data-unread=session.unread>
            <a class="grow" href=Route::to(&ui.focus.read_untracked().bot, Some(&session.id)).path()>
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

/// A part of the panel that folds, and whose height can be dragged. `key` names it in styles and in storage.
pub fn section(ui: Ui, key: &'static str, title: AnyView, tools: AnyView, body: AnyView) -> AnyView {
    let (folded, stored) = (RwSignal::new(false), move || format!("folded/{key}"));
    effect(move || folded.set(browser::load(&stored()).unwrap_or(false)));
    let toggle = move |_| {
        folded.update(|folded| *folded = !*folded);
        browser::save(&stored(), &folded.get_untracked());
    };
    view! {
        <section class="section" data-part=key data-folded=move || folded.get()>
            <div class="label">
                <button class="grow" aria-expanded=move || (!folded.get()).to_string() on:click=toggle>
                    {title}
                    {Icon::Right.view()}
                </button>
                {tools}
            </div>
            {block("scroll", [body])}
            {grip(ui.lang, key, Edge::Bottom)}
        </section>
    }
    .into_any()
}

fn sessions(ui: Ui) -> AnyView {
    let lang = ui.lang;
    let new_session = move || ui.go(Route::Chat(Focus { target: Target::New, ..ui.focus.get_untracked() }));
    // A routine's past runs are in its history.
    let is_listed = move |session: &&Session| {
        !matches!(session.origin, Some(Source::Routine(_)))
            || session.state.is_working()
            || ui.session.read().as_ref() == Some(&session.id)
    };
    let sessions = Memo::new(move |_| Vec::from_iter(ui.panel.read().sessions.iter().filter(is_listed).cloned()));
    let is_empty = move || sessions.read().is_empty() && ui.conversation.read().is_some();
    let rows = view! {
        {when(is_empty, move || text("hint", lang.no_sessions_yet()))}
        <For each=move || sessions.get() key=|session| (session.id.clone(), session.name.clone(), session.state.key(), session.unread) children=move |session| session_row(ui, &session) />
    };
    let terminal = move || {
        icon_button("tool", Icon::Terminal, lang.from_a_terminal(), move || ui.sheet.set(Some(Sheet::Terminal)))
    };
    let add = when(
        move || is_active(ui),
        move || (terminal(), icon_button("tool", Icon::Plus, lang.new_session(), new_session)).into_any(),
    );
    section(ui, "sessions", text("", lang.sessions()), add, rows.into_any())
}

fn grants(ui: Ui) -> AnyView {
    let rows = move || live(move || all(ui.panel.read().grants.iter().map(|grant| grant_row(ui, grant))));
    let title = move || text("", ui.lang.always_allowed_here());
    when(move || !ui.panel.read().grants.is_empty(), move || section(ui, "grants", title(), nothing(), rows()))
}

fn is_active(ui: Ui) -> bool {
    ui.bot.read().as_ref().is_some_and(|bot| bot.active)
}

pub fn panel(ui: Ui) -> AnyView {
    let (lang, shown) = (ui.lang, RwSignal::new("todos"));

    // Tabs on a phone, and all that is left of the panel in a narrow window.
    let tab = move |(key, icon, label): (&'static str, Icon, &'static str)| {
        let show = move |_| {
            shown.set(key);
            ui.panel_open.set(true);
        };
        view! {
            <button aria-label=label title=label aria-pressed=move || (shown.get() == key).to_string() on:click=show>
                {icon.view()}
                {text("", label)}
            </button>
        }
        .into_any()
    };
    let tabs = [
        ("todos", Icon::Tick, lang.todos()),
        ("files", Icon::Folder, lang.files()),
        ("sessions", Icon::Sessions, lang.sessions()),
        ("setup", Icon::File, lang.setup_tab()),
    ];
    let bot_name = move || ui.bot.read().as_ref().map(|bot| ui.name_of(bot));
    view! {
        <aside class="panel" aria-label=lang.in_this_folder() data-tab=move || shown.get()>
            <header class="head">
                {icon_button("tool close-panel", Icon::Left, lang.back(), move || ui.panel_open.set(false))}
                <b class="grow wide">{lang.in_this_folder()}</b>
                <b class="grow cut narrow">{bot_name}</b>
            </header>
            {block("panel-tabs", tabs.map(tab))}
            {block("sections", [sessions(ui), folder::part(ui, Part::Sections), grants(ui)])}
            {grip(lang, "panel", Edge::Left)}
        </aside>
    }
    .into_any()
}
