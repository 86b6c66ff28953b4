//! The change feed as server-sent events.

use super::{Server, assets::BUILD, guard::Visitor};
use app::Route;
use axum::{
    Extension,
    extract::{Query, State},
    response::{
        IntoResponse,
        sse::{Event, Sse},
    },
};
use futures::{StreamExt, stream};
use host::{Position, Subscription};
use protocol::{CommandId, HEARTBEAT_SECONDS};
use serde::Deserialize;
use std::time::Duration;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

#[derive(Deserialize)]
pub struct Asked {
    /// The page's address.
    #[serde(default)]
    at: String,
    #[serde(default)]
    cursor: String,
    first: Option<CommandId>,
}

/// A named event, since a page cannot see comments. It tells the page our build.
fn beat() -> Event {
    Event::default().event("beat").data(BUILD)
}

/// `None` ends the stream: the device was revoked, or the host is in trouble. The client then reconnects.
async fn next(subscription: &mut Subscription, heartbeat: &mut Interval) -> Option<Result<Event, axum::Error>> {
    loop {
        tokio::select! {
            biased;
            _ = heartbeat.tick() => return Some(Ok(beat())),
            changed = subscription.changed() => changed.ok()?,
        }
        if let Some(update) = subscription.poll().await.ok()? {
            return Some(Event::default().event("update").json_data(update));
        }
    }
}

pub async fn events(
    State(server): State<Server>,
    Extension(visitor): Extension<Visitor>,
    Query(Asked { at, cursor, first }): Query<Asked>,
) -> impl IntoResponse {
    let focus = Route::parse(&at).unwrap_or(Route::Home).focus();
    let subscription = server.host.subscribe(Position { focus, cursor, first }, visitor.device(), visitor.lang);
    let period = Duration::from_secs(HEARTBEAT_SECONDS);
    let mut heartbeat = interval_at(Instant::now() + period, period);
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let updates = stream::unfold((subscription, heartbeat), |(mut subscription, mut heartbeat)| async move {
        Some((next(&mut subscription, &mut heartbeat).await?, (subscription, heartbeat)))
    });
    // nginx would otherwise hold the events back until its buffer is full.
    ([("x-accel-buffering", "no")], Sse::new(stream::iter([Ok(beat())]).chain(updates)))
}
