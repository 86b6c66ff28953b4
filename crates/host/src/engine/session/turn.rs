//! How a turn begins and every way in which it ends.

use super::Desk;
use agents::{Command, Ending};
use protocol::{Activity, Body, Millis, Note, Problem, Remedy, Reply, Settlement, State, Waiting};

/// How long a worker gets to wind a turn up before it is ended.
const INTERRUPT_MILLIS: Millis = 2000;

pub struct Turn {
    pub interruption: Option<Interruption>,
}

pub struct Interruption {
    pub deadline: Millis,
    /// Stop, as opposed to making way for a queued message.
    final_stop: bool,
}

impl Desk<'_> {
    pub(super) fn begin_turn(&mut self) {
        self.begin_review_span();
        let session = &mut *self.session;
        session.turn = Some(Turn { interruption: None });
        session.turn_began = self.shared.now;
        session.activity = Activity::Thinking;
        session.record.open_problem = None;
        session.transcript.begin_turn();
    }

    /// What was queued assumed that the turn before it would finish.
    fn hold_queue(&mut self) {
        self.session.wants_worker = false;
        self.session.record.queue.iter_mut().for_each(|queued| queued.waiting = Waiting::Held);
    }

    /// Keeps what the turn produced.
    fn close_turn(&mut self) -> Reply<Option<Turn>> {
        self.finish_answer(None)?;
        self.withdraw_proposals()?;
        Ok(self.session.turn.take())
    }

    pub(super) fn end_turn(&mut self, ending: Ending) -> Reply<()> {
        let interruption = self.session.turn.as_ref().and_then(|turn| turn.interruption.as_ref());
        let (interrupted, final_stop) =
            (interruption.is_some(), interruption.is_some_and(|interruption| interruption.final_stop));
        match ending {
            Ending::Failed(problem) if !interrupted => return self.fail(problem),
            _ if self.close_turn()?.is_none() => {}
            Ending::Completed => self.session.record.outcome = State::Done,
            Ending::Interrupted | Ending::Failed(_) => self.note_stopped()?,
        }
        // An interrupt alone leaves commands and subagents running.
        if final_stop { self.end_worker(true) } else { Ok(()) }
    }

    fn note_stopped(&mut self) -> Reply<()> {
        self.session.record.outcome = State::Idle;
        self.append(None, Body::Note(Note::Stopped)).map(drop)
    }

    pub(super) fn interrupt(&mut self, final_stop: bool) -> Reply<()> {
        let Some(turn) = &mut self.session.turn else { return Ok(()) };
        match &mut turn.interruption {
            Some(interruption) => interruption.final_stop |= final_stop,
            None => {
                turn.interruption = Some(Interruption { deadline: self.shared.now + INTERRUPT_MILLIS, final_stop });
                self.session.tell(Command::Interrupt);
            }
        }
        // Otherwise the CLI withdraws the turn's own asks, and a subagent's must stay: it goes on working.
        if final_stop { self.close_asks(&Settlement::Withdrawn) } else { Ok(()) }
    }

    pub(super) fn enforce_interruption(&mut self) -> Reply<()> {
        let interruption = self.session.turn.as_ref().and_then(|turn| turn.interruption.as_ref());
        if interruption.is_some_and(|interruption| interruption.deadline <= self.shared.now) {
            self.end_turn(Ending::Interrupted)?;
            self.end_worker(true)?;
        }
        Ok(())
    }

    /// Always settles, with or without a worker.
    pub(super) fn stop(&mut self) -> Reply<()> {
        self.session.record.chain.stopped = true;
        self.hold_queue();
        self.leave_flow()?;
        if self.session.turn.is_some() {
            return self.interrupt(true);
        }
        if self.session.is_in_turn() {
            self.note_stopped()?;
        }
        self.close_asks(&Settlement::Withdrawn)?;
        self.end_worker(true)
    }

    /// Shows `problem` if anything was under way or waiting. A worker that was only being warmed fails quietly.
    pub(super) fn fail(&mut self, problem: Problem) -> Reply<()> {
        let (is_flow, record) = (self.pause_flow(&problem), &self.session.record);
        let remedy = match problem {
            _ if is_flow => Some(Remedy::Continue),
            _ if !record.in_turn && !self.session.is_in_turn() => {
                self.session.has_message_due(self.shared.now).then_some(Remedy::Release)
            }
            _ if record.last > record.prompt => Some(Remedy::Continue),
            Problem::Crashed(..) | Problem::HostStopped => Some(Remedy::ResendInDoubt),
            _ => Some(Remedy::Resend),
        };
        self.close_turn()?;
        self.session.wants_worker = false;
        self.session.record.in_turn = false;
        // Only the model failed in these two. Otherwise the next try needs a new worker, to see a new login for one.
        if !matches!(problem, Problem::Limit(_) | Problem::Failed(_)) {
            self.end_worker(true)?;
        }
        if let Some(remedy) = remedy {
            tracing::warn!(session = %self.session.record.id, cause = problem.cause(text::Lang::En), "turn failed");
            self.hold_queue();
            let n = self.append(None, Body::Problem(problem, remedy))?;
            let record = &mut self.session.record;
            (record.outcome, record.open_problem, record.notable) = (State::Error, Some(n), n);
        }
        Ok(())
    }

    /// The host is going away, or has just come back.
    pub(in crate::engine) fn abandon(&mut self) -> Reply<()> {
        match (self.session.record.in_turn, self.session.active_flow().is_some()) {
            (true, true) => {
                self.close_turn()?;
                self.repeat_flow_turn().and_then(|()| self.end_worker(true))
            }
            (true, false) => self.fail(Problem::HostStopped),
            (false, _) => self.end_worker(false),
        }
    }
}
