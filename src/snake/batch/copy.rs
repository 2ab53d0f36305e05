//! Making games copies of others, for search.

use super::Batch;
use super::step::LastStep;
use crate::runtime::random::copy_stream;
use crate::runtime::{Error, Restart, Result, indices, require};
use crate::snake::engine::Copying;
use crate::snake::game::Food;

/// What [`Batch::copy_games`] copies, from where and to where.
#[derive(Debug)]
#[must_use]
pub struct Copies<'a> {
    sources: &'a [usize],
    targets: Option<&'a [usize]>,
    origin: Option<&'a mut Batch>,
    seed: Option<u64>,
}

impl<'a> Copies<'a> {
    /// A copy of the game at each of these indices, which may repeat.
    pub fn new(sources: &'a [usize]) -> Self {
        Self { sources, targets: None, origin: None, seed: None }
    }

    /// The index of the game that each copy replaces. By default, every game in order.
    pub fn targets(self, targets: &'a [usize]) -> Self {
        Self { targets: Some(targets), ..self }
    }

    /// Takes the sources from another batch, which has the same rules and backend. None of its
    /// games changes.
    pub fn origin(self, origin: &'a mut Batch) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Each copy keeps its board and counters, but draws a future of its own from this seed and its
    /// target's number. A search then cannot see where the real game's next food comes up.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }
}

impl Batch {
    /// Makes games copies of others. Given the same actions, a copy plays the same game as its
    /// source, in later episodes too.
    ///
    /// All sources are read before any target is written, so a permutation works in place. The
    /// batch then takes 8 more bytes a game, and keeps room for the games in transit.
    ///
    /// ```
    /// use viperpit::{Batch, Copies, Rules};
    ///
    /// let mut real = Batch::builder(Rules::classic()).build()?;
    /// let mut tries = Batch::builder(Rules::classic()).games(4).build()?;
    /// tries.copy_games(Copies::new(&[0; 4]).origin(&mut real))?;
    /// let outcomes = tries.step(&[0, 1, 2, 3])?;
    /// assert_eq!(outcomes[2], real.step(&[2])?[0]);
    /// # Ok::<(), viperpit::Error>(())
    /// ```
    pub fn copy_games(&mut self, copies: Copies) -> Result<()> {
        let Copies { sources, targets, origin, seed } = copies;
        let from = origin.as_deref().unwrap_or(self);
        if let Some(origin) = &origin {
            self.check_origin(origin)?;
        }
        let places = targets.map_or(self.len(), <[_]>::len);
        require!(
            sources.len() == places,
            "got {} sources for {places} {}: give one for each",
            sources.len(),
            if targets.is_some() { "targets" } else { "games, and no targets" }
        );
        if sources.is_empty() {
            return Ok(());
        }
        indices::check(sources, from.len())?;
        targets.map_or(Ok(()), |targets| indices::check_distinct(targets, self.len()))?;
        let copying = Copying {
            sources,
            targets,
            // To the caller, such a game is already in its next episode. Neither a new stream nor
            // another restart mode may change that.
            restarts: from.restart() == Restart::SameStep
                && (seed.is_some() || self.restart() != Restart::SameStep),
            reseeds: seed.map(|seed| copy_stream(seed, self.first_game())),
        };
        self.check_lists(&copying)?;
        self.engine.call(|engine| match origin {
            Some(origin) => origin.engine.call(|origin| engine.copy_games(&copying, Some(origin))),
            None => engine.copy_games(&copying, None),
        })?;
        self.last_step = LastStep::Gone;
        Ok(())
    }

    fn check_origin(&self, origin: &Self) -> Result<()> {
        if let Some([rule, ours, theirs]) = self.rules().difference(origin.rules()) {
            return Err(Error::Input(format!(
                "the origin has other rules than this batch: `{rule}` is {theirs} there and \
                 {ours} here; make one with the rules of the other"
            )));
        }
        require!(
            origin.backend == self.backend,
            "the origin is on the {} backend and this batch on {}: make both on the same one",
            origin.backend,
            self.backend
        );
        Ok(())
    }

    /// A list of food is a rule, and so stays with its index.
    fn check_lists(&self, copying: &Copying) -> Result<()> {
        let Food::Lists(lists) = &self.rules().food else { return Ok(()) };
        for (copy, &source) in copying.sources.iter().enumerate() {
            let target = copying.target(copy);
            require!(
                lists[source] == lists[target],
                "game {target} cannot be a copy of game {source}, which has another list of food: \
                 give the two the same list"
            );
        }
        Ok(())
    }
}
