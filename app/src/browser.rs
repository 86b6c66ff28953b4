//! Small things that only a browser can do. Call them from effects and handlers, which the server never runs.

use js_sys::{Date, Function, Reflect};
use leptos::prelude::*;
use protocol::{CommandId, Millis};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};

pub fn now() -> Millis {
    Date::now() as Millis
}

pub fn new_command_id() -> CommandId {
    let mut bytes = [0; 8];
    _ = window().crypto().map(|crypto| crypto.get_random_values_with_u8_array(&mut bytes));
    CommandId::from_random(u64::from_le_bytes(bytes))
}

pub async fn sleep(millis: u32) {
    gloo_timers::future::TimeoutFuture::new(millis).await;
}

pub fn reload() {
    _ = window().location().reload();
}

/// On a touch screen, Enter makes a new line and the button sends.
pub fn is_touch() -> bool {
    window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|query| query.matches())
}

pub fn encode(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

/// A JavaScript callback that lives as long as whatever it is given to.
pub fn callback(handler: impl FnMut(JsValue) + 'static) -> Function {
    Closure::wrap(Box::new(handler) as Box<dyn FnMut(JsValue)>).into_js_value().unchecked_into()
}

pub fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// `false` where the page may not write to the clipboard.
pub async fn copy(text: &str) -> bool {
    let navigator = window().navigator();
    !property(&navigator, "clipboard").is_undefined() && navigator.clipboard().write_text(text).await.is_ok()
}

pub fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

pub fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&storage()?.get_item(key).ok()??).ok()
}

pub fn save(key: &str, value: &impl Serialize) {
    if let (Some(storage), Ok(json)) = (storage(), serde_json::to_string(value)) {
        // When storage is full or off, the value still lives as long as the page.
        _ = storage.set_item(key, &json);
    }
}

pub fn forget(key: &str) {
    _ = storage().map(|storage| storage.remove_item(key));
}
