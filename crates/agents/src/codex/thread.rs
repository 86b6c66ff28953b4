//! Opening a Codex thread, and the responses to our calls.

use super::Codex;
use crate::{COMPACT, Ending, Event, Launch, Output, TOOL_SERVER, launch::TOOL_WAIT_SECONDS, wire::Fields};
use protocol::{Agent, Mode, Model, Problem, Suggestion};
use serde_json::{Value, json};

/// Sent on resume too, which would otherwise forget the sandbox and the configuration.
fn thread_parameters(launch: &Launch) -> Value {
    let read_only = launch.restriction() == Some(Mode::ReadOnly);
    let trusted = launch.loads_folder();
    // Naming each folder's trust also keeps Codex from writing it into the user's own config.toml.
    let levels =
        launch.folder.ancestors().take_while(|level| *level == launch.folder || level.starts_with(&launch.vault));
    let trust = json!({"trust_level": if trusted { "trusted" } else { "untrusted" }});
    let projects: Value = levels.map(|level| (level.to_string_lossy(), trust.clone())).collect();
    // With any path denied, no command leaves the sandbox: not by the user's own allow rules, and not when a person
    // approves it, so it has no network. Only a session that must never act unasked can afford that.
    let is_strict = launch.restriction().is_some() || launch.always_asks || launch.is_disposable;
    let permissions = if is_strict {
        let denied: Value = launch.private.iter().map(|path| (path.to_string_lossy(), "deny")).collect();
        json!({"extends": if launch.is_disposable { ":workspace" } else { ":read-only" }, "filesystem": denied})
    } else {
        let readable = launch.public.iter().map(String::as_str).chain([":minimal"]);
        json!({"filesystem": readable.map(|path| (path, "read")).collect::<Value>()})
    };
    let mut config = json!({
        "permissions.folderbot": permissions,
        "default_permissions": "folderbot",
        "projects": projects,
        "project_doc_fallback_filenames": ["CLAUDE.md"],
        "tools.update_plan.enabled": true,
        // Called from code, a tool that waits for a person would let the turn run on without it.
        "features.code_mode.direct_only_tool_namespaces": [format!("mcp__{TOOL_SERVER}")],
        "features.default_mode_request_user_input": true,
    });
    if !trusted {
        config["project_doc_max_bytes"] = 0.into();
    }
    json!({
        "cwd": launch.folder,
        // Every write leaves this sandbox only through a request, which the host or a person answers.
        "permissions": "folderbot",
        "approvalPolicy": if read_only { "never" } else if launch.always_asks { "untrusted" } else { "on-request" },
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

/// Codex skips a hook in silence until its hash is trusted. The person has trusted the folder's, and only those.
fn trusting_hooks(folders: &[Value]) -> Value {
    let hooks = folders.iter().flat_map(|folder| folder.list("hooks")).filter(|hook| hook["source"] == "project");
    let state: Value = hooks.map(|hook| (hook.text("key"), json!({"trusted_hash": hook["currentHash"]}))).collect();
    json!({"hooks.state": state})
}

/// Outside tools run beyond the sandbox, and the user may have approved them for good.
fn without_outside_tools(config: &Value) -> Value {
    let names = config["mcp_servers"].as_object().into_iter().flat_map(|servers| servers.keys());
    let servers: Value = names.map(|name| (name, json!({"enabled": false}))).collect();
    json!({"mcp_servers": servers, "features.apps": false, "features.plugins": false})
}

impl Codex {
    fn open_thread(&mut self, out: &mut Output) {
        let mut parameters = thread_parameters(&self.launch);
        if self.learned_config.is_none() {
            if self.launch.restriction() == Some(Mode::ReadOnly) {
                return self.call("config/read", json!({}), out);
            }
            // Hooks can be listed only for a thread, so a folder that may have some first gets a throwaway one.
            if self.launch.loads_folder() && !self.launch.folder_config.files.is_empty() {
                parameters["ephemeral"] = true.into();
                return self.call("thread/start", parameters, out);
            }
        }
        for (key, value) in self.learned_config.get_or_insert_default().as_object().into_iter().flatten() {
            parameters["config"][key] = value.clone();
        }
        // The host guards its own tools.
        if !self.launch.tools_url.is_empty() {
            parameters["config"]["mcp_servers"][TOOL_SERVER] = json!({
                "url": self.launch.tools_url,
                "http_headers": {"Authorization": format!("Bearer {}", self.launch.token)},
                "default_tools_approval_mode": "approve",
                "tool_timeout_sec": TOOL_WAIT_SECONDS,
            });
        }
        if let Some(thread) = &self.launch.resume {
            parameters["threadId"] = thread.as_str().into();
            parameters["excludeTurns"] = true.into();
        }
        let method = match (&self.launch.resume, &self.launch.fork_at) {
            (None, _) => "thread/start",
            (Some(_), None) => "thread/resume",
            (Some(_), Some(turn)) => {
                parameters["lastTurnId"] = json!(Some(turn).filter(|turn| !turn.is_empty()));
                "thread/fork"
            }
        };
        self.call(method, parameters, out);
    }

    pub(super) fn response(&mut self, method: &str, message: &Value, out: &mut Output) {
        let (result, error) = (&message["result"], message["error"]["message"].as_str());
        let fail = |problem| Event::TurnEnded(Ending::Failed(problem));
        match (method, error) {
            ("initialize", None) => {
                self.version = result.text("userAgent").split(['/', ' ']).nth(1).unwrap_or_default().into();
                out.lines.push(json!({"method": "initialized"}));
                // A key in the environment does not sign the server in by itself.
                match self.api_key() {
                    Some(key) => self.call("account/login/start", json!({"type": "apiKey", "apiKey": key}), out),
                    None => self.call("account/read", json!({}), out),
                }
            }
            ("account/read", None) if super::needs_login(result) => {
                out.emit(fail(Problem::LoggedOut(Agent::Codex)));
            }
            ("account/read", _) | ("account/login/start", None) => self.open_thread(out),
            ("thread/start", None) if self.learned_config.is_none() => {
                self.call("hooks/list", json!({"threadId": result["thread"]["id"]}), out);
                self.call("thread/unsubscribe", json!({"threadId": result["thread"]["id"]}), out);
            }
            ("hooks/list", _) => {
                self.learned_config = Some(trusting_hooks(result.list("data")));
                self.open_thread(out);
            }
            ("config/read", None) => {
                self.learned_config = Some(without_outside_tools(&result["config"]));
                self.open_thread(out);
            }
            ("thread/start" | "thread/resume" | "thread/fork", None) => {
                (self.thread, self.model) = (result["thread"].string("id"), result.string("model"));
                out.emit(Event::Ready);
                self.call("model/list", json!({}), out);
                self.call("skills/list", json!({"cwds": [self.launch.folder]}), out);
            }
            ("thread/resume", Some(error)) if error.contains("no rollout found") => out.emit(Event::Forgotten),
            ("model/list", None) => out.emit(Event::Models(models(result.list("data")))),
            ("skills/list", None) => out.emit(Event::Commands(commands(result.list("data")))),
            // The session works without these.
            ("model/list" | "skills/list" | "turn/interrupt" | "thread/unsubscribe", _) | (_, None) => {}
            (_, Some(error)) => out.emit(fail(Problem::Crashed(Agent::Codex, error.into()))),
        }
    }
}
