//! What a view asks the host for, outside the feed.

use super::{live, text};
use crate::{api::Failure, state::Ui};
use leptos::{prelude::*, task::spawn_local};
use std::time::Duration;

const CALM: Duration = Duration::from_millis(400);

pub type Fetched<T> = RwSignal<Option<Result<T, Failure>>>;

/// The latest answer to `fetch`, which runs again whenever a signal that it reads changes.
/// While the host cannot be reached, the last answer stays.
pub fn fetched<T: PartialEq + Send + Sync + 'static, F: Future<Output = Result<T, Failure>> + 'static>(
    fetch: impl Fn() -> F + 'static,
) -> Fetched<T> {
    let (value, answered) = (RwSignal::new(None), StoredValue::new(0));
    Effect::new(move |asked: Option<u32>| {
        let (request, serial) = (fetch(), asked.unwrap_or(0) + 1);
        spawn_local(async move {
            let answer = request.await;
            if answered.try_get_value().is_some_and(|answered| answered < serial) {
                answered.set_value(serial);
                let is_no_news = |known: &Result<T, Failure>| *known == answer || answer == Err(Failure::Unreachable);
                if !value.read_untracked().as_ref().is_some_and(is_no_news) {
                    value.set(Some(answer));
                }
            }
        });
        serial
    });
    value
}

/// Notified a moment after `value` last changed, so that a refresh does not compete with the conversation.
pub fn after_change<T: PartialEq + 'static>(value: impl Fn() -> T + 'static) -> Trigger {
    let (changed, timer) = (Trigger::new(), StoredValue::new(None::<TimeoutHandle>));
    Effect::new(move |before: Option<T>| {
        let now = value();
        if before.is_some_and(|before| before != now) {
            let next = set_timeout_with_handle(move || changed.notify(), CALM).ok();
            std::mem::replace(&mut *timer.write_value(), next).iter().for_each(TimeoutHandle::clear);
        }
        now
    });
    changed
}

/// Draws what was fetched, or says that it is loading or why it failed.
pub fn loaded<T: Clone + Send + Sync + 'static>(
    ui: Ui,
    value: Fetched<T>,
    draw: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    live(move || match value.get() {
        None => text("hint late", ui.lang.loading()),
        Some(Ok(value)) => draw(value),
        Some(Err(failure)) => text("hint bad", failure.explain(ui.lang)),
    })
}
