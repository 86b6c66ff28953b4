//! Driving a workflow in a session. Whatever is lost, in a crash or with a worker, is begun again from the stored run.

use super::{Desk, Session, is_due, roles::Outgoing};
use crate::{
    cards::card,
    workflows::{Inquiry, Site, carry_out},
};
use agents::{Always, Launch, Request, Subject};
use protocol::{
    Body, CommandId, Message, Millis, Problem, Refusal, Reply, SessionId, State, ToolKind, Verdict, Waiting, Workflow,
};
use runs::Happening;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::sync::Weak;
use tokio::task::AbortHandle;
use workflow::{Action, Input, Job, Query, Remark, Role, Run, Task};

/// In place of a worker's name for an ask.
pub const FLOW_ASK: &str = "workflow";
/// Claude Code says how full its context is a moment after a turn has ended.
const CONTEXT_WAIT: Millis = 1500;
const EARLIER_BYTES: usize = 6 * 1024;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Stage {
    /// Its action is still to be carried out.
    Due,
    /// Its action is a turn, which has begun.
    Sent,
    /// Until a person says to go on, or until then.
    Paused(Option<Millis>),
}

/// Work off the engine's thread. It ends when it is dropped.
struct Errand(u64, AbortHandle);

impl Drop for Errand {
    fn drop(&mut self) {
        self.1.abort();
    }
}

/// Stored as JSON: add to it, never rename.
#[derive(Serialize, Deserialize)]
pub struct Flow {
    pub(super) run: Run,
    pub(super) message: Message,
    pub(super) stage: Stage,
    /// The turn that is due was begun once before.
    pub(super) is_repeat: bool,
    /// The last thing that the present turn has said.
    pub(super) answer: String,
    /// Those that changed files, and how many of them have been held to their bounds.
    pub(super) turns: Vec<CommandId>,
    judged: usize,
    /// When its present turn began.
    pub(super) sent_at: Millis,
    /// The messages that were waiting already when its open ask was raised.
    #[serde(skip)]
    older: Vec<CommandId>,
    #[serde(skip)]
    pub(super) outgoing: Option<Outgoing>,
    /// Main's, since its present turn began.
    #[serde(skip)]
    pub(super) context_percent: Option<u8>,
    #[serde(skip)]
    pub(super) context_deadline: Option<Millis>,
    #[serde(skip)]
    errand: Option<Errand>,
    #[serde(skip)]
    pub(super) is_unsaved: bool,
}

pub fn flow_key(session: &SessionId) -> String {
    format!("workflow/{session}")
}

impl Flow {
    pub(super) fn is_active(&self) -> bool {
        !matches!(self.stage, Stage::Paused(_))
    }

    pub(super) fn deadline(&self) -> Option<Millis> {
        if let Stage::Paused(until) = self.stage {
            until
        } else {
            self.context_deadline.filter(|_| self.errand.is_none())
        }
    }

    fn set(&mut self, stage: Stage) {
        self.is_repeat |= self.stage == Stage::Sent;
        (self.stage, self.outgoing, self.errand, self.context_deadline, self.is_unsaved) =
            (stage, None, None, None, true);
    }
}

impl Session {
    /// Agreeing on the scope is not yet approving a plan.
    pub fn is_brainstorming(&self) -> bool {
        self.flow.as_ref().is_some_and(|flow| flow.run.status().phase == protocol::Phase::Brainstorm)
    }

    pub(super) fn active_flow(&self) -> Option<&Flow> {
        self.flow.as_ref().filter(|flow| flow.is_active())
    }
}

/// What the host has run itself, for the run bundle.
fn evidence_of(job: &Job, input: &Input) -> Vec<Happening> {
    let (Input::Found(found, tools), host) = (input, || "host".to_owned()) else { return Vec::new() };
    let call = |name: &str, title: String, input, ok, output, exit_status| {
        let id = uuid::Uuid::new_v4().to_string();
        [
            Happening::ToolStarted {
                id: id.clone(),
                by: Some(host()),
                name: name.into(),
                kind: ToolKind::Other,
                title,
                input,
                folder: None,
            },
            Happening::ToolEnded { id, ok, output: Some(output), exit_status },
        ]
    };
    let calls = match job {
        Job::Verify(check, _) => vec![call(
            "Verify",
            check.tier.key().into(),
            json!(check),
            !found.iter().any(|found| found.is_error()),
            json!(found),
            None,
        )],
        _ => {
            let ran = tools.iter().filter(|tool| tool.status != spring::tools::Status::NotRun);
            ran.map(|tool| {
                call(
                    "Bash",
                    tool.line(),
                    json!({"command": tool.line()}),
                    tool.exit_status == Some(0),
                    json!(tool.output),
                    tool.exit_status,
                )
            })
            .collect()
        }
    };
    let begun = Happening::RoleStarted { id: host(), role: host(), model: String::new(), task: String::new() };
    [begun].into_iter().chain(calls.into_iter().flatten()).chain([Happening::RoleEnded { id: host() }]).collect()
}

impl Desk<'_> {
    pub(super) fn begin_flow(&mut self, workflow: Workflow, message: Message) -> Reply<()> {
        let record = &self.session.record;
        let task = Task::new(
            message.text.clone(),
            self.said_lately(EARLIER_BYTES)?,
            record.settings.mode,
            record.context_percent.unwrap_or(0),
        );
        self.open_task(message.clone())?;
        let (is_repeat, answer, turns, judged, sent_at, older, outgoing, context_percent, context_deadline, errand) =
            Default::default();
        let (run, stage) = (Run::begin(workflow, task), Stage::Due);
        self.session.flow = Some(Flow {
            run,
            message,
            stage,
            is_repeat,
            answer,
            turns,
            judged,
            sent_at,
            older,
            outgoing,
            context_percent,
            context_deadline,
            errand,
            is_unsaved: true,
        });
        (self.session.wants_worker, self.session.record.open_problem) = (false, None);
        self.drive_flow()
    }

    pub(super) fn save_flow(&mut self) -> Reply<()> {
        let (record, store) = (&mut self.session.record, &self.shared.store);
        match (std::mem::replace(&mut record.in_workflow, self.session.flow.is_some()), &mut self.session.flow) {
            (_, Some(flow)) if flow.is_unsaved => {
                store.set_memo(&flow_key(&record.id), flow).map(|()| flow.is_unsaved = false)
            }
            (true, None) => store.remove_memo(&flow_key(&record.id)),
            _ => Ok(()),
        }
    }

    fn remark(&mut self, words: fn(text::Lang) -> &'static str) -> Reply<()> {
        let Some(lang) = self.session.flow.as_ref().map(|flow| flow.run.task.lang()) else { return Ok(()) };
        self.note_aside(Body::Remark(words(lang).into())).map(drop)
    }

    /// Its bundle is closed as a turn's is.
    pub(in crate::engine) fn leave_flow(&mut self) -> Reply<()> {
        self.remark(text::Lang::workflow_left)?;
        if self.session.flow.take().is_some_and(|flow| flow.is_active()) {
            self.session.preparation = super::Preparation::Needed;
            self.session.record.outcome = State::Idle;
            self.withdraw_ask(FLOW_ASK)?;
            self.begin_review_span();
        }
        Ok(())
    }

    /// Returns whether `problem` is the workflow's. That of a worker which it is not waiting for is not.
    pub(super) fn pause_flow(&mut self, problem: &Problem) -> bool {
        let is_concerned = |flow: &&mut Flow| {
            flow.stage == Stage::Sent && flow.errand.is_none()
                || flow.outgoing.is_some()
                || matches!(problem, Problem::Workflow(_))
        };
        let is_paused =
            self.session.flow.as_mut().filter(is_concerned).map(|flow| flow.set(Stage::Paused(None))).is_some();
        if is_paused {
            self.begin_review_span();
        }
        is_paused
    }

    pub(super) fn resume_flow(&mut self, at: Option<Millis>) -> Reply<()> {
        self.session
            .flow
            .iter_mut()
            .for_each(|flow| flow.set(if at.is_some() { Stage::Paused(at) } else { Stage::Due }));
        self.session.record.outcome = State::Idle;
        if at.is_none() {
            self.session.record.queue.iter_mut().for_each(|queued| queued.waiting = Waiting::Turn);
        }
        at.map_or_else(|| self.witness(&Happening::Resumed), |_| Ok(()))
    }

    /// The turn that the host did not see to its end is taken again.
    pub(super) fn repeat_flow_turn(&mut self) -> Reply<()> {
        self.session.flow.iter_mut().for_each(|flow| flow.set(Stage::Due));
        self.remark(text::Lang::workflow_resumed)
    }

    pub(in crate::engine) fn step_flow(&mut self, input: Input) -> Reply<()> {
        let record = &self.session.record;
        let is_trusted = self
            .shared
            .placed(&record.bot)
            .map_or(Ok(false), |placed| self.shared.trusts(&record.bot, placed.config.as_ref()))?;
        let Some(flow) = &mut self.session.flow else { return Ok(()) };
        (flow.run.task.mode, flow.run.task.is_trusted) = (record.settings.mode, is_trusted);
        flow.run.step(input);
        flow.set(Stage::Due);
        flow.is_repeat = false;
        for remark in std::mem::take(&mut flow.run.task.remarks) {
            self.note_aside(match remark {
                Remark::Aside(words) => Body::Remark(words),
                Remark::Markdown(text) => Body::Answer(text),
            })?;
        }
        Ok(())
    }

    /// `then` runs on the engine's thread, unless the workflow has moved on. A refusal pauses it.
    pub(super) fn off_thread<T: Send + 'static>(
        &mut self,
        work: impl Future<Output = Reply<T>> + Send + 'static,
        then: impl FnOnce(&mut crate::engine::Core, &SessionId, T) -> Reply<()> + Send + 'static,
    ) {
        let (engine, id, ticket) = (self.shared.engine.clone(), self.session.record.id.clone(), rand::random());
        let task = tokio::spawn(async move {
            let done = work.await;
            engine
                .run(move |core| {
                    let mut desk = core.desk(&id)?;
                    let Some(flow) = desk
                        .session
                        .flow
                        .as_mut()
                        .filter(|flow| flow.errand.as_ref().is_some_and(|errand| errand.0 == ticket))
                    else {
                        return Ok(());
                    };
                    let lang = flow.run.task.lang();
                    flow.errand = None;
                    match done {
                        Ok(done) => then(core, &id, done),
                        Err(refusal) => desk.fail(Problem::Workflow(refusal.explain(lang))),
                    }
                })
                .await
        });
        self.session.flow.iter_mut().for_each(|flow| flow.errand = Some(Errand(ticket, task.abort_handle())));
    }

    fn site(&self) -> Reply<Option<Site>> {
        let (mut places, home) =
            (self.shared.places(&self.session.record)?, self.shared.home_of(&self.session.record.bot));
        places.pop();
        Ok(home.map(|(vault, home)| Site {
            vault,
            home: home.components().collect(),
            checkout: places.pop().map(|(root, _)| root),
        }))
    }

    /// The turn has ended, and its changes are on a card.
    fn collect(&mut self, site: Site) -> Reply<()> {
        let (has_worker, now) = (self.session.has_live_worker(), self.shared.now);
        let (Some(flow), Some(library)) =
            (&mut self.session.flow, self.shared.roster.library.as_ref().and_then(Weak::upgrade))
        else {
            return Ok(());
        };
        let is_main = matches!(flow.run.action(), Action::Turn(turn) if turn.role == Role::Main);
        if is_main
            && has_worker
            && flow.context_percent.is_none()
            && now < *flow.context_deadline.get_or_insert(now + CONTEXT_WAIT)
        {
            return Ok(());
        }
        let (text, context_percent, judged) = (flow.answer.clone(), flow.context_percent, flow.turns.len());
        let is_edit = |call: &store::Activity| {
            call.session == self.session.record.id
                && call.kind == ToolKind::Edit
                && call.status != protocol::WorkStatus::Failed
        };
        let edited = self
            .shared
            .store
            .activity_since(flow.sent_at)?
            .into_iter()
            .filter(is_edit)
            .flat_map(|call| call.paths)
            .collect();
        let inquiry = Inquiry {
            edited,
            site,
            run: flow.run.clone(),
            turns: flow.turns.clone(),
            judged: flow.judged,
            task: self.session.record.task.clone(),
        };
        self.off_thread(
            async move { library.keeper.snapshots.run(move |snapshots| inquiry.hold(snapshots)).await },
            move |core, id, findings| {
                findings.cards.into_iter().try_for_each(|card| core.note_reverted(card, false, &[]))?;
                let mut desk = core.desk(id)?;
                desk.session.flow.iter_mut().for_each(|flow| flow.judged = judged);
                desk.step_flow(Input::Answer {
                    text,
                    changes: findings.changes,
                    undone: findings.undone,
                    context_percent,
                })
            },
        );
        if is_main { Ok(()) } else { self.end_worker(true) }
    }

    /// A message that is typed while it asks is the answer.
    fn ask(&mut self, query: Query, lang: text::Lang) -> Reply<()> {
        let (is_open, record, now) = (self.has_ask(FLOW_ASK), &mut self.session.record, self.shared.now);
        let Some(flow) = &mut self.session.flow else { return Ok(()) };
        if !is_open {
            flow.older = record.queue.iter().map(|queued| queued.message.id.clone()).collect();
        }
        let is_answer = |Message { id, text, attachments, source, .. }: &Message| {
            !flow.older.contains(id) && source.is_none() && attachments.is_empty() && !text.starts_with('/')
        };
        let typed = record.queue.iter().position(|queued| is_due(queued, now) && is_answer(&queued.message));
        if let Some(index) = typed.filter(|_| matches!(query, Query::Plan(_) | Query::Questions(_))) {
            let message = record.queue.remove(index).message;
            self.withdraw_ask(FLOW_ASK)?;
            self.witness(&Happening::Intervention(message.text.clone()))?;
            self.append(None, Body::User(Message { workflow: None, ..message.clone() }))?;
            return self.step_flow(Input::Verdict(Verdict::Deny(message.text))).and_then(|()| self.drive_flow());
        }
        if is_open {
            return Ok(());
        }
        let (subject, reason) = match query {
            Query::Plan(plan) => (Subject::Plan(plan), ""),
            Query::Questions(questions) => (Subject::Questions(questions), ""),
            Query::Offer(question) => (Subject::Questions(vec![question]), ""),
            Query::Commands(command) => {
                (Subject::Command { command, options: String::new() }, lang.run_project_tools())
            }
        };
        self.raise(card(
            Request { id: FLOW_ASK.into(), reason: reason.into(), subject, always: Always::Never, loose: true },
            &Launch::default(),
        ))
    }

    fn finish_flow(&mut self, last_words: Option<String>) -> Reply<()> {
        (self.session.flow, self.session.record.outcome) = (None, State::Done);
        self.begin_review_span();
        let Some(text) = last_words else { return Ok(()) };
        self.session.record.unheard.push(format!("The workflow has ended. The host told the user:\n\n{text}"));
        self.witness(&Happening::Said { by: None, text: text.clone() })?;
        self.finish_answer(Some(text))
    }

    /// Takes the workflow's next step, if there is one to take.
    pub(in crate::engine) fn drive_flow(&mut self) -> Reply<()> {
        let (session, shared) = (&*self.session, &*self.shared);
        let Some(flow) = &session.flow else { return Ok(()) };
        match flow.stage {
            Stage::Paused(_) if session.has_message_due(shared.now) => return self.leave_flow(),
            Stage::Paused(Some(until)) if until <= shared.now => {
                return self.resume_flow(None).and_then(|()| self.drive_flow());
            }
            Stage::Paused(_) => return Ok(()),
            _ if shared.closing || shared.storage_failure.is_some() || shared.roster.vault.is_none() => return Ok(()),
            _ if flow.errand.is_some()
                || flow.outgoing.is_some()
                || session.is_in_turn()
                || session.record.unreviewed.is_some() =>
            {
                return Ok(());
            }
            _ => {}
        }
        let (stage, action, lang, request) =
            (flow.stage, flow.run.action().clone(), flow.run.task.lang(), flow.run.task.request.clone());
        let Some(site) = self.site()? else {
            return self.fail(Problem::Workflow(Refusal::NotFound(self.session.record.folder.clone()).explain(lang)));
        };
        match action {
            // A turn that neither failed nor came to its end was cut off by the agent itself.
            Action::Turn(_) if stage == Stage::Sent && self.session.record.outcome != State::Done => {
                return self.leave_flow();
            }
            Action::Turn(_) if stage == Stage::Sent => return self.collect(site),
            Action::Turn(turn) => self.compose(turn, site),
            Action::Ask(query) => return self.ask(query, lang),
            Action::Finish(last_words) => return self.finish_flow(last_words),
            Action::Job(job) => {
                let day = formats::schedule::today(self.shared.config.zone()).to_string();
                self.off_thread(
                    carry_out(job.clone(), site.folder().into(), request, day, lang),
                    move |core, id, input| {
                        let mut desk = core.desk(id)?;
                        evidence_of(&job, &input).iter().try_for_each(|happening| desk.witness(happening))?;
                        desk.step_flow(input)
                    },
                );
            }
        }
        Ok(())
    }
}
