//! The caller's buffers, which a step fills.

use crate::runtime::{Result, require};
use crate::snake::game::{Element, Observation, Rules, Value};

/// An observation, and the buffer that gets it for every game.
#[derive(Debug)]
pub struct Sight<'a> {
    pub(crate) observation: Observation,
    pub(crate) element: Element,
    pub(crate) bytes: &'a mut [u8],
    pub(crate) finals: &'a mut [u8],
}

impl<'a> Sight<'a> {
    /// `values` gets the games as the next action will find them.
    pub fn new<T: Value>(observation: Observation, values: &'a mut [T]) -> Self {
        Self::with_finals(observation, values, &mut [])
    }

    /// As [`new`](Self::new). `finals` is as long as `values`, and from its start gets the last
    /// observation of each game whose index [`Env::step`](super::Env::step) returns.
    pub fn with_finals<T: Value>(
        observation: Observation,
        values: &'a mut [T],
        finals: &'a mut [T],
    ) -> Self {
        let (bytes, finals) = (bytemuck::cast_slice_mut(values), bytemuck::cast_slice_mut(finals));
        Self { observation, element: T::ELEMENT, bytes, finals }
    }

    /// Moves the last observations of the `restarted` games to those games' places, and gives the
    /// other games theirs. Going backwards, none is written over before it has been moved.
    pub(super) fn spread_finals(&mut self, games: usize, mut restarted: &[usize]) {
        let (each, mut end) = (self.finals.len() / games, self.finals.len());
        while let [rest @ .., game] = restarted {
            let (from, to) = (rest.len() * each, game * each);
            self.finals[to + each..end].copy_from_slice(&self.bytes[to + each..end]);
            self.finals.copy_within(from..from + each, to);
            (restarted, end) = (rest, to);
        }
        self.finals[..end].copy_from_slice(&self.bytes[..end]);
    }

    pub(super) fn check(&self, rules: &Rules, games: usize) -> Result<()> {
        let check = |bytes: &[u8]| self.observation.check_buffer(rules, games, self.element, bytes);
        check(self.bytes)?;
        if self.finals.is_empty() { Ok(()) } else { check(self.finals) }
    }
}

/// Buffers for what a step does, each with one value a game. One that is left empty is skipped.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Transition<'a> {
    /// The step's reward.
    pub rewards: &'a mut [f64],
    /// Whether a death or a win has ended the episode.
    pub terminated: &'a mut [bool],
    /// Whether a limit on steps has ended it.
    pub truncated: &'a mut [bool],
    /// The episode that the next action will find.
    pub totals: EpisodeTotals<'a>,
    /// The episode that this step was part of. It differs only after a same-step restart.
    pub final_totals: EpisodeTotals<'a>,
}

/// Buffers for how each game's episode stands. One that is left empty is skipped.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct EpisodeTotals<'a> {
    /// The number of its [`Status`](crate::snake::game::Status): alive, or how it ended.
    pub status: &'a mut [u8],
    /// The foods eaten.
    pub scores: &'a mut [i32],
    /// The moves made.
    pub steps: &'a mut [i32],
    /// The sum of the rewards.
    pub returns: &'a mut [f64],
}

impl Transition<'_> {
    pub(super) fn check(&self, games: usize) -> Result<()> {
        let Self { rewards, terminated, truncated, totals, final_totals } = self;
        let own = [rewards.len(), terminated.len(), truncated.len()];
        for length in own.into_iter().chain(totals.lengths()).chain(final_totals.lengths()) {
            require!(
                length == 0 || length == games,
                "a buffer of {length} values does not suit {games} games: give it one for each"
            );
        }
        Ok(())
    }
}

impl EpisodeTotals<'_> {
    fn lengths(&self) -> [usize; 4] {
        let Self { status, scores, steps, returns } = self;
        [status.len(), scores.len(), steps.len(), returns.len()]
    }

    /// Shows these games at the start of an episode.
    pub(super) fn clear(&mut self, games: &[usize]) {
        fn clear<T: Default>(values: &mut [T], games: &[usize]) {
            if !values.is_empty() {
                games.iter().for_each(|&game| values[game] = T::default());
            }
        }
        let Self { status, scores, steps, returns } = self;
        clear(status, games);
        clear(scores, games);
        clear(steps, games);
        clear(returns, games);
    }
}
