//! Noticing that the time of day has jumped: it was set, or the machine slept.

use crate::now;
use protocol::Millis;
use std::time::Instant;

/// Less than this is the two clocks' own drift.
const SMALLEST_JUMP: Millis = 1000;

pub struct Clock {
    steady: Instant,
    wall: Millis,
}

impl Clock {
    pub fn new() -> Self {
        Self { steady: Instant::now(), wall: now() }
    }

    /// What the time would be, had it not jumped since it was read.
    pub fn expected(&self) -> Millis {
        self.wall + self.steady.elapsed().as_millis() as Millis
    }

    /// How far it has jumped since the last call.
    pub fn jump(&mut self) -> Option<Millis> {
        let expected = std::mem::replace(self, Self::new()).expected();
        Some(self.wall - expected).filter(|jump| jump.abs() >= SMALLEST_JUMP)
    }
}
