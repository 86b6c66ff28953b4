//! Reading and installing the folder rules.

use formats::folder_rules::{FILES, Rules, skeleton, with_section};
use protocol::{Preset, Refusal, Reply};
use std::{fs, path::Path};
use text::Lang;
use vault::Vault;

const LIMIT_BYTES: usize = 1024 * 1024;

/// `None` when the vault has no rules block.
pub fn read(vault: &Vault) -> Reply<Option<Rules>> {
    for name in FILES {
        if let Some(rules) = Rules::parse(&formats::decode(&vault.read(name, LIMIT_BYTES)?.unwrap_or_default()), name)?
        {
            return Ok(Some(rules));
        }
    }
    Ok(None)
}

/// Appends the preset's section to the root instructions; only an empty vault also gets its folders.
/// Returns the file that was written, or `None` when there already are rules.
pub fn install_rules(root: &Path, preset: Preset, lang: Lang) -> Reply<Option<&'static str>> {
    let root = fs::create_dir_all(root).and_then(|()| root.canonicalize()).map_err(|error| Refusal::io(root, error))?;
    let vault = Vault::at(root);
    if read(&vault)?.is_some() {
        return Ok(None);
    }
    if vault.list("")?.iter().all(|name| name.starts_with('.')) {
        skeleton(preset).try_for_each(|folder| vault.ensure_folder(folder))?;
    }
    // A new CLAUDE.md would hide an existing AGENTS.md.
    let name = FILES.into_iter().find(|name| vault.exists(name)).unwrap_or(FILES[0]);
    vault.edit(name, |text| Ok(with_section(text, preset, lang)))?;
    Ok(Some(name))
}
