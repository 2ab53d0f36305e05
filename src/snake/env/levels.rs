//! Which level each game is on. No game stores that, so it is drawn again as each episode starts.

use crate::runtime::{Restart, Result, memory};
use crate::snake::batch::Batch;
use crate::snake::game::{Rules, Status};
use crate::snake::reference::drawn_level;
use std::ops::Range;
use std::sync::Arc;

pub(super) struct Levels {
    /// The rules under which the lists are right, unless they have to be read anew.
    rules: Option<Arc<Rules>>,
    episodes: Vec<u32>,
    pub now: Vec<i32>,
    /// Before the last step's same-step restarts.
    pub last: Vec<i32>,
}

impl Levels {
    /// `None` for a batch without levels.
    pub fn of(batch: &Batch) -> Result<Option<Self>> {
        if !batch.rules().has_levels() {
            return Ok(None);
        }
        let games = batch.len();
        let (now, last) = (memory::zeroed(games)?, memory::zeroed(games)?);
        Ok(Some(Self { rules: None, episodes: memory::zeroed(games)?, now, last }))
    }

    pub fn forget(&mut self) {
        self.rules = None;
    }

    /// Reads every game, if they have been forgotten or the batch has other levels now.
    pub fn catch_up(&mut self, batch: &mut Batch) -> Result<()> {
        if !self.rules.as_ref().is_some_and(|rules| Arc::ptr_eq(rules, &batch.setup().rules)) {
            self.read(batch, 0..batch.len())?;
            self.rules = Some(batch.setup().rules.clone());
        }
        Ok(())
    }

    pub fn read(&mut self, batch: &mut Batch, indices: Range<usize>) -> Result<()> {
        for piece in batch.setup().pieces(indices) {
            for (index, game) in piece.clone().zip(batch.games(piece)?) {
                let rules = batch.rules();
                let level = drawn_level(rules, batch.setup().streams.get(index), game.episode);
                let is_on_it = rules.levels[level as usize].walls() == game.walls;
                self.episodes[index] = game.episode;
                self.now[index] = if is_on_it { level as i32 } else { -1 };
                self.last[index] = self.now[index];
            }
        }
        Ok(())
    }

    /// Follows the step that the batch has just made.
    pub fn enter(&mut self, batch: &mut Batch) -> Result<()> {
        let setup = batch.setup().clone();
        self.last.copy_from_slice(&self.now);
        for (index, outcome) in batch.outcomes()?.iter().enumerate() {
            let ended = setup.restart == Restart::SameStep && outcome.status().is_end();
            if ended || outcome.status() == Status::Restarted {
                let episode = self.episodes[index].wrapping_add(1);
                let level = drawn_level(&setup.rules, setup.streams.get(index), episode) as i32;
                (self.episodes[index], self.now[index]) = (episode, level);
                if !ended {
                    self.last[index] = level;
                }
            }
        }
        Ok(())
    }
}
