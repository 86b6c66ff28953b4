//! Files from the picker, the camera, a drop or a paste. Each is saved in the bot's folder at once.

use super::{Composer, draft};
use crate::{
    api::{self, Failure},
    browser::{self, callback, encode, property},
    widgets::{Icon, all, icon_button, live, text},
};
use leptos::prelude::*;
use protocol::{UPLOAD_LIMIT_BYTES, file_name};
use web_sys::{DataTransfer, File, FileList, HtmlInputElement, XmlHttpRequest};

#[derive(Clone, Copy, Default)]
pub struct Attachments {
    pub paths: RwSignal<Vec<String>>,
    uploads: RwSignal<Vec<Upload>>,
}

struct Upload {
    id: protocol::CommandId,
    name: String,
    percent: u32,
}

impl Attachments {
    pub fn is_uploading(self) -> bool {
        !self.uploads.read_untracked().is_empty()
    }
}

/// The person may have moved to another conversation while it uploaded.
fn add_to_draft(composer: Composer, key: &str, path: String) {
    if composer.draft_key.try_get_value().is_some_and(|current| current == key) {
        composer.attachments.paths.write().push(path);
        draft::save(composer);
    } else {
        draft::attach_to(key, path);
    }
}

/// By `XMLHttpRequest`, because `fetch` reports no progress.
fn upload(composer: Composer, file: &File) -> Option<()> {
    let (ui, uploads, name, id) = (composer.ui, composer.attachments.uploads, file.name(), browser::new_command_id());
    if file.size() > UPLOAD_LIMIT_BYTES as f64 {
        ui.tell(ui.lang.too_large(&name, &text::byte_size(UPLOAD_LIMIT_BYTES)));
        return None;
    }
    let request = XmlHttpRequest::new().ok()?;
    request
        .open("POST", &format!("{}?bot={}&name={}", api::UPLOAD, ui.focus.read_untracked().bot, encode(&name)))
        .ok()?;
    let (own, finished, key) = (id.clone(), request.clone(), composer.draft_key.get_value());
    uploads.write().push(Upload { id: id.clone(), name, percent: 0 });
    request.upload().ok()?.set_onprogress(Some(&callback(move |event| {
        let [loaded, total] = ["loaded", "total"].map(|amount| property(&event, amount).as_f64().unwrap_or(0.0));
        uploads.try_update(|uploads| {
            uploads
                .iter_mut()
                .filter(|upload| upload.id == own)
                .for_each(|upload| upload.percent = (100.0 * loaded / total) as u32)
        });
    })));
    request.set_onloadend(Some(&callback(move |_| {
        uploads.try_update(|uploads| uploads.retain(|upload| upload.id != id));
        let body = finished.response_text().ok().flatten().unwrap_or_default();
        match finished.status() {
            Ok(200) => add_to_draft(composer, &key, body),
            _ => ui.tell(serde_json::from_str(&body).unwrap_or(Failure::Unreachable).explain(ui.lang)),
        }
    })));
    request.send_with_opt_blob(Some(file)).ok()
}

fn upload_all(composer: Composer, files: &FileList) {
    (0..files.length()).filter_map(|index| files.get(index)).for_each(|file| _ = upload(composer, &file));
}

/// For a drop or a paste. Text is left to the browser, also when it comes with a picture of itself, as from Word.
pub fn receive(composer: Composer, event: &web_sys::Event, transfer: Option<DataTransfer>) {
    let is_document = |transfer: &DataTransfer| {
        ["text/plain", "text/html"].iter().all(|kind| transfer.get_data(kind).is_ok_and(|data| !data.is_empty()))
    };
    if let Some(files) = transfer
        .filter(|transfer| !is_document(transfer))
        .and_then(|transfer| transfer.files())
        .filter(|files| files.length() > 0)
    {
        event.prevent_default();
        upload_all(composer, &files);
    }
}

pub fn pickers(composer: Composer) -> AnyView {
    let picker = move |class: &'static str, icon: Icon, label: &'static str, camera: bool| {
        let on_change = move |event| {
            let input: HtmlInputElement = event_target(&event);
            input.files().into_iter().for_each(|files| upload_all(composer, &files));
            input.set_value("");
        };
        view! {
            <label class=class title=label>
                {icon.view()}
                <input type="file" multiple=!camera accept=camera.then_some("image/*") capture=camera.then_some("environment") aria-label=label on:change=on_change />
            </label>
        }
        .into_any()
    };
    let lang = composer.ui.lang;
    all([
        picker("tool", Icon::Plus, lang.attach(), false),
        picker("tool touch", Icon::Camera, lang.take_a_photo(), true),
    ]
    .into_iter())
}

pub fn list(composer: Composer) -> AnyView {
    let Attachments { paths, uploads } = composer.attachments;
    let attached = move |path: &String| {
        let own = path.clone();
        let remove = icon_button("tool", Icon::Close, composer.ui.lang.remove_attachment(), move || {
            paths.write().retain(|other| *other != own);
            draft::save(composer);
        });
        view! { <span class="attachment">{text("cut", file_name(path))}{remove}</span> }.into_any()
    };
    let uploading = |upload: &Upload| {
        view! { <span class="attachment">{text("cut", upload.name.clone())}<progress max="100" value=upload.percent></progress></span> }.into_any()
    };
    view! { <div class="chips">{live(move || all(paths.read().iter().map(attached).chain(uploads.read().iter().map(uploading))))}</div> }.into_any()
}
