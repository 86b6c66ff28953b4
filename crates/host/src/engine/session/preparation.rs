//! Reading what a worker is started with. It touches the disk, so it runs off the engine's thread.

use super::evidence::Setting;
use crate::{
    DataDir,
    library::{find_repo, folder_config, left_by_bot, orchestrator_guide},
};
use agents::{Instructions, Launch, find_program, inspect, public_places, worker_environment};
use formats::config::Config;
use protocol::{Agent, BotId, Problem};
use std::{env, path::PathBuf};
use text::Lang;

const BOT: &str = "You are this folder's bot in Folder Bot. The folder is part of a notes vault that its owner also edits \
with Obsidian and sync tools. Its readme.md says what it is for, and its todo.md lists what is open. The owner writes to \
you in a messenger, often from a phone: answer in their language, and lead with the result.";

const TODOS: &str = "You share todo.md in your folder with the owner. An item is one line, `- [ ] title: detail`, under \
`##` section headings. End each item that you write with `<!-- bot -->`. Read the open items when a session starts. Deal \
with your own first, or note why you could not. When the owner must do something, add an item and say so in one line. \
Check off what is done as `- [x]`, and move it to the end of the `## Done` or `## 완료` section. Change no other line.";

pub struct Workplace {
    pub vault: PathBuf,
    pub home: PathBuf,
    /// As `.bot.yml` has it.
    pub repo: Option<String>,
    pub confirmed_repo: Option<PathBuf>,
    pub worktree: Option<PathBuf>,
    pub references: Vec<PathBuf>,
}

pub struct Prepared {
    pub config: Config,
    /// Lacks what only the engine knows: settings, trust, rules and what to resume.
    pub launch: Launch,
    /// The to-dos that a bot had left before this message.
    pub todos: Vec<String>,
    /// Trust is given to the main checkout, and a worktree can have other configuration.
    pub is_as_reviewed: bool,
    /// `None` when no message waits.
    pub setting: Option<Setting>,
}

pub fn installed_agents(config: &Config) -> Vec<Agent> {
    Agent::ALL
        .into_iter()
        .filter(|agent| find_program(agent.key(), config.agent(*agent).command.as_deref()).is_some())
        .collect()
}

pub fn prepare(
    data: &DataDir,
    bot: &BotId,
    agent: Agent,
    place: Option<Workplace>,
    is_due: bool,
) -> Result<Prepared, Problem> {
    let Workplace { vault, home, repo, confirmed_repo, worktree, references } = place
        .filter(|place| place.home.canonicalize().is_ok_and(|real| real == place.home))
        .ok_or(Problem::FolderMissing)?;
    let named = repo.map(|typed| find_repo(&vault, &home, &typed).ok_or(Problem::RepoMissing(typed))).transpose()?;
    let main = confirmed_repo.filter(|confirmed| Some(confirmed) == named.as_ref());
    let is_usable = |worktree: &PathBuf| {
        main.as_ref()
            .is_some_and(|main| worktree.is_dir() || is_due && git::Git::at(main).revive_worktree(worktree).is_ok())
    };
    if let Some(gone) = worktree.as_ref().filter(|worktree| !is_usable(worktree)) {
        return Err(Problem::RepoMissing(gone.display().to_string()));
    }
    let (reviewed, repo) = (folder_config(&home, named.as_deref()), worktree.clone().or(main.clone()));
    let is_as_reviewed = worktree.is_none_or(|worktree| {
        inspect(&worktree, env::home_dir().as_deref())
            .files
            .iter()
            .all(|(path, bytes)| reviewed.files.get(path) == Some(bytes))
    });
    // Read each time, so that fixing the file and trying again is enough.
    let config = data.config().map_err(|refusal| Problem::BadConfig(refusal.explain(Lang::En)))?;
    let role = if bot.is_orchestrator() { orchestrator_guide(&vault) } else { BOT.into() };
    let in_repo = repo
        .as_ref()
        .map(|_| format!("You work in a code checkout. Your own folder, with its todo.md, is {}.", home.display()));
    let listed = Vec::from_iter(references.iter().map(|folder| folder.to_string_lossy())).join(", ");
    let reference = (!listed.is_empty()).then(|| format!("You may read the vault's reference folders: {listed}."));
    let preamble = Vec::from_iter([role, TODOS.into()].into_iter().chain(in_repo).chain(reference)).join("\n\n");
    let workplaces = [vault.as_path(), repo.as_ref().unwrap_or(&home)];
    let public = if agent == Agent::Codex { public_places(&data.private(), &workplaces) } else { Vec::new() };
    let launch = Launch {
        program: find_program(agent.key(), config.agent(agent).command.as_deref())
            .ok_or(Problem::AgentMissing(agent))?,
        environment: worker_environment(env::vars_os(), &config.agent(agent).env),
        instructions: Instructions::read(&vault, &home, repo.as_deref(), preamble),
        folder_config: reviewed,
        memory: data.memory(bot),
        private: data.private(),
        public,
        always_asks: bot.is_orchestrator(),
        readable: references.into_iter().chain(repo.as_ref().map(|_| home.clone())).collect(),
        folder: repo.unwrap_or_else(|| home.clone()),
        vault,
        home,
        ..Launch::default()
    };
    let setting = is_due.then(|| Setting::read(data, bot, &launch, main.as_ref().unwrap_or(&launch.home)));
    Ok(Prepared { setting, config, todos: left_by_bot(&launch.vault, &launch.home), is_as_reviewed, launch })
}
