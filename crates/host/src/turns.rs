//! Telling who changed a file during a turn, and summing the turn up. A file's time says which tool call was running.

use crate::keeper::{Keeper, Place};
use protocol::{ChangeKind, ChangeSummary, ChangedFile, CommandId, Millis, Reversal, TODO_FILE, ToolKind, WorkStatus};
use snapshots::Author;
use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
};
use store::Activity;
use text::Lang;
use vault::nfc;

/// We hear of a call a moment after it has begun.
const HEARD_LATE: Millis = 400;
/// File times come from a clock that lags by up to this.
pub const TICK: Millis = 10;
/// A call that was cut off by a crash is closed only when the host is back.
const CUT_CALL: Millis = 60_000;
const CHIPS: usize = 8;

enum Reach {
    Files(Vec<String>),
    /// Through the host, which is then not writing for anyone else.
    Todos(PathBuf),
    /// A command, with the folders that it is at home in.
    Anything(Vec<PathBuf>),
}

pub struct Call {
    pub is_own: bool,
    time: RangeInclusive<Millis>,
    reach: Reach,
}

fn comparable(path: &Path) -> String {
    nfc(&protocol::walk("", &path.to_string_lossy()).unwrap_or_default())
}

impl Call {
    /// `None` for one that cannot write. `folders` begins with the one that it works in, and ends with the bot's own.
    pub fn of(activity: Activity, is_own: bool, latest_turn: Millis, folders: Vec<PathBuf>) -> Option<Self> {
        let Activity { kind, status, started, allowed, ended, paths, title, .. } = activity;
        let earliest = (started - HEARD_LATE).max(if latest_turn <= started { latest_turn } else { 0 });
        let began = allowed.map_or(earliest, |allowed| allowed - TICK);
        let ended = ended.map_or(Millis::MAX, |ended| {
            if status == WorkStatus::Cut { ended.min(began.saturating_add(CUT_CALL)) } else { ended }
        });
        let reach = match (kind, title.strip_prefix(agents::TOOL_SERVER)) {
            (ToolKind::Edit, _) if status != WorkStatus::Failed => Reach::Files(
                paths.iter().map(|path| Some(comparable(&folders.first()?.join(path)))).collect::<Option<_>>()?,
            ),
            (ToolKind::Other, Some(" todo_add" | " todo_done")) => Reach::Todos(folders.last()?.join(TODO_FILE)),
            // What the host's other tools do is in the journal.
            (ToolKind::Other, Some(_)) => return None,
            (ToolKind::Run | ToolKind::Other, _) => Reach::Anything(folders),
            _ => return None,
        };
        Some(Self { is_own, time: began..=ended, reach })
    }
}

pub struct Turn {
    pub since: Millis,
    pub places: Vec<Place>,
    /// Of every session.
    pub calls: Vec<Call>,
    /// What the agent writes here is its own business.
    pub private: PathBuf,
    /// The files were not looked at before it began.
    pub was_blind: bool,
}

impl Turn {
    fn author(&self, path: &Path, at: Millis, by_host: bool) -> Author {
        let (name, running) = (comparable(path), || self.calls.iter().filter(|call| call.time.contains(&at)));
        let any =
            |is_own, test: &dyn Fn(&Reach) -> bool| running().any(|call| call.is_own == is_own && test(&call.reach));
        let names = |reach: &Reach| match reach {
            Reach::Files(files) => !by_host && files.iter().any(|file| protocol::within(&name, file).is_some()),
            Reach::Todos(file) => comparable(file).eq_ignore_ascii_case(&name),
            Reach::Anything(_) => false,
        };
        let is_at_home = |reach: &Reach| matches!(reach, Reach::Anything(folders) if folders.iter().any(|folder| path.starts_with(folder)));
        let is_ours = self.places.iter().any(|(root, folder)| path.starts_with(root.join(folder)));
        let author = match (any(true, &names), any(false, &names), any(true, &is_at_home), any(false, &is_at_home)) {
            (true, false, ..) => Author::Turn,
            (true, true, ..) => Author::Unknown,
            (_, is_theirs, ..) if is_theirs || by_host => Author::Other,
            (.., true, false) => Author::Turn,
            (.., false, true) => Author::Other,
            _ if is_ours || any(true, &|reach| matches!(reach, Reach::Anything(_))) => Author::Unknown,
            _ => Author::Other,
        };
        if author == Author::Turn && self.was_blind { Author::Unknown } else { author }
    }

    /// What its edit tools wrote under `root`. The first root also takes what is under none.
    fn named(&self, root: &Path) -> Vec<String> {
        let own = self.calls.iter().filter(|call| call.is_own);
        let files =
            own.filter_map(|call| if let Reach::Files(files) = &call.reach { Some(files) } else { None }).flatten();
        let under = |root: &Path, file: &str| protocol::within(&comparable(root), file).map(String::from);
        let is_private = |file: &&String| under(&self.private, file).is_some() || file.contains("/.claude/plans/");
        let is_stray =
            |file: &str| self.places.iter().all(|(other, _)| under(other, file).is_none()) && self.places[0].0 == root;
        files
            .filter(|file| !is_private(file))
            .filter_map(|file| under(root, file).or_else(|| is_stray(file).then(|| format!("/{file}"))))
            .collect()
    }
}

pub fn summary(id: CommandId, files: &[ChangedFile]) -> ChangeSummary {
    let count = |test: fn(&ChangedFile) -> bool| files.iter().filter(|file| test(file)).count() as u32;
    let is_there = |file: &&ChangedFile| {
        file.is_in_vault && file.is_sure && file.kind != ChangeKind::Deleted && file.state != Reversal::Undone
    };
    ChangeSummary {
        id,
        files: files.len() as u32,
        added: files.iter().map(|file| file.added).sum(),
        removed: files.iter().map(|file| file.removed).sum(),
        unsure: count(|file| !file.is_sure),
        uncovered: count(|file| !file.is_covered),
        undoable: count(|file| file.is_sure && file.is_covered && file.state == Reversal::Stands),
        redoable: count(|file| file.state != Reversal::Stands),
        kept: count(|file| file.state == Reversal::Kept),
        paths: files
            .iter()
            .filter(is_there)
            .filter(|file| file.is_covered || file.kind == ChangeKind::Changed)
            .take(CHIPS)
            .map(|file| file.path.clone())
            .collect(),
        synced: false,
        problem: None,
    }
}

impl Keeper {
    /// A failure is part of the summary.
    pub async fn review(self: Arc<Self>, turn: Turn) -> (ChangeSummary, Vec<ChangedFile>) {
        let (id, vault) = (CommandId::from_random(rand::random()), self.vault.clone());
        let own = id.clone();
        let recorded = self.snapshots.run(move |snapshots| {
            for (root, _) in &turn.places {
                let author =
                    |path: &str, at| turn.author(&root.join(path), at, root == vault.root() && vault.wrote(path, at));
                snapshots.record_turn(&own, root, turn.since, &turn.named(root), author)?;
            }
            snapshots.changed_files(&own)
        });
        match recorded.await {
            Ok(files) => (summary(id, &files), files),
            Err(refusal) => {
                (ChangeSummary { problem: Some(refusal.explain(Lang::En)), ..summary(id, &[]) }, Vec::new())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_belongs_to_the_only_call_that_could_have_made_it() {
        let command = |is_own, time, folder: &str| Call { is_own, time, reach: Reach::Anything(vec![folder.into()]) };
        let edit = |is_own, time, file: &str| Call { is_own, time, reach: Reach::Files(vec![file.into()]) };
        let calls = vec![
            command(true, 10..=20, "/v/a"),
            command(false, 15..=30, "/v"),
            edit(false, 10..=12, "v/a/theirs"),
            edit(true, 25..=26, "v/b/named"),
        ];
        let turn = Turn {
            since: 0,
            places: vec![("/v".into(), "a".into())],
            calls,
            private: PathBuf::new(),
            was_blind: false,
        };
        for (path, at, by_host, expected) in [
            ("/v/a/x", 11, false, Author::Turn),
            ("/v/a/x", 11, true, Author::Other),
            ("/v/a/theirs", 11, false, Author::Other),
            ("/v/a/x", 5, false, Author::Unknown),
            ("/v/a/x", 17, false, Author::Unknown),
            ("/v/a/x", 25, false, Author::Other),
            ("/v/b/x", 11, false, Author::Unknown),
            ("/v/b/x", 5, false, Author::Other),
            ("/v/b/named", 25, false, Author::Turn),
            ("/v/b", 25, false, Author::Turn),
        ] {
            assert_eq!(turn.author(path.as_ref(), at, by_host), expected, "{path} at {at}");
        }
    }
}
