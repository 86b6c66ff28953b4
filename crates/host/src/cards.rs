//! Turns a worker's request into what a person sees and what "Always" would mean. Reads files, so it blocks.

use agents::{Always, Change, FileChange, Launch, Request, Subject};
use protocol::{AskKind, Grant, Question};
use render::{heading, mark_invisible, verbatim};
use std::{
    fs,
    path::{Path, PathBuf},
};
use text::first_line;

/// A larger file's present text is not shown; the new text always is.
const DIFF_LIMIT_BYTES: u64 = 2 * 1024 * 1024;

#[derive(Default)]
pub struct Card {
    pub request: String,
    pub loose: bool,
    /// A plan's markdown, which stays in the conversation once its card has gone.
    pub plan: Option<String>,
    pub kind: AskKind,
    pub summary: String,
    /// A command with nothing beside its line, or an everyday edit, which can be undone.
    pub is_plain: bool,
    pub reason: String,
    pub html: String,
    pub questions: Vec<Question>,
    pub always: Vec<Grant>,
    /// Writes only ordinary files in the bot's folder, which is what "accept edits" accepts.
    pub everyday_edit: bool,
    /// No mode or grant allows it.
    pub always_asks: bool,
}

/// Where a write to `path` would land. `None` behind a broken link, where we cannot tell.
fn real_path(path: &Path) -> Option<PathBuf> {
    match path.canonicalize() {
        Ok(real) => Some(real),
        Err(_) if path.is_symlink() => None,
        Err(_) => Some(real_path(path.parent()?)?.join(path.file_name()?)),
    }
}

struct Edit {
    shown: String,
    html: String,
    /// Not a deletion, not configuration (which is what hidden files are), and not a script that a hook runs.
    ordinary: bool,
    is_own: bool,
}

fn edit(FileChange { path, change }: &FileChange, Launch { home, folder, folder_config, .. }: &Launch) -> Edit {
    let real = real_path(&folder.join(path));
    let target = real.as_deref().unwrap_or(path);
    let mut shown = target.strip_prefix(folder).unwrap_or(target).display().to_string();
    let runs_by_itself = folder_config.files.keys().any(|file| real_path(&folder.join(file)) == real);
    let ordinary = real.is_some()
        && !runs_by_itself
        && !matches!(change, Change::Delete(_))
        && !target
            .strip_prefix(folder)
            .or(target.strip_prefix(home))
            .unwrap_or(target)
            .to_string_lossy()
            .split('/')
            .any(|name| name.starts_with('.'));
    let before = match fs::metadata(target) {
        Ok(file) if file.is_file() && file.len() <= DIFF_LIMIT_BYTES => {
            String::from_utf8_lossy(&fs::read(target).unwrap_or_default()).into()
        }
        Ok(file) => format!("… {}\n", text::byte_size(file.len() as usize)),
        Err(_) => String::new(),
    };
    let diff = match change {
        Change::Write(after) => render::diff(&before, after),
        Change::Replace { old, new, all } if !old.is_empty() && before.contains(old) => {
            render::diff(&before, &before.replacen(old, new, if *all { usize::MAX } else { 1 }))
        }
        Change::Replace { old, new, .. } => render::diff(old, new),
        Change::Patch(hunks) => render::patch(hunks),
        Change::Delete(lost) => {
            shown = format!("− {shown}");
            render::diff(lost, "")
        }
    };
    Edit {
        html: heading(&vault::nfc(&shown)) + &diff,
        shown,
        ordinary,
        is_own: target.starts_with(folder) || target.starts_with(home),
    }
}

/// Not cut: the command line decides on this alone.
pub fn one_line(summary: &str) -> String {
    mark_invisible(summary).replace('\n', " ⏎ ")
}

pub fn card(Request { id, reason, subject, always, loose }: Request, launch: &Launch) -> Card {
    let (mut exact, mut questions, mut everyday_edit) = (Vec::new(), Vec::new(), false);
    let is_bare_command = matches!(&subject, Subject::Command { options, .. } if options.is_empty());
    let plan = if let Subject::Plan(plan) = &subject { Some(plan.clone()) } else { None };
    let (kind, summary, html) = match subject {
        Subject::Command { command, options } => {
            let html = verbatim(&command) + &if options.is_empty() { String::new() } else { verbatim(&options) };
            exact.push(Grant::Command(command.clone()));
            (AskKind::Command, command, html)
        }
        Subject::Edit(changes) => {
            let edits: Vec<Edit> = changes.iter().map(|change| edit(change, launch)).collect();
            if !edits.is_empty() && edits.iter().all(|edit| edit.ordinary) {
                exact.extend(edits.iter().map(|edit| Grant::EditFile(edit.shown.clone())));
                everyday_edit = edits.iter().all(|edit| edit.is_own);
            }
            let names: Vec<String> = edits.iter().map(|edit| vault::nfc(&edit.shown)).collect();
            (AskKind::Edit, names.join(", "), edits.into_iter().map(|edit| edit.html).collect())
        }
        Subject::Tool { name, title, input } => (AskKind::Tool, title, heading(&name) + &verbatim(&input)),
        Subject::Questions(asked) => {
            questions = asked;
            (
                AskKind::Question,
                questions.iter().map(|question| question.text.as_str()).collect::<Vec<_>>().join(" "),
                String::new(),
            )
        }
        Subject::Plan(plan) => {
            let html = render::markdown(&plan, &render::Context { copy_label: "", resolve: &|_| None }).concat();
            (AskKind::Plan, render::plain_text(&plan), html)
        }
    };
    let always_asks = launch.always_asks && kind != AskKind::Question;
    let always = match always {
        _ if always_asks => Vec::new(),
        Always::Never => Vec::new(),
        Always::Rules(rules) => rules.into_iter().map(Grant::Rule).collect(),
        Always::Exactly => exact,
    };
    let summary = one_line(&summary);
    Card {
        request: id,
        loose,
        plan,
        kind,
        summary,
        is_plain: is_bare_command || everyday_edit,
        reason: mark_invisible(&first_line(&reason, 200)),
        html,
        questions,
        always,
        everyday_edit,
        always_asks,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn only_ordinary_files_really_inside_the_folder_are_everyday_edits() {
        let scratch = tempfile::tempdir().unwrap();
        let outside = scratch.path().canonicalize().unwrap();
        let folder = outside.join("bot");
        fs::create_dir(&folder).unwrap();
        symlink(&outside, folder.join("link")).unwrap();
        symlink(outside.join("nothing"), folder.join("broken.md")).unwrap();
        let write = |path: &str| {
            let subject =
                Subject::Edit(vec![FileChange { path: folder.join(path), change: Change::Write("x".into()) }]);
            card(
                Request { id: "1".into(), reason: String::new(), subject, always: Always::Exactly, loose: false },
                &Launch { folder: folder.clone(), home: folder.clone(), ..Launch::default() },
            )
        };
        assert!(write("new/note.md").everyday_edit);
        assert_eq!(write("new/note.md").always, [Grant::EditFile("new/note.md".into())]);
        for path in ["link/x.md", "../x.md", "new/../../x.md", "broken.md", ".claude/settings.json", ".bot.yml"] {
            assert!(!write(path).everyday_edit && !write(path).is_plain, "{path}");
        }
        assert_eq!(write("link/x.md").summary, outside.join("x.md").display().to_string());
    }
}
