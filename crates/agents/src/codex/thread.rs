//! Opening a Codex thread, and the responses to our calls.

use super::Codex;
use crate::{COMPACT, Ending, Event, Launch, Output, wire::Fields};
use protocol::{Agent, Mode, Model, Problem, Suggestion};
use serde_json::{Value, json};

/// Sent on resume too, which would otherwise forget the sandbox and the configuration.
fn thread_parameters(launch: &Launch) -> Value {
    let read_only = launch.restriction() == Some(Mode::ReadOnly);
    let trusted = launch.loads_folder();
    // Naming each folder's trust also keeps Codex from writing it into the user's own config.toml.
    let levels = launch.folder.ancestors().take_while(|level| level.starts_with(&launch.vault));
    let trust = json!({"trust_level": if trusted { "trusted" } else { "untrusted" }});
    let projects: Value = levels.map(|level| (level.to_string_lossy(), trust.clone())).collect();
    // With any path denied, the user's own allow rules stop lifting the sandbox. A restricted mode needs that. In the
    // others it would make those commands fail with no way to approve them.
    let private = launch.private.iter().filter(|_| launch.restriction().is_some());
    let denied: Value = private.map(|path| (path.to_string_lossy(), "deny")).collect();
    let mut config = json!({
        "permissions.folderbot": {"extends": ":read-only", "filesystem": denied},
        "default_permissions": "folderbot",
        "projects": projects,
        "project_root_markers": [".folderbot"],
        "project_doc_fallback_filenames": ["CLAUDE.md"],
        "tools.update_plan.enabled": true,
        "features.default_mode_request_user_input": true,
    });
    if !trusted {
        config["project_doc_max_bytes"] = 0.into();
    }
    json!({
        "cwd": launch.folder,
        // Every write leaves this sandbox only through a request, which the host or a person answers.
        "permissions": "folderbot",
        "approvalPolicy": if read_only { "never" } else { "on-request" },
        "approvalsReviewer": "user",
        "model": Some(&launch.settings.model).filter(|model| !model.is_empty()),
        "developerInstructions": launch.briefing(),
        "config": config,
    })
}

fn models(listed: &[Value]) -> Vec<Model> {
    let model = |model: &Value, id: &str| Model {
        id: id.into(),
        name: model.string("displayName"),
        efforts: model
            .list("supportedReasoningEfforts")
            .iter()
            .map(|effort| effort.string("reasoningEffort"))
            .collect(),
    };
    let default = listed.iter().find(|model| model.flag("isDefault")).map(|default| model(default, ""));
    default.into_iter().chain(listed.iter().map(|listed| model(listed, listed.text("id")))).collect()
}

fn commands(folders: &[Value]) -> Vec<Suggestion> {
    let skills = folders.iter().flat_map(|folder| folder.list("skills")).filter(|skill| skill["enabled"] != false);
    let skill = |skill: &Value| {
        let name = skill.text("name");
        Suggestion { label: format!("/{name}"), detail: skill.string("description"), insert: format!("${name}") }
    };
    let compact = Suggestion { label: COMPACT.into(), detail: String::new(), insert: COMPACT.into() };
    [compact].into_iter().chain(skills.map(skill)).collect()
}

impl Codex {
    pub(super) fn response(&mut self, method: &str, message: &Value, out: &mut Output) {
        let (result, error) = (&message["result"], message["error"]["message"].as_str());
        let fail = |problem| Event::TurnEnded(Ending::Failed(problem));
        match (method, error) {
            ("initialize", None) => {
                out.lines.push(json!({"method": "initialized"}));
                self.call("account/read", json!({}), out);
            }
            ("account/read", None) if result["account"].is_null() && result.flag("requiresOpenaiAuth") => {
                out.emit(fail(Problem::LoggedOut(Agent::Codex)));
            }
            ("account/read", _) => {
                let mut parameters = thread_parameters(&self.launch);
                if let Some(thread) = &self.launch.resume {
                    parameters["threadId"] = thread.as_str().into();
                    parameters["excludeTurns"] = true.into();
                }
                self.call(if self.launch.resume.is_some() { "thread/resume" } else { "thread/start" }, parameters, out);
            }
            ("thread/start" | "thread/resume", None) => {
                (self.thread, self.model) = (result["thread"].string("id"), result.string("model"));
                out.emit(Event::Ready);
                self.call("model/list", json!({}), out);
                self.call("skills/list", json!({"cwds": [self.launch.folder]}), out);
            }
            ("thread/resume", Some(error)) if error.contains("no rollout found") => out.emit(Event::Forgotten),
            ("model/list", None) => out.emit(Event::Models(models(result.list("data")))),
            ("skills/list", None) => out.emit(Event::Commands(commands(result.list("data")))),
            ("initialize" | "thread/start" | "thread/resume" | "turn/start" | "thread/compact/start", Some(error)) => {
                out.emit(fail(Problem::Crashed(Agent::Codex, error.into())));
            }
            _ => {}
        }
    }
}
