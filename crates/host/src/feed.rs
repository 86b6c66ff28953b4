//! One client's view of the change feed.

use crate::{
    Host, blocking,
    engine::{Cursor, Pulse},
    prose::Typesetter,
};
use protocol::{CommandId, DeviceId, Focus, Page, Refusal, Reply, Update};
use std::{sync::Arc, time::Duration};
use text::Lang;
use tokio::time::{Instant, sleep_until};

/// The least time between frames of streaming text. The first words, and asks, are never held back.
const FRAME: Duration = Duration::from_millis(50);
/// A long block costs more to render, here and on the page, so its frames come this many times its cost apart.
const REST: u32 = 10;
const LONGEST_FRAME: Duration = Duration::from_secs(1);

/// Where a client is, and what it has.
pub struct Position {
    pub focus: Focus,
    /// One that is missing, stale or unreadable gets a fresh snapshot.
    pub cursor: String,
    /// For a new conversation, the id that its first message will have.
    pub first: Option<CommandId>,
}

impl From<Focus> for Position {
    fn from(focus: Focus) -> Self {
        Self { focus, cursor: String::new(), first: None }
    }
}

/// A slow client costs nothing: whenever it is ready, it gets all that it lacks in one update.
pub struct Subscription {
    host: Arc<Host>,
    focus: Focus,
    first: Option<CommandId>,
    lang: Lang,
    device: Option<DeviceId>,
    cursor: Option<Cursor>,
    seen: Option<Pulse>,
    is_streaming: bool,
    /// The views that the client has.
    sent: Update,
    typesetter: Typesetter,
    not_before: Instant,
    _counted: Arc<()>,
}

/// Drops `new` when the client already has it.
fn only_if_changed<T: Clone + PartialEq>(new: &mut Option<T>, sent: &mut Option<T>) {
    if new == sent {
        *new = None;
    } else if new.is_some() {
        sent.clone_from(new);
    }
}

impl Host {
    /// Only a page that is on screen holds a subscription.
    pub(crate) fn may_be_watched(&self) -> bool {
        Arc::strong_count(&self.subscribers) > 1
    }

    pub fn subscribe(self: &Arc<Self>, at: Position, device: Option<DeviceId>, lang: Lang) -> Subscription {
        let (seen, is_streaming, sent, typesetter) = Default::default();
        Subscription {
            host: self.clone(),
            focus: at.focus,
            first: at.first,
            lang,
            device,
            cursor: at.cursor.parse().ok(),
            seen,
            is_streaming,
            sent,
            typesetter,
            not_before: Instant::now(),
            _counted: self.subscribers.clone(),
        }
    }
}

impl Subscription {
    /// Returns when there may be something new. Safe to cancel.
    pub async fn changed(&self) -> Reply<()> {
        let (Some(seen), engine) = (self.seen, &self.host.engine) else { return Ok(()) };
        let next_frame = async {
            sleep_until(self.not_before).await;
            engine.wait_for(|pulse| pulse.views != seen.views || self.is_streaming && pulse.any != seen.any).await
        };
        tokio::select! {
            changed = next_frame => changed,
            asked = engine.wait_for(|pulse| pulse.ask != seen.ask) => asked,
        }
    }

    /// `None` when nothing that this client shows has changed. Fails once its device is revoked.
    pub async fn poll(&mut self) -> Reply<Option<Update>> {
        let (mut focus, first, cursor) = (self.focus.clone(), self.first.clone(), self.cursor.clone());
        let (device, lang) = (self.device.clone(), self.lang);
        let all_views = self.seen.replace(self.host.engine.pulse()).is_none();
        let look = self.host.engine.run(move |core| {
            if let Some(device) = device {
                core.store().devices()?.iter().find(|known| known.id == device).ok_or(Refusal::NoDevice)?;
            }
            core.pin(&mut focus, first.as_ref())?;
            Ok((core.update(&focus, cursor.as_ref(), all_views, lang)?, focus))
        });
        let ((cursor, mut update, changes), focus) = look.await?;
        (self.cursor, self.focus, self.is_streaming) = (Some(cursor), focus, changes.live.is_some());

        only_if_changed(&mut update.host, &mut self.sent.host);
        only_if_changed(&mut update.bots, &mut self.sent.bots);
        only_if_changed(&mut update.asks, &mut self.sent.asks);
        only_if_changed(&mut update.notices, &mut self.sent.notices);
        only_if_changed(&mut update.panel, &mut self.sent.panel);
        only_if_changed(&mut update.conversation, &mut self.sent.conversation);

        let has_earlier = changes.has_earlier;
        if has_earlier.is_some() || !changes.items.is_empty() {
            let (mut typesetter, library) = (std::mem::take(&mut self.typesetter), self.host.library().ok());
            let began = Instant::now();
            (update.items, self.typesetter) =
                blocking(move || Ok((typesetter.set(changes, library.as_deref(), lang), typesetter))).await?;
            if self.is_streaming {
                self.not_before = began + (REST * began.elapsed()).clamp(FRAME, LONGEST_FRAME);
            }
        }
        update.page = has_earlier.map(|has_earlier| Page { items: std::mem::take(&mut update.items), has_earlier });
        let nothing = Update { cursor: update.cursor.clone(), ..Update::default() };
        Ok((update != nothing).then_some(update))
    }
}
