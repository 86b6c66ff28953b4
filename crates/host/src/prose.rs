//! Rendering a conversation's markdown for one viewer, off the engine's thread.

use crate::{engine::Changes, library::Library};
use protocol::{Body, Item};
use render::{Context, Stream};
use text::{Lang, shorten};

/// Of a longer answer, the start and the end. The log has all of it.
const SHOWN_BYTES: usize = 1024 * 1024;

/// Remembers what its viewer has of the streaming answer, so that only changed blocks are sent.
#[derive(Default)]
pub struct Typesetter {
    streaming: Option<(u32, Stream)>,
}

impl Typesetter {
    pub fn set(&mut self, changes: Changes, library: Option<&Library>, lang: Lang) -> Vec<Item> {
        if changes.has_earlier.is_some() {
            self.streaming = None;
        }
        let resolve = |mention: &str| library?.resolve_mention(changes.folder.as_deref()?, mention);
        let context = Context { copy_label: lang.copy(), resolve: &resolve };
        let set = |Item { n, at, body }: Item<String>| {
            let body: Body = body.map_prose(|text| {
                let mut stream = self.streaming.take_if(|(streaming, _)| *streaming == n).unwrap_or_default().1;
                let live = changes.live == Some(n);
                let prose = stream.update(shorten(text, SHOWN_BYTES), !live, &context);
                if live {
                    self.streaming = Some((n, stream));
                }
                prose
            });
            Item { n, at, body }
        };
        changes.items.into_iter().map(set).collect()
    }
}
