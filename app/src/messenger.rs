//! The frame around every screen of a paired browser.

use crate::{
    Route,
    browser::{closest, effect, now},
    conversation::conversation,
    dates::moment,
    documents::documents,
    folder::{self, Part},
    list::list,
    pairing::take_fragment,
    panel::panel,
    resident,
    sheets::{glance, sheets},
    state::{Toast, Ui, disk, navigation, outbox, saved, stream},
    viewport,
    widgets::{all, button, live, nothing, text, when},
};
use leptos::{ev, prelude::*};
use protocol::file_name;
use std::time::Duration;

/// One handler for our own links, and for the chips and copy buttons inside rendered markdown.
fn on_click(ui: Ui, event: &ev::MouseEvent) -> Option<()> {
    let element = closest(event, "a[href],[data-path],.copy")?;
    if let Some(path) = element.get_attribute("data-path") {
        ui.open_file(&path, event.detail() > 1);
    } else if let Some(address) = element.get_attribute("href") {
        if !event.meta_key() && !event.ctrl_key() && !event.shift_key() && ui.follow_link(&address) {
            event.prevent_default();
        }
    } else {
        ui.copy(element.next_element_sibling()?.text_content()?.trim_end_matches('\n').into());
    }
    Some(())
}

fn notices(ui: Ui) -> AnyView {
    let host = Memo::new(move |_| ui.host.with(|host| (host.banner.clone(), host.problems.clone())));
    live(move || {
        let (banner, problems) = host.get();
        let offline = (!ui.connected.get()).then(|| text("notice warn", ui.lang.reconnecting()));
        let saved = ui.saved_at.get().map(|at| {
            let time = ui.clock.get().map(|now| moment(at, now, ui.lang)).unwrap_or_default();
            text("notice saved", ui.lang.saved_copy(&time))
        });
        let banner = (!banner.is_empty()).then(|| text("notice", banner));
        all(banner
            .into_iter()
            .chain(problems.into_iter().map(|problem| text("notice warn", problem)))
            .chain(offline)
            .chain(saved))
    })
}

pub fn messenger(ui: Ui, build: String) -> AnyView {
    resident::start(ui, build.clone());
    stream::follow(ui, build);
    saved::stand_in(ui);
    viewport::follow();
    navigation::follow_history(ui);
    disk::follow(ui);
    effect(move || {
        take_fragment();
        outbox::restore(ui);
        ui.clock.set(Some(now()));
        set_timeout(move || ui.at_rest.set(true), Duration::from_secs(1));
        set_interval(move || ui.clock.set(Some(now())), Duration::from_secs(60));
    });
    effect(move || {
        let title = match ui.asks.read().len() {
            _ if ui.is_popped_out() => ui.tabs.read().current().map_or("", |tab| file_name(&tab.path)).into(),
            0 => "Folder Bot".into(),
            waiting => format!("({waiting}) Folder Bot"),
        };
        document().set_title(&title);
    });
    let screen = move || match *ui.route.read() {
        _ if ui.panel_open.get() => "panel",
        Route::Home | Route::File(_) | Route::Glance => "list",
        Route::Chat(_) => "conversation",
    };
    let (has_vault, is_glance) = (move || ui.host.read().vault.is_some(), move || *ui.route.read() == Route::Glance);
    let columns = move || {
        if ui.is_popped_out() {
            return view! { <main class="popped-out">{documents(ui)}</main> }.into_any();
        }
        folder::prepare(ui);
        view! {
            <div class="columns" data-screen=screen>
                {list(ui)}
                {conversation(ui)}
                {documents(ui)}
                {panel(ui)}
                {folder::part(ui, Part::HoverCard)}
            </div>
        }
        .into_any()
    };
    view! {
        <div class="app" data-live=move || ui.clock.read().is_some() on:click=move |event| _ = on_click(ui, &event)>
            <div class="notices" role="status">
                {notices(ui)}
            </div>
            {when(move || has_vault() && !is_glance(), columns)}
            {when(move || has_vault() && is_glance(), move || glance(ui))}
            {sheets(ui)}
            {toast(ui)}
        </div>
    }
    .into_any()
}

/// A dialog covers the page, so each has one of these too.
pub fn toast(ui: Ui) -> AnyView {
    let content = move |Toast { words, offer, .. }| {
        let offer = offer.map_or_else(nothing, |(label, action)| {
            button("offer", label, move || {
                ui.toast.set(None);
                action();
            })
        });
        all([text("", words), offer].into_iter())
    };
    view! {
        <div class="under-way" hidden=move || ui.calls.get() == 0></div>
        <div class="toast" role="alert" hidden=move || ui.toast.read().is_none()>
            {live(move || ui.toast.get().map_or_else(nothing, content))}
        </div>
    }
    .into_any()
}
