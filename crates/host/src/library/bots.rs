//! The list of bots in the vault: reading it, finding their folders, starting and stopping.

use super::{Library, settings::folder_config};
use crate::engine::Placed;
use formats::{
    bot_list::{self, Entry},
    harness,
};
use protocol::{BotId, Colour, Refusal, Reply, Role, after_move, file_name, within};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};
use text::Lang;
use vault::{Identity, MARKER, Vault, join, nfc};

const LIMIT_BYTES: usize = 1024 * 1024;

/// What the host remembers of the vault, across restarts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Memory {
    pub vault: PathBuf,
    /// The last `bots.yml` that could be read.
    list: String,
    identities: BTreeMap<BotId, Identity>,
    /// The last path of every bot that has been on the list.
    #[serde(default)]
    homes: BTreeMap<BotId, String>,
    /// The last section of folder rules, and the last settings of each bot, that could be read.
    #[serde(default)]
    pub(super) rules: Option<String>,
    #[serde(default)]
    pub(super) settings: BTreeMap<BotId, String>,
}

impl Memory {
    pub fn of(vault: &Vault) -> Self {
        Self {
            vault: vault.root().into(),
            list: String::new(),
            identities: BTreeMap::new(),
            homes: BTreeMap::new(),
            rules: None,
            settings: BTreeMap::new(),
        }
    }

    /// Sync clients remove or empty a file for a moment while they replace it; that must not stop every bot.
    fn or_remembered<'a>(&'a self, list: &'a str) -> &'a str {
        if list.is_empty() { &self.list } else { list }
    }
}

impl Library {
    fn list_text(&self, memory: &Memory) -> Reply<String> {
        Ok(memory
            .or_remembered(&formats::decode(&self.vault.read(bot_list::PATH, LIMIT_BYTES)?.unwrap_or_default()))
            .into())
    }

    pub(super) fn put(&self, memory: &Memory, entry: &Entry) -> Reply<()> {
        self.vault.ensure_folder(MARKER)?;
        self.vault.edit(bot_list::PATH, |text| bot_list::put(memory.or_remembered(text), entry))
    }

    /// The folder that a bot still has, when the list gives it another. What it is allowed goes with its id, and
    /// anything can write to the list.
    fn left_behind(&self, memory: &Memory, entry: &Entry) -> Option<String> {
        let home = memory.homes.get(&entry.id).filter(|home| **home != entry.path)?;
        let folder = self.vault.locate_folder(home).ok()?;
        let identity = self.watch.index().get(&folder).and_then(|info| info.identity);
        let is_another = identity.zip(memory.identities.get(&entry.id)).is_some_and(|(now, then)| now != *then);
        (!is_another && self.vault.locate_folder(&entry.path) != Ok(folder)).then(|| home.clone())
    }

    /// Reads the list, and follows any bot whose folder was moved or renamed.
    pub(super) fn read_bots(&self, memory: &mut Memory) -> Reply<()> {
        let mut text = self.list_text(memory)?;
        let (entries, mut reassigned) = (bot_list::parse(&text)?, Vec::new());
        for entry in &entries {
            if let Some(path) = self.left_behind(memory, entry) {
                reassigned.push(Entry { path, ..entry.clone() });
                continue;
            }
            let located = self.vault.locate_folder(&entry.path);
            let index = self.watch.index();
            if let Ok(folder) = located {
                memory.identities.extend(
                    index.get(&folder).and_then(|info| info.identity).map(|identity| (entry.id.clone(), identity)),
                );
            } else if let Some(identity) = memory.identities.get(&entry.id)
                && let Some((path, _)) = index.below("").find(|(_, info)| info.identity == Some(*identity))
                && !entries.iter().any(|other| other.path == path)
            {
                self.put(memory, &Entry { path: path.into(), ..entry.clone() })?;
                text = self.list_text(memory)?;
            }
        }
        let text = reassigned.iter().try_fold(text, |text, entry| bot_list::put(&text, entry))?;
        memory.homes.extend(bot_list::parse(&text)?.into_iter().map(|entry| (entry.id, entry.path)));
        memory.list = text;
        reassigned.pop().map_or(Ok(()), |entry| Err(Refusal::BotReassigned(nfc(&entry.path))))
    }

    /// The bots whose folder is `path` or lies in it.
    pub(super) fn bots_under(&self, memory: &Memory, path: &str) -> Vec<Entry> {
        let entries = bot_list::parse(&memory.list).unwrap_or_default().into_iter();
        entries.filter(|entry| within(&nfc(path), &nfc(&entry.path)).is_some()).collect()
    }

    pub(super) fn follow_move(&self, memory: &Memory, from: &str, to: &str) -> Reply<()> {
        self.bots_under(memory, from).into_iter().try_for_each(|entry| {
            self.put(memory, &Entry { path: after_move(&nfc(&entry.path), &nfc(from), to), ..entry })
        })
    }

    pub(super) fn place_bots(&self, memory: &mut Memory, problems: &mut Vec<Refusal>) -> Vec<Placed> {
        let orchestrator =
            Entry { id: BotId::orchestrator(), path: String::new(), colour: Colour::Coral, active: true };
        let entries =
            Vec::from_iter([orchestrator].into_iter().chain(bot_list::parse(&memory.list).unwrap_or_default()));
        memory.settings.retain(|bot, _| entries.iter().any(|entry| entry.id == *bot));
        let place = |entry: Entry| {
            let folder = self.vault.locate_folder(&entry.path).ok();
            let folder = folder.filter(|folder| folder.is_empty() == entry.id.is_orchestrator());
            let (settings, repo, problem) = self.read_settings(memory, &entry.id, folder.as_deref());
            problems.extend(problem.filter(|_| entry.active));
            let config = folder
                .as_ref()
                .filter(|_| entry.active)
                .and_then(|folder| folder_config(&self.vault.absolute(folder), repo.as_deref()).hash());
            let is_archived = self.rules().place(&entry.path).role == Some(Role::Archive);
            Placed { entry, folder, config, settings, repo, is_archived }
        };
        entries.into_iter().map(place).collect()
    }

    /// The id for a bot that is about to be started in `folder`. Refuses when there is no room for it.
    pub async fn id_for(&self, folder: &str) -> Reply<BotId> {
        let folder = folder.to_owned();
        let former = self.engine.run(move |core| {
            let is_active =
                core.roster().iter().any(|placed| placed.entry.active && placed.folder.as_ref() == Some(&folder));
            core.check_room_for(usize::from(!is_active)).map(|()| core.former_bot_at(&folder))
        });
        Ok(former.await?.unwrap_or_else(|| BotId::from_random(rand::random())))
    }

    /// Adds what is missing of the harness and lists the bot as active. A folder with no entry gets `new_id`.
    pub fn start(&self, memory: &Memory, folder: &str, new_id: BotId, lang: Lang) -> Reply<BotId> {
        let entries = bot_list::parse(&self.list_text(memory)?)?;
        let known =
            entries.iter().find(|entry| self.vault.locate_folder(&entry.path).is_ok_and(|found| found == folder));

        if let Some(known) = known.filter(|known| known.active) {
            return Ok(known.id.clone());
        }

        let present = self.vault.list(folder)?;
        for (name, text) in harness::missing_files(&nfc(file_name(folder)), &present, lang) {
            self.vault.create_file(&join(folder, name), text.as_bytes())?;
        }
        if !present.iter().any(|name| name == harness::CONFIG_FOLDER) {
            self.vault.ensure_folder(&join(folder, harness::CONFIG_FOLDER))?;
        }
        let uses = |colour: &Colour| {
            [true, false]
                .map(|active| entries.iter().filter(|entry| entry.active == active && entry.colour == *colour).count())
        };
        let colour = Colour::FOR_BOTS.into_iter().min_by_key(uses).unwrap_or(Colour::Blue);
        let entry = Entry {
            active: true,
            ..known.cloned().unwrap_or(Entry { id: new_id, path: folder.into(), colour, active: true })
        };
        self.put(memory, &entry).map(|()| entry.id)
    }

    fn entry(&self, memory: &Memory, bot: &BotId) -> Reply<Entry> {
        self.vault.check_present()?;
        bot_list::parse(&self.list_text(memory)?)?
            .into_iter()
            .find(|entry| entry.id == *bot)
            .ok_or_else(|| Refusal::NotStarted(bot.to_string()))
    }

    pub fn stop(&self, memory: &Memory, bot: &BotId) -> Reply<()> {
        self.put(memory, &Entry { active: false, ..self.entry(memory, bot)? })
    }

    pub fn rehome(&self, memory: &Memory, bot: &BotId, path: &str) -> Reply<()> {
        let path = self.vault.locate_folder(path)?;
        if path.is_empty()
            || self.bots_under(memory, &path).iter().any(|other| other.id != *bot && nfc(&other.path) == nfc(&path))
        {
            return Err(Refusal::HasBot(nfc(&path)));
        }
        self.put(memory, &Entry { path, ..self.entry(memory, bot)? })
    }

    /// Its sessions stay, for a bot that is started in the same place.
    pub(super) fn forget(&self, memory: &Memory, bot: &BotId) -> Reply<()> {
        self.vault.edit(bot_list::PATH, |text| bot_list::remove(memory.or_remembered(text), bot))
    }
}
