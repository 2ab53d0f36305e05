//! Tells a thread when to hand a run back for a report, whatever its work costs.

use std::time::{Duration, Instant};

/// Reading the time costs as much as some steps do, so quick work reads it after this many ticks.
const MOST_TICKS: usize = 64;
const QUICK: Duration = Duration::from_micros(200);

pub(super) struct Clock {
    deadline: Instant,
    last_read: Instant,
    ticks_between: usize,
    ticks: usize,
    pub is_up: bool,
}

impl Clock {
    pub fn new(deadline: Instant) -> Self {
        Self { deadline, last_read: Instant::now(), ticks_between: 1, ticks: 0, is_up: false }
    }

    /// Notes some work, and says whether the time is up. A tick is a microsecond of work, or a call
    /// of unknown length.
    #[inline]
    pub fn tick(&mut self, ticks: usize) -> bool {
        self.ticks += ticks;
        if self.ticks >= self.ticks_between {
            let now = Instant::now();
            let is_quick = now - self.last_read < QUICK;
            self.ticks_between = if is_quick { MOST_TICKS.min(2 * self.ticks_between) } else { 1 };
            (self.last_read, self.ticks, self.is_up) = (now, 0, now >= self.deadline);
        }
        self.is_up
    }
}
