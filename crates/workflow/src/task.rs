//! What both workflows keep of the task, and the words that both end with.

use crate::{Action, Changes, Role, Turn, form::Form};
use formats::reports::section;
use protocol::Mode;
use serde::{Deserialize, Serialize};
use text::Lang;

/// From which a warning is given, compacting is suggested, and it is done.
const CONTEXT_PERCENTS: [u8; 3] = [70, 80, 85];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    Aside(String),
    Markdown(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub request: String,
    /// The end of the conversation before it, which a fresh role has not heard.
    pub earlier: String,
    /// The session's. The host keeps these two up to date.
    pub mode: Mode,
    pub is_trusted: bool,
    /// Main's.
    pub context_percent: u8,
    /// For the host to show and take away.
    pub remarks: Vec<Remark>,
    pub(crate) changes: Changes,
    /// Files whose changes were taken back since a writing role last heard.
    pub(crate) undone: Vec<String>,
    /// The latest report of a role that writes, and the latest review.
    pub(crate) report: String,
    pub(crate) review: String,
}

/// A report, or what it still lacked after its retry.
pub type Report = Result<String, String>;

pub fn listed<T: std::fmt::Display>(all: impl IntoIterator<Item = T>) -> String {
    all.into_iter().map(|item| format!("- {item}\n")).collect()
}

/// So that it stays text in markdown.
pub fn code(text: &str) -> String {
    format!("`{}`", text.replace(['`', '\n'], " "))
}

impl Task {
    pub fn new(request: String, earlier: String, mode: Mode, context_percent: u8) -> Self {
        Self { request, earlier, mode, context_percent, ..Self::default() }
    }

    pub fn lang(&self) -> Lang {
        if self.request.contains(text::is_hangul) { Lang::Ko } else { Lang::En }
    }

    pub(crate) fn say(&mut self, words: impl Into<String>) {
        self.remarks.push(Remark::Aside(words.into()));
    }

    pub(crate) fn is_full(&self) -> bool {
        self.context_percent >= CONTEXT_PERCENTS[2]
    }

    pub(crate) fn note_context(&mut self, percent: u8) {
        let level = |percent| CONTEXT_PERCENTS.iter().filter(|from| percent >= **from).count();
        match (level(std::mem::replace(&mut self.context_percent, percent)), level(percent)) {
            (0, 1) => self.say(self.lang().context_filling(&percent)),
            (..2, 2..) => self.say(self.lang().context_suggest(&percent)),
            _ => {}
        }
    }

    pub(crate) fn to_reviewer(&self, research: &str, plan: &str) -> Turn {
        let fields = [
            ("GOAL", "Judge for yourself whether the finished change does what was asked."),
            ("ORIGINAL_REQUEST", &self.request),
            ("RESEARCH_REPORT", research),
            ("IMPLEMENTATION_PLAN", plan),
            ("ACTUAL_DIFF", &self.changes.diff),
            ("VERIFICATION_EVIDENCE", &listed(&self.changes.commands)),
        ];
        Turn::new(Role::Reviewer, "review", &fields, Form::Review)
    }

    pub(crate) fn stop(&self, why: &str) -> Action {
        Action::Finish(Some(format!("**{why}**")))
    }

    /// The files and the checks in it are the host's account, not the agent's. `more` goes under Verification.
    pub(crate) fn summary(&self, headline: &str, more: &str) -> String {
        let (lang, own) = (self.lang(), |title| section(&self.report, title).unwrap_or_default());
        let checks = listed(&self.changes.checks) + more;
        let verdict = Form::Review
            .choice(&self.review)
            .map(|verdict| format!("{}: {verdict}\n\n", lang.run_verdict()))
            .unwrap_or_default();
        let from_review = |title| {
            section(&self.review, title)
                .unwrap_or_default()
                .split("VERDICT")
                .next()
                .unwrap_or_default()
                .trim_end_matches(['*', '#', ' '])
        };
        let mut risks = Vec::from([own("Remaining risks"), from_review("Residual Risks")].map(str::trim));
        risks.dedup();
        let sections = [
            (lang.run_result(), section(&self.report, "Result").unwrap_or(&self.report).into()),
            (lang.run_files(), listed(self.changes.files.keys().map(|path| code(path)))),
            (lang.run_verification(), if checks.is_empty() { lang.nothing_verified().into() } else { checks }),
            (lang.phase_review(), verdict + from_review("Findings")),
            (lang.remaining_risks(), risks.join("\n\n")),
        ];
        let body = sections.map(|(title, text): (_, String)| {
            format!(
                "\n\n## {title}\n\n{}",
                Some(text.trim()).filter(|text| !text.is_empty()).unwrap_or(lang.run_none())
            )
        });
        format!("**{headline}**{}", body.concat())
    }
}
