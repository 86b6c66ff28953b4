//! One session: the facts about it, and the state that follows from them.

mod budget;
mod commands;
mod delivery;
mod events;
mod evidence;
mod flow;
mod lineage;
mod preparation;
mod prompt;
mod review;
mod roles;
mod traces;
mod transcript;
mod turn;

pub use evidence::shelf_of;
pub use flow::{FLOW_ASK, flow_key};
pub use lineage::as_item;
pub use preparation::installed_agents;

use super::state::Shared;
use agents::{Command, Launch, Worker};
use budget::Budget;
use evidence::Evidence;
use protocol::{Activity, Conversation, Millis, Problem, Progress, Queued, Reply, State, Waiting};
use review::Review;
use store::SessionRecord;
use traces::Traces;
use transcript::{LiveAnswer, Transcript};
use turn::Turn;

/// Generous, since a CLI may first update itself or start MCP servers.
const START_MILLIS: Millis = 90_000;

pub struct Session {
    pub record: SessionRecord,
    /// What the database has. `None` for a draft, which exists only to hold a warm worker.
    saved: Option<SessionRecord>,
    worker: Option<Attached>,
    preparation: Preparation,
    wants_worker: bool,
    turn: Option<Turn>,
    /// When its latest turn began.
    turn_began: Millis,
    activity: Activity,
    working_since: Option<Millis>,
    /// As of the last save.
    was_working: bool,
    transcript: Transcript,
    traces: Traces,
    review: Review,
    evidence: Evidence,
    pub(super) flow: Option<flow::Flow>,
    /// Only while it works on a message that no person sent.
    budget: Option<Budget>,
}

struct Attached {
    process: Worker,
    launch: Launch,
    /// The workflow's role that it plays, in place of the session's own agent.
    seat: Option<roles::Seat>,
    shell_folder: Option<String>,
    /// Held back until the transaction that caused them has committed.
    outbox: Vec<Command>,
    ready: bool,
    ending: bool,
    busy: bool,
    background: bool,
    started: Millis,
    last_used: Millis,
}

/// The folder and the configuration are read again, off this thread, before every message.
#[derive(PartialEq)]
enum Preparation {
    Needed,
    Underway,
    Done,
}

/// A session together with what it shares with the others.
pub struct Desk<'a> {
    pub session: &'a mut Session,
    pub(super) shared: &'a mut Shared,
}

struct Facts {
    asking: bool,
    in_turn: bool,
    message_due: bool,
    outcome: State,
}

fn derive_state(facts: Facts) -> State {
    match facts {
        Facts { asking: true, .. } => State::Asking,
        Facts { in_turn: true, .. } | Facts { message_due: true, .. } => State::Running,
        Facts { outcome, .. } => outcome,
    }
}

fn is_due(queued: &Queued, now: Millis) -> bool {
    match queued.waiting {
        Waiting::Turn => true,
        Waiting::Held => false,
        Waiting::Until(at) => at <= now,
    }
}

impl Session {
    pub fn draft(record: SessionRecord) -> Self {
        Self {
            record,
            saved: None,
            worker: None,
            preparation: Preparation::Needed,
            wants_worker: false,
            turn: None,
            turn_began: 0,
            activity: Activity::Starting,
            working_since: None,
            was_working: false,
            transcript: Transcript::default(),
            traces: Traces::default(),
            review: Review::default(),
            evidence: Evidence::default(),
            flow: None,
            budget: None,
        }
    }

    pub fn stored(record: SessionRecord) -> Self {
        Self {
            saved: Some(record.clone()),
            was_working: record.in_turn || record.unreviewed.is_some(),
            ..Self::draft(record)
        }
    }

    pub fn is_draft(&self) -> bool {
        self.saved.is_none()
    }

    pub fn is_abandoned_draft(&self) -> bool {
        self.is_draft() && self.worker.is_none() && !self.wants_worker
    }

    pub fn has_worker(&self) -> bool {
        self.worker.is_some()
    }

    fn live_worker(&self) -> Option<&Attached> {
        self.worker.as_ref().filter(|worker| !worker.ending)
    }

    pub fn has_live_worker(&self) -> bool {
        self.live_worker().is_some()
    }

    pub fn token(&self) -> Option<&str> {
        self.live_worker().map(|worker| worker.launch.token.as_str())
    }

    /// The main agent or one of its subagents is at work.
    pub fn is_in_turn(&self) -> bool {
        self.turn.is_some() || self.live_worker().is_some_and(|worker| worker.busy)
    }

    pub fn has_background_work(&self) -> bool {
        self.live_worker().is_some_and(|worker| worker.background)
    }

    /// The queue waits for a workflow to end.
    pub fn has_message_due(&self, now: Millis) -> bool {
        self.active_flow()
            .map_or_else(|| self.record.queue.iter().any(|queued| is_due(queued, now)), |flow| flow.outgoing.is_some())
    }

    pub fn state(&self, asking: bool, now: Millis) -> State {
        derive_state(Facts {
            asking,
            in_turn: self.is_in_turn() || self.record.unreviewed.is_some() || self.active_flow().is_some(),
            message_due: self.has_message_due(now),
            outcome: self.record.outcome,
        })
    }

    pub fn is_unread(&self) -> bool {
        self.record.notable > self.record.read
    }

    pub fn progress(&self) -> Option<Progress> {
        let activity = match &self.turn {
            Some(turn) if turn.interruption.is_some() => Activity::Stopping,
            Some(_) => self.activity.clone(),
            None if self.is_in_turn() => Activity::Background,
            None if self.record.unreviewed.is_some() => self.activity.clone(),
            None if self.active_flow().is_some_and(|flow| flow.outgoing.is_none()) => {
                Activity::Tool(protocol::ToolKind::Read)
            }
            None => Activity::Starting,
        };
        self.working_since.map(|since| Progress { since, activity })
    }

    pub fn live_answer(&self) -> Option<&LiveAnswer> {
        self.transcript.live.as_ref()
    }

    pub fn conversation(&self) -> Conversation {
        let record = &self.record;
        Conversation {
            session: Some(record.id.clone()),
            settings: record.settings.clone(),
            queue: record.queue.clone(),
            progress: self.progress(),
            context_percent: record.context_percent,
            workflow: self.active_flow().map(|flow| flow.run.status()),
            read: record.read,
            open_problem: record.open_problem,
        }
    }

    /// Since when its worker could have been put to sleep without losing anything.
    pub(super) fn idle_since(&self, shared: &Shared) -> Option<Millis> {
        self.live_worker()
            .filter(|worker| !worker.background && !shared.state_of(self).is_working())
            .map(|worker| worker.last_used)
    }

    fn sleeps_at(&self, shared: &Shared) -> Option<Millis> {
        Some(self.idle_since(shared)? + Millis::from(shared.config.limits.sleep_after_seconds) * 1000)
    }

    /// When a worker that has still not said that it is ready counts as hung.
    fn start_deadline(&self) -> Option<Millis> {
        self.live_worker().filter(|worker| !worker.ready).map(|worker| worker.started + START_MILLIS)
    }

    /// When it next needs attention without any event.
    pub(super) fn deadline(&self, shared: &Shared) -> Option<Millis> {
        let scheduled = self
            .record
            .queue
            .iter()
            .filter_map(|queued| if let Waiting::Until(at) = queued.waiting { Some(at) } else { None });
        let give_up =
            self.turn.as_ref().and_then(|turn| turn.interruption.as_ref()).map(|interruption| interruption.deadline);
        scheduled
            .chain(give_up)
            .chain(self.budget.as_ref().and_then(Budget::deadline))
            .chain(self.flow.as_ref().and_then(flow::Flow::deadline))
            .chain(self.start_deadline())
            .chain(self.sleeps_at(shared))
            .chain(self.live_answer().map(|live| live.checkpoint_at))
            .min()
    }

    pub(super) fn shift_timers(&mut self, by: Millis) {
        let worker = self.worker.iter_mut().flat_map(|worker| [&mut worker.started, &mut worker.last_used]);
        let interruption = self.turn.iter_mut().flat_map(|turn| &mut turn.interruption);
        worker
            .chain(interruption.map(|interruption| &mut interruption.deadline))
            .chain(self.budget.iter_mut().flat_map(|budget| &mut budget.running_since))
            .chain(self.transcript.live.iter_mut().map(|live| &mut live.checkpoint_at))
            .chain(self.flow.iter_mut().flat_map(|flow| &mut flow.context_deadline))
            .chain(&mut self.working_since)
            .for_each(|time| *time += by);
    }

    pub fn tell(&mut self, command: Command) {
        if let Some(worker) = &mut self.worker {
            worker.outbox.push(command);
        }
    }

    pub fn flush(&mut self) {
        if let Some(worker) = &mut self.worker {
            worker.outbox.drain(..).for_each(|command| worker.process.tell(command));
        }
    }
}

impl Desk<'_> {
    pub(super) fn save(&mut self) -> Reply<()> {
        self.save_flow()?;
        let (state, now) = (self.shared.state_of(self.session), self.shared.now);
        let (working, session) = (state.is_working(), &mut *self.session);
        session.budget.iter_mut().for_each(|budget| budget.run_clock(state == State::Running, now));
        if let Some(worker) = session.worker.as_mut().filter(|_| session.working_since.is_some()) {
            worker.last_used = now;
        }
        session.working_since = working.then(|| session.working_since.unwrap_or(now));
        session.record.in_turn = session.is_in_turn();
        if session.saved.as_ref().is_some_and(|saved| saved.read < session.record.read) && !session.is_unread() {
            self.shared.store.close_notices(session.record.id.as_str())?;
        }
        if session.record.spoken_to > 0 && session.saved.as_ref() != Some(&session.record) {
            self.shared.store.save_session(&session.record)?;
            session.saved = Some(session.record.clone());
        }
        if std::mem::replace(&mut session.was_working, working) && !working {
            self.announce_outcome(state, self.session.review.is_syncing)
        } else {
            Ok(())
        }
    }

    pub(super) fn on_deadline(&mut self) -> Reply<()> {
        let now = self.shared.now;
        self.checkpoint()?;
        self.session
            .record
            .queue
            .iter_mut()
            .filter(|queued| is_due(queued, now))
            .for_each(|queued| queued.waiting = Waiting::Turn);
        self.enforce_interruption()?;
        self.spend(0, 0)?;
        if self.session.start_deadline().is_some_and(|at| at <= now) {
            self.fail(Problem::Hung(self.session.agent()))?;
        }
        if self.session.sleeps_at(self.shared).is_some_and(|at| at <= now) {
            self.end_worker(false)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ask_outranks_work_and_work_outranks_the_last_outcome() {
        let state =
            |asking, in_turn, message_due| derive_state(Facts { asking, in_turn, message_due, outcome: State::Error });
        assert_eq!([state(true, true, true), state(true, false, false)], [State::Asking; 2]);
        assert_eq!([state(false, true, false), state(false, false, true)], [State::Running; 2]);
        assert_eq!(state(false, false, false), State::Error);
    }
}
