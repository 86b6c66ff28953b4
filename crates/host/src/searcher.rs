//! Keeping the search index in step with the vault and the conversations, in slices that leave room for searches.

use crate::{engine::Engine, workshop::Workshop};
use protocol::{Body, Item, Refusal, Reply};
use search::{SearchIndex, Shelf};
use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};
use tokio::{sync::watch, time::sleep};
use vault::{Vault, Watch};

const SLICE: Duration = Duration::from_millis(80);
/// What a search does itself of the work that is waiting.
const GLANCE: Duration = Duration::from_millis(5);
const START_DELAY: Duration = Duration::from_millis(500);
/// A search catches up by itself, so the background can be lazy.
const PAUSE: Duration = Duration::from_secs(2);
/// Few enough that the engine is not held up.
const ITEMS_PER_STEP: u32 = 200;

pub struct Searcher {
    index: Workshop<SearchIndex>,
    vault: Vault,
    watch: Watch,
    engine: Engine,
    is_built: AtomicBool,
    is_damaged: Arc<AtomicBool>,
}

pub fn words_of(item: Item<String>) -> Option<(u32, String)> {
    match item.body {
        Body::User(message) => Some((item.n, message.with_attachments())),
        Body::Answer(text) => Some((item.n, text)),
        _ => None,
    }
}

impl Searcher {
    pub fn new(path: PathBuf, vault: Vault, watch: Watch, engine: Engine) -> Self {
        let is_damaged = Arc::new(AtomicBool::new(false));
        let was_damaged = is_damaged.clone();
        let open = move || {
            let kept = (!was_damaged.swap(false, Ordering::Relaxed)).then(|| SearchIndex::open(&path).ok()).flatten();
            kept.map_or_else(
                || {
                    SearchIndex::discard(&path);
                    SearchIndex::open(&path)
                },
                Ok,
            )
        };
        Self { index: Workshop::new(open), vault, watch, engine, is_built: AtomicBool::new(false), is_damaged }
    }

    pub fn is_built(&self) -> bool {
        self.is_built.load(Ordering::Relaxed)
    }

    /// It is disposable, so whatever is wrong with it is cured by beginning again.
    async fn with_index<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut SearchIndex) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let is_damaged = self.is_damaged.clone();
        let checked = move |index: &mut _| {
            work(index).inspect_err(|refusal| is_damaged.store(refusal.is_of_a_database(), Ordering::Relaxed))
        };
        self.index.run(checked).await
    }

    /// Returns whether any are left.
    async fn read_messages(&self, slice: Duration) -> Reply<bool> {
        let (began, ends) = (Instant::now(), self.engine.run(|core| Ok(core.settled_ends())).await?);
        let mut unread = self.with_index(move |index| index.unread(&ends)).await?;
        while let Some((session, range)) = unread.pop() {
            let (id, wanted) = (session.clone(), range.clone());
            let items = match self.engine.run(move |core| core.store().items_in(&id, wanted, ITEMS_PER_STEP)).await {
                // The other conversations can still be found.
                Err(Refusal::DamagedDatabase(_)) => Vec::new(),
                items => items?,
            };
            let end = items.get(ITEMS_PER_STEP as usize - 1).map_or(range.end, |last| last.n + 1);
            unread.extend((end < range.end).then(|| (session.clone(), end..range.end)));
            self.with_index(move |index| {
                index.add_messages(&session, &Vec::from_iter(items.into_iter().filter_map(words_of)), end)
            })
            .await?;
            if began.elapsed() > slice {
                break;
            }
        }
        Ok(!unread.is_empty())
    }

    /// Returns the percentage that is done, unless that is all of it.
    async fn advance(&self, slice: Duration) -> Reply<Option<u8>> {
        let (vault, watch) = (self.vault.clone(), self.watch.clone());
        let has_messages = self.read_messages(slice).await?;
        Ok(self.with_index(move |index| index.follow(&vault, &watch, slice)).await?.or(has_messages.then_some(99)))
    }

    /// With `wait`, it then has everything that was written before this call.
    pub async fn catch_up(&self, wait: bool) -> Reply<Option<u8>> {
        if !wait {
            return self.advance(GLANCE).await;
        }
        let watch = self.watch.clone();
        crate::blocking(move || {
            watch.catch_up();
            Ok(())
        })
        .await?;
        while self.advance(SLICE).await?.is_some() {}
        Ok(None)
    }

    pub async fn find<const N: usize>(
        &self,
        shelves: [Shelf; N],
        query: &str,
        folder: &str,
        limit: usize,
    ) -> Reply<[Vec<(String, String)>; N]> {
        let (query, folder) = (query.to_owned(), folder.to_owned());
        self.with_index(move |index| {
            let mut found = [const { Vec::new() }; N];
            for (own, shelf) in found.iter_mut().zip(shelves) {
                *own = index.find(shelf, &query, &folder, limit)?;
            }
            Ok(found)
        })
        .await
    }

    pub async fn follow(self: Arc<Self>, mut changes: watch::Receiver<bool>) {
        _ = changes.wait_for(|is_scanned| *is_scanned).await;
        sleep(START_DELAY).await;
        loop {
            let (mut slices, seen) = (0, self.engine.pulse().views);
            // A search says what is wrong, and the next change tries again.
            while let Ok(Some(_)) = self.advance(SLICE).await {
                slices += 1;
            }
            if slices > 0 {
                _ = self.with_index(|index| index.rest()).await;
            }
            self.is_built.store(true, Ordering::Relaxed);
            // Every change to the vault is also one to what clients show.
            if self.engine.wait_for(|pulse| pulse.views != seen).await.is_err() {
                return;
            }
            sleep(PAUSE).await;
        }
    }
}
