//! How much a routine or a delegation may take before it is stopped.

use super::Desk;
use formats::config::Limits;
use protocol::{Millis, Problem, Reply};

/// What is left.
pub struct Budget {
    millis: Millis,
    pub running_since: Option<Millis>,
    steps: i64,
    tokens: i64,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        let tokens = limits.unattended_tokens.try_into().unwrap_or(i64::MAX);
        Self {
            millis: Millis::from(limits.unattended_seconds) * 1000,
            running_since: None,
            steps: limits.unattended_steps.into(),
            tokens,
        }
    }

    /// Waiting for a person takes no time from it.
    pub fn run_clock(&mut self, is_running: bool, now: Millis) {
        self.millis -= self.running_since.map_or(0, |since| now - since);
        self.running_since = is_running.then_some(now);
    }

    pub fn deadline(&self) -> Option<Millis> {
        self.running_since.map(|since| since + self.millis)
    }
}

impl Desk<'_> {
    pub(super) fn spend(&mut self, steps: i64, tokens: u64) -> Reply<()> {
        let Some(budget) = &mut self.session.budget else { return Ok(()) };
        (budget.steps, budget.tokens) = (budget.steps - steps, budget.tokens.saturating_sub_unsigned(tokens));
        let limit = match budget.deadline() {
            Some(deadline) if deadline <= self.shared.now => "unattended_seconds",
            _ if budget.steps < 0 => "unattended_steps",
            _ if budget.tokens < 0 => "unattended_tokens",
            _ => return Ok(()),
        };
        (self.session.budget, self.session.record.chain.stopped) = (None, true);
        self.fail(Problem::OverLimit(limit.into()))
    }
}
