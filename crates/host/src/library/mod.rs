//! The vault as the host uses it: its rules, its bots and its files. Reads and writes happen off the engine's
//! thread, so a slow disk never delays an approval.

mod bots;
mod files;
mod folders;
mod rules;

pub use rules::install_rules;

use crate::{
    blocking,
    engine::{Engine, Survey},
};
use bots::Memory;
use formats::folder_rules::Rules;
use protocol::{Refusal, Reply};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::{Notify, watch};
use vault::{Vault, Watch};

const MEMORY_KEY: &str = "bots";

pub struct Library {
    pub vault: Vault,
    engine: Engine,
    watch: Watch,
    indexed: watch::Receiver<bool>,
    /// The last rules that could be read.
    rules: Mutex<Arc<Rules>>,
    /// Held from reading the vault until the engine has the result, so an older reading never wins.
    memory: tokio::sync::Mutex<Memory>,
}

impl Library {
    pub async fn open(vault: Vault, engine: Engine) -> Reply<Arc<Self>> {
        let memory = engine.run(|core| core.store().memo::<Memory>(MEMORY_KEY)).await?;
        let memory = memory.filter(|memory| memory.vault == vault.root()).unwrap_or_else(|| Memory::of(&vault));
        let (changed, (set_indexed, indexed)) = (Arc::new(Notify::new()), watch::channel(false));
        let wake = changed.clone();
        let watch = Watch::start(vault.clone(), move || {
            set_indexed.send_replace(true);
            wake.notify_one();
        });
        let library = Arc::new(Self { vault, engine, watch, indexed, rules: Mutex::default(), memory: memory.into() });
        library.refresh().await?;
        let follower = library.clone();
        tokio::spawn(async move {
            loop {
                changed.notified().await;
                // The engine reports its own failures, and the next change tries again.
                _ = follower.refresh().await;
            }
        });
        Ok(library)
    }

    pub fn is_indexing(&self) -> bool {
        !*self.indexed.borrow()
    }

    pub async fn wait_for_index(&self) {
        _ = self.indexed.clone().wait_for(|indexed| *indexed).await;
    }

    fn rules(&self) -> MutexGuard<'_, Arc<Rules>> {
        self.rules.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn refresh(self: &Arc<Self>) -> Reply<()> {
        self.change(|_, _| Ok(())).await
    }

    /// Makes one change to the vault at a time, then reads it again and tells the engine.
    pub async fn change<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&Self, &Memory) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let mut memory = self.memory.lock().await;
        let (library, mut next) = (self.clone(), memory.clone());
        let (changed, survey, next) =
            blocking(move || Ok((change(&library, &next)?, library.survey(&mut next), next))).await?;
        memory.clone_from(&next);
        self.engine
            .run(move |core| core.store().set_memo(MEMORY_KEY, &next).and_then(|()| core.apply_survey(survey)))
            .await?;
        Ok(changed)
    }

    /// What cannot be read is reported, and its last good version stays in force.
    fn survey(&self, memory: &mut Memory) -> Survey {
        let problems: Vec<Refusal> = match self.vault.check_present() {
            Err(missing) => vec![missing],
            Ok(()) => {
                let rules = rules::read(&self.vault).map(|rules| *self.rules() = Arc::new(rules.unwrap_or_default()));
                [rules, self.read_bots(memory)].into_iter().filter_map(Result::err).collect()
            }
        };
        Survey { vault: self.vault.clone(), bots: self.place_bots(memory), problems }
    }
}
