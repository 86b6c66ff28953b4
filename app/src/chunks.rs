//! Loading the lazy parts of the client. They use `wasm_split` itself, since `#[lazy]` panics when a fetch fails.

use crate::{api::Failure, browser::effect, state::Ui};
use leptos::{prelude::*, task::spawn_local};

/// Fills `loaded` once it is `wanted`, or is `likely` to be. A failure is tried again on reconnecting.
pub fn chunk<T: Copy + Send + Sync + 'static, F: Future<Output = Result<T, Failure>> + 'static>(
    ui: Ui,
    loaded: RwSignal<Option<T>>,
    load: impl Fn() -> F + Copy + 'static,
    wanted: impl Fn() -> bool + 'static,
    likely: impl Fn() -> bool + 'static,
) {
    effect(move || {
        if loaded.read_untracked().is_some() {
            return;
        }
        ui.connected.track();
        let wanted = wanted();
        if wanted || likely() {
            spawn_local(async move {
                match load().await {
                    Ok(chunk) if loaded.try_read_untracked().is_some_and(|loaded| loaded.is_none()) => {
                        loaded.set(Some(chunk))
                    }
                    Err(failure) if wanted => ui.tell(failure.explain(ui.lang)),
                    _ => {}
                }
            });
        }
    });
}
