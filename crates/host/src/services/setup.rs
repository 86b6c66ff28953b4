use crate::{
    Host, blocking,
    library::{Library, install_rules},
};
use async_trait::async_trait;
use protocol::{HostFolder, Preset, Refusal, Reply, RulesOffer, Setup};
use std::{
    env, fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};
use text::{Lang, natural_order};
use vault::{MARKER, Vault};

pub const VAULT_KEY: &str = "vault";
const FOLDERS_LISTED: usize = 500;

/// A path as a person types or pastes it.
fn typed_path(typed: &str) -> Reply<PathBuf> {
    let (typed, home) = (typed.trim().trim_matches(['"', '\'']), env::home_dir().unwrap_or_else(|| "/".into()));
    let path = Path::new(if typed.is_empty() { "~" } else { typed });
    let path = path.strip_prefix("~").map_or_else(|_| path.into(), |rest| home.join(rest));
    path.is_absolute().then(|| path.components().collect()).ok_or_else(|| Refusal::NotAbsolute(typed.into()))
}

fn browse(path: &Path) -> Reply<HostFolder> {
    let entries: Vec<fs::DirEntry> = match fs::read_dir(path) {
        Ok(entries) => {
            entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).collect()
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        Err(error) => return Err(Refusal::io(path, error)),
    };
    let folders = entries.iter().map(fs::DirEntry::path).filter(|path| path.is_dir());
    let mut children: Vec<String> = folders.filter_map(|path| path.to_str().map(Into::into)).collect();
    children.sort_by(|left, right| natural_order(left, right));
    children.truncate(FOLDERS_LISTED);
    let parent = path.parent().map(|parent| parent.display().to_string());
    Ok(HostFolder { path: path.display().to_string(), parent, children, fresh: entries.is_empty() })
}

/// Agents work in the vault and sync services copy it, so the host's secrets must not be in it.
fn check_apart(root: &Path, data: &Path) -> Reply<()> {
    if root.starts_with(data) || data.starts_with(root) {
        Err(Refusal::VaultOverlapsData(root.display().to_string()))
    } else {
        Ok(())
    }
}

impl Host {
    /// Makes an existing folder the vault, and marks it if it is new to this host.
    async fn adopt(&self, path: PathBuf, remembered: Option<PathBuf>) -> Reply<()> {
        let data = self.data.path().to_owned();
        let vault = blocking(move || {
            let root = path
                .canonicalize()
                .or_else(|_| std::path::absolute(&path))
                .map_err(|error| Refusal::io(&path, error))?;
            check_apart(&root, &data)?;
            let vault = Vault::at(root);
            // The known vault may be away; marking its empty mount point would make it read as emptied.
            if remembered.as_deref() != Some(vault.root()) {
                vault.root().is_dir().then_some(()).ok_or_else(|| Refusal::NotFound(path.display().to_string()))?;
                vault.ensure_folder(MARKER)?;
            }
            Ok(vault)
        });
        let vault = vault.await?;
        let root = vault.root().to_owned();
        self.engine.run(move |core| core.store().set_memo(VAULT_KEY, &root)).await?;
        self.library
            .set(Library::open(vault, self.engine.clone(), self.data.clone()).await?)
            .map_err(|_| Refusal::VaultAlreadyChosen)
    }

    pub(crate) async fn open_vault_at_start(&self, given: Option<PathBuf>) -> Reply<()> {
        let remembered: Option<PathBuf> = self.engine.run(|core| core.store().memo(VAULT_KEY)).await?;
        match given.or_else(|| remembered.clone()) {
            Some(path) => self.adopt(path, remembered).await,
            None => Ok(()),
        }
    }

    /// Browsing the host's disk is for choosing a vault, and ends once there is one.
    fn check_no_vault(&self) -> Reply<()> {
        self.library.get().map_or(Ok(()), |_| Err(Refusal::VaultAlreadyChosen))
    }
}

#[async_trait]
impl Setup for Host {
    async fn browse_host(&self, path: String) -> Reply<HostFolder> {
        self.check_no_vault()?;
        blocking(move || browse(&typed_path(&path)?)).await
    }

    async fn choose_vault(&self, path: String) -> Reply<()> {
        let _one_at_a_time = self.choosing_vault.lock().await;
        self.check_no_vault()?;
        let (root, data) = (typed_path(&path)?, self.data.path().to_owned());
        let prepared = blocking(move || {
            check_apart(&root, &data)?;
            fs::create_dir_all(&root).map_err(|error| Refusal::io(&root, error))?;
            Ok(root)
        });
        self.adopt(prepared.await?, None).await
    }

    async fn rules_offer(&self) -> Reply<RulesOffer> {
        self.in_library(Library::rules_offer).await
    }

    async fn install_rules(&self, preset: Preset, lang: Lang) -> Reply<()> {
        let install = move |library: &Library, _: &_| {
            library.vault.check_present().and_then(|()| install_rules(library.vault.root(), Some(preset), lang))
        };
        self.library()?.change(install).await.map(drop)
    }
}
