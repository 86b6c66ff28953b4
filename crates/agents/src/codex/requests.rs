//! Codex's approvals and questions, and our decisions on them.

use super::Codex;
use crate::{
    Always, Change, Event, FileChange, Output, Request, Subject,
    wire::{Fields, other_fields, question},
};
use protocol::Verdict;
use serde_json::{Value, json};

/// What a command request says about itself rather than about the command.
const BOOKKEEPING: [&str; 12] = [
    "kind",
    "threadId",
    "turnId",
    "itemId",
    "approvalId",
    "environmentId",
    "startedAtMs",
    "reason",
    "command",
    "commandActions",
    "proposedExecpolicyAmendment",
    "availableDecisions",
];

pub enum Pending {
    Approval(Value),
    ToolCall(Value),
    Permissions(Value, Value),
    /// With each question's id.
    Questions(Value, Vec<String>),
    LooseQuestions(Vec<String>),
    Plan,
}

impl Pending {
    /// `None` when the server is not waiting for a response.
    pub fn rpc_id(&self) -> Option<&Value> {
        match self {
            Self::Approval(id) | Self::ToolCall(id) | Self::Permissions(id, _) | Self::Questions(id, _) => Some(id),
            Self::LooseQuestions(_) | Self::Plan => None,
        }
    }
}

fn file_changes(change: &Value) -> Vec<FileChange> {
    let (path, diff) = (change.text("path").into(), change.string("diff"));
    match (change["kind"].text("type"), change["kind"]["move_path"].as_str()) {
        ("add", _) => vec![FileChange { path, change: Change::Write(diff) }],
        ("delete", _) => vec![FileChange { path, change: Change::Delete(diff) }],
        (_, None) => vec![FileChange { path, change: Change::Patch(diff) }],
        (_, Some(to)) => vec![
            FileChange { path, change: Change::Delete(String::new()) },
            FileChange { path: to.into(), change: Change::Patch(diff) },
        ],
    }
}

impl Codex {
    pub(super) fn raise(&mut self, id: String, pending: Pending, subject: Subject, reason: &str, out: &mut Output) {
        // Codex's own lasting approval would write to the user's rules, so the host keeps it instead.
        let exact = matches!(&subject, Subject::Edit(_))
            || matches!(&subject, Subject::Command { options, .. } if options.is_empty());
        let always = if exact { Always::Exactly } else { Always::Never };
        self.requests.insert(id.clone(), pending);
        out.emit(Event::Ask(Request { id, reason: reason.into(), subject, always }));
    }

    pub(super) fn server_request(&mut self, id: &Value, method: &str, params: &Value, out: &mut Output) -> bool {
        let tool = |name: &str, input: &Value| Subject::Tool {
            name: name.into(),
            title: name.into(),
            input: format!("{input:#}"),
        };
        let (pending, subject) = match method {
            "item/commandExecution/requestApproval" => {
                let at_home = params["cwd"].as_str() == self.launch.folder.to_str();
                let options = other_fields(params, &[&BOOKKEEPING[..], if at_home { &["cwd"] } else { &[] }].concat());
                (Pending::Approval(id.clone()), Subject::Command { command: params.string("command"), options })
            }
            "item/fileChange/requestApproval" => {
                let subject = match self.patches.get(params.text("itemId")) {
                    Some(item) => Subject::Edit(item.list("changes").iter().flat_map(file_changes).collect()),
                    None => tool("apply_patch", params),
                };
                (Pending::Approval(id.clone()), subject)
            }
            "item/permissions/requestApproval" => (
                Pending::Permissions(id.clone(), params["permissions"].clone()),
                tool("request_permissions", &params["permissions"]),
            ),
            "mcpServer/elicitation/request" if params["_meta"]["codex_approval_kind"] == "mcp_tool_call" => {
                let name = format!("{} {}", params.text("serverName"), params["_meta"].text("tool_name"));
                (Pending::ToolCall(id.clone()), tool(&name, &params["_meta"]["tool_params"]))
            }
            "item/tool/requestUserInput" => {
                let asked = params.list("questions").iter();
                let ids = asked.clone().map(|asked| asked.string("id")).collect();
                (
                    Pending::Questions(id.clone(), ids),
                    Subject::Questions(asked.map(|asked| question(asked.text("question"), asked)).collect()),
                )
            }
            _ => {
                // Left unanswered, it would hold the turn for ever.
                out.lines.push(json!({"id": id, "error": {"code": -32601, "message": "unsupported"}}));
                return false;
            }
        };
        self.raise(id.to_string(), pending, subject, params.text("reason"), out);
        true
    }

    pub(super) fn decide(&mut self, pending: Pending, verdict: &Verdict, out: &mut Output) {
        let (allowed, reason, answers) = match verdict {
            Verdict::Allow | Verdict::Always => (true, "", &[][..]),
            Verdict::Deny(reason) => (false, reason.as_str(), &[][..]),
            Verdict::Answers(answers) => (true, "", &answers[..]),
        };
        // A refusal cannot carry words, so they join the turn as a message, ahead of it.
        if !reason.is_empty() {
            self.say(&format!("The user declined this: {reason}"), out);
        }
        let decision = if allowed { "accept" } else { "decline" };
        let result = match &pending {
            Pending::Approval(_) => json!({"decision": decision}),
            Pending::ToolCall(_) => json!({"action": decision, "content": {}}),
            Pending::Permissions(_, wanted) => {
                json!({"permissions": if allowed { wanted.clone() } else { json!({}) }, "scope": "turn"})
            }
            Pending::Questions(_, ids) => {
                json!({"answers": ids.iter().zip(answers).map(|(id, answer)| (id, json!({"answers": [answer]}))).collect::<Value>()})
            }
            Pending::LooseQuestions(asked) if allowed => {
                let lines: Vec<String> =
                    asked.iter().zip(answers).map(|(asked, answer)| format!("{asked} {answer}")).collect();
                self.say(&lines.join("\n"), out);
                Value::Null
            }
            Pending::Plan if allowed => {
                self.planning = false;
                self.say("Implement the plan.", out);
                Value::Null
            }
            Pending::LooseQuestions(_) | Pending::Plan => Value::Null,
        };
        out.lines.extend(pending.rpc_id().map(|id| json!({"id": id, "result": result})));
    }
}
