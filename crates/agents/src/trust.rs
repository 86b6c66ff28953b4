//! Finds the configuration in and above a folder that would run code or widen permissions.
//! Headless CLIs load it without asking, so the host asks instead.

use crate::scripts::scripts_named;
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};
use walkdir::{DirEntry, WalkDir};

const LIMIT_BYTES: u64 = 1024 * 1024;
const WALK_LIMIT: usize = 10_000;
/// Settings that can do no harm. Every other key counts, so a new one is never missed.
const INERT_SETTINGS: [&str; 8] =
    ["$schema", "model", "effortLevel", "language", "outputStyle", "theme", "includeCoAuthoredBy", "attribution"];
const ACTIVE_FRONT_MATTER: [&str; 4] = ["hooks", "mcpServers", "permissionMode", "allowed-tools"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FolderConfig {
    /// By path relative to the folder, so that moving a folder keeps its trust.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
}

impl FolderConfig {
    /// `None` when there is nothing to trust.
    pub fn hash(&self) -> Option<String> {
        let mut hash = Sha256::new();
        for (path, bytes) in &self.files {
            hash.update(Sha256::digest(path.as_os_str().as_encoded_bytes()));
            hash.update(Sha256::digest(bytes));
        }
        (!self.files.is_empty()).then(|| hex::encode(hash.finalize()))
    }
}

/// A file too large to show is cut, and its size and time stand for the rest.
fn read(path: &Path) -> Option<Vec<u8>> {
    let metadata = fs::metadata(path).ok()?;
    if !metadata.is_file() {
        return metadata.is_dir().then(|| format!("… > {WALK_LIMIT}").into());
    }
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(LIMIT_BYTES).read_to_end(&mut bytes).ok()?;
    if metadata.len() > LIMIT_BYTES {
        bytes.extend(format!("\n… {} bytes, {:?}", metadata.len(), metadata.modified().ok()).bytes());
    }
    Some(bytes)
}

fn settings_are_active(text: &str) -> bool {
    let Ok(Value::Object(settings)) = serde_json::from_str(text) else { return !text.trim().is_empty() };
    let is_empty = |value: &Value| {
        value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|map| map.is_empty())
    };
    settings.iter().any(|(key, value)| match (key.as_str(), value) {
        ("permissions", Value::Object(rules)) => {
            rules.iter().any(|(kind, list)| kind != "deny" && kind != "ask" && !is_empty(list))
        }
        _ => !INERT_SETTINGS.contains(&key.as_str()) && !is_empty(value),
    })
}

/// Agents, skills and commands are prose unless they bring hooks, servers, permissions or inline shell.
fn definition_is_active(text: &str) -> bool {
    let front_matter =
        text.trim_start().strip_prefix("---").and_then(|rest| rest.split("\n---").next()).unwrap_or_default();
    // An escape could spell any key.
    let escaped = ["\\x", "\\u", "\\U", "\\\n", "\\\r"].iter().any(|escape| front_matter.contains(escape));
    escaped
        || ACTIVE_FRONT_MATTER.iter().any(|key| front_matter.contains(key))
        || text.contains("!`")
        || text.contains("```!")
}

fn is_active(path: &Path, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    match path.extension().and_then(|extension| extension.to_str()).map(str::to_ascii_lowercase).as_deref() {
        _ if bytes.len() as u64 > LIMIT_BYTES => true,
        Some("md") => definition_is_active(text),
        Some("json") => settings_are_active(text),
        _ => !text.trim().is_empty(),
    }
}

/// A walk that is cut short ends with the folder itself, which then needs trust as a whole.
fn files_under(folder: PathBuf) -> Vec<PathBuf> {
    // Inside a skill, these hold its scripts' packages and no definitions.
    let is_skills = folder.ends_with("skills");
    let wanted = |entry: &DirEntry| {
        !(is_skills
            && entry.depth() > 1
            && [".git", ".venv", "node_modules"].iter().any(|name| entry.file_name() == *name))
    };
    let mut walk = WalkDir::new(&folder).follow_links(true).into_iter().filter_entry(wanted).flatten();
    let mut files: Vec<PathBuf> =
        walk.by_ref().take(WALK_LIMIT).filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect();
    files.extend(walk.next().map(|_| folder));
    files
}

/// What a worker in `folder` would load from `level`, which is that folder or one above it.
fn sources(level: &Path, folder: &Path, home: Option<&Path>) -> Vec<PathBuf> {
    let mut found = vec![level.join(".mcp.json")];
    // These are the person's own settings, not a folder's.
    if Some(level) == home {
        return found;
    }
    if level == folder || level.join(".git").exists() {
        found.extend(["settings.json", "settings.local.json"].map(|name| level.join(".claude").join(name)));
    }
    let is_definition = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.ends_with(".md")
            || ["hooks.json", "plugin.json", ".mcp.json", ".lsp.json", "monitors.json"].contains(&name.as_str())
    };
    for kind in ["agents", "commands", "skills"] {
        found.extend(
            files_under(level.join(".claude").join(kind))
                .into_iter()
                .filter(|path| is_definition(path) || path.ends_with(kind)),
        );
    }
    found.extend(["config.toml", "hooks.json"].map(|name| level.join(".codex").join(name)));
    found.extend(["rules", "agents"].into_iter().flat_map(|kind| files_under(level.join(".codex").join(kind))));
    found
}

pub fn inspect(folder: &Path, home: Option<&Path>) -> FolderConfig {
    let mut files = BTreeMap::new();
    for (depth, level) in folder.ancestors().enumerate() {
        let relative = |path: &Path| match path.strip_prefix(folder) {
            Ok(own) => own.into(),
            Err(_) => PathBuf::from("../".repeat(depth)).join(path.strip_prefix(level).unwrap_or(path)),
        };
        for path in sources(level, folder, home) {
            let Some(bytes) = read(&path).filter(|bytes| is_active(&path, bytes)) else { continue };
            let scripts = scripts_named(&path, &String::from_utf8_lossy(&bytes), [level, folder], home);
            files.extend(scripts.iter().map(|script| (relative(script), read(script).unwrap_or_default())));
            files.insert(relative(&path), bytes);
        }
    }
    FolderConfig { files }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(files: &[(&str, &str)]) -> Vec<String> {
        let home = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = home.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let config = inspect(&home.path().join("vault/bot"), Some(home.path()));
        config.files.keys().map(|path| path.display().to_string()).collect()
    }

    #[test]
    fn prose_and_harmless_settings_need_no_trust() {
        let files = [
            (".claude/settings.json", r#"{"hooks":{"Stop":[]}}"#),
            ("vault/.claude/settings.json", r#"{"apiKeyHelper":"not inherited"}"#),
            ("vault/bot/.claude/settings.json", r#"{"model":"x","permissions":{"deny":["Bash"],"allow":[]}}"#),
            ("vault/bot/.mcp.json", r#"{"mcpServers":{}}"#),
            ("vault/bot/.claude/skills/a/SKILL.md", "---\nname: a\n---\nWrite about hooks."),
        ];
        assert_eq!(found(&files), [""; 0]);
    }

    #[test]
    fn own_and_inherited_code_is_found_with_the_scripts_it_names() {
        let files = [
            ("vault/.mcp.json", r#"{"mcpServers":{"a":{"command":"x"}}}"#),
            ("vault/.claude/agents/a.md", "\u{feff}---\r\nhooks:\r\n  Stop: []\r\n---\r\n"),
            ("vault/bot/.claude/commands/node_modules/c.md", "Now: !`date`"),
            ("vault/bot/.claude/settings.json", r#"{"hooks":{"a":"sh \"$CLAUDE_PROJECT_DIR\"/run.sh >> log.txt"}}"#),
            ("vault/bot/.claude/settings.local.json", "{ // not JSON"),
            ("vault/bot/.codex/config.toml", "notify = ['x']"),
            ("vault/bot/run.sh", "echo"),
            ("vault/bot/log.txt", "changes on every run"),
        ];
        let expected = [
            "../.claude/agents/a.md",
            "../.mcp.json",
            ".claude/commands/node_modules/c.md",
            ".claude/settings.json",
            ".claude/settings.local.json",
            ".codex/config.toml",
            "run.sh",
        ];
        assert_eq!(found(&files), expected);
    }

    #[test]
    fn a_script_is_found_however_it_is_named_and_before_it_exists() {
        for (command, script, exists) in [
            ("sh -e hook", "hook", true),
            ("/bin/sh hook", "hook", true),
            (r#"sh "$CLAUDE_PROJECT_DIR"/hook.sh"#, "hook.sh", true),
            ("perl hook.pl", "hook.pl", true),
            ("sh $PWD/hook.sh", "hook.sh", true),
            ("python3 $(git rev-parse --show-toplevel)/tools/hook.py", "tools/hook.py", true),
            ("sh ~/vault/bot/hook.sh", "hook.sh", true),
            ("sh later.sh", "later.sh", false),
        ] {
            let (settings, path) = (format!(r#"{{"hooks":{{"a":"{command}"}}}}"#), format!("vault/bot/{script}"));
            let files = [("vault/bot/.claude/settings.json", settings.as_str()), (&path, "true")];
            assert_eq!(found(&files[..1 + usize::from(exists)]), [".claude/settings.json", script], "{command}");
        }
        let server = ("vault/.mcp.json", r#"{"mcpServers":{"a":{"command":"node","args":["server.js"]}}}"#);
        assert_eq!(found(&[server]), ["../.mcp.json", "../server.js", "server.js"]);
    }
}
