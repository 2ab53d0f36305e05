//! How much a search may do.

use std::time::{Duration, Instant};

/// The rollouts from one look at the clock to the next.
const BETWEEN_LOOKS: u64 = 16;

/// The search has to stop.
pub struct Spent;

pub struct Budget<'a> {
    /// The lines of play that have been followed to their end.
    pub used: u64,
    rollouts: u64,
    time: Option<(Instant, Duration)>,
    is_stopped: &'a mut dyn FnMut() -> bool,
}

impl<'a> Budget<'a> {
    pub fn of_rollouts(rollouts: u64, is_stopped: &'a mut dyn FnMut() -> bool) -> Self {
        Self { used: 0, rollouts, time: None, is_stopped }
    }

    pub fn of_time(
        start: Instant,
        time: Duration,
        is_stopped: &'a mut dyn FnMut() -> bool,
    ) -> Self {
        // What is held back is for freeing the table and putting the answer together.
        let time = time - (time / 25 + Duration::from_micros(100)).min(time / 2);
        Self { used: 0, rollouts: u64::MAX, time: Some((start, time)), is_stopped }
    }

    /// About how many rollouts it allows.
    pub fn size(&self) -> u64 {
        self.time.map_or(self.rollouts, |(_, time)| time.as_micros().try_into().unwrap_or(u64::MAX))
    }

    /// Whether less than one in so many `parts` is used.
    pub fn is_within(&self, parts: u32) -> bool {
        match self.time {
            Some((start, time)) => start.elapsed() < time / parts,
            None => self.used < self.rollouts / u64::from(parts),
        }
    }

    #[inline(always)]
    pub fn spend(&mut self) -> Result<(), Spent> {
        let looks = self.used.is_multiple_of(BETWEEN_LOOKS);
        if self.used >= self.rollouts || looks && self.is_over() {
            return Err(Spent);
        }
        self.used += 1;
        Ok(())
    }

    fn is_over(&mut self) -> bool {
        !self.is_within(1) || self.used.is_multiple_of(256 * BETWEEN_LOOKS) && (self.is_stopped)()
    }
}
