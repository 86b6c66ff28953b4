//! Dialogs. None is needed for the first screen, so they are one wasm chunk that loads afterwards.

mod devices;
mod picker;
mod preview;
mod session;
mod setup;
mod trust;

use crate::{
    api::Failure,
    browser::sleep,
    messenger::toast,
    state::Ui,
    widgets::{Icon, icon_button, live, nothing, text},
};
use leptos::{ev, html, prelude::*, task::spawn_local};
use protocol::{Message, SessionId};

#[derive(Clone, PartialEq)]
pub enum Sheet {
    Picker,
    Trust,
    Devices,
    Session(SessionId),
    EditQueued(Message),
    Preview(String),
}

/// `None` draws the page for choosing a vault.
type Draw = fn(Ui, Option<Sheet>) -> AnyView;

fn draw(ui: Ui, sheet: Option<Sheet>) -> AnyView {
    match sheet {
        None => setup::setup(ui),
        Some(Sheet::Picker) => picker::picker(ui),
        Some(Sheet::Trust) => trust::trust(ui),
        Some(Sheet::Devices) => devices::devices(ui),
        Some(Sheet::Session(id)) => session::options(ui, id),
        Some(Sheet::EditQueued(message)) => session::edit_queued(ui, message),
        Some(Sheet::Preview(path)) => preview::preview(ui, path),
    }
}

impl From<leptos::wasm_split::SplitLoaderError> for Failure {
    fn from(_: leptos::wasm_split::SplitLoaderError) -> Self {
        Self::Unreachable
    }
}

/// Not `#[lazy]`, which panics when the chunk cannot be fetched.
#[leptos::wasm_split::wasm_split(sheets, wasm_split_path = ::leptos::wasm_split, fallible)]
fn load() -> Result<Draw, Failure> {
    Ok(draw)
}

pub fn sheets(ui: Ui) -> AnyView {
    let (loaded, has_vault) = (RwSignal::new(None::<Draw>), Memo::new(move |_| ui.host.read().has_vault));
    Effect::new(move || {
        let wanted = ui.sheet.read().is_some() || !has_vault.get();
        if loaded.read_untracked().is_some() {
            return;
        }
        spawn_local(async move {
            // Fetched ahead once the page is at rest, so that the first dialog opens at once.
            sleep(if wanted { 0 } else { 1000 }).await;
            match load().await {
                Ok(draw) if loaded.read_untracked().is_none() => loaded.set(Some(draw)),
                Err(failure) if wanted => ui.tell(failure.explain(ui.lang)),
                _ => {}
            }
        });
    });
    live(move || match (loaded.get(), ui.sheet.get(), has_vault.get()) {
        (Some(draw), sheet, has_vault) if sheet.is_some() || !has_vault => untrack(|| draw(ui, sheet)),
        _ => nothing(),
    })
}

fn dialog(ui: Ui, class: &'static str, title: String, body: AnyView) -> AnyView {
    let (node, label) = (NodeRef::<html::Dialog>::new(), title.clone());
    // Through the browser, which gives the focus back to what opened it.
    let close = move || node.get_untracked().into_iter().for_each(|dialog| dialog.close());
    Effect::new(move || {
        let Some(dialog) = node.get().filter(|dialog| !dialog.open()) else { return };
        _ = dialog.show_modal();
        // A phone's keyboard would cover half of the dialog.
        if let Some(field) =
            dialog.query_selector("input, textarea").ok().flatten().filter(|_| !crate::browser::is_touch())
        {
            _ = wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(field).focus();
        }
    });
    let on_backdrop = move |event: ev::MouseEvent| {
        if event.target() == node.get_untracked().map(Into::into) {
            close();
        }
    };
    view! {
        <dialog
            node_ref=node
            class=class
            aria-label=label
            on:close=move |_: ev::Event| ui.sheet.set(None)
            on:mousedown=on_backdrop
        >
            <div class="sheet-body">
                <header class="head">
                    {text("grow title", title)}{icon_button("tool", Icon::Close, ui.lang.close(), close)}
                </header>
                {body}
            </div>
            {toast(ui)}
        </dialog>
    }
    .into_any()
}

/// The latest answer to `fetch`, which runs again whenever a signal that it reads changes.
fn fetched<T: PartialEq + Send + Sync + 'static, F: Future<Output = Result<T, Failure>> + 'static>(
    fetch: impl Fn() -> F + 'static,
) -> RwSignal<Option<Result<T, Failure>>> {
    let (value, asked) = (RwSignal::new(None), StoredValue::new(0));
    Effect::new(move || {
        let (request, serial) = (fetch(), asked.get_value() + 1);
        asked.set_value(serial);
        spawn_local(async move {
            let answer = request.await;
            if asked.try_get_value() == Some(serial) && value.read_untracked().as_ref() != Some(&answer) {
                value.set(Some(answer));
            }
        });
    });
    value
}

/// Draws what was fetched, or says that it is loading or why it failed.
fn loaded<T: Clone + Send + Sync + 'static>(
    ui: Ui,
    value: RwSignal<Option<Result<T, Failure>>>,
    draw: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    live(move || match value.get() {
        None => text("hint late", ui.lang.loading()),
        Some(Ok(value)) => draw(value),
        Some(Err(failure)) => text("hint bad", failure.explain(ui.lang)),
    })
}
