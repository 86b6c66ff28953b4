//! The decoders, on lines recorded from Claude Code 2.1.358 and Codex 0.177.4 with a scripted model.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use agents::{Always, Change, Dialect, Ending, Event, Launch, Output, Request, Step, Subject, dialect};
use protocol::{Agent, Problem, Settings, Verdict};
use serde_json::{Value, json};

fn started(agent: Agent) -> Box<dyn Dialect> {
    dialect(Launch { settings: Settings { agent, ..Settings::default() }, ..Launch::default() })
}

fn replay(agent: Agent, name: &str) -> (Box<dyn Dialect>, Vec<Event>) {
    let path = format!("tests/transcripts/{}/{name}.jsonl", agent.key());
    let (lines, mut dialect, mut out) = (std::fs::read_to_string(path).unwrap(), started(agent), Output::default());
    if agent == Agent::Codex {
        // Only notifications were kept, so the three calls that open the thread are answered here.
        let thread = lines
            .lines()
            .find_map(|line| serde_json::from_str::<Value>(line).unwrap()["params"].get("threadId").cloned());
        dialect.open(&mut out);
        (1..=3).for_each(|id| _ = dialect.receive(&json!({"id": id, "result": {"thread": {"id": thread}}}), &mut out));
    }
    lines.lines().for_each(|line| dialect.receive_line(line, &mut out));
    assert!(!out.events.iter().any(|event| matches!(event, Event::Unknown(_))), "{:?}", out.events);
    (dialect, out.events)
}

fn endings(agent: Agent, name: &str) -> Vec<Ending> {
    replay(agent, name)
        .1
        .into_iter()
        .filter_map(|event| if let Event::TurnEnded(ending) = event { Some(ending) } else { None })
        .collect()
}

fn requests(events: &[Event]) -> Vec<&Request> {
    events.iter().filter_map(|event| if let Event::Ask(request) = event { Some(request) } else { None }).collect()
}

/// What the main agent's deltas leave on screen.
fn streamed(events: &[Event]) -> String {
    events.iter().fold(String::new(), |text, event| match event {
        Event::Step { subagent: None, step: Step::Delta(delta) } => text + delta,
        Event::Step { step: Step::Retract, .. } => String::new(),
        _ => text,
    })
}

#[test]
fn deltas_add_up_to_the_answer_even_after_a_dropped_stream() {
    for (agent, name) in
        [(Agent::Claude, "plain-answer"), (Agent::Claude, "stream-dropped"), (Agent::Codex, "error-stream-cut-once")]
    {
        let events = replay(agent, name).1;
        assert!(events.contains(&Event::Step { subagent: None, step: Step::Text(streamed(&events)) }), "{name}");
    }
}

#[test]
fn a_result_marked_success_can_be_a_failure() {
    assert_eq!(endings(Agent::Claude, "auth-401"), [Ending::Failed(Problem::LoggedOut(Agent::Claude))]);
    let limit = Ending::Failed(Problem::Limit(Some(1_798_888_150_000)));
    assert_eq!(endings(Agent::Claude, "rate-limit-subscription"), [Ending::Completed, limit]);
    assert_eq!(replay(Agent::Claude, "session-resume-unknown").1, [Event::Forgotten]);
}

#[test]
fn codex_failures_are_told_apart() {
    assert_eq!(endings(Agent::Codex, "error-401")[0], Ending::Failed(Problem::LoggedOut(Agent::Codex)));
    assert!(matches!(endings(Agent::Codex, "error-429-usage-limit")[0], Ending::Failed(Problem::Limit(_))));
}

#[test]
fn an_interrupt_withdraws_its_request_and_is_no_fault() {
    for (agent, name) in [(Agent::Claude, "interrupt-pending-approval"), (Agent::Codex, "interrupt-during-approval")] {
        let (mut dialect, events) = replay(agent, name);
        let (id, mut out) = (&requests(&events)[0].id, Output::default());
        assert!(
            events.contains(&Event::AskWithdrawn(id.clone()))
                && events.contains(&Event::TurnEnded(Ending::Interrupted)),
            "{name}"
        );
        dialect.answer(id, &Verdict::Allow, &mut out);
        assert!(out.lines.is_empty());
    }
}

#[test]
fn a_subagents_words_are_its_own_and_it_keeps_the_session_busy() {
    for (agent, name, report) in
        [(Agent::Claude, "subagent-background", "sub report"), (Agent::Codex, "subagent", "child report")]
    {
        let events = replay(agent, name).1;
        let reported = events.iter().position(
            |event| matches!(event, Event::Step { subagent: Some(_), step: Step::Text(text) } if text == report),
        );
        let ended = events
            .iter()
            .position(|event| matches!(event, Event::Step { step: Step::SubagentEnded { ok: true, .. }, .. }));
        let idle = events.iter().position(|event| *event == Event::Busy(false));
        assert!(reported.unwrap() < ended.unwrap() && ended < idle, "{name}");
    }
}

#[test]
fn always_passes_on_rules_and_never_a_mode_or_a_folder() {
    let (mut dialect, events) = replay(Agent::Claude, "approval-allow-deny");
    let ([write, remove, ..], mut out) = (&requests(&events)[..], Output::default()) else { panic!("{events:?}") };
    assert_eq!([&write.always, &remove.always], [&Always::Exactly, &Always::Rules(vec!["Bash(rm a.md)".into()])]);
    [write, remove].iter().for_each(|request| dialect.answer(&request.id, &Verdict::Always, &mut out));
    let said = json!(out.lines).to_string();
    assert!(
        said.contains("addRules")
            && !["setMode", "addDirectories", "localSettings"].iter().any(|word| said.contains(word)),
        "{said}"
    );
}

#[test]
fn codex_requests_show_what_they_would_do() {
    let events = replay(Agent::Codex, "approval-file-change").1;
    let Subject::Edit(changes) = &requests(&events)[0].subject else { panic!("{events:?}") };
    let changes: Vec<&Change> = changes.iter().map(|file| &file.change).collect();
    assert_eq!(changes, [&Change::Write("hello\n".into()), &Change::Patch("@@ -1 +1 @@\n-old\n+new\n".into())]);
    let events = replay(Agent::Codex, "mcp-approval").1;
    assert!(
        matches!(&requests(&events)[0].subject, Subject::Tool { name, input, .. } if name == "vault hold" && input.contains("secs"))
    );
}

#[test]
fn unknown_lines_are_kept_and_unknown_requests_are_answered() {
    let unknown = [
        (Agent::Claude, r#"{"type":"control_request","request_id":"1","request":{"subtype":"new"}}"#),
        (Agent::Codex, r#"{"id":1,"method":"new"}"#),
    ];
    for (agent, request) in unknown {
        let (mut dialect, mut out) = (started(agent), Output::default());
        ["not json", "[1]", "\n", request].iter().for_each(|line| dialect.receive_line(line, &mut out));
        assert_eq!(out.events[..2], [Event::Unknown("not json".into()), Event::Unknown("[1]".into())]);
        assert!(json!(out.lines).to_string().contains("unsupported"));
    }
}
