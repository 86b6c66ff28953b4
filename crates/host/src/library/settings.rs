//! What a bot's own files say about how it runs.

use super::{Library, bots::Memory};
use agents::{FolderConfig, inspect};
use formats::bot_settings::{self, BOT_FILE, BotSettings, ORCHESTRATOR_FILE};
use protocol::{BotId, Refusal, Reply};
use std::{
    env,
    path::{Path, PathBuf},
};
use vault::{Vault, join, nfc};

const LIMIT_BYTES: usize = 1024 * 1024;
pub const GUIDE_FILE: &str = ".claude/orchestrator.md";
pub const BUILT_IN_GUIDE: &str = include_str!("orchestrator.md");

pub fn settings_file(folder: &str) -> String {
    if folder.is_empty() { ORCHESTRATOR_FILE.into() } else { join(folder, BOT_FILE) }
}

pub fn orchestrator_guide(root: &Path) -> String {
    let own = Vault::at(root.into()).read(GUIDE_FILE, LIMIT_BYTES).ok().flatten();
    own.map_or(BUILT_IN_GUIDE.into(), |bytes| formats::decode(&bytes))
}

/// `None` unless it is a folder that lies apart from the vault.
pub fn find_repo(vault: &Path, home: &Path, typed: &str) -> Option<PathBuf> {
    let path =
        Path::new(typed).strip_prefix("~").map_or(Some(home.join(typed)), |rest| Some(env::home_dir()?.join(rest)))?;
    path.canonicalize().ok().filter(|real| real.is_dir() && !real.starts_with(vault) && !vault.starts_with(real))
}

/// What needs a person's trust. Working somewhere else does, even where there is nothing that runs.
pub fn folder_config(home: &Path, repo: Option<&Path>) -> FolderConfig {
    let mut config = inspect(repo.unwrap_or(home), env::home_dir().as_deref());
    config.files.extend(repo.map(|repo| (BOT_FILE.into(), format!("repo: {}\n", repo.display()).into())));
    config
}

impl Library {
    fn settings_text(&self, folder: &str) -> Reply<String> {
        Ok(formats::decode(&self.vault.read(&settings_file(folder), LIMIT_BYTES)?.unwrap_or_default()))
    }

    /// A mistake elsewhere in the file does not take that back.
    pub(super) fn is_opted_out(&self, folder: &str) -> bool {
        let text = self.settings_text(folder).unwrap_or_default();
        bot_settings::parse(&text, "").map_or(text.contains("candidate"), |settings| settings.is_no_candidate)
    }

    /// The last version that could be read, where its `repo` is, and what is wrong with the present one.
    pub(super) fn read_settings(
        &self,
        memory: &mut Memory,
        bot: &BotId,
        folder: Option<&str>,
    ) -> (BotSettings, Option<PathBuf>, Option<Refusal>) {
        let path = nfc(&settings_file(folder.unwrap_or_default()));
        let present = folder.map(|folder| {
            let text = self.settings_text(folder)?;
            let settings = bot_settings::parse(&text, &path)?;
            memory.settings.insert(bot.clone(), text);
            Ok(settings)
        });
        let problem = present.clone().and_then(Result::err);
        let remembered = || bot_settings::parse(memory.settings.get(bot)?, &path).ok();
        let mut settings = present.and_then(Result::ok).or_else(remembered).unwrap_or_default();
        settings.repo.take_if(|_| bot.is_orchestrator());
        let Some(((typed, line), folder)) = settings.repo.clone().zip(folder) else { return (settings, None, problem) };
        let repo = find_repo(self.vault.root(), &self.vault.absolute(folder), &typed);
        let missing = repo.is_none().then(|| Refusal::AtLine { path, line, refusal: Refusal::BadRepo(typed).into() });
        (settings, repo, problem.or(missing))
    }
}
