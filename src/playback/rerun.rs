//! An arena's game that has been played already, turn by turn.

use crate::arena::{Game, Position, Rules};

pub struct Rerun<'a> {
    pub rules: &'a Rules,
    pub names: &'a [String],
    /// Those that are yet to be shown, after the one in view. There is always that one.
    positions: &'a [Position],
    before: &'a Position,
}

impl<'a> Rerun<'a> {
    pub fn new(rules: &'a Rules, positions: &'a [Position], names: &'a [String]) -> Self {
        Self { rules, names, positions, before: &positions[0] }
    }

    /// The game in view, and the one before it.
    pub fn games(&self) -> [Game; 2] {
        [&self.positions[0], self.before].map(|position| Game::at(self.rules, position))
    }

    pub fn last(&self) -> Game {
        Game::at(self.rules, &self.positions[self.turns()])
    }

    /// The turns that are still to be shown.
    pub fn turns(&self) -> usize {
        self.positions.len() - 1
    }

    pub fn advance(&mut self, turns: u32) {
        self.before = &self.positions[0];
        self.positions = &self.positions[self.turns().min(turns as usize)..];
    }
}
