//! The vault as the host uses it: its rules, its bots and its files. Reads and writes happen off the engine's
//! thread, so a slow disk never delays an approval.

mod arrange;
mod bots;
mod canvas;
mod conflicts;
mod documents;
mod files;
mod folders;
mod found;
mod link_index;
mod links;
mod moves;
mod overview;
mod plans;
mod rules;
mod settings;
mod steps;
mod table;
mod todos;
mod tree;

pub use plans::{Action, Planner};
pub use rules::install_rules;
pub use settings::{GUIDE_FILE, find_repo, folder_config, orchestrator_guide};
pub use steps::Step;
pub use todos::left_by_bot;

use crate::{
    DataDir, blocking,
    dropbox::Dropbox,
    engine::{Engine, Placed, Survey},
    keeper::Keeper,
    searcher::Searcher,
};
use bots::Memory;
use formats::folder_rules::Rules;
use link_index::LinkIndex;
use protocol::{CommandId, Refusal, Reply, Role, TakenTodo};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{any::Any, collections::VecDeque};
use tokio::sync::{Notify, watch};
use vault::{Vault, Watch};

const MEMORY_KEY: &str = "bots";
/// A command is repeated within seconds, if at all.
const REPLIES_KEPT: usize = 32;

pub struct Library {
    pub vault: Vault,
    /// Held while a plan is carried out or undone.
    pub organising: tokio::sync::Mutex<()>,
    pub keeper: Arc<Keeper>,
    pub searcher: Arc<Searcher>,
    pub dropbox: Dropbox,
    engine: Engine,
    watch: Watch,
    /// Marked after each reading of the vault.
    surveyed: watch::Sender<()>,
    indexed: watch::Receiver<bool>,
    /// The last rules that could be read.
    rules: Mutex<Arc<Rules>>,
    /// Held from reading the vault until the engine has the result, so an older reading never wins.
    memory: tokio::sync::Mutex<Memory>,
    replies: Mutex<VecDeque<(CommandId, Box<dyn Any + Send>)>>,
    links: Mutex<LinkIndex>,
    /// Where lately checked to-dos came from, with the path of their file.
    todo_origins: Mutex<VecDeque<(String, TakenTodo)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Library {
    pub async fn open(vault: Vault, engine: Engine, data: DataDir) -> Reply<Arc<Self>> {
        let memory = engine.run(|core| core.store().memo::<Memory>(MEMORY_KEY)).await?;
        let memory = memory.filter(|memory| memory.vault == vault.root()).unwrap_or_else(|| Memory::of(&vault));
        let (changed, (set_indexed, indexed)) = (Arc::new(Notify::new()), watch::channel(false));
        let wake = changed.clone();
        let watch = Watch::start(vault.clone(), move || {
            set_indexed.send_replace(true);
            wake.notify_one();
        });
        let (organising, rules, replies, links, todo_origins) = Default::default();
        let library = Arc::new(Self {
            keeper: Arc::new(Keeper::new(data.clone(), vault.clone(), watch.clone())),
            searcher: Arc::new(Searcher::new(data.search_index(), vault.clone(), watch.clone(), engine.clone())),
            dropbox: Dropbox::new(data, vault.clone()),
            surveyed: watch::Sender::default(),
            vault,
            organising,
            engine,
            watch,
            indexed,
            rules,
            memory: memory.into(),
            replies,
            links,
            todo_origins,
        });
        library.refresh().await?;
        tokio::spawn(library.keeper.clone().take_baselines(library.engine.clone(), library.surveyed.subscribe()));
        tokio::spawn(library.keeper.clone().follow(library.engine.clone(), library.indexed.clone()));
        tokio::spawn(library.keeper.clone().follow_checkouts(library.engine.clone()));
        tokio::spawn(library.searcher.clone().follow(library.indexed.clone()));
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
        !*self.indexed.borrow() || !self.searcher.is_built()
    }

    pub fn is_polling(&self) -> bool {
        self.watch.is_polling()
    }

    pub async fn wait_for_index(&self) {
        _ = self.indexed.clone().wait_for(|indexed| *indexed).await;
    }

    fn rules(&self) -> MutexGuard<'_, Arc<Rules>> {
        lock(&self.rules)
    }

    /// Runs one write at a time. A command that is repeated gets its first answer again.
    pub fn once<T: Clone + Send + 'static>(&self, id: &CommandId, write: impl FnOnce() -> Reply<T>) -> Reply<T> {
        let mut replies = lock(&self.replies);
        if let Some(reply) =
            replies.iter().find(|(known, _)| known == id).and_then(|(_, reply)| reply.downcast_ref::<T>())
        {
            return Ok(reply.clone());
        }
        self.vault.check_present()?;
        let reply = write()?;
        replies.truncate(REPLIES_KEPT - 1);
        replies.push_front((id.clone(), Box::new(reply.clone())));
        Ok(reply)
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
        let library = Arc::downgrade(self);
        self.engine
            .run(move |core| core.store().set_memo(MEMORY_KEY, &next).and_then(|()| core.apply_survey(library, survey)))
            .await?;
        self.surveyed.send_replace(());
        Ok(changed)
    }

    /// What cannot be read is reported, and its last good version stays in force.
    fn survey(&self, memory: &mut Memory) -> Survey {
        let mut problems: Vec<Refusal> = match self.vault.check_present() {
            Err(missing) => vec![missing],
            Ok(()) => {
                let polling = self.watch.is_polling().then_some(Refusal::Polling);
                [self.read_rules(memory), self.read_bots(memory)]
                    .into_iter()
                    .filter_map(Result::err)
                    .chain(polling)
                    .collect()
            }
        };
        // Broken rules, or a vault that is away, are not an invitation to write new ones.
        let has_rules = memory.rules.is_some() || problems.iter().any(|problem| *problem != Refusal::Polling);
        let bots = self.place_bots(memory, &mut problems);
        // A link among them must not open what lies outside the vault.
        let references =
            self.folders_for(Role::Reference).into_iter().filter_map(|folder| self.vault.locate_folder(&folder).ok());
        let references = references.map(|folder| self.vault.absolute(&folder)).collect();
        let count = |bot: &Placed| Some((bot.entry.id.clone(), self.conflicts_in(bot.folder.as_ref()?).len()));
        let (conflicts, has_dropbox) = (bots.iter().filter_map(count).collect(), self.dropbox.is_connected());
        Survey {
            vault: self.vault.clone(),
            conflicts,
            has_dropbox,
            bots,
            problems,
            has_rules,
            inbox: self.inbox_items().len(),
            references,
        }
    }
}
