//! Keeping the snapshots: baselines in the background, every step while a turn runs, and pruning.

use crate::{DataDir, clock::Clock, engine::Engine, now, workshop::Workshop};
use protocol::{Millis, Reply};
use snapshots::{Baseline, Limits, Snapshots};
use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use vault::{Vault, Watch};

/// The longest that a turn waits for another folder's baseline.
const SLICE: Duration = Duration::from_millis(30);
/// The first page goes first.
const START_DELAY: Duration = Duration::from_secs(1);
/// Between turns, a file that is being typed in gets a version this often.
const IDLE_PACE: Duration = Duration::from_secs(30);
const TURN_PACE: Duration = Duration::from_millis(50);
const SLOWEST_TURN_PACE: Duration = Duration::from_secs(1);
/// A checkout has no watcher, so each look reads all of its folders.
const CHECKOUT_PACE: Duration = Duration::from_millis(250);
const PRUNE_EVERY: Duration = Duration::from_secs(3600);

/// A root, and a folder under it.
pub type Place = (PathBuf, String);

pub struct Keeper {
    pub snapshots: Workshop<Snapshots>,
    pub vault: Vault,
}

fn limits(config: &formats::config::Config) -> Limits {
    let own = &config.limits;
    let [bytes, file_bytes] = [own.snapshot_mib, own.snapshot_file_mib.min(512)].map(|mib| mib.min(1 << 30) << 20);
    Limits { bytes, file_bytes, age: Millis::from(own.snapshot_days) * 86_400_000 }
}

impl Keeper {
    pub fn new(data: DataDir, vault: Vault, watch: Watch) -> Self {
        let own = vault.clone();
        let open =
            move || Snapshots::open(&data.snapshots(), own.clone(), Some(watch.clone()), limits(&data.config()?));
        Self { snapshots: Workshop::new(open), vault }
    }

    async fn cover(&self, (root, folder): Place) -> Reply<()> {
        let mut next = Some(Baseline::of(root, folder));
        while let Some(mut baseline) = next {
            next = self
                .snapshots
                .run(move |snapshots| Ok((!snapshots.advance(&mut baseline, SLICE)?).then_some(baseline)))
                .await?;
        }
        Ok(())
    }

    /// Makes sure that what `places` hold now can be put back.
    pub async fn before_turn(&self, places: Vec<Place>) -> Reply<()> {
        for place in places {
            let (root, folder) = place.clone();
            self.cover(place).await?;
            self.snapshots
                .run(move |snapshots| snapshots.fill_gaps(&root, &folder).and_then(|()| snapshots.catch_up(&root)))
                .await?;
        }
        Ok(())
    }

    /// The bots' own folders come before the rest of the vault.
    pub async fn take_baselines(self: Arc<Self>, engine: Engine, mut surveys: watch::Receiver<()>) -> Reply<()> {
        let mut covered = BTreeSet::new();
        sleep(START_DELAY).await;
        loop {
            for place in engine.run(|core| core.places_of_bots()).await.unwrap_or_default().into_iter().rev() {
                // A turn tries again, and its card says what is wrong.
                if covered.insert(place.clone()) {
                    _ = self.cover(place).await;
                }
            }
            surveys.changed().await.map_err(|_| protocol::Refusal::ShuttingDown)?;
        }
    }

    /// While a turn runs in a checkout. One that waits for a person is looked at when they answer.
    pub async fn follow_checkouts(self: Arc<Self>, engine: Engine) {
        loop {
            let (checkouts, began) =
                (engine.run(|core| core.checkouts_at_work()).await.unwrap_or_default(), Instant::now());
            let pace = if checkouts.is_empty() { Duration::MAX } else { CHECKOUT_PACE };
            for root in checkouts {
                _ = self.snapshots.run(move |snapshots| snapshots.follow(&root)).await;
            }
            _ = timeout(pace.max(10 * began.elapsed()), engine.keeper_bell.notified()).await;
        }
    }

    pub async fn follow(self: Arc<Self>, engine: Engine, mut changes: watch::Receiver<bool>) {
        let (mut unseen_since, mut pruned, mut clock) = (None::<Instant>, Instant::now(), Clock::new());
        loop {
            let wait = unseen_since.map_or(PRUNE_EVERY, |since| IDLE_PACE.saturating_sub(since.elapsed()));
            let has_changed = timeout(wait, changes.changed()).await.is_ok();
            let Ok((is_in_turn, limits)) = engine.run(|core| Ok((core.has_turn(), limits(core.config())))).await else {
                sleep(IDLE_PACE).await;
                continue;
            };
            if has_changed && !is_in_turn && unseen_since.get_or_insert_with(Instant::now).elapsed() < IDLE_PACE {
                continue;
            }
            let (root, began, is_due) = (self.vault.root().to_owned(), Instant::now(), pruned.elapsed() >= PRUNE_EVERY);
            // A clock that is wrong for a moment must not make everything old.
            let time = now().min(clock.expected());
            let look = self.snapshots.run(move |snapshots| {
                let kept = snapshots.follow(&root)?;
                if is_due || kept > 0 && snapshots.is_short_of_room() {
                    snapshots.prune(limits, time)?;
                }
                Ok(())
            });
            _ = look.await;
            unseen_since = None;
            if is_due {
                (pruned, clock) = (Instant::now(), Clock::new());
            }
            sleep((4 * began.elapsed()).clamp(TURN_PACE, SLOWEST_TURN_PACE)).await;
        }
    }
}
