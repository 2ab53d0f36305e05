//! The half of a builder that all games have in common. Each game adds its own `build`.

use super::named::named_option;
use super::{Backend, Place, Result, Tuning, require};

named_option! {
    /// When a game that has ended starts its next episode.
    Restart {
        /// On the step that ends it: the next action already moves the new snake.
        SameStep,
        /// On the following step, whose action is ignored.
        NextStep,
        /// Only when it is reset.
        Manual,
    }
}

/// The settings of games under rules of type `R`, which are yet to be made.
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder<R> {
    pub(crate) rules: R,
    pub(crate) games: Option<usize>,
    pub(crate) seed: Option<u64>,
    pub(crate) first_game: u64,
    pub(crate) restart: Restart,
    pub(crate) place: Place,
}

impl<R> Builder<R> {
    pub(crate) fn new(rules: R) -> Self {
        let (restart, place) = (Restart::SameStep, Place::on(Backend::Auto));
        Self { rules, games: None, seed: None, first_game: 0, restart, place }
    }

    /// The number of games. By default 1, or as many as the rules have data for.
    pub fn games(self, games: usize) -> Self {
        Self { games: Some(games), ..self }
    }

    /// The seed. By default a random one, which the games tell once they are made.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The number of the first game, 0 by default. A game depends on its number and not on its
    /// batch, so a run can be split by ranges of numbers.
    pub fn first_game(self, first_game: u64) -> Self {
        Self { first_game, ..self }
    }

    /// When a game that has ended restarts. By default, on the same step.
    pub fn restart(self, restart: Restart) -> Self {
        Self { restart, ..self }
    }

    /// The backend, [`Backend::Auto`] by default. One that is named is never swapped for another.
    pub fn backend(self, backend: Backend) -> Self {
        Self { place: Place { backend, ..self.place }, ..self }
    }

    /// The adapter: its index in [`adapters`](crate::adapters), its PCI address, or a part of its
    /// name, driver or API. By default, the fastest kind that there is, and of NVIDIA's
    /// cards only the first in `CUDA_VISIBLE_DEVICES`, if that is set.
    pub fn adapter(self, adapter: impl Into<String>) -> Self {
        Self { place: Place { adapter: Some(adapter.into()), ..self.place }, ..self }
    }

    /// Overrides choices that affect only speed.
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { place: Place { tuning, ..self.place }, ..self }
    }

    /// Settles `auto` for a loop that carries every observation to the host.
    pub(crate) fn for_the_host(self) -> Self {
        let is_open = self.place.backend == Backend::Auto && self.place.adapter.is_none();
        if is_open { self.backend(Backend::Cpu) } else { self }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// The number of games, or else `usual`, and the seed, which is drawn now if none was given.
    pub(crate) fn games_and_seed(&self, usual: usize) -> Result<(usize, u64)> {
        let (games, first_game) = (self.games.unwrap_or(usual), self.first_game);
        require!(games > 0, "a batch of 0 games cannot be made: give at least 1");
        require!(
            first_game.checked_add(games as u64 - 1).is_some(),
            "{games} games from number {first_game} on do not fit in 64 bits: start lower"
        );
        Ok((games, self.seed.unwrap_or_else(rand::random)))
    }
}
