//! A read-only look at the file or folder behind a chip.

use super::{dialog, fetched, loaded};
use crate::{
    api,
    browser::encode,
    composer::note_opened,
    conversation::file_chips,
    state::Ui,
    widgets::{nothing, text, trusted_html},
};
use leptos::prelude::*;
use protocol::{Preview, file_name};

pub fn preview(ui: Ui, path: String) -> AnyView {
    note_opened(&path);
    let (lang, name, address) = (ui.lang, file_name(&path).to_owned(), format!("{}?path={}", api::FILE, encode(&path)));
    let title = name.clone();
    let body = loaded(ui, fetched(move || api::preview(path.clone())), move |preview| {
        let footer = match preview {
            Preview::Folder(_) => nothing(),
            _ => view! {
                <footer>
                    <div class="actions">
                        <a class="button" href=address.clone() download=name.clone()>
                            {lang.download()}
                        </a>
                    </div>
                </footer>
            }
            .into_any(),
        };
        let content = match preview {
            Preview::Html(html) => trusted_html("prose", html),
            Preview::Image => view! { <img src=address.clone() alt=name.clone() /> }.into_any(),
            Preview::Folder(paths) if paths.is_empty() => text("hint", lang.empty_folder()),
            Preview::Folder(paths) => file_chips(paths),
            Preview::DownloadOnly => text("hint", lang.cannot_preview()),
        };
        view! {
            <div class="scroll padded">{content}</div>
            {footer}
        }
        .into_any()
    });
    dialog(ui, "sheet tall", title, body)
}
