//! An arena's games, played on turn by turn.

use crate::arena::{Arena, Game, Policy};
use crate::runtime::Result;

pub struct ArenaPlayer {
    pub arena: Arena,
    /// The frame in view, and the one before it.
    pub games: Vec<Game>,
    pub before: Vec<Game>,
    /// What each seat is called.
    pub names: Vec<String>,
    /// The turns that are still to be shown.
    pub turns: u32,
    policies: Vec<Policy>,
}

impl ArenaPlayer {
    pub fn new(
        mut arena: Arena,
        policies: &[Policy],
        names: &[String],
        turns: u32,
    ) -> Result<Self> {
        // Playing no turns finds a wrong number of policies before anything is shown.
        arena.run(policies, 0)?;
        let (games, names, policies) = (arena.games(..)?, names.into(), policies.into());
        Ok(Self { arena, before: games.clone(), games, names, turns, policies })
    }

    pub fn is_over(&self) -> bool {
        self.turns == 0 || self.games.iter().all(|game| game.status.is_over())
    }

    pub fn advance(&mut self, turns: u32) -> Result<()> {
        let turns = turns.min(self.turns);
        self.arena.run(&self.policies, turns)?;
        self.before = std::mem::replace(&mut self.games, self.arena.games(..)?);
        self.turns -= turns;
        Ok(())
    }
}
