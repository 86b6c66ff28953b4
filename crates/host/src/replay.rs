//! Running a recorded task again, from its starting point, in a worktree of its own. It needs no host.

use crate::{DataDir, accounts::cli_of, blocking, cards::card, library::folder_config, now};
use agents::{Command, Ending, Event, Instructions, Launch, Subject, Worker, script_of};
use protocol::{Problem, Proof, Refusal, Reply, RunRecord, Settings, TaskState, Verdict, Verification};
use runs::{Beginning, Bundle, Happening, MASK, Mask, Restored, Surroundings};
use serde::Serialize;
use std::{
    collections::HashSet,
    env, fs,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
    time::Duration,
};
use text::Lang;
use tokio::time::timeout;

/// Claude Code begins a turn by itself when a subagent has ended, a moment after it looked idle.
const SETTLE: Duration = Duration::from_millis(500);

pub struct ReplayOptions {
    pub allow_recorded: bool,
    pub allow_all: bool,
    pub trust: bool,
    pub restore_only: bool,
}

#[derive(Serialize)]
pub struct Recheck {
    pub command: String,
    pub before: Proof,
    pub now: Proof,
}

#[derive(Default, Serialize)]
pub struct Replay {
    pub worktree: PathBuf,
    pub drifted: Vec<String>,
    #[serde(flatten)]
    pub restored: Restored,
    /// The id of the replay's own bundle.
    pub run: Option<String>,
    pub state: Option<TaskState>,
    pub problem: Option<String>,
    pub denied: Vec<String>,
    /// Configuration that would run code, and was left off.
    pub untrusted: Vec<String>,
    pub checks: Vec<Recheck>,
    /// `None` when no result was known, or a check could not be run again.
    pub same: Option<bool>,
}

/// Takes a text from the run's root to the worktree.
struct Moved(String, String);

impl Moved {
    fn text(&self, text: &str) -> String {
        text.replace(&self.0, &self.1)
    }
}

struct Conversation {
    launch: Launch,
    /// `None` allows everything.
    commands: Option<HashSet<String>>,
    happenings: Vec<(i64, Happening)>,
    denied: Vec<String>,
}

impl Conversation {
    async fn hold(&mut self, request: String) -> Result<(), Problem> {
        let agent = self.launch.settings.agent;
        let (mut worker, mut events) = Worker::spawn(self.launch.clone(), uuid::Uuid::new_v4().to_string())
            .map_err(|error| Problem::Crashed(agent, error.to_string()))?;
        let (mut has_ended, mut is_busy, mut outcome) = (false, false, Ok(()));
        loop {
            let next = if has_ended && !is_busy {
                timeout(SETTLE, events.recv()).await.ok().flatten()
            } else {
                events.recv().await
            };
            let Some(event) = next.filter(|_| outcome.is_ok()) else { break };
            self.happenings.extend(Happening::of(&event).map(|happening| (now(), happening)));
            match event {
                Event::Ready => {
                    worker.tell(Command::Send(agents::Prompt { text: request.clone(), ..Default::default() }))
                }
                Event::TurnStarted(_) => has_ended = false,
                Event::Busy(busy) => is_busy = busy,
                Event::TurnEnded(Ending::Failed(problem)) => {
                    (outcome, has_ended, is_busy) = (Err(problem), true, false)
                }
                Event::TurnEnded(_) => has_ended = true,
                Event::Exited(words) if !has_ended => outcome = Err(Problem::Crashed(agent, words)),
                Event::Ask(asked) if !asked.loose => {
                    let was_run = matches!(&asked.subject, Subject::Command { command, .. } if self.commands.iter().any(|all| all.contains(&script_of(command))));
                    let card = card(asked, &self.launch);
                    let is_allowed =
                        card.questions.is_empty() && (was_run || card.everyday_edit || self.commands.is_none());
                    self.denied.extend((!is_allowed).then_some(card.summary));
                    let verdict = if is_allowed {
                        Verdict::Allow
                    } else {
                        Verdict::Deny("This is an unattended replay. Do without it.".into())
                    };
                    worker.tell(Command::Answer { request: card.request, verdict });
                }
                _ => {}
            }
        }
        worker.end(true);
        while events.recv().await.is_some() {}
        outcome
    }
}

/// Only the checks in its line run, so nothing hides their status or acts on it. It is recorded as a call of the role `replay`.
async fn recheck(
    check: &Verification,
    n: usize,
    moved: &Moved,
    conversation: &mut Conversation,
    patience: Duration,
) -> Option<i32> {
    let (launch, script) = (
        &conversation.launch,
        runs::checks_in(&script_of(&moved.text(&check.command)))?.script().filter(|script| !script.contains(MASK))?,
    );
    let folder = check
        .folder
        .as_ref()
        .map(|folder| PathBuf::from(moved.text(folder)))
        .filter(|folder| folder.starts_with(&moved.1));
    let mut command = tokio::process::Command::new("bash");
    command
        .args(["-c", &script])
        .env_clear()
        .envs(agents::worker_environment(env::vars_os(), &Default::default()))
        .current_dir(folder.as_ref().unwrap_or(&launch.folder))
        .stdin(Stdio::null())
        .kill_on_drop(true);
    let (began, output) = (now(), timeout(patience, command.output()).await.ok()?.ok()?);
    let (id, by, exit_status) = (format!("replay-{n}"), "replay".to_owned(), output.status.code());
    let (input, said) = (
        serde_json::json!({"command": script}),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
    );
    conversation.happenings.extend([
        (began, Happening::RoleStarted { id: by.clone(), role: by.clone(), model: String::new(), task: String::new() }),
        (
            began,
            Happening::ToolStarted {
                id: id.clone(),
                by: Some(by.clone()),
                name: "Bash".into(),
                kind: protocol::ToolKind::Run,
                title: script,
                input,
                folder: None,
            },
        ),
        (now(), Happening::ToolEnded { id, ok: output.status.success(), output: Some(said.into()), exit_status }),
        (now(), Happening::RoleEnded { id: by }),
    ]);
    exit_status
}

fn launch_for(run: &RunRecord, data: &DataDir, worktree: &Path, folder: PathBuf, trust: bool) -> Reply<Launch> {
    let agent = run.summary.agent;
    let cli = cli_of(agent, &data.config()?, data).ok_or(Refusal::AgentMissing(agent))?;
    let folder_config = folder_config(&folder, None);
    Ok(Launch {
        program: cli.program,
        environment: cli.environment,
        settings: Settings { agent, model: run.model.clone(), ..Settings::default() },
        instructions: Instructions::read(worktree, &folder, None, String::new()),
        trusted: trust || folder_config.files.is_empty(),
        folder_config,
        is_disposable: true,
        memory: worktree.with_extension("memory"),
        private: data.private(),
        vault: worktree.into(),
        home: worktree.into(),
        folder,
        ..Launch::default()
    })
}

pub async fn replay(data: &DataDir, bundle: Bundle, options: ReplayOptions, lang: Lang) -> Reply<Replay> {
    let (bundle, place) = (Arc::new(bundle), data.replays());
    let (run, root, own) = (bundle.state(), bundle.manifest().root, bundle.clone());
    let place =
        fs::create_dir_all(&place).and_then(|()| place.canonicalize()).map_err(|error| Refusal::io(&place, error))?;
    let worktree = place.join(format!("{:08x}", rand::random::<u32>()));
    // The project may have moved since, and its bundles with it.
    let (source, target) =
        (git::root_of(&bundle.shelf.path).ok_or(Refusal::NoStartingCommit)?.to_owned(), worktree.clone());
    let mut restored = blocking(move || own.restore(&source, &target)).await?;
    let moved = Moved(root.to_string_lossy().into(), worktree.to_string_lossy().into());
    let folder = Some(PathBuf::from(moved.text(&run.summary.folder)))
        .filter(|folder| folder.starts_with(&worktree) && folder.is_dir())
        .unwrap_or(worktree.clone());
    let drifted = run.drift(&runs::hashes(&worktree, &folder, env::home_dir().as_deref()));
    let checks = run.checks();
    restored.masked.extend(run.request.contains(MASK).then(|| "prompt.md".into()));
    restored
        .masked
        .extend(checks.iter().filter(|(_, check)| check.command.contains(MASK)).map(|(call, _)| call.artifact.clone()));
    let mut report = Replay { worktree: worktree.clone(), drifted, restored, ..Replay::default() };
    if options.restore_only {
        return Ok(report);
    }

    let launch = launch_for(&run, data, &worktree, folder.clone(), options.trust)?;
    let untrusted = launch.folder_config.files.keys().filter(|_| !launch.trusted);
    report.untrusted = untrusted.map(|path| path.display().to_string()).collect();
    let ran = run.calls.iter().filter(|call| {
        call.tool == "Bash" && (call.exit_status.is_some() || call.status == protocol::WorkStatus::Done)
    });
    let commands =
        ran.filter_map(|call| Some(script_of(&moved.text(bundle.call(&call.artifact)?.0["command"].as_str()?))));
    // The checks are run afterwards in any case.
    let may_repeat = |command: &String| {
        options.allow_recorded || runs::checks_in(command).and_then(|checks| checks.script()).as_ref() == Some(command)
    };
    let (mask, shelf, agent, session) =
        (Mask::knowing(&launch.environment), bundle.shelf.clone(), run.summary.agent, run.summary.id.clone());
    let mut conversation = Conversation {
        launch,
        commands: (!options.allow_all).then(|| commands.filter(may_repeat).collect()),
        happenings: Vec::new(),
        denied: Vec::new(),
    };
    let (request, said) = (moved.text(&run.request), moved.text(&run.request));
    let record = blocking(move || {
        let surroundings = Surroundings::read(&worktree, &folder, true, &mask);
        shelf.begin(Beginning { at: now(), request, agent, source: "replay", session, surroundings }, mask)
    });
    let (record, patience) = (record.await?, Duration::from_secs(data.config()?.limits.unattended_seconds.into()));
    let outcome = timeout(patience, conversation.hold(said)).await.unwrap_or(Err(Problem::Hung(agent)));
    for (n, (_, check)) in checks.iter().enumerate().filter(|_| outcome.is_ok()) {
        let status = recheck(check, n, &moved, &mut conversation, patience).await;
        let now = status.map_or(Proof::Unknown, |status| if status == 0 { Proof::Pass } else { Proof::Fail });
        report.checks.push(Recheck { command: script_of(&check.command), before: check.result, now });
    }
    // A check that fails now, and is not known to have failed then, is not the same.
    let differs = |check: &Recheck| {
        check.before != check.now
            && (check.now == Proof::Fail || check.before == Proof::Fail && check.now == Proof::Pass)
    };
    let is_shown = report.checks.iter().any(|check| check.before != Proof::Unknown)
        && report.checks.iter().all(|check| check.now != Proof::Unknown);
    report.same =
        if outcome.is_err() || report.checks.iter().any(differs) { Some(false) } else { is_shown.then_some(true) };
    let state = if outcome.is_ok() { TaskState::Completed } else { TaskState::Failed };
    (report.state, report.problem, report.denied) =
        (Some(state), outcome.err().map(|problem| problem.describe(lang)), conversation.denied);
    let finish = move || {
        record.record_all(conversation.happenings)?;
        record.end(now(), state, None).and_then(|()| record.publish(now())).map(|()| record.manifest().summary.id)
    };
    Ok(Replay { run: Some(blocking(finish).await?), ..report })
}
