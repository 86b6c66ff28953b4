//! The data directory: owner-only, outside the vault, and held by one host at a time.

use crate::pairing;
use formats::config::Config;
use protocol::{Agent, BotId, Refusal, Reply};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    fs::{self, File, Permissions},
    io::{ErrorKind, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

#[derive(Clone, Debug)]
pub struct DataDir(PathBuf);

/// How the command line finds the running host.
#[derive(Serialize, Deserialize)]
pub struct Beacon {
    pub pid: u32,
    pub url: String,
}

/// The command line's credential: a random token whose hash it has written into the data directory. Reading the
/// directory, as a sandboxed agent can, therefore gives nothing away.
pub struct Ticket {
    pub token: String,
    file: PathBuf,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.file);
    }
}

/// The lock on a data directory. The system releases it however the host ends.
pub struct Hold {
    data: DataDir,
    _lock: File,
}

/// Whole or not at all, and for the owner alone.
fn replace(path: &Path, text: &str) -> Reply<()> {
    let real = path.canonicalize().unwrap_or(path.into());
    let written = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(path)).and_then(|mut file| {
        file.write_all(text.as_bytes()).and_then(|()| file.as_file().sync_all())?;
        Ok(file.persist(&real)?)
    });
    written.map(drop).map_err(|error| Refusal::io(path, error))
}

impl DataDir {
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }

    pub(crate) fn state(&self) -> PathBuf {
        self.0.join("state")
    }

    fn config_file(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    fn lock_file(&self) -> PathBuf {
        self.state().join("lock")
    }

    fn beacon_file(&self) -> PathBuf {
        self.state().join("host.json")
    }

    fn tickets(&self) -> PathBuf {
        self.state().join("tickets")
    }

    pub fn issue_ticket(&self) -> Reply<Ticket> {
        let token = pairing::new_token();
        let file = self.tickets().join(pairing::hash(&token));
        File::create_new(&file).map_err(|error| Refusal::io(self.tickets(), error))?;
        Ok(Ticket { token, file })
    }

    pub(crate) fn has_ticket(&self, token: &str) -> bool {
        self.tickets().join(pairing::hash(token)).is_file()
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.state().join("folderbot.db")
    }

    pub(crate) fn snapshots(&self) -> PathBuf {
        self.state().join("snapshots.db")
    }

    /// SQLite would take an emptied file for a new one.
    pub(crate) fn check_not_emptied(&self) -> Reply<()> {
        let is_emptied = self.database().metadata().is_ok_and(|file| file.len() == 0) && self.search_index().exists();
        if is_emptied { Err(Refusal::DamagedDatabase(self.database().display().to_string())) } else { Ok(()) }
    }

    pub(crate) fn search_index(&self) -> PathBuf {
        self.state().join("search.db")
    }

    /// A folder of bundles for each bot that is no git repository.
    pub fn runs(&self) -> PathBuf {
        self.state().join("runs")
    }

    pub(crate) fn replays(&self) -> PathBuf {
        self.0.join("replays")
    }

    pub(crate) fn worktrees(&self, bot: &BotId) -> PathBuf {
        self.0.join("worktrees").join(bot.as_str())
    }

    pub(crate) fn site_icons(&self) -> PathBuf {
        self.state().join("site-icons")
    }

    pub(crate) fn memory(&self, bot: &BotId) -> PathBuf {
        self.memories().join(bot.as_str())
    }

    fn memories(&self) -> PathBuf {
        self.0.join("memory")
    }

    /// What a backup holds beside the databases.
    pub(crate) fn kept_files(&self) -> [PathBuf; 5] {
        [self.config_file(), self.token_file(), self.dropbox_file(), self.runs(), self.memories()]
    }

    /// Everything but the bots' memories and worktrees.
    pub(crate) fn private(&self) -> Vec<PathBuf> {
        vec![self.state(), self.logs(), self.config_file()]
    }

    fn token_file(&self) -> PathBuf {
        self.state().join("claude-token")
    }

    pub(crate) fn claude_token(&self) -> Option<String> {
        fs::read_to_string(self.token_file()).ok().filter(|token| !token.is_empty())
    }

    pub(crate) fn set_claude_token(&self, token: &str) -> Reply<()> {
        replace(&self.token_file(), token)
    }

    fn dropbox_file(&self) -> PathBuf {
        self.state().join("dropbox.json")
    }

    pub(crate) fn dropbox<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&fs::read(self.dropbox_file()).ok()?).ok()
    }

    pub(crate) fn set_dropbox(&self, grant: &impl Serialize) -> Reply<()> {
        replace(&self.dropbox_file(), &serde_json::json!(grant).to_string())
    }

    fn config_text(&self) -> Reply<String> {
        match fs::read(self.config_file()) {
            Ok(bytes) => Ok(formats::decode(&bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            Err(error) => Err(Refusal::io(self.config_file(), error)),
        }
    }

    /// With the token that a person has supplied, in place of any in the file.
    pub fn config(&self) -> Reply<Config> {
        let config = Config::parse(&self.config_text()?, &self.config_file().display().to_string())?;
        Ok(config.with_variable(Agent::Claude, "CLAUDE_CODE_OAUTH_TOKEN", self.claude_token()))
    }

    /// At the top, since a key after a table's heading belongs to that table.
    pub(crate) fn add_public_url(&self, url: &str) -> Reply<()> {
        let text = format!("public_url = {}\n{}", serde_json::Value::from(url), self.config_text()?);
        Config::parse(&text, &self.config_file().display().to_string())?;
        replace(&self.config_file(), &text)
    }

    /// `None` unless a host holds the lock: a stale address may now be another program's.
    pub fn running_host(&self) -> Option<Beacon> {
        File::open(self.lock_file()).ok()?.try_lock_shared().err()?;
        serde_json::from_slice(&fs::read(self.beacon_file()).ok()?).ok()
    }

    pub fn hold(&self) -> Reply<Hold> {
        let failed = |error| Refusal::io(&self.0, error);
        fs::create_dir_all(self.state()).map_err(failed)?;
        let data = Self(self.0.canonicalize().map_err(failed)?);
        fs::set_permissions(&data.0, Permissions::from_mode(0o700)).map_err(failed)?;
        let lock = File::options().create(true).append(true).open(data.lock_file()).map_err(failed)?;
        // A client holds the lock for an instant to see whether we are here.
        let locked = (0..10).any(|_| lock.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(20))).is_ok());
        if !locked {
            return Err(Refusal::DataDirHeld(data.running_host().map(|holder| (holder.pid, holder.url))));
        }
        _ = fs::remove_file(data.beacon_file());
        _ = fs::remove_dir_all(data.tickets());
        fs::create_dir_all(data.tickets()).map_err(failed)?;
        Ok(Hold { data, _lock: lock })
    }
}

impl Hold {
    pub fn data(&self) -> &DataDir {
        &self.data
    }

    pub(crate) fn announce(&self, beacon: &Beacon) -> Reply<()> {
        let path = self.data.beacon_file();
        let json = serde_json::to_vec(beacon).map_err(|error| Refusal::io(&path, error))?;
        fs::write(&path, json).map_err(|error| Refusal::io(&path, error))
    }
}
