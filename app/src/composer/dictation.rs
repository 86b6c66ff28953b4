//! Dictation, where the browser has speech recognition. It fills the field and never sends.

use super::{Composer, draft};
use crate::{
    browser::{callback, property},
    widgets::{Icon, icon_button, live, nothing},
};
use js_sys::{Array, Function, Reflect};
use leptos::prelude::*;
use std::cell::Cell;
use wasm_bindgen::{JsCast, JsValue};

fn recogniser_class() -> Option<Function> {
    ["SpeechRecognition", "webkitSpeechRecognition"].iter().find_map(|name| property(&window(), name).dyn_into().ok())
}

fn invoke(recogniser: &JsValue, method: &str) -> Option<JsValue> {
    property(recogniser, method).dyn_into::<Function>().ok()?.call0(recogniser).ok()
}

fn listen(composer: Composer, listening: RwSignal<bool>) -> Option<JsValue> {
    let (ui, recogniser) = (composer.ui, Reflect::construct(&recogniser_class()?, &Array::new()).ok()?);
    let set = |name: &str, value: &JsValue| _ = Reflect::set(&recogniser, &name.into(), value);
    set("lang", &ui.lang.tag().into());
    let key = composer.draft_key.get_untracked();
    let on_result = callback(move |event| {
        let best = |result: JsValue| property(&property(&result, "0"), "transcript").as_string();
        let heard: String = Array::from(&property(&event, "results")).into_iter().filter_map(best).collect();
        draft::amend(composer, &key, |draft| {
            draft.text = format!("{} {}", draft.text.trim_end(), heard.trim()).trim_start().into()
        });
    });
    set("onresult", &on_result);
    set("onerror", &callback(move |_| ui.tell(ui.lang.dictation_failed().into())));
    set("onend", &callback(move |_| _ = listening.try_set(false)));
    invoke(&recogniser, "start")?;
    listening.set(true);
    Some(recogniser)
}

thread_local! {
    /// A page has one microphone.
    static RECOGNISER: Cell<Option<JsValue>> = const { Cell::new(None) };
}

pub fn button(composer: Composer) -> AnyView {
    let (ui, listening) = (composer.ui, RwSignal::new(false));
    let stop = || _ = RECOGNISER.take().and_then(|recogniser| invoke(&recogniser, "stop"));
    live(move || match listening.get() {
        _ if ui.clock.read().is_none() || recogniser_class().is_none() => nothing(),
        true => icon_button("tool listening", Icon::Microphone, ui.lang.stop_dictation(), stop),
        false => icon_button("tool", Icon::Microphone, ui.lang.dictate(), move || {
            RECOGNISER.set(listen(composer, listening))
        }),
    })
}
