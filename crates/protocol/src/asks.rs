//! An ask is a worker waiting for a person.

use crate::{AskId, BotId, Deed, InboxRow, Millis, SessionId};
use serde::{Deserialize, Serialize};
use text::Lang;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AskKind {
    Command,
    Edit,
    #[default]
    Tool,
    Question,
    Plan,
    /// The host's own: one of its tools would change the vault.
    Organise,
    Inbox,
}

/// What a lock screen or a menu shows without cutting it.
const BRIEF_LETTERS: usize = 120;

impl AskKind {
    pub fn wanted(self, lang: Lang) -> &'static str {
        match self {
            Self::Command => lang.wants_to_run(),
            Self::Edit => lang.wants_to_edit(),
            Self::Tool => lang.wants_a_tool(),
            Self::Question => lang.has_a_question(),
            Self::Plan => lang.has_a_plan(),
            Self::Organise => lang.wants_to_organise(),
            Self::Inbox => lang.has_a_proposal(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    pub id: AskId,
    pub bot: BotId,
    pub session: SessionId,
    pub at: Millis,
    pub kind: AskKind,
    /// One line of plain text, for lists.
    pub summary: String,
    /// The summary leaves out nothing that could do harm.
    #[serde(default)]
    pub is_plain: bool,
    /// The agent's own account of why; not to be trusted.
    pub reason: String,
    /// The whole request as sanitised HTML.
    pub html: String,
    pub questions: Vec<Question>,
    pub deeds: Vec<Deed>,
    pub rows: Vec<InboxRow>,
    /// Exactly what "Always" would store. Empty when it is not offered.
    pub always: Vec<Grant>,
}

impl Ask {
    /// Whether Allow may be offered beside the summary alone, without the card.
    pub fn is_answerable_from_summary(&self) -> bool {
        self.is_plain && self.summary.chars().count() <= BRIEF_LETTERS
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub choices: Vec<Choice>,
    pub multiple: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub description: String,
}

/// Something that one bot may do without asking.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grant {
    /// A permission rule that Claude Code proposed and enforces, such as `Bash(git init *)`.
    Rule(String),
    /// Exactly this command, run in the bot's folder.
    Command(String),
    /// Writing this one file: relative to the bot's folder, or absolute when outside it.
    EditFile(String),
}

impl Grant {
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Rule(rule) => rule.clone(),
            Self::Command(command) => lang.grant_command(command),
            Self::EditFile(path) => lang.grant_edit(path),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Allow,
    Always,
    /// With a reason for the agent, which may be empty.
    Deny(String),
    /// One answer per question.
    Answers(Vec<String>),
    /// The rows of an Inbox proposal that are accepted, as the person left them.
    Rows(Vec<InboxRow>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Settlement {
    Answered(Verdict),
    /// The agent no longer needs an answer.
    Withdrawn,
    /// The worker that asked is gone.
    Expired,
}

impl Settlement {
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Answered(Verdict::Allow) => lang.allowed().into(),
            Self::Answered(Verdict::Always) => lang.always_allowed().into(),
            Self::Answered(Verdict::Deny(reason)) if reason.is_empty() => lang.denied().into(),
            Self::Answered(Verdict::Deny(reason)) => lang.denied_because(reason),
            Self::Answered(Verdict::Answers(answers)) => lang.answered(&answers.join(" / ")),
            Self::Answered(Verdict::Rows(rows)) => lang.accepted_rows(&rows.len()),
            Self::Withdrawn => lang.withdrawn().into(),
            Self::Expired => lang.expired().into(),
        }
    }
}
