//! `folderbot runs`. It reads the bundles themselves, so it needs no host.

use super::{
    Complaint, Printer,
    arguments::{RunsAction, WhichRun},
    hook::install,
    lang, runtime,
};
use formats::nfc;
use host::{DataDir, Replay, ReplayOptions};
use protocol::{Refusal, Reply, RunSummary};
use runs::{Bundle, Shelf};
use serde_json::json;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The project's own, and those that the host keeps for its bots.
fn shelves(dir: Option<&Path>, data: &DataDir) -> Vec<Shelf> {
    let project = dir.unwrap_or(".".as_ref()).canonicalize().ok();
    let project =
        project.map(|dir| if dir.ends_with(runs::FOLDER) { Shelf { path: dir } } else { Shelf::of_project(&dir) });
    project
        .into_iter()
        .chain(fs::read_dir(data.runs()).into_iter().flatten().flatten().map(|bot| Shelf { path: bot.path() }))
        .collect()
}

fn list(dir: Option<&Path>, data: &DataDir, printer: Printer) -> Result<(), Complaint> {
    let normal = |path: &Path| PathBuf::from(nfc(&path.to_string_lossy()));
    let real = dir.and_then(|dir| dir.canonicalize().ok()).map(|real| normal(&real));
    // A bot can also be named by its path from the vault's root.
    let is_in = |run: &RunSummary| {
        dir.is_none_or(|dir| {
            real.as_ref().map_or(normal(run.folder.as_ref()).ends_with(normal(dir)), |real| {
                normal(run.folder.as_ref()).starts_with(real)
            })
        })
    };
    let mut rows = Vec::new();
    for shelf in shelves(dir, data) {
        let own = shelf.list(host::now()).into_iter().filter(|run| shelf.path.ends_with(runs::FOLDER) || is_in(run));
        rows.extend(own.map(|run| json!({"id": run.id, "title": run.title, "state": run.state, "at": run.at, "agent": run.agent, "verified": run.verified, "path": shelf.path.join(&run.name).to_string_lossy()})));
    }
    if let Some(dir) = dir.filter(|_| real.is_none() && rows.is_empty()) {
        return Err(Refusal::NotFound(dir.display().to_string()).into());
    }
    rows.sort_by_key(|row| std::cmp::Reverse(row["at"].as_i64()));
    printer.print_rows(&rows, &["id", "state", "title"]);
    Ok(())
}

fn find(WhichRun { id, dir }: WhichRun, data: &DataDir) -> Reply<Bundle> {
    let by_path = Path::new(&id)
        .canonicalize()
        .ok()
        .and_then(|path| Shelf { path: path.parent()?.into() }.find(path.file_name()?.to_str()?));
    by_path.or_else(|| shelves(dir.as_deref(), data).iter().find_map(|shelf| shelf.find(&id))).ok_or(Refusal::NoRun(id))
}

fn export(bundle: &Bundle, to: &Path) -> Reply<PathBuf> {
    let copy = to.join(bundle.path.file_name().unwrap_or_default());
    let copy_file = |file: String| {
        fs::create_dir_all(copy.join(protocol::parent_path(&file)))
            .and_then(|()| fs::copy(bundle.path.join(&file), copy.join(&file)))
            .map(drop)
    };
    let copied = fs::create_dir_all(to)
        .and_then(|()| fs::create_dir(&copy))
        .and_then(|()| bundle.files().try_for_each(copy_file));
    copied.map(|()| copy.clone()).map_err(|error| Refusal::io(&copy, error))
}

fn describe(replay: &Replay) -> String {
    let lang = lang();
    let lists = [
        (lang.replay_drifted(), &replay.drifted),
        (lang.replay_masked(), &replay.restored.masked),
        (lang.replay_missing(), &replay.restored.missing),
        (lang.replay_untrusted(), &replay.untrusted),
        (lang.replay_denied(), &replay.denied),
    ];
    let lists = lists.into_iter().flat_map(|(title, all)| all.iter().map(move |item| format!("{title}\t{item}")));
    let checks =
        replay.checks.iter().map(|check| format!("{} → {}\t{}", check.before.key(), check.now.key(), check.command));
    let end = match replay.same {
        Some(true) => Some(lang.replay_same().into()),
        None if replay.run.is_some() && replay.checks.is_empty() => Some(lang.nothing_verified().into()),
        None if replay.run.is_some() => Some(lang.replay_unknown().into()),
        _ => replay.problem.clone(),
    };
    Vec::from_iter([lang.replay_worktree(&replay.worktree.display())].into_iter().chain(lists).chain(checks).chain(end))
        .join("\n")
}

pub fn run(action: RunsAction, data: &DataDir, printer: Printer) -> Result<(), Complaint> {
    match action {
        RunsAction::List { dir } => list(dir.as_deref(), data, printer)?,
        RunsAction::Show(which) => {
            let bundle = find(which, data)?;
            let (run, page) = (bundle.state(), bundle.read("run.md")?);
            let mut fields = json!(run);
            for (key, value) in [
                ("id", json!(run.summary.id)),
                ("title", json!(run.summary.title)),
                ("state", json!(run.summary.state)),
                ("path", json!(bundle.path.to_string_lossy())),
            ] {
                fields[key] = value;
            }
            printer.print(&fields, || page);
        }
        RunsAction::Export { run, to } => {
            let copy = export(&find(run, data)?, &to)?.to_string_lossy().into_owned();
            printer.print(&json!({"path": copy}), || copy.clone());
        }
        RunsAction::Replay { run, allow_recorded, allow_all, trust, restore_only } => {
            let replay = runtime()?.block_on(host::replay(
                data,
                find(run, data)?,
                ReplayOptions { allow_recorded, allow_all, trust, restore_only },
                lang(),
            ))?;
            printer.print(&replay, || describe(&replay));
            if replay.same == Some(false) {
                return Err(Complaint(lang().replay_differs().into()));
            }
        }
        RunsAction::Install(options) => install(options, data, printer, host::install_hooks)?,
    }
    Ok(())
}
