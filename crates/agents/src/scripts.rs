//! The scripts that a configuration file names. Editing one changes what runs, so they are trusted with it.

use protocol::file_name;
use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

const EXTENSIONS: [&str; 16] =
    ["sh", "bash", "zsh", "fish", "py", "js", "mjs", "cjs", "ts", "mts", "cts", "rb", "pl", "php", "lua", "ps1"];
/// The word after one of these is a script, whatever it is called.
const INTERPRETERS: [&str; 13] =
    ["sh", "bash", "zsh", "fish", "source", "python", "python3", "node", "tsx", "ruby", "perl", "php", "lua"];

/// `$PWD/x`, and what is left of `$(git rev-parse --show-toplevel)/x`, are taken to mean `x`.
fn path_of(word: &str, home: Option<&Path>) -> PathBuf {
    match word.split_once('/') {
        Some(("~" | "$HOME" | "${HOME}", rest)) => home.map_or(word.into(), |home| home.join(rest)),
        Some((variable, rest)) if variable.starts_with('$') => rest.into(),
        _ => word.into(),
    }
}

/// `places` are the folder that `file` configures and the one that the agent works in. A script that does not exist yet
/// counts too, unless `file` is prose.
pub fn scripts_named(file: &Path, text: &str, places: [&Path; 2], home: Option<&Path>) -> Vec<PathBuf> {
    let text = text.replace("_DIR\"/", "_DIR/").replace("}\"/", "}/").replace("\\\"", "").replace(")/", ") ./");
    let quoted = text.split(['"', '\'']);
    let words = quoted.clone().flat_map(|part| part.split([' ', ';', '&', '|', '(', ')', '`', '\n']));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty() && !word.starts_with('-')));
    let run = words.windows(2).filter(|pair| INTERPRETERS.contains(&file_name(pair[0]))).map(|pair| (pair[1], true));
    let named = quoted.chain(words.iter().copied()).filter(|word| word.contains(['.', '/'])).map(|word| (word, false));
    let is_prose = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"));

    let mut scripts = Vec::new();
    for (word, is_run) in run.chain(named) {
        let has_extension = word.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension));
        let may_come = has_extension && !is_prose && !word.contains([' ', '*', ':', '\\', '@']);
        let beside_it = file.parent().filter(|_| is_prose);
        for path in places.into_iter().chain(beside_it).map(|place| place.join(path_of(word, home))) {
            let counts = fs::metadata(&path).map_or(may_come, |found| {
                found.is_file() && (is_run || has_extension || found.permissions().mode() & 0o111 != 0)
            });
            scripts.extend((counts && path.starts_with(places[0])).then(|| path.components().collect()));
        }
    }
    scripts
}
