//! The frame around every screen of a paired browser.

use crate::{
    Route,
    browser::now,
    conversation::conversation,
    list::list,
    pairing::take_fragment,
    panel::panel,
    sheets::{Sheet, sheets},
    state::{Ui, navigation, outbox, stream},
    widgets::{all, live, text, when},
};
use leptos::{ev, prelude::*};
use std::time::Duration;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// One handler for our own links, and for the chips and copy buttons inside rendered markdown.
fn on_click(ui: Ui, event: &ev::MouseEvent) -> Option<()> {
    let element = event.target()?.dyn_into::<Element>().ok()?.closest("a[href],[data-path],.copy").ok()??;
    if let Some(path) = element.get_attribute("data-path") {
        ui.sheet.set(Some(Sheet::Preview(path)));
    } else if let Some(address) = element.get_attribute("href") {
        let route = Route::parse(&address).filter(|_| !event.meta_key() && !event.ctrl_key() && !event.shift_key())?;
        event.prevent_default();
        ui.go(route);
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
        let banner = (!banner.is_empty()).then(|| text("notice", banner));
        all(banner.into_iter().chain(problems.into_iter().map(|problem| text("notice warn", problem))).chain(offline))
    })
}

pub fn messenger(ui: Ui, build: String) -> AnyView {
    stream::follow(ui, build);
    navigation::follow_history(ui);
    Effect::new(move || {
        take_fragment();
        outbox::restore(ui);
        ui.clock.set(Some(now()));
        set_interval(move || ui.clock.set(Some(now())), Duration::from_secs(60));
    });
    Effect::new(move || {
        let waiting = ui.asks.read().len();
        document().set_title(&if waiting == 0 { "Folder Bot".into() } else { format!("({waiting}) Folder Bot") });
    });
    let screen = move || match *ui.route.read() {
        _ if ui.panel_open.get() => "panel",
        Route::Home => "list",
        Route::Chat(_) => "conversation",
    };
    let columns = move || {
        view! {
            <div class="columns" data-screen=screen>
                {list(ui)}
                {conversation(ui)}
                {panel(ui)}
            </div>
        }
        .into_any()
    };
    view! {
        <div class="app" data-live=move || ui.clock.read().is_some() on:click=move |event| _ = on_click(ui, &event)>
            <div class="notices" role="status">
                {notices(ui)}
            </div>
            {when(move || ui.host.read().has_vault, columns)}
            {sheets(ui)}
            {toast(ui)}
        </div>
    }
    .into_any()
}

/// A dialog covers the page, so each has one of these too.
pub fn toast(ui: Ui) -> AnyView {
    view! {
        <div class="toast" role="alert" hidden=move || ui.toast.read().is_empty()>
            {move || ui.toast.get()}
        </div>
    }
    .into_any()
}
