//! The items of a conversation. Their JSON is also the stored format: add to it, never rename.

use crate::{
    AskKind, ChangeSummary, JournalEntry, Message, Millis, Problem, Remedy, RunOutcome, SessionId, Settlement,
};
use serde::{Deserialize, Serialize};
use text::Lang;

/// `P` is how an agent's prose is held: markdown in the store, [`Prose`] on screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item<P = Prose> {
    /// Its place in the session, from 1.
    pub n: u32,
    pub at: Millis,
    pub body: Body<P>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Body<P = Prose> {
    User(Message),
    Answer(P),
    Thinking(P),
    Tools(ToolRun),
    Subagent(Subagent),
    Tasks(Vec<Task>),
    /// What a turn that has no snapshots wrote, as paths from the vault root.
    Files(Vec<String>),
    Changed(ChangeSummary),
    /// The title of a to-do that the turn left.
    LeftTodo(String),
    Organised(JournalEntry),
    /// What a routine said in a session of its own.
    Ran(Ran, P),
    Settled(AskKind, String, Settlement),
    Problem(Problem, Remedy),
    Note(Note),
    /// What a workflow says of itself, in the language of its request.
    Remark(String),
}

impl<P> Body<P> {
    pub fn map_prose<Q>(self, convert: impl FnOnce(P) -> Q) -> Body<Q> {
        match self {
            Self::Answer(prose) => Body::Answer(convert(prose)),
            Self::Thinking(prose) => Body::Thinking(convert(prose)),
            Self::User(message) => Body::User(message),
            Self::Tools(run) => Body::Tools(run),
            Self::Subagent(subagent) => Body::Subagent(subagent),
            Self::Tasks(tasks) => Body::Tasks(tasks),
            Self::Files(paths) => Body::Files(paths),
            Self::Changed(summary) => Body::Changed(summary),
            Self::Organised(entry) => Body::Organised(entry),
            Self::Ran(ran, prose) => Body::Ran(ran, convert(prose)),
            Self::LeftTodo(title) => Body::LeftTodo(title),
            Self::Settled(kind, summary, settlement) => Body::Settled(kind, summary, settlement),
            Self::Problem(problem, remedy) => Body::Problem(problem, remedy),
            Self::Note(note) => Body::Note(note),
            Self::Remark(words) => Body::Remark(words),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ran {
    pub routine: String,
    pub session: SessionId,
    pub outcome: RunOutcome,
}

/// Markdown as blocks of sanitised HTML.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prose {
    /// How many of the blocks that the client already has stay; `blocks` replaces the rest.
    pub keep: usize,
    /// How many bytes of the next block stay too. The first of `blocks` goes on from there.
    pub keep_bytes: usize,
    pub blocks: Vec<String>,
    /// The markdown, once it has stopped streaming.
    pub source: Option<String>,
}

impl Prose {
    /// Brings all of the blocks up to date with a later frame.
    pub fn patch(&mut self, Self { keep, keep_bytes, mut blocks, source }: Self) {
        if let Some((rest, start)) = blocks.first_mut().zip(self.blocks.get(keep)) {
            rest.insert_str(0, start.get(..keep_bytes).unwrap_or_default());
        }
        self.blocks.truncate(keep);
        self.blocks.extend(blocks);
        (self.keep, self.source) = (self.keep.min(keep), source);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ToolKind {
    Read,
    Edit,
    Run,
    Search,
    Fetch,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorkStatus {
    Running,
    Done,
    Failed,
    /// Its turn or its worker ended first.
    Cut,
}

/// Consecutive tool calls, folded to one line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolRun {
    pub calls: u32,
    pub ended: u32,
    pub failed: u32,
    pub cut: u32,
    pub files: u32,
    pub millis: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub kind: ToolKind,
    pub title: String,
    pub status: WorkStatus,
    pub output_bytes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subagent {
    pub title: String,
    pub status: WorkStatus,
    /// Grows with its transcript.
    pub steps: u32,
    /// It is a workflow's role, and not the agent's own helper.
    #[serde(default)]
    pub is_role: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TaskStatus {
    Pending,
    Active,
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub title: String,
    pub status: TaskStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    Stopped,
    Compacted,
    /// The CLI no longer had this conversation, and was given its latest messages instead.
    Restarted,
    Forked,
    FromTerminal,
    ToTerminal,
    InWorktree,
    WorktreeRemoved,
}

impl Note {
    pub fn describe(self, lang: Lang) -> &'static str {
        match self {
            Self::Stopped => lang.note_stopped(),
            Self::Compacted => lang.note_compacted(),
            Self::Restarted => lang.note_restarted(),
            Self::Forked => lang.note_forked(),
            Self::FromTerminal => lang.note_from_terminal(),
            Self::ToTerminal => lang.note_to_terminal(),
            Self::InWorktree => lang.note_in_worktree(),
            Self::WorktreeRemoved => lang.note_worktree_removed(),
        }
    }
}

/// A stretch of a conversation, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub items: Vec<Item>,
    pub has_earlier: bool,
}
