//! Raising and settling asks. The host, not a prompt, decides which ones reach a person.

use super::{
    Core,
    session::{Desk, FLOW_ASK},
};
use crate::cards::Card;
use agents::Command;
use protocol::{
    Ask, AskId, AskKind, Body, BotId, CommandId, Deed, Grant, InboxRow, Message, Millis, Mode, Refusal, Reply,
    SessionId, Settlement, Verdict,
};
use std::path::PathBuf;
use store::News;
use text::{Lang, first_line};

#[derive(Clone)]
pub struct OpenAsk {
    pub ask: Ask,
    /// The worker's name for it.
    request: String,
    loose: bool,
    plan: Option<String>,
}

/// What one of the host's own tools would do.
#[derive(Clone, Default)]
pub struct Proposal {
    pub deeds: Vec<Deed>,
    pub rows: Vec<InboxRow>,
    pub summary: String,
    pub html: String,
}

fn is_hosts(ask: &Ask) -> bool {
    matches!(ask.kind, AskKind::Organise | AskKind::Inbox)
}

/// The answer to an ask that the agent is not waiting on, as a message. A bare no needs none.
fn as_message(verdict: Verdict, ask: &Ask, lang: Lang) -> Option<String> {
    let text = match verdict {
        Verdict::Allow | Verdict::Always | Verdict::Rows(_) => lang.carry_out_plan().into(),
        Verdict::Deny(reason) => reason,
        Verdict::Answers(answers) => {
            let lines =
                ask.questions.iter().zip(answers).map(|(question, answer)| format!("{} {answer}", question.text));
            lines.collect::<Vec<_>>().join("\n")
        }
    };
    Some(text).filter(|text| !text.trim().is_empty())
}

/// The answer that the session's mode or a saved grant gives, if any.
fn standing_verdict(card: &Card, mode: Mode, grants: &[Grant]) -> Option<Verdict> {
    // The CLI enforces rules itself, so if it asks in spite of one, it has a reason.
    let granted = !card.always.is_empty()
        && card.always.iter().all(|grant| !matches!(grant, Grant::Rule(_)) && grants.contains(grant));
    match mode {
        _ if matches!(card.kind, AskKind::Question | AskKind::Plan) => None,
        Mode::ReadOnly => Some(Verdict::Deny("This session is read-only.".into())),
        Mode::Plan => None,
        _ if card.always_asks => None,
        Mode::All => Some(Verdict::Allow),
        Mode::Edits if card.everyday_edit => Some(Verdict::Allow),
        Mode::Ask | Mode::Edits => granted.then_some(Verdict::Allow),
    }
}

fn fits(verdict: &Verdict, ask: &Ask) -> bool {
    match verdict {
        Verdict::Allow => ask.kind != AskKind::Question,
        Verdict::Always => !ask.always.is_empty(),
        Verdict::Deny(_) => true,
        Verdict::Rows(rows) => {
            !rows.is_empty() && rows.iter().all(|row| ask.rows.iter().any(|offered| offered.from == row.from))
        }
        Verdict::Answers(answers) => ask.kind == AskKind::Question && answers.len() == ask.questions.len(),
    }
}

impl Desk<'_> {
    pub(super) fn raise(&mut self, card: Card) -> Reply<()> {
        let record = &self.session.record;
        // Its answer would be a message, and in a workflow only the workflow sends those.
        if card.loose && card.request != FLOW_ASK && self.session.flow.is_some() {
            return Ok(());
        }
        if card.request != FLOW_ASK
            && let Some(verdict) = standing_verdict(&card, self.session.mode(), &self.shared.store.grants(&record.bot)?)
        {
            self.session.tell(Command::Answer { request: card.request, verdict });
            return Ok(());
        }
        let Card { request, loose, plan, kind, summary, is_plain, reason, html, questions, mut always, .. } = card;
        if record.settings.mode == Mode::Plan {
            always.clear();
        }
        let (id, bot, session) = (AskId::from_random(rand::random()), record.bot.clone(), record.id.clone());
        let (at, deeds, rows) = (self.shared.now, Vec::new(), Vec::new());
        if !loose {
            self.shared.store.allow_tool_calls(&session, Millis::MAX)?;
        }
        let ask = Ask { id, bot, session, at, kind, summary, is_plain, reason, html, questions, deeds, rows, always };
        self.open_ask(OpenAsk { ask, request, loose, plan })
    }

    fn open_ask(&mut self, open: OpenAsk) -> Reply<()> {
        self.shared.store.add_ask(&open.ask)?;
        self.announce(News::Ask(open.ask.id.clone(), open.ask.kind, first_line(&open.ask.summary, 300)))?;
        self.shared.asks.push(open);
        self.shared.ask_revision = self.shared.tick();
        Ok(())
    }

    fn settle_ask(&mut self, id: &AskId, settlement: Settlement) -> Reply<()> {
        let plan = self.shared.asks.extract_if(.., |open| open.ask.id == *id).find_map(|open| open.plan);
        plan.map(|plan| self.note_aside(Body::Answer(plan))).transpose()?;
        self.shared.store.close_notices(id.as_str())?;
        if let Some((kind, summary)) = self.shared.store.settle_ask(id, &settlement)? {
            self.note_aside(Body::Settled(kind, first_line(&summary, 200), settlement))?;
        }
        Ok(())
    }

    fn withdraw_asks(&mut self, wanted: impl Fn(&OpenAsk) -> bool) -> Reply<()> {
        let ours = self.shared.asks.iter().filter(|open| open.ask.session == self.session.record.id && wanted(open));
        let ids: Vec<AskId> = ours.map(|open| open.ask.id.clone()).collect();
        ids.iter().try_for_each(|id| self.settle_ask(id, Settlement::Withdrawn))
    }

    pub(super) fn has_ask(&self, request: &str) -> bool {
        self.shared.asks.iter().any(|open| open.ask.session == self.session.record.id && open.request == request)
    }

    pub(super) fn withdraw_ask(&mut self, request: &str) -> Reply<()> {
        self.withdraw_asks(|open| open.request == request)
    }

    /// A new message takes the place of their answers.
    pub(super) fn withdraw_loose_asks(&mut self) -> Reply<()> {
        self.withdraw_asks(|open| open.loose)
    }

    /// The tool calls that raised them have been given up.
    pub(super) fn withdraw_proposals(&mut self) -> Reply<()> {
        self.withdraw_asks(|open| is_hosts(&open.ask))
    }

    pub(super) fn close_asks(&mut self, settlement: &Settlement) -> Reply<()> {
        self.shared
            .store
            .open_asks(&self.session.record.id)?
            .iter()
            .try_for_each(|id| self.settle_ask(id, settlement.clone()))
    }
}

impl Core {
    pub fn asks(&self) -> Vec<Ask> {
        self.shared.asks.iter().map(|open| open.ask.clone()).collect()
    }

    pub fn checkout_asking(&self, id: &AskId) -> Reply<Option<PathBuf>> {
        self.shared
            .asks
            .iter()
            .find(|open| open.ask.id == *id)
            .map_or(Ok(None), |open| self.checkout_of(&open.ask.session))
    }

    /// No mode and no grant answers this.
    pub fn propose(
        &mut self,
        id: AskId,
        session: &SessionId,
        Proposal { deeds, rows, summary, html }: Proposal,
    ) -> Reply<()> {
        let (bot, at) = (self.desk(session)?.session.record.bot.clone(), self.shared.now);
        let kind = if rows.is_empty() { AskKind::Organise } else { AskKind::Inbox };
        let is_plain = kind == AskKind::Organise;
        let (session, (reason, questions, always)) = (session.clone(), Default::default());
        let ask = Ask { id, bot, session, at, kind, summary, is_plain, reason, html, questions, deeds, rows, always };
        self.desk(&ask.session.clone())?.open_ask(OpenAsk {
            request: ask.id.to_string(),
            ask,
            loose: false,
            plan: None,
        })
    }

    pub fn withdraw_proposal(&mut self, id: &AskId, session: &SessionId) -> Reply<()> {
        self.desk(session)?.withdraw_ask(id.as_str())
    }

    /// `None` while it is open.
    pub fn settlement(&self, id: &AskId) -> Reply<Option<Settlement>> {
        if self.shared.asks.iter().any(|open| open.ask.id == *id) {
            return Ok(None);
        }
        Ok(Some(self.shared.store.settlement(id)?.unwrap_or(Settlement::Expired)))
    }

    pub fn answer(&mut self, command: &CommandId, id: &AskId, verdict: Verdict, lang: Lang) -> Reply<()> {
        let store = &self.shared.store;
        if store.command(command)?.is_some() {
            return Ok(());
        }
        let Some(OpenAsk { ask, request, loose, .. }) =
            self.shared.asks.iter().find(|open| open.ask.id == *id).cloned()
        else {
            return Err(store.settlement(id)?.map_or(Refusal::NoAsk, Refusal::AlreadySettled));
        };
        if !fits(&verdict, &ask) {
            return Err(Refusal::AnswerDoesNotFit);
        }
        store.add_command(command, &ask.session)?;
        let mut desk = self.desk(&ask.session)?;
        if verdict == Verdict::Always {
            ask.always.iter().try_for_each(|grant| desk.grant(grant))?;
        }
        if ask.kind == AskKind::Plan
            && verdict == Verdict::Allow
            && desk.session.record.settings.mode == Mode::Plan
            && !desk.session.is_brainstorming()
        {
            desk.leave_plan_mode(!loose);
        }
        desk.settle_ask(id, Settlement::Answered(verdict.clone()))?;
        if (!loose || request == FLOW_ASK) && matches!(verdict, Verdict::Deny(_) | Verdict::Answers(_)) {
            let words = format!("{}\n\n{}", ask.summary, Settlement::Answered(verdict.clone()).describe(lang));
            desk.witness(&runs::Happening::Intervention(words))?;
        }
        if is_hosts(&ask) {
            // The waiting tool call finds the settlement.
        } else if request == FLOW_ASK {
            desk.step_flow(workflow::Input::Verdict(verdict))?;
        } else if !loose {
            desk.session.tell(Command::Answer { request, verdict });
            desk.ring_keeper();
            desk.shared.store.allow_tool_calls(&ask.session, desk.shared.now)?;
        } else if let Some(text) = as_message(verdict, &ask, lang) {
            desk.session.record.follow_up = Some(command.clone());
            desk.accept(Message::new(command.clone(), text));
        }
        Ok(())
    }

    pub fn withdraw_grant(&mut self, bot: &BotId, grant: &Grant) -> Reply<()> {
        self.shared.views_changed();
        self.shared.store.remove_grant(bot, grant)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_mode_answers_a_question_and_no_grant_outranks_a_restriction() {
        let grants = [Grant::EditFile("a.md".into())];
        let verdicts = |kind| {
            let card = Card { kind, always: grants.to_vec(), everyday_edit: true, ..Card::default() };
            Mode::ALL.map(|mode| standing_verdict(&card, mode, &grants).map(|verdict| verdict == Verdict::Allow))
        };
        assert_eq!(verdicts(AskKind::Edit), [Some(true), Some(true), None, Some(false), Some(true)]);
        let orchestrators = Card { always_asks: true, everyday_edit: true, ..Card::default() };
        assert!(Mode::ALL.iter().all(|mode| standing_verdict(&orchestrators, *mode, &grants) != Some(Verdict::Allow)));
        assert_eq!([verdicts(AskKind::Question), verdicts(AskKind::Plan)], [[None; 5]; 2]);
    }
}
