//! What a run asks of the host, and what it hears back. All of it is stored as JSON: add to it, never rename.

use crate::{form::Form, progress::Entry};
use protocol::{Question, Verdict};
use serde::{Deserialize, Serialize};
use spring::{Check, Layer, PlannedFile, Profile, Violation, tools::ToolRun};
use std::collections::BTreeMap;
use text::Lang;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// The session's own agent, with its conversation. Every other role begins afresh.
    Main,
    Triage,
    Researcher,
    Brainstorm,
    Planner,
    Layer(Layer),
    RootCause,
    Reviewer,
}

impl Role {
    /// The name of its prompt.
    pub fn prompt(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Triage => "triage",
            Self::Researcher => "researcher",
            Self::Brainstorm => "brainstorm",
            Self::Planner => "planner",
            Self::Layer(_) => "layer",
            Self::RootCause => "root-cause",
            Self::Reviewer => "reviewer",
        }
    }

    /// Its name in a run bundle.
    pub fn key(self) -> &'static str {
        if let Self::Layer(layer) = self { layer.key() } else { self.prompt() }
    }

    pub fn name(self, lang: Lang) -> String {
        match self {
            Self::Main => lang.phase_implement().into(),
            Self::Layer(layer) => lang.role_layer(&layer.key()),
            other => protocol::role_name(other.key(), lang).into(),
        }
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Main | Self::Layer(_))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub role: Role,
    /// The prompts and notes that go before the hand-off, by name.
    pub guides: Vec<String>,
    pub handoff: String,
    pub(crate) form: Form,
    pub(crate) is_retry: bool,
    /// Files that are another agent's.
    pub(crate) barred: Vec<String>,
}

impl Turn {
    /// Its fields are set apart by blank lines, and those that are empty say so.
    pub(crate) fn new(role: Role, item: &str, fields: &[(&str, &str)], form: Form) -> Self {
        let field = |(name, value): &(&str, &str)| match value.trim() {
            "" => format!("{name}: none"),
            value if value.contains('\n') || value.starts_with("- ") => format!("{name}:\n{value}"),
            value => format!("{name}: {value}"),
        };
        let handoff = Vec::from_iter(
            [("WORK_ITEM", item)].iter().chain(fields).chain(&[("EXPECTED_OUTPUT", &*form.describe())]).map(field),
        )
        .join("\n\n");
        Self { role, guides: vec![role.prompt().into()], handoff, form, is_retry: false, barred: Vec::new() }
    }

    pub(crate) fn plain(text: &str) -> Self {
        Self {
            role: Role::Main,
            guides: Vec::new(),
            handoff: text.into(),
            form: Form::Free,
            is_retry: false,
            barred: Vec::new(),
        }
    }

    /// It is what a person typed, or a command.
    pub fn is_plain(&self) -> bool {
        self.form == Form::Free
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// Markdown to approve.
    Plan(String),
    Questions(Vec<Question>),
    /// A question on the side, which a typed message does not answer.
    Offer(Question),
    /// Commands that the host itself would run.
    Commands(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Job {
    /// With what to check for violations that are there already.
    Survey {
        check: Check,
        save: bool,
    },
    Preflight(Vec<PlannedFile>),
    SavePlan(String),
    /// By the profile as it was before any agent could edit it.
    Verify(Check, Box<Profile>),
    RunTools(Vec<ToolRun>, Check),
    Record(Entry),
    /// A rule, and what the playbook is to say of it, if anything.
    Promote(String, Option<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Turn(Turn),
    Ask(Query),
    Job(Job),
    /// With its last words. There are none when main has answered by itself.
    Finish(Option<String>),
}

/// What the task has really done so far, as the host saw it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    /// With the lines added and removed in each.
    pub files: BTreeMap<String, usize>,
    pub diff: String,
    /// A line for each command, with its exit status.
    pub commands: Vec<String>,
    /// The same for each test, build, lint and type check, as it last ran.
    pub checks: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub profile: Profile,
    /// The project's classes that the request names.
    pub named: Vec<String>,
    /// How many violations of each signature are there already.
    pub before: BTreeMap<String, usize>,
    pub progress: String,
    pub playbook: String,
    pub saved_plan: String,
}

pub enum Input {
    /// A turn has ended. `undone` are the files that it should not have written.
    Answer {
        text: String,
        changes: Changes,
        undone: Vec<String>,
        context_percent: Option<u8>,
    },
    Verdict(Verdict),
    Surveyed(Box<Survey>),
    Obstacles(Vec<String>),
    /// With the tools that are due, or that have now run.
    Found(Vec<Violation>, Vec<ToolRun>),
    /// With a rule that has been broken often enough to be promoted.
    Recorded(Option<String>),
    Done,
}
