//! The engine's knowledge of the vault: which bots there are, where, and whether they may work.

use super::{Core, session::Session, state::Shared};
use crate::library::Library;
use formats::{bot_list::Entry, bot_settings::BotSettings};
use protocol::{Bot, BotId, Refusal, Reply, Source, State, file_name};
use std::{path::PathBuf, sync::Weak};
use text::natural_order;
use vault::{Vault, nfc};

/// A bot, and what the disk says about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub entry: Entry,
    /// Its path as spelled on disk; `None` while it is missing.
    pub folder: Option<String>,
    /// The hash of its configuration that needs trust, if it has any.
    pub config: Option<String>,
    /// The last version that could be read.
    pub settings: BotSettings,
    /// Where its `repo` is, if it names one that can be used.
    pub repo: Option<PathBuf>,
    pub is_archived: bool,
}

/// One reading of the vault.
pub struct Survey {
    pub vault: Vault,
    /// How many conflicted copies each bot's folder holds.
    pub conflicts: Vec<(BotId, usize)>,
    pub has_dropbox: bool,
    pub bots: Vec<Placed>,
    pub problems: Vec<Refusal>,
    pub has_rules: bool,
    pub inbox: usize,
    pub references: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Roster {
    pub vault: Option<Vault>,
    /// Only for tasks that the engine starts: its own thread never waits for the disk.
    pub library: Option<Weak<Library>>,
    pub conflicts: Vec<(BotId, usize)>,
    pub has_dropbox: bool,
    /// In the order of the list.
    pub bots: Vec<Placed>,
    pub problems: Vec<Refusal>,
    pub has_rules: bool,
    pub inbox: usize,
    pub references: Vec<PathBuf>,
    pub revision: u64,
}

impl Placed {
    pub fn path(&self) -> String {
        if self.entry.id.is_orchestrator() { ".".into() } else { nfc(&self.entry.path) }
    }
}

fn trust_key(bot: &BotId) -> String {
    format!("trust/{bot}")
}

fn repo_key(bot: &BotId) -> String {
    format!("repo/{bot}")
}

impl Shared {
    pub fn placed(&self, bot: &BotId) -> Reply<&Placed> {
        self.roster.vault.as_ref().ok_or(Refusal::NoVault)?;
        self.roster
            .bots
            .iter()
            .find(|placed| placed.entry.id == *bot)
            .ok_or_else(|| Refusal::NotStarted(bot.to_string()))
    }

    /// The vault's root and the bot's folder.
    pub fn home_of(&self, bot: &BotId) -> Option<(PathBuf, PathBuf)> {
        let vault = self.roster.vault.as_ref()?;
        Some((vault.root().into(), vault.absolute(self.placed(bot).ok()?.folder.as_ref()?)))
    }

    /// A bot works in its `repo` only once a person has seen that path. Anything can write to `.bot.yml`.
    pub fn confirmed_repo(&self, bot: &BotId) -> Reply<Option<PathBuf>> {
        let Some(repo) = self.placed(bot).ok().and_then(|placed| placed.repo.as_ref()) else { return Ok(None) };
        Ok(self.store.memo::<Option<PathBuf>>(&repo_key(bot))?.flatten().filter(|confirmed| confirmed == repo))
    }

    /// Preparing a worker sees changes that the watcher does not, such as those above the vault.
    pub fn note_folder_config(&mut self, bot: &BotId, config: Option<&String>) {
        self.roster
            .bots
            .iter_mut()
            .filter(|placed| placed.entry.id == *bot)
            .for_each(|placed| placed.config = config.cloned());
    }

    pub fn trusts(&self, bot: &BotId, config: Option<&String>) -> Reply<bool> {
        Ok(config.is_none() || self.store.memo::<String>(&trust_key(bot))?.as_ref() == config)
    }
}

impl Core {
    pub fn apply_survey(
        &mut self,
        library: Weak<Library>,
        Survey { vault, conflicts, has_dropbox, mut bots, problems, has_rules, inbox, references }: Survey,
    ) -> Reply<()> {
        // Top-level folders ascend and names descend, which puts dated projects newest first. Activity moves nothing.
        bots.sort_by(|left, right| {
            let (left_path, right_path) = (left.path(), right.path());
            let top = |path: &str| path.split_once('/').map_or("", |(top, _)| top).to_owned();
            let orchestrator_first = right.entry.id.is_orchestrator().cmp(&left.entry.id.is_orchestrator());
            let by_top = orchestrator_first.then_with(|| natural_order(&top(&left_path), &top(&right_path)));
            by_top.then_with(|| natural_order(file_name(&right_path), file_name(&left_path)))
        });
        let roster = &mut self.shared.roster;
        let bots_changed = roster.bots != bots;
        *roster = Roster {
            vault: Some(vault),
            library: Some(library),
            conflicts,
            has_dropbox,
            bots,
            problems,
            has_rules,
            inbox,
            references,
            revision: roster.revision + 1,
        };
        self.shared.views_changed();
        if bots_changed {
            self.each_desk(
                |session| {
                    session.has_worker()
                        || session.record.in_workflow
                        || session.record.unreviewed.is_some()
                        || !session.record.queue.is_empty()
                },
                |mut desk| desk.follow_bot(),
            )?;
            self.tend_routines()?;
        }
        Ok(())
    }

    pub fn trust(&mut self, bot: &BotId, hash: &str) -> Reply<()> {
        self.shared.views_changed();
        self.shared.store.set_memo(&repo_key(bot), &self.shared.placed(bot)?.repo)?;
        self.shared.store.set_memo(&trust_key(bot), &hash)
    }

    pub fn confirmed_repo(&self, bot: &BotId) -> Reply<Option<PathBuf>> {
        self.shared.confirmed_repo(bot)
    }

    pub fn placed(&self, bot: &BotId) -> Reply<Placed> {
        self.shared.placed(bot).cloned()
    }

    pub fn roster(&self) -> &[Placed] {
        &self.shared.roster.bots
    }

    /// Refuses when `more` bots would be too many, and names those that have been idle longest.
    pub fn check_room_for(&self, more: usize) -> Reply<()> {
        let limit = self.shared.config.limits.active_bots;
        let mut active = self
            .roster()
            .iter()
            .filter(|placed| placed.entry.active && !placed.entry.id.is_orchestrator())
            .map(|placed| Ok((!placed.settings.routines.is_empty(), self.bot(&placed.entry.id)?)))
            .collect::<Reply<Vec<_>>>()?;
        if more == 0 || active.len() + more <= limit {
            return Ok(());
        }
        active.retain(|(_, bot)| !bot.state.is_working());
        active.sort_by_key(|(has_routines, bot)| (*has_routines, bot.at));
        Err(Refusal::TooManyBots(limit, active.into_iter().take(3).map(|(_, bot)| bot.path).collect()))
    }

    /// The bots in and under `folder`. Refuses while one is at work.
    pub fn resting_bots_in(&self, folder: &str) -> Reply<Vec<Bot>> {
        let inside = self.roster().iter().filter(|placed| protocol::within(&nfc(folder), &placed.path()).is_some());
        let bots: Vec<Bot> = inside.map(|placed| self.bot(&placed.entry.id)).collect::<Reply<_>>()?;
        let is_at_work =
            |bot: &Bot| bot.state.is_working() || self.sessions_of(&bot.id).any(Session::has_background_work);
        let working = bots.iter().find(|bot| bot.active && is_at_work(bot)).map(|bot| bot.path.clone());
        working.map_or(Ok(bots), |path| Err(Refusal::StillRunning(path)))
    }

    /// The id under which `path` last had sessions, unless another folder's bot now has it.
    pub fn former_bot_at(&self, path: &str) -> Option<BotId> {
        let records = self.sessions.values().map(|session| &session.record);
        let former = records.filter(|record| record.folder == nfc(path) && self.shared.placed(&record.bot).is_err());
        former.max_by_key(|record| record.updated).map(|record| record.bot.clone())
    }

    pub(super) fn sessions_of<'a>(&'a self, bot: &'a BotId) -> impl Iterator<Item = &'a Session> + Clone {
        self.sessions.values().filter(move |session| session.record.bot == *bot && !session.is_draft())
    }

    pub fn bot(&self, id: &BotId) -> Reply<Bot> {
        let placed = self.shared.placed(id)?;
        let sessions = self.sessions_of(id);
        let latest = sessions
            .clone()
            .max_by_key(|session| (!matches!(session.record.origin, Some(Source::Routine(_))), session.record.updated));
        // A finished turn shows until it has been read; a failed one, while it is the latest.
        let shown_state = |session: &Session| match self.shared.state_of(session) {
            State::Done if !session.is_unread() => State::Idle,
            State::Error if !session.is_unread() && latest.is_some_and(|latest| !std::ptr::eq(latest, session)) => {
                State::Idle
            }
            state => state,
        };
        let asking = self.shared.asks.iter().find(|open| open.ask.bot == *id).map(|open| &open.ask.session);
        let path = placed.path();
        Ok(Bot {
            id: id.clone(),
            name: if id.is_orchestrator() { "Orchestrator".into() } else { file_name(&path).into() },
            path,
            colour: placed.entry.colour,
            active: placed.entry.active,
            retired: !placed.entry.active && placed.is_archived,
            inbox: if id.is_orchestrator() { self.shared.roster.inbox } else { 0 },
            conflicts: self.shared.roster.conflicts.iter().find(|(bot, _)| bot == id).map_or(0, |(_, count)| *count),
            has_repo: self.shared.confirmed_repo(id)?.is_some(),
            routine_notice: self.routine_notice(placed)?,
            missing: placed.folder.is_none(),
            untrusted: !self.shared.trusts(id, placed.config.as_ref())?,
            state: sessions.clone().map(shown_state).max().unwrap_or(State::Idle),
            progress: sessions.clone().filter_map(Session::progress).max_by_key(|progress| progress.since),
            preview: latest.map(|session| session.record.preview.clone()).unwrap_or_default(),
            at: latest.map(|session| session.record.updated),
            muted: self.shared.preferences.muted.contains(id),
            unread: sessions.clone().any(Session::is_unread),
            session: asking.or(latest.map(|session| &session.record.id)).cloned(),
        })
    }

    pub fn bots(&self) -> Reply<Vec<Bot>> {
        self.roster().iter().map(|placed| self.bot(&placed.entry.id)).collect()
    }
}
