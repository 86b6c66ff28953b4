//! Each kind of file, shown in its own way.

use super::{canvas::canvas, editor::editor, scripts, sheet::Pane};
use crate::{
    api,
    browser::{effect, encode, file_address},
    conversation::file_chips,
    widgets::{Fetched, block, button, fetched, live, loaded, nothing, text, trusted_html, when},
};
use leptos::{html, prelude::*};
use protocol::{FileKind, Millis, Opened, TEXT_LIMIT_BYTES, TableRest, file_name};

const TABLE_ROWS: usize = 200;

fn download_only(pane: Pane, reason: String) -> AnyView {
    let path = pane.path.get_untracked();
    let link = view! { <a class="button" href=file_address(&path) download=file_name(&path).to_owned()>{pane.ui.lang.download()}</a> };
    block("unshown", [text("dim", reason), link.into_any()])
}

fn pdf(pane: Pane, address: String) -> AnyView {
    let (node, shown) = (NodeRef::<html::Div>::new(), StoredValue::new_local(None::<scripts::Mounted>));
    effect(move || {
        let (Some(parent), address) = (node.get(), address.clone()) else { return };
        pane.ui.attempt(async move {
            let module = scripts::module("pdf").await?;
            shown.try_update_value(|shown| {
                *shown = Some(module.show_pdf(&parent, &address, &scripts::word_list(pane.ui.lang)))
            });
            Ok(())
        });
    });
    on_cleanup(move || _ = shown.try_with_value(|shown| shown.as_ref().map(scripts::Mounted::destroy)));
    view! { <div class="editor" node_ref=node></div> }.into_any()
}

fn media(pane: Pane, changed: Millis) -> AnyView {
    let (path, failed, enlarged) = (pane.path.get_untracked(), RwSignal::new(false), RwSignal::new(false));
    let (address, name) = (format!("{}&changed={changed}", file_address(&path)), file_name(&path).to_owned());
    live(move || {
        let (address, fail) = (address.clone(), move |_| failed.set(true));
        let player = match FileKind::of(&path) {
            _ if failed.get() => return download_only(pane, pane.ui.lang.cannot_play().into()),
            FileKind::Pdf => return pdf(pane, address),
            FileKind::Audio => view! { <audio controls preload="metadata" src=address on:error=fail></audio> }.into_any(),
            FileKind::Video => view! { <video controls playsinline preload="metadata" src=address on:error=fail></video> }.into_any(),
            _ => view! {
                <img src=address alt=name.clone() class:enlarged=move || enlarged.get() on:error=fail on:click=move |_| enlarged.update(|enlarged| *enlarged = !*enlarged) />
            }
            .into_any(),
        };
        block("media", [player])
    })
}

/// Changes with the file, and not with the rest of the vault.
fn version(pane: Pane) -> Fetched<String> {
    fetched(move || {
        pane.track_disk();
        api::file_version(pane.path.get())
    })
}

fn table(pane: Pane) -> AnyView {
    let (ui, rows) = (pane.ui, RwSignal::new(TABLE_ROWS));
    let version = version(pane);
    let table = fetched(move || {
        let fetching = version.read().is_some().then(|| api::table(pane.path.get_untracked(), rows.get()));
        async move { Ok(if let Some(fetching) = fetching { Some(fetching.await?) } else { None }) }
    });
    let content = loaded(ui, table, move |table| {
        let Some(table) = table else { return text("hint late", ui.lang.loading()) };
        let more = |label: String| {
            view! { <button class="hint" on:click=move |_| rows.update(|rows| *rows *= 3)>{label}</button> }.into_any()
        };
        let rest = match table.rest {
            TableRest::Rows(0) => nothing(),
            TableRest::Rows(count) => more(ui.lang.show_more(&count)),
            TableRest::Uncounted => more(ui.lang.show_more_rows().into()),
            TableRest::PastLimit => download_only(pane, ui.lang.table_limit(&text::byte_size(TEXT_LIMIT_BYTES))),
        };
        (trusted_html("", table.html), rest).into_any()
    });
    block("sheet-table", [content])
}

fn page(pane: Pane) -> AnyView {
    let lang = pane.ui.lang;
    // Scripts are allowed for the version that the person saw.
    loaded(pane.ui, version(pane), move |_| {
        let (scripts, path) = (RwSignal::new(false), pane.path.get_untracked());
        let frame = live(move || {
            let address = format!("{}?path={}&scripts={}", api::PAGE, encode(&path), scripts.get());
            let sandbox = if scripts.get() { "allow-scripts" } else { "" };
            view! { <iframe sandbox=sandbox src=address title=file_name(&path).to_owned()></iframe> }.into_any()
        });
        let allow = when(move || !scripts.get(), move || button("link", lang.run_scripts(), move || scripts.set(true)));
        (frame, block("page-bar", [text("faint grow", lang.page_is_sandboxed()), allow])).into_any()
    })
}

/// An editor follows its file by itself; everything else is opened again when the disk changes.
fn by_content(pane: Pane) -> AnyView {
    let is_editing = StoredValue::new(false);
    let opened = fetched(move || {
        let opening = (!is_editing.get_value()).then(|| {
            pane.track_disk();
            api::open_file(pane.path.get())
        });
        async move {
            let opened = opening.ok_or(api::Failure::Unreachable)?.await;
            let is_first = is_editing.try_update_value(|editing| {
                !std::mem::replace(editing, *editing || matches!(opened, Ok(Opened::Text(_))))
            });
            if is_first == Some(true) { opened } else { Err(api::Failure::Unreachable) }
        }
    });
    loaded(pane.ui, opened, move |opened| {
        untrack(|| match opened {
            Opened::Text(document) => editor(pane, document),
            Opened::Media(changed) => media(pane, changed),
            Opened::Folder(paths) if paths.is_empty() => text("hint", pane.ui.lang.empty_folder()),
            Opened::Folder(paths) => block("scroll padded", [file_chips(paths)]),
            Opened::DownloadOnly(reason) => download_only(pane, reason),
        })
    })
}

/// Whether the kind has a view besides its text.
pub fn has_source(kind: FileKind) -> bool {
    matches!(kind, FileKind::Table | FileKind::Page | FileKind::Canvas)
}

pub fn viewer(pane: Pane, as_source: Memo<bool>) -> AnyView {
    let kind = Memo::new(move |_| FileKind::of(&pane.path.read()));
    live(move || {
        let (kind, as_source) = (kind.get(), as_source.get());
        untrack(|| match kind {
            FileKind::Table if !as_source => table(pane),
            FileKind::Page if !as_source => page(pane),
            FileKind::Canvas if !as_source => canvas(pane),
            _ => by_content(pane),
        })
    })
}
