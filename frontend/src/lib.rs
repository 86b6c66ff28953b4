//! The browser's entry point.
#![cfg(target_arch = "wasm32")]

#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn start() {
    console_error_panic_hook::set_once();
    if let Some(boot) = app::Boot::from_page() {
        leptos::mount::hydrate_body(move || app::app(boot));
    }
}
