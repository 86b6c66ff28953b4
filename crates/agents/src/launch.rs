//! Everything that a worker is started with.

use crate::{FolderConfig, Instructions};
use protocol::{Mode, Settings};
use sha2::{Digest, Sha256};
use std::{collections::BTreeMap, ffi::OsString, path::PathBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    pub program: PathBuf,
    pub environment: BTreeMap<OsString, OsString>,
    pub vault: PathBuf,
    /// The bot's own folder.
    pub home: PathBuf,
    /// Where it works: its home, or its `repo`.
    pub folder: PathBuf,
    /// Other folders that it may read without asking.
    pub readable: Vec<PathBuf>,
    /// The host's MCP server, if there is a host, and this worker's credential for it.
    pub tools_url: String,
    pub token: String,
    /// No rule or mode lets its shell and edit tools run unasked.
    pub always_asks: bool,
    /// Its folder is a throwaway copy, so Codex's sandbox may write there.
    pub is_disposable: bool,
    pub settings: Settings,
    /// The vendor's id of the conversation to resume.
    pub resume: Option<String>,
    /// Goes on in a copy of it, cut after this. Empty is its end.
    pub fork_at: Option<String>,
    /// The hash of the briefing that the resumed conversation last had.
    pub briefed: String,
    pub folder_config: FolderConfig,
    /// Whether the folder's own configuration may load.
    pub trusted: bool,
    pub rules: Vec<String>,
    pub instructions: Instructions,
    /// This bot's own memory. The CLI's default is shared by Korean folder names of equal length.
    pub memory: PathBuf,
    /// The host's files and folders, which the agent must not read.
    pub private: Vec<PathBuf>,
    /// For Codex, the rest of the disk as it was at the start.
    pub public: Vec<String>,
}

impl Launch {
    /// The part of the mode that the CLI enforces. In the other modes it asks, and the host may answer.
    pub(crate) fn restriction(&self) -> Option<Mode> {
        Some(self.settings.mode).filter(|mode| matches!(mode, Mode::Plan | Mode::ReadOnly))
    }

    /// Whether the CLI loads the folder's own configuration, and with it the instructions of the folders above.
    pub(crate) fn loads_folder(&self) -> bool {
        self.trusted && self.restriction() != Some(Mode::ReadOnly)
    }

    /// The instructions that we give the agent ourselves.
    pub(crate) fn briefing(&self) -> String {
        self.instructions.supplement(self.settings.agent, self.loads_folder())
    }

    pub fn briefing_hash(&self) -> String {
        hex::encode(&Sha256::digest(self.briefing())[..8])
    }

    /// Whether a worker started this way may do something that `wanted` forbids.
    pub fn exceeds(&self, wanted: &Self) -> bool {
        self.restriction() != wanted.restriction()
            || self.folder != wanted.folder
            || self.trusted && !wanted.trusted
            || self.rules.iter().any(|rule| !wanted.rules.contains(rule))
    }

    /// Whether a worker started this way differs from `wanted` in anything that needs a new process.
    pub fn differs_from(&self, wanted: &Self) -> bool {
        let settings = Settings { mode: self.settings.mode, ..wanted.settings.clone() };
        let Self { resume, fork_at, briefed, token, public, .. } = self.clone();
        self.exceeds(wanted) || *self != Self { settings, resume, fork_at, briefed, token, public, ..wanted.clone() }
    }
}

/// The name of the host's MCP server.
pub const TOOL_SERVER: &str = "folderbot";
/// One of its tools may wait this long for a person.
pub(crate) const TOOL_WAIT_SECONDS: u64 = 14 * 24 * 3600;

/// A key in our environment would move a subscription user to metered billing.
const METERED: [&str; 4] = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "CODEX_API_KEY"];
/// Set when the host was itself started from an agent's shell.
const NESTING: [&str; 2] = ["CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT"];

/// Only ever there because `config.toml` says so.
pub(crate) fn codex_api_key(environment: &BTreeMap<OsString, OsString>) -> Option<String> {
    let key = ["CODEX_API_KEY", "OPENAI_API_KEY"].iter().find_map(|name| environment.get(&OsString::from(name)));
    key.map(|key| key.to_string_lossy().into())
}

pub fn worker_environment(
    ours: impl Iterator<Item = (OsString, OsString)>,
    configured: &BTreeMap<String, String>,
) -> BTreeMap<OsString, OsString> {
    let passes = |name: &str| !METERED.contains(&name) && !NESTING.contains(&name) && !name.starts_with("FOLDERBOT_");
    let inherited = ours.filter(|(name, _)| passes(&name.to_string_lossy()));
    let mut all: BTreeMap<OsString, OsString> =
        inherited.chain(configured.iter().map(|(name, value)| (name.into(), value.into()))).collect();
    // A proxy could not reach the host's tools, and must not see the worker's token.
    if all.keys().any(|name| name.to_string_lossy().to_lowercase().ends_with("_proxy")) {
        let names = ["no_proxy", "NO_PROXY"].map(OsString::from);
        let own = names.iter().filter_map(|name| all.get(name)?.to_str()).filter(|list| !list.is_empty());
        let direct = own.take(1).chain(["127.0.0.1"]).collect::<Vec<_>>().join(",");
        let direct = if direct.starts_with("*,") { "*".into() } else { direct };
        all.extend(names.map(|name| (name, direct.clone().into())));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn api_keys_reach_a_worker_only_from_the_configuration() {
        let ours = ["HOME", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "FOLDERBOT_DATA_DIR"]
            .map(|name| (name.into(), "ours".into()));
        let configured = [("OPENAI_API_KEY".into(), "chosen".into())].into();
        let expected = [("HOME".into(), "ours".into()), ("OPENAI_API_KEY".into(), "chosen".into())].into();
        assert_eq!(worker_environment(ours.into_iter(), &configured), expected);
    }

    #[test]
    fn a_proxy_is_kept_away_from_the_host() {
        let ours =
            [("HTTP_PROXY", "http://proxy"), ("NO_PROXY", "lan")].map(|(name, value)| (name.into(), value.into()));
        assert_eq!(
            worker_environment(ours.into_iter(), &BTreeMap::new())[&OsString::from("no_proxy")],
            "lan,127.0.0.1"
        );
    }

    #[test]
    fn only_modes_that_the_cli_enforces_need_a_new_worker() {
        let with = |mode| Launch { settings: Settings { mode, ..Settings::default() }, ..Launch::default() };
        assert!(!with(Mode::Ask).differs_from(&with(Mode::All)));
        assert!(with(Mode::Ask).exceeds(&with(Mode::ReadOnly)));
        let granted = Launch { rules: vec!["Bash(ls)".into()], ..with(Mode::Ask) };
        assert!(granted.exceeds(&with(Mode::Ask)));
        assert!(!with(Mode::Ask).exceeds(&granted) && with(Mode::Ask).differs_from(&granted));
    }
}
