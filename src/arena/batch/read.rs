//! Reading games, their scores and their sums.

use super::Arena;
use crate::arena::game::{Game, Point, Score, Totals};
use crate::arena::packed;
use crate::arena::packed::Packing;
use crate::runtime::indices::range_within;
use crate::runtime::memory::Gauge;
use crate::runtime::{Result, memory, pieces};
use std::ops::{Range, RangeBounds};

/// Games cross from and to an engine in pieces of about so many words.
const WORDS_AT_ONCE: usize = 1 << 20;

impl Arena {
    /// The games in a range of indices.
    pub fn games(&mut self, range: impl RangeBounds<usize>) -> Result<Vec<Game>> {
        let range = range_within(range, self.len())?;
        let (mut games, mut gauge) = (memory::reserved(range.len())?, Gauge::default());
        self.visit(range, |packing, words| {
            games.push(packing.unpack(words).to_game(&packing.rules));
            gauge.add(packing.rules.area() * size_of::<Point>())
        })?;
        Ok(games)
    }

    /// The same games without their boards, which is much quicker.
    pub fn scores(&mut self, range: impl RangeBounds<usize>) -> Result<Vec<Score>> {
        let range = range_within(range, self.len())?;
        let mut scores = memory::reserved(range.len())?;
        self.visit(range, |packing, words| {
            scores.push(packing.score(words));
            Ok(())
        })?;
        Ok(scores)
    }

    /// Wins, draws, causes and turns so far: of the games as they stand, and of those that have ended
    /// and restarted since all were last reset or reseeded.
    pub fn totals(&mut self) -> Result<Totals> {
        let mut totals = self.restarted()?.clone();
        self.visit(0..self.len(), |packing, words| {
            totals.count(&packing.score(words));
            Ok(())
        })?;
        Ok(totals)
    }

    /// A hash of every game's number and whole state, which is the same on every backend. It is a
    /// wrapping sum over the games, so those of the parts of a split run add up to it.
    pub fn checksum(&mut self) -> Result<u64> {
        let (mut sum, mut number) = (0u64, self.first_game);
        self.visit(0..self.len(), |_, words| {
            sum = sum.wrapping_add(packed::hash(number, words));
            number = number.wrapping_add(1);
            Ok(())
        })?;
        Ok(sum)
    }

    pub(crate) fn restarted(&mut self) -> Result<&mut Totals> {
        self.restarted.merge(&self.engine.call(|engine| engine.take_restarted())?);
        self.restarted.wins.resize(self.setup.packing.rules.snakes, 0);
        Ok(&mut self.restarted)
    }

    /// Shows the words of each game of a range to `see`, in order.
    pub(super) fn visit(
        &mut self,
        range: Range<usize>,
        mut see: impl FnMut(&Packing, &[u32]) -> Result<()>,
    ) -> Result<()> {
        for indices in self.pieces(range) {
            let (words, packing) = (self.read(&indices)?, &self.setup.packing);
            words.chunks(packing.words).try_for_each(|words| see(packing, words))?;
        }
        Ok(())
    }

    pub(crate) fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = Vec<usize>> + use<> {
        pieces(range, WORDS_AT_ONCE / self.setup.packing.words).map(Vec::from_iter)
    }

    pub(crate) fn read(&mut self, indices: &[usize]) -> Result<Vec<u32>> {
        let mut words = memory::zeroed(indices.len() * self.setup.packing.words)?;
        self.engine.call(|engine| engine.read(indices, &mut words))?;
        Ok(words)
    }
}
