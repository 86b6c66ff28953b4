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
    matches_media("(pointer: coarse)")
}

pub fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|query| query.matches())
}

/// The element that an event happened in, or its nearest ancestor, that matches `selector`.
pub fn closest(event: &web_sys::Event, selector: &str) -> Option<web_sys::HtmlElement> {
    event.target()?.dyn_into::<web_sys::Element>().ok()?.closest(selector).ok()?.map(JsCast::unchecked_into)
}

pub fn file_address(path: &str) -> String {
    format!("{}?path={}", crate::api::FILE, encode(path))
}

pub fn encode(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

/// The browser has the tables, which would make the wasm much larger.
pub fn nfc(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").into()
}

/// A JavaScript callback that lives as long as whatever it is given to.
pub fn callback(handler: impl FnMut(JsValue) + 'static) -> Function {
    Closure::wrap(Box::new(handler) as Box<dyn FnMut(JsValue)>).into_js_value().unchecked_into()
}

/// Runs `work` in the browser, and again whenever a signal that it reads changes. One type keeps the wasm small.
pub fn effect(work: impl FnMut() + 'static) {
    // Said outright, so that the host is compiled without any of it.
    if !cfg!(feature = "ssr") {
        Effect::new(Box::new(work) as Box<dyn FnMut()>);
    }
}

pub fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// For the parts of the platform that some browsers lack: there, and when it throws, the result is `undefined`.
pub fn invoke(object: &JsValue, method: &str, arguments: &[JsValue]) -> JsValue {
    let function = property(object, method).dyn_into::<Function>();
    function.and_then(|function| function.apply(object, &arguments.iter().collect())).unwrap_or_default()
}

/// The same, for a method that returns a promise. `None` also for a result of `null`.
pub async fn invoke_and_wait(object: &JsValue, method: &str, arguments: &[JsValue]) -> Option<JsValue> {
    settled(invoke(object, method, arguments)).await
}

pub async fn settled(promise: JsValue) -> Option<JsValue> {
    js_sys::Promise::resolve(&promise).await.ok().filter(|value: &JsValue| !value.is_null() && !value.is_undefined())
}

pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new();
    fields.iter().for_each(|(name, value)| _ = Reflect::set(&object, &(*name).into(), value));
    object.into()
}

pub fn listen(target: &JsValue, event: &str, handler: &Function) {
    invoke(target, "addEventListener", &[event.into(), handler.into()]);
}

pub fn root() -> web_sys::HtmlElement {
    property(&document(), "documentElement").unchecked_into()
}

pub fn service_workers() -> JsValue {
    property(&window().navigator(), "serviceWorker")
}

/// As in the stylesheet: one screen at a time.
pub fn is_narrow() -> bool {
    matches_media("(max-width: 759px)")
}

/// Only for leaving out controls that would do nothing here. It admits nobody.
pub fn is_on_host() -> bool {
    let location = window().location();
    location.protocol().is_ok_and(|scheme| scheme == "http:")
        && location.hostname().is_ok_and(|name| name == "127.0.0.1" || name == "localhost")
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

/// `false` when storage is full or off.
pub fn try_save(key: &str, value: &impl Serialize) -> bool {
    storage().zip(serde_json::to_string(value).ok()).is_some_and(|(storage, json)| storage.set_item(key, &json).is_ok())
}

/// For a value that also lives in the page.
pub fn save(key: &str, value: &impl Serialize) {
    try_save(key, value);
}

pub fn stored_keys(prefix: &str) -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter(|key| key.starts_with(prefix)).collect()
}

pub fn forget(key: &str) {
    _ = storage().map(|storage| storage.remove_item(key));
}
