//! Starting games again, from the rules or from grids.

use super::Batch;
use super::step::LastStep;
use crate::runtime::memory::Gauge;
use crate::runtime::random::{Streams, stream};
use crate::runtime::{Error, Result, indices, memory};
use crate::snake::engine::{Reset, Resets};
use crate::snake::game::{Direction, Game, Grid, Position};
use crate::snake::reference::Snake;
use std::borrow::Borrow;
use std::sync::Arc;

impl Batch {
    /// Starts the next episode of every game.
    pub fn reset(&mut self) -> Result<()> {
        self.start_episodes(None, Reset::NextEpisode)
    }

    /// Starts the next episode of the games at these indices.
    pub fn reset_games(&mut self, indices: &[usize]) -> Result<()> {
        self.start_episodes(Some(indices), Reset::NextEpisode)
    }

    pub(crate) fn start_episodes(&mut self, indices: Option<&[usize]>, reset: Reset) -> Result<()> {
        let mask = indices.map(|indices| indices::mask(indices, self.len())).transpose()?;
        let each = mask.map(|mask| resets(mask, reset));
        self.apply(None, each.as_deref().map_or(Resets::All(reset), Resets::Each))
    }

    /// Starts over, exactly as a new batch with this seed would.
    pub fn reseed(&mut self, seed: u64) -> Result<()> {
        let streams = Streams::From(stream(seed, self.first_game()));
        self.apply(Some(streams), Resets::All(Reset::FirstEpisode))?;
        self.seed = seed;
        Ok(())
    }

    /// Gives games seeds of their own, as pairs of index and seed. Each starts over, and plays as
    /// game 0 of its seed. The batch then takes 8 more bytes a game.
    pub fn reseed_games(&mut self, seeds: &[(usize, u64)]) -> Result<()> {
        let mask = indices::mask(seeds.iter().map(|(index, _)| index), self.len())?;
        let resets = resets(mask, Reset::FirstEpisode);
        self.engine.call(|engine| engine.fetch_streams())?;
        let old = &self.setup().streams;
        let mut streams = memory::reserved(self.len())?;
        streams.extend((0..self.len()).map(|index| old.get(index)));
        for &(index, seed) in seeds {
            streams[index] = stream(seed, 0);
        }
        self.apply(Some(Streams::Each(Arc::new(streams))), Resets::Each(&resets))
    }

    /// Replaces the games from index `first` on with the positions that `grids` show.
    ///
    /// The heading comes from the two highest cells. Where they leave it open, as at length 1, it
    /// is `heading`, or else right. The score is the length less the starting length, and never
    /// below 0. Food that the rules ask for and the grid lacks is put out. Each game keeps its
    /// episode number, and counts its steps from 0. In a batch with levels, each game has the walls
    /// of its grid until the episode ends.
    pub fn set_grids(
        &mut self,
        first: usize,
        grids: &[Grid],
        heading: Option<Direction>,
    ) -> Result<()> {
        let position = |grid: &Grid| Position { heading, ..grid.clone().into() };
        self.set(first, grids.iter().map(position))
    }

    /// As [`set_grids`](Self::set_grids), with what each grid cannot show.
    pub fn set_positions(&mut self, first: usize, positions: &[Position]) -> Result<()> {
        self.set(first, positions.iter())
    }

    fn set(
        &mut self,
        first: usize,
        positions: impl ExactSizeIterator<Item = impl Borrow<Position>>,
    ) -> Result<()> {
        let count = positions.len();
        let mut games = self.games(first..first.saturating_add(count))?;
        let (setup, mut gauge) = (self.setup(), Gauge::default());
        for ((index, position), old) in (first..).zip(positions).zip(&mut games) {
            let (rules, list) = (&setup.rules, setup.rules.food.list(index).unwrap_or_default());
            let game = position.borrow().to_game(rules);
            let game = game.and_then(|game| rules.check_listed(&game.walls, list).map(|()| game));
            let game = game.map_err(|error| match count {
                1 => error,
                _ => Error::Input(format!("grid {}: {error}", index - first)),
            })?;
            let game = Game { episode: old.episode, ..game };
            let mut snake = Snake::resume(game, index, setup.streams.get(index));
            snake.serve_food(&setup.rules);
            *old = snake.game;
            gauge.add(Game::bytes(old.length(), old.food.len()))?;
        }
        self.last_step = LastStep::Gone;
        self.engine.call(|engine| engine.write(first, &games))
    }

    fn apply(&mut self, streams: Option<Streams>, resets: Resets) -> Result<()> {
        self.last_step = LastStep::Gone;
        self.engine.call(|engine| {
            streams.map_or(Ok(()), |streams| engine.set_streams(streams))?;
            engine.reset(resets)
        })
    }
}

/// `reset` for the games of a mask, whose memory it takes over.
fn resets(mask: Vec<u8>, reset: Reset) -> Vec<Reset> {
    mask.into_iter().map(|is_picked| if is_picked == 0 { Reset::Keep } else { reset }).collect()
}
