//! What a task did. This is also the JSON of a bundle's `raw/state.json`: add to it, never rename.

use crate::{Agent, Millis, ToolKind, WorkStatus};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use text::Lang;

/// Whoever is no subagent.
pub const MAIN_ROLE: &str = "main";

/// A role that the host knows, in the reader's language. Any other is its own name.
pub fn role_name(key: &str, lang: Lang) -> &str {
    match key {
        MAIN_ROLE => lang.role_main(),
        "host" => lang.role_host(),
        "triage" => lang.phase_triage(),
        "researcher" => lang.role_researcher(),
        "brainstorm" => lang.phase_brainstorm(),
        "planner" => lang.role_planner(),
        "root-cause" => lang.role_root_cause(),
        "reviewer" => lang.role_reviewer(),
        other => other,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskState {
    #[default]
    Running,
    Completed,
    Interrupted,
    Failed,
}

impl TaskState {
    pub fn describe(self, lang: Lang) -> &'static str {
        match self {
            Self::Running => lang.task_running(),
            Self::Completed => lang.task_completed(),
            Self::Interrupted => lang.task_interrupted(),
            Self::Failed => lang.task_failed(),
        }
    }
}

/// Ordered from the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Proof {
    Pass,
    Unknown,
    Fail,
}

impl Proof {
    pub fn key(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::Unknown => "UNKNOWN",
            Self::Fail => "FAIL",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckKind {
    Test,
    Build,
    Lint,
    TypeCheck,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    pub kinds: Vec<CheckKind>,
    pub command: String,
    /// Where it ran, if that is known.
    pub folder: Option<String>,
    pub result: Proof,
    /// A file was changed after it had begun.
    pub is_stale: bool,
}

impl Verification {
    pub fn describe_kinds(&self, lang: Lang) -> String {
        let name = |kind: &CheckKind| match kind {
            CheckKind::Test => lang.check_test(),
            CheckKind::Build => lang.check_build(),
            CheckKind::Lint => lang.check_lint(),
            CheckKind::TypeCheck => lang.check_types(),
        };
        Vec::from_iter(self.kinds.iter().map(name)).join(", ")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    pub role: String,
    pub agent_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallRecord {
    pub n: u32,
    pub id: String,
    pub at: Millis,
    pub ended: Option<Millis>,
    pub owner: Owner,
    pub tool: String,
    pub kind: ToolKind,
    pub summary: String,
    pub status: WorkStatus,
    pub exit_status: Option<i32>,
    pub verification: Option<Verification>,
    /// Its path in the bundle.
    pub artifact: String,
}

impl CallRecord {
    pub fn result(&self) -> &'static str {
        match (&self.verification, self.status) {
            (_, WorkStatus::Running) => "RUNNING",
            (Some(verification), _) => verification.result.key(),
            (None, WorkStatus::Done) => "COMPLETED",
            (None, WorkStatus::Failed) => "FAILED",
            (None, WorkStatus::Cut) => "UNFINISHED",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoleRecord {
    pub n: u32,
    pub id: String,
    pub role: String,
    pub model: String,
    pub task: String,
    pub at: Millis,
    pub ended: Option<Millis>,
    pub summary: String,
    /// `PASS` or `REVISE`.
    pub verdict: Option<String>,
    /// It gave a verdict, and a file was changed after it had begun.
    pub is_stale: bool,
    pub artifact: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunSummary {
    pub id: String,
    /// The bundle's folder.
    pub name: String,
    pub title: String,
    pub state: TaskState,
    pub at: Millis,
    /// Its latest event.
    pub updated: Millis,
    pub agent: Agent,
    /// Where it worked.
    pub folder: String,
    /// The worst of its checks, each as it last ran. A pass from before the last edit is unknown.
    pub verified: Option<Proof>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    pub summary: RunSummary,
    pub request: String,
    pub interventions: Vec<(Millis, String)>,
    pub model: String,
    pub version: String,
    pub branch: Option<String>,
    pub head: Option<String>,
    pub roles: Vec<RoleRecord>,
    pub calls: Vec<CallRecord>,
    pub files: Vec<String>,
    pub answer: String,
    pub hashes: BTreeMap<String, String>,
}

impl RunRecord {
    /// Each command once, as it last ran. One from before the last edit gives way to a later one of its kind.
    pub fn checks(&self) -> Vec<(&CallRecord, &Verification)> {
        let mut latest: Vec<(&CallRecord, &Verification)> = Vec::new();
        for (call, check) in self.calls.iter().filter_map(|call| Some((call, call.verification.as_ref()?))) {
            let is_same =
                |earlier: &Verification| earlier.command.replace(" 2>&1", "") == check.command.replace(" 2>&1", "");
            let is_outdated = |earlier: &Verification| {
                earlier.is_stale && !check.is_stale && earlier.kinds.iter().all(|kind| check.kinds.contains(kind))
            };
            latest.retain(|(_, earlier)| earlier.folder != check.folder || !is_same(earlier) && !is_outdated(earlier));
            latest.push((call, check));
        }
        latest
    }

    /// Who was at work, in order.
    pub fn flow(&self) -> String {
        let own = self.calls.iter().filter(|call| call.owner.agent_id.is_none()).map(|call| (call.at, MAIN_ROLE));
        let mut steps = Vec::from_iter(
            [(0, MAIN_ROLE)].into_iter().chain(own).chain(self.roles.iter().map(|role| (role.at, role.role.as_str()))),
        );
        steps.sort_by_key(|(at, _)| *at);
        steps.dedup_by_key(|(_, role)| *role);
        Vec::from_iter(steps.into_iter().map(|(_, role)| role)).join(" → ")
    }

    /// The hashed files that are not the same in both.
    pub fn drift(&self, other: &BTreeMap<String, String>) -> Vec<String> {
        let changed = self.hashes.iter().filter(|(path, hash)| other.get(*path) != Some(hash)).map(|(path, _)| path);
        changed.chain(other.keys().filter(|path| !self.hashes.contains_key(*path))).cloned().collect()
    }
}
