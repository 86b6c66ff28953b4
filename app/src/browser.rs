//! Small things that only a browser can do. Call them from effects and handlers, which the server never runs.

use js_sys::{Date, Function, JSON, Reflect};
use leptos::prelude::*;
use protocol::{CommandId, Millis};
use serde::{Serialize, de::DeserializeOwned};
use text::Lang;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};

pub const DAY: Millis = 86_400_000;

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

/// `options` is JSON for `Intl.DateTimeFormat`.
fn format_date(at: Millis, lang: Lang, options: &str) -> String {
    Date::new(&(at as f64).into()).to_locale_string(lang.tag(), &JSON::parse(options).unwrap_or_default()).into()
}

/// Days since the epoch, in the viewer's time zone.
pub fn local_day(at: Millis) -> Millis {
    (at - Date::new(&(at as f64).into()).get_timezone_offset() as Millis * 60_000).div_euclid(DAY)
}

pub fn time_of_day(at: Millis) -> String {
    let date = Date::new(&(at as f64).into());
    format!("{}:{:02}", date.get_hours(), date.get_minutes())
}

pub fn long_date(at: Millis, lang: Lang) -> String {
    format_date(at, lang, r#"{"dateStyle":"full"}"#)
}

/// The time today, the weekday this week, and otherwise the date.
pub fn short_date(at: Millis, now: Millis, lang: Lang) -> String {
    match (local_day(now) - local_day(at)).abs() {
        0 => time_of_day(at),
        1..7 => format_date(at, lang, r#"{"weekday":"short"}"#),
        _ => format_date(at, lang, r#"{"month":"short","day":"numeric"}"#),
    }
}

/// A time that may be on another day.
pub fn moment(at: Millis, now: Millis, lang: Lang) -> String {
    if local_day(at) == local_day(now) {
        time_of_day(at)
    } else {
        format!("{} {}", short_date(at, now, lang), time_of_day(at))
    }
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
