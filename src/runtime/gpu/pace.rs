//! Chooses how much a dispatch of a run plays, so that it stays far from any watchdog.

use super::{Adapter, AdapterKind, FUEL};
use std::time::Duration;

/// The most that one dispatch may outgrow the one before.
const GROWTH: f64 = 4.0;

pub(crate) struct Pace {
    /// The steps of all its games together that a dispatch has time for.
    game_steps: f64,
    /// The most steps of one game. A few games do not fill a card, so their steps cost more each.
    steps: f64,
    /// What no dispatch exceeds.
    pub most: u32,
    /// How long a dispatch should take.
    target: Duration,
}

impl Pace {
    /// One whose first dispatch has so many steps of all its games together.
    pub fn new(adapter: &Adapter, game_steps: u32) -> Self {
        // Software has no watchdog, and need only stay responsive.
        let milliseconds = if adapter.kind == AdapterKind::Software { 250 } else { 30 };
        let target = Duration::from_millis(milliseconds);
        Self { game_steps: game_steps.into(), steps: 64.0, most: FUEL as u32, target }
    }

    /// The most games in a dispatch. With more, loading and storing them would use up its
    /// time, and every dispatch would play a single step.
    pub fn games(adapter: &Adapter) -> usize {
        match adapter.kind {
            AdapterKind::Discrete => 1 << 30,
            AdapterKind::Integrated | AdapterKind::Other => 1 << 22,
            AdapterKind::Software => 1 << 18,
        }
    }

    /// The steps of the next dispatch, which has this many games.
    pub fn steps(&self, games: u32) -> u32 {
        ((self.game_steps / f64::from(games)).min(self.steps) as u32).clamp(1, self.most)
    }

    /// Learns from a dispatch of `steps` for each of `games`, which `played` so many in all.
    pub fn learn(&mut self, games: u32, steps: u32, played: u64, took: Duration) {
        let (asked, factor) =
            (f64::from(games) * f64::from(steps), self.target.div_duration_f64(took));
        if factor < 1.0 {
            self.game_steps = asked * factor;
        } else if 2.0 * played as f64 >= asked {
            // Only a dispatch that was not over early says that there is time for more.
            self.game_steps = self.game_steps.max(asked * factor.min(GROWTH));
            self.steps = f64::from(steps) * GROWTH;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The longest dispatch over shards of these sizes, and the last, in milliseconds.
    fn times(shards: &[u32], lanes: u32, nanoseconds_a_step: f64) -> (f64, f64) {
        let target = Duration::from_millis(30);
        let mut pace = Pace { game_steps: 1e6, steps: 64.0, most: FUEL as u32, target };
        let (mut longest, mut last) = (0.0f64, 0.0);
        for &games in shards.iter().flat_map(|games| [games; 12]) {
            let steps = pace.steps(games);
            last = f64::from(games.max(lanes)) * f64::from(steps) * nanoseconds_a_step / 1e6;
            let played = u64::from(games) * u64::from(steps);
            pace.learn(games, steps, played, Duration::from_secs_f64(last / 1e3));
            longest = longest.max(last);
        }
        (longest, last)
    }

    #[test]
    fn what_is_learnt_on_a_small_shard_does_not_overrun_a_full_one() {
        let (longest, last) = times(&[16_000_000, 1000, 16_000_000], 100_000, 0.02);
        assert!(longest <= 30.1 && last > 28.0, "{longest} {last}");
    }

    #[test]
    fn what_is_learnt_on_a_full_shard_does_not_overrun_one_that_leaves_the_card_idle() {
        let (longest, last) = times(&[16_000_000, 10], 100_000, 1.0);
        assert!(longest <= GROWTH * 30.0 && (28.0..30.1).contains(&last), "{longest} {last}");
    }
}
