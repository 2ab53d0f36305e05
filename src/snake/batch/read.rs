//! Looking at games without changing them.

use super::Batch;
use crate::runtime::indices::{self, range_within};
use crate::runtime::memory::Gauge;
use crate::runtime::{Restart, Result, memory};
use crate::snake::engine::Look;
use crate::snake::game::{Game, Grid, Observation, Value};
use std::ops::RangeBounds;

impl Batch {
    /// The games in `range`, as the next action will find them.
    pub fn games(&mut self, range: impl RangeBounds<usize>) -> Result<Vec<Game>> {
        let range = range_within(range, self.len())?;
        let mut games = self.last_games(range.clone())?;
        for (index, game) in range.zip(&mut games).filter(|(_, game)| game.status.is_end()) {
            *game = self.setup().restarted(index, game.clone());
        }
        Ok(games)
    }

    /// The games in `range`, as the last step left them.
    ///
    /// This differs from [`games`](Self::games) only under [`Restart::SameStep`], where it shows
    /// the last board, score and steps of a game that has just ended.
    pub fn last_games(&mut self, range: impl RangeBounds<usize>) -> Result<Vec<Game>> {
        let range = range_within(range, self.len())?;
        let at_start = Game::bytes(self.rules().length, self.rules().food.at_once() as usize);
        memory::check(range.len(), at_start + self.rules().wall_bytes())?;
        let (mut games, mut gauge) = (Vec::with_capacity(range.len()), Gauge::default());
        for piece in self.setup().pieces(range) {
            let found = self.engine.call(|engine| engine.read(piece))?;
            gauge
                .add(found.iter().map(|game| Game::bytes(game.length(), game.food.len())).sum())?;
            games.extend(found);
        }
        Ok(games)
    }

    /// The boards of [`games`](Self::games). For many games, [`observe`](Self::observe) is faster.
    pub fn grids(&mut self, range: impl RangeBounds<usize>) -> Result<Vec<Grid>> {
        let range = range_within(range, self.len())?;
        let cells = size_of::<i32>() * self.rules().area() as usize;
        memory::check(range.len(), size_of::<Grid>() + 16 + cells)?;
        let mut grids = Vec::with_capacity(range.len());
        for piece in self.setup().pieces(range) {
            grids.extend(self.games(piece)?.iter().map(Game::grid));
        }
        Ok(grids)
    }

    /// Writes an observation of each of the [`games`](Self::games) in `range` over `out`.
    ///
    /// ```
    /// use viperpit::{Batch, Observation, Rules};
    ///
    /// let mut batch = Batch::builder(Rules::torus()).games(100).build()?;
    /// let mut grids = vec![0i8; 100 * 8 * 8];
    /// batch.observe(Observation::Grid, .., &mut grids)?;
    /// assert_eq!(grids[..2], [1, 2]);
    /// # Ok::<(), viperpit::Error>(())
    /// ```
    pub fn observe<T: Value>(
        &mut self,
        observation: Observation,
        range: impl RangeBounds<usize>,
        out: &mut [T],
    ) -> Result<()> {
        let restarts = self.restart() == Restart::SameStep;
        self.look(Look { observation, range: range_within(range, self.len())?, restarts }, out)
    }

    /// As [`observe`](Self::observe), for the [`last_games`](Self::last_games).
    pub fn observe_last<T: Value>(
        &mut self,
        observation: Observation,
        range: impl RangeBounds<usize>,
        out: &mut [T],
    ) -> Result<()> {
        self.look(
            Look { observation, range: range_within(range, self.len())?, restarts: false },
            out,
        )
    }

    /// The wrapping sum of one hash for each of the [`last_games`](Self::last_games).
    ///
    /// It is the same on every backend, and the checksums of a run's parts add up to the whole.
    pub fn checksum(&mut self) -> Result<u64> {
        self.engine.call(|engine| engine.checksum())
    }

    /// Observes every game or those at `indices`, into bytes that are aligned for the values.
    /// With `last`, as [`observe_last`](Self::observe_last) does.
    pub(crate) fn observe_bytes(
        &mut self,
        observation: Observation,
        indices: Option<&[usize]>,
        last: bool,
        out: &mut [u8],
    ) -> Result<()> {
        let (rules, games) = (self.rules(), indices.map_or(self.len(), <[_]>::len));
        observation.check_buffer(rules, games, observation.element(rules), out)?;
        let restarts = !last && self.restart() == Restart::SameStep;
        let Some(indices) = indices else {
            let look = Look { observation, range: 0..games, restarts };
            return self.engine.call(|engine| engine.observe(&look, out));
        };
        indices::check(indices, self.len())?;
        if indices.is_empty() {
            return Ok(());
        }
        self.engine.call(|engine| engine.observe_picked(observation, indices, restarts, out))
    }

    fn look<T: Value>(&mut self, look: Look, out: &mut [T]) -> Result<()> {
        let out = bytemuck::cast_slice_mut(out);
        look.observation.check_buffer(self.rules(), look.range.len(), T::ELEMENT, out)?;
        self.engine.call(|engine| engine.observe(&look, out))
    }
}
