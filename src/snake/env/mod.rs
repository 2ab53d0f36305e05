//! A batch as a learner sees it: rewards, episode totals and restarts.

mod buffers;
mod difference;
mod evaluate;
mod evaluation;
mod levels;
mod rewards;
mod running_totals;
mod tensors;

pub use buffers::{EpisodeTotals, Sight, Transition};
pub use difference::{Difference, Estimate};
#[cfg(feature = "python")]
pub(crate) use evaluate::Rows;
pub use evaluate::{Evaluator, evaluate};
pub use evaluation::Evaluation;
pub use rewards::Rewards;
pub use tensors::Tensors;

use crate::runtime::{Error, Restart, Result, memory, require};
use crate::snake::batch::{Batch, Builder};
use crate::snake::engine::{Output, Reset};
use crate::snake::game::{Grid, Observation, Position};
use levels::Levels;
use running_totals::RunningTotals;

/// A reinforcement-learning environment. One call steps every game and fills flat buffers.
///
/// A snake with no safe move gets an action mask of all ones, so that there is an action to draw.
///
/// ```
/// use viperpit::{Batch, Env, Observation, Rewards, Rules, Sight, Transition};
///
/// let mut env = Env::new(Batch::builder(Rules::torus()).games(100), Rewards::default())?;
/// let (mut windows, mut rewards) = (vec![0i8; 100 * 7 * 7], vec![0.0; 100]);
/// let mut transition = Transition::default();
/// transition.rewards = &mut rewards;
/// env.step(&[1; 100], &mut [Sight::new(Observation::Window(7), &mut windows)], transition)?;
/// assert_eq!(windows[7 * 7 / 2], 1);
/// # Ok::<(), viperpit::Error>(())
/// ```
pub struct Env {
    batch: Batch,
    /// It is up to date while the batch is marked.
    running: RunningTotals,
    /// So are these, if it has any.
    levels: Option<Levels>,
    /// The columns of its table.
    outputs: Vec<Output>,
    /// Room for the indices of the games that a step restarts.
    restarted: Vec<usize>,
}

impl Env {
    /// Makes the batch, with every game at the start of episode 0.
    ///
    /// Unless an adapter is named, the `auto` backend is `cpu`: every observation comes to the
    /// host, and a card's bus costs more than its kernels save.
    pub fn new(builder: Builder, rewards: Rewards) -> Result<Self> {
        rewards.validate()?;
        let mut env = Self::around(builder.for_the_host().build()?, rewards)?;
        env.batch.mark();
        Ok(env)
    }

    /// Carries on with a batch whose episodes are under way, such as one from a snapshot.
    pub fn resume(batch: Batch, rewards: Rewards) -> Result<Self> {
        rewards.validate()?;
        Self::around(batch, rewards)
    }

    /// Brings the running totals up to date, from the games themselves.
    #[cold]
    fn catch_up(&mut self) -> Result<()> {
        for piece in self.batch.setup().pieces(0..self.batch.len()) {
            for (index, game) in piece.clone().zip(self.batch.last_games(piece)?) {
                self.running.take_up(index, &game);
            }
        }
        self.levels.iter_mut().for_each(Levels::forget);
        Ok(())
    }

    fn around(batch: Batch, rewards: Rewards) -> Result<Self> {
        let running = RunningTotals::new(batch.len(), rewards)?;
        let room = if batch.restart() == Restart::SameStep { batch.len() } else { 0 };
        let levels = Levels::of(&batch)?;
        Ok(Self { batch, running, levels, outputs: Vec::new(), restarted: memory::zeroed(room)? })
    }

    /// The games. After a change made through this, the next step first reads them all, to bring
    /// the episode totals up to date.
    pub fn batch(&mut self) -> &mut Batch {
        &mut self.batch
    }

    /// The index of each game's [level](crate::Rules::levels), as the next action will find it.
    /// Under rules with no levels, there are none.
    ///
    /// It is −1 for a game whose walls are not those of the level that its episode draws from
    /// today's list, as after [`Batch::set_levels`] or [`start_from`](Self::start_from).
    pub fn levels(&mut self) -> Result<&[i32]> {
        Ok(self.known_levels()?.map_or(&[], |levels| &levels.now))
    }

    /// The [`levels`](Self::levels) before the same-step restarts of the last [`step`](Self::step).
    pub fn final_levels(&mut self) -> Result<&[i32]> {
        Ok(self.known_levels()?.map_or(&[], |levels| &levels.last))
    }

    fn known_levels(&mut self) -> Result<Option<&Levels>> {
        let Some(levels) = &mut self.levels else { return Ok(None) };
        if !self.batch.is_marked() {
            levels.forget();
        }
        levels.catch_up(&mut self.batch)?;
        Ok(Some(levels))
    }

    /// Moves every game by its action, and fills `sights` and `transition`.
    ///
    /// Returns the indices of the games that ended and restarted, in order. There are none unless
    /// the batch has [`Restart::SameStep`]. Under [`Restart::Manual`], a game that has ended
    /// repeats its flags and totals, with a reward of 0.
    pub fn step(
        &mut self,
        actions: &[u8],
        sights: &mut [Sight],
        mut transition: Transition,
    ) -> Result<&[usize]> {
        self.check(sights)?;
        transition.check(self.batch.len())?;
        if !self.batch.is_marked() {
            self.catch_up()?;
        }
        if let Some(levels) = &mut self.levels {
            levels.catch_up(&mut self.batch)?;
        }
        let mut outs: Vec<_> =
            sights.iter_mut().map(|sight| (sight.observation, &mut *sight.bytes)).collect();
        self.running.enter(self.batch.step_and_observe(actions, &mut outs)?, &mut transition);
        if let Some(levels) = &mut self.levels {
            levels.enter(&mut self.batch)?;
        }
        self.batch.mark();

        let mut restarted: &[usize] = &[];
        if self.batch.restart() == Restart::SameStep {
            restarted = self.running.ended(&mut self.restarted);
            transition.totals.clear(restarted);
        }
        for Sight { observation, bytes, finals, .. } in sights {
            let each = observation.bytes(self.batch.rules());
            let finals = finals.get_mut(..restarted.len() * each).unwrap_or_default();
            if !finals.is_empty() {
                self.batch.observe_bytes(*observation, Some(restarted), true, finals)?;
            }
            if *observation == Observation::ActionMask {
                fill_empty_masks(bytes, each);
                fill_empty_masks(finals, each);
            }
        }
        Ok(restarted)
    }

    /// Fills `sights` with the games as the next action will find them, as after a reset.
    pub fn observe(&mut self, sights: &mut [Sight]) -> Result<()> {
        self.check(sights)?;
        for Sight { observation, bytes, .. } in sights {
            self.batch.observe_bytes(*observation, None, false, bytes)?;
            if *observation == Observation::ActionMask {
                fill_empty_masks(bytes, observation.bytes(self.batch.rules()));
            }
        }
        Ok(())
    }

    /// As [`Batch::reset`].
    pub fn reset(&mut self) -> Result<()> {
        self.start_episodes(None, Reset::NextEpisode)
    }

    /// As [`Batch::reset_games`].
    pub fn reset_games(&mut self, indices: &[usize]) -> Result<()> {
        self.start_episodes(Some(indices), Reset::NextEpisode)
    }

    pub(crate) fn start_episodes(&mut self, indices: Option<&[usize]>, reset: Reset) -> Result<()> {
        let start = |batch: &mut Batch| batch.start_episodes(indices, reset);
        match indices {
            Some(indices) => self.restart(indices.iter().copied(), false, start),
            None => self.restart(0..self.batch.len(), true, start),
        }
    }

    /// Starts the episodes of the games at `indices` over, each from its grid and with a score of 0.
    /// In all else this is as [`Batch::set_grids`].
    pub fn start_from(&mut self, indices: &[usize], grids: &[Grid]) -> Result<()> {
        let mut starts = &self.starts(indices, grids)?[..];
        for adjacent in indices.chunk_by(|a, b| a + 1 == *b) {
            let positions = starts.split_off(..adjacent.len()).unwrap_or_default();
            let set = |batch: &mut Batch| batch.set_positions(adjacent[0], positions);
            self.restart(adjacent.iter().copied(), false, set)?;
        }
        Ok(())
    }

    /// The positions for [`start_from`](Self::start_from), if it can take them all.
    pub(crate) fn starts(&self, indices: &[usize], grids: &[Grid]) -> Result<Vec<Position>> {
        let (rules, games) = (self.batch.rules(), indices.len());
        require!(
            grids.len() == games,
            "got {} grids for {games} games: give one each",
            grids.len()
        );
        let start = |index: usize, grid: &Grid| {
            crate::runtime::indices::check(&[index], self.batch.len())?;
            let heading = Some(rules.heading);
            let position = Position { heading, score: Some(0), ..grid.clone().into() };
            let game = position.to_game(rules)?;
            rules.check_listed(&game.walls, rules.food.list(index).unwrap_or_default())?;
            require!(!game.status.is_end(), "the snake has won already: leave a cell free");
            Ok(position)
        };
        let named = |(at, (&index, grid))| {
            start(index, grid).map_err(|error| Error::Input(format!("grid {at}: {error}")))
        };
        indices.iter().zip(grids).enumerate().map(named).collect()
    }

    /// As [`Batch::reseed`].
    pub fn reseed(&mut self, seed: u64) -> Result<()> {
        self.restart(0..self.batch.len(), true, |batch| batch.reseed(seed))
    }

    /// As [`Batch::reseed_games`].
    pub fn reseed_games(&mut self, seeds: &[(usize, u64)]) -> Result<()> {
        let indices = seeds.iter().map(|&(index, _)| index);
        self.restart(indices, false, |batch| batch.reseed_games(seeds))
    }

    /// Enters the restart of some `games`, or of `all`, which `call` makes.
    fn restart(
        &mut self,
        games: impl Iterator<Item = usize> + Clone,
        all: bool,
        call: impl FnOnce(&mut Batch) -> Result<()>,
    ) -> Result<()> {
        let knows_the_rest = all || self.batch.is_marked();
        call(&mut self.batch)?;
        self.running.restart(games.clone());
        match &mut self.levels {
            Some(levels) if all => levels.forget(),
            Some(levels) => {
                for run in Vec::from_iter(games).chunk_by(|a, b| a + 1 == *b) {
                    levels.read(&mut self.batch, run[0]..run[0] + run.len())?;
                }
            }
            None => {}
        }
        if knows_the_rest {
            self.batch.mark();
        }
        Ok(())
    }

    fn check(&self, sights: &[Sight]) -> Result<()> {
        sights.iter().try_for_each(|sight| sight.check(self.batch.rules(), self.batch.len()))
    }
}

impl std::fmt::Debug for Env {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Env").field("batch", &self.batch).finish_non_exhaustive()
    }
}

/// Allows every action in the masks that allow none.
fn fill_empty_masks(masks: &mut [u8], actions: usize) {
    if actions == 4 {
        // As words, these vectorise.
        for mask in masks.as_chunks_mut::<4>().0 {
            let word = u32::from_ne_bytes(*mask);
            *mask = if word == 0 { 0x0101_0101 } else { word }.to_ne_bytes();
        }
    } else {
        let empty = masks.chunks_exact_mut(actions).filter(|mask| mask.iter().all(|&is| is == 0));
        empty.for_each(|mask| mask.fill(1));
    }
}
