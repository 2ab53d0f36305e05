//! Starting games again: from the rules, from positions, or from other games.

use super::Arena;
use crate::arena::engine::Reset;
use crate::arena::game::Position;
use crate::arena::packed::{TURN, set_stream};
use crate::arena::reference::State;
use crate::runtime::indices::range_within;
use crate::runtime::random::stream;
use crate::runtime::{Error, Result, indices, memory, require};
use std::ops::Range;

impl Arena {
    /// Starts the next episode of every game, and the [`totals`](Self::totals) anew.
    pub fn reset(&mut self) -> Result<()> {
        self.start_over(Reset::All)
    }

    /// Starts the next episode of the games at these indices.
    pub fn reset_games(&mut self, indices: &[usize]) -> Result<()> {
        let marks = indices::mask(indices, self.len())?;
        self.engine.call(|engine| engine.reset(Reset::Marked(&marks)))
    }

    /// Starts over, exactly as a new arena with this seed would.
    pub fn reseed(&mut self, seed: u64) -> Result<()> {
        let first = stream(seed, self.first_game);
        self.start_over(Reset::Streams(first))?;
        self.seed = seed;
        Ok(())
    }

    /// Gives games seeds of their own, as pairs of index and seed. Each starts over, and plays as
    /// game 0 of its seed.
    pub fn reseed_games(&mut self, seeds: &[(usize, u64)]) -> Result<()> {
        let games = Vec::from_iter(seeds.iter().map(|&(index, _)| index));
        indices::check_distinct(&games, self.len())?;
        let packing = &self.setup.packing;
        let mut packed = memory::zeroed(games.len() * packing.words)?;
        for (&(_, seed), words) in seeds.iter().zip(packed.chunks_mut(packing.words)) {
            packing.pack(&State::start(&packing.rules, stream(seed, 0), 0), words);
        }
        self.engine.call(|engine| engine.write(&games, &packed))
    }

    /// Puts the games from index `first` on in these positions. Each keeps its episode's number and
    /// its random draws. Listed hazards stay until the game restarts, but fade in Snail Mode.
    pub fn set_positions(&mut self, first: usize, positions: &[Position]) -> Result<()> {
        let range = range_within(first..first.saturating_add(positions.len()), self.len())?;
        let packed = self.pack(positions)?;
        self.overwrite(range, packed.chunks(self.setup.packing.words))
    }

    /// Puts every game in one position, from which each draws a future of its own.
    pub fn fill(&mut self, position: &Position) -> Result<()> {
        let packed = self.pack(std::slice::from_ref(position))?;
        self.overwrite(0..self.len(), std::iter::repeat(&packed[..]))
    }

    /// Makes game `targets[i]` a copy of game `sources[i]`. All are read before any is written.
    ///
    /// A copy is exact: given the same moves it plays the same game, in later episodes too. With a
    /// `seed` it keeps its board, but draws as the target's number does under that seed.
    pub fn copy_games(
        &mut self,
        sources: &[usize],
        targets: &[usize],
        seed: Option<u64>,
    ) -> Result<()> {
        let (from, to) = (sources.len(), targets.len());
        require!(from == to, "got {from} sources for {to} targets: give one for each");
        indices::check(sources, self.len())?;
        indices::check_distinct(targets, self.len())?;
        let mut words = self.read(sources)?;
        if let Some(seed) = seed {
            for (words, &target) in words.chunks_mut(self.setup.packing.words).zip(targets) {
                set_stream(words, stream(seed, self.first_game + target as u64));
            }
        }
        self.engine.call(|engine| engine.write(targets, &words))
    }

    fn start_over(&mut self, reset: Reset) -> Result<()> {
        self.engine.call(|engine| engine.reset(reset))?;
        self.restarted().map(|totals| *totals = Default::default())
    }

    /// Checks and packs positions, and makes room for their hazards.
    fn pack(&mut self, positions: &[Position]) -> Result<Vec<u32>> {
        let mut lists_hazards = false;
        for (index, position) in positions.iter().enumerate() {
            position.validate(self.rules()).map_err(|error| match positions.len() {
                1 => error,
                _ => Error::Input(format!("position {index}: {error}")),
            })?;
            lists_hazards |= !State::new(self.rules(), position).hazards.is_empty();
        }
        if lists_hazards && !self.setup.packing.lists_hazards() {
            self.make_room_for_hazards()?;
        }
        let packing = &self.setup.packing;
        let mut packed = memory::zeroed(positions.len() * packing.words)?;
        for (position, words) in positions.iter().zip(packed.chunks_mut(packing.words)) {
            packing.pack(&State::new(&packing.rules, position), words);
        }
        Ok(packed)
    }

    /// Replaces all of some games but their streams and episodes.
    fn overwrite<'a>(
        &mut self,
        range: Range<usize>,
        mut packed: impl Iterator<Item = &'a [u32]>,
    ) -> Result<()> {
        for indices in self.pieces(range) {
            let mut words = self.read(&indices)?;
            for (old, new) in words.chunks_mut(self.setup.packing.words).zip(&mut packed) {
                old[TURN..].copy_from_slice(&new[TURN..]);
            }
            self.engine.call(|engine| engine.write(&indices, &words))?;
        }
        Ok(())
    }

    /// Moves the games to an engine with a byte for each cell's hazards, which few arenas need.
    fn make_room_for_hazards(&mut self) -> Result<()> {
        let builder = Self::builder(self.rules().clone()).games(self.len()).restart(self.restart());
        let builder = builder.at(self.place.clone());
        let Self { mut engine, setup, .. } = builder.blank(true)?;
        let (narrow, wide) = (self.setup.packing.words, setup.packing.words);
        for indices in self.pieces(0..self.len()) {
            let (old, mut new) = (self.read(&indices)?, vec![0; indices.len() * wide]);
            for (new, old) in new.chunks_mut(wide).zip(old.chunks(narrow)) {
                new[..narrow].copy_from_slice(old);
            }
            engine.call(|engine| engine.write(&indices, &new))?;
        }
        self.restarted()?;
        self.setup = setup;
        self.engine.replace(engine)
    }
}
