//! What a backend must do for a [`Batch`](crate::Batch), which has checked every argument.

mod choose;
mod copy;
mod output;
mod picked;
mod plain;
mod run;
mod tape;

pub(crate) use choose::choose_plainly;
pub(crate) use copy::{Copying, origin_as};
pub use output::Column;
pub(crate) use output::{Output, lookup};
pub(crate) use plain::PlainEngine;
pub(crate) use run::Run;
pub use run::{Hooks, Length};
pub(crate) use tape::Tape;

use crate::runtime::gpu::Commands;
use crate::runtime::random::Streams;
use crate::runtime::{Held, Restart, Result, pieces};
use crate::snake::game::{Game, Observation, Outcome, Rules};
use crate::snake::policy::Policy;
use crate::snake::reference::Snake;
use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

/// An action that leaves its game alone, for scripts of unequal length.
pub(crate) const PAUSE: u8 = u8::MAX;

/// What a reset does to one game. It travels to the device in place of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(u8)]
pub(crate) enum Reset {
    Keep,
    NextEpisode,
    FirstEpisode,
    /// Makes a same-step restart that has been put off.
    IfDue,
}

/// The games that a reset touches.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Resets<'a> {
    All(Reset),
    Each(&'a [Reset]),
}

impl Resets<'_> {
    pub fn get(self, index: usize) -> Reset {
        match self {
            Self::All(reset) => reset,
            Self::Each(resets) => resets[index],
        }
    }
}

/// What a batch tells its engine about the games.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub rules: Arc<Rules>,
    pub restart: Restart,
    pub games: usize,
    pub first_game: u64,
    pub streams: Streams,
}

impl Setup {
    pub fn number(&self, index: usize) -> u64 {
        self.first_game + index as u64
    }

    /// A stored game as the caller sees it: after the restart that its engine has put off.
    pub fn restarted(&self, index: usize, game: Game) -> Game {
        if game.status.is_end() && self.restart == Restart::SameStep {
            let episode = game.episode.wrapping_add(1);
            Snake::start(&self.rules, index, self.streams.get(index), episode).game
        } else {
            game
        }
    }

    /// Cuts `range` into pieces small enough to hold as [`Game`]s.
    pub fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        pieces(range, ((1 << 22) / (self.rules.area() as usize + 32)).max(1))
    }
}

/// Which games to observe, and how.
#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub observation: Observation,
    pub range: Range<usize>,
    /// Show an ended game as the start of its next episode.
    pub restarts: bool,
}

/// Holds the games of one batch. An ended game stays stored until its next step or reset.
pub(crate) trait Engine: Held + Any + Send + Sync {
    fn setup(&self) -> &Setup;

    fn bytes_per_game(&self) -> usize;

    fn set_streams(&mut self, streams: Streams) -> Result<()>;

    /// Brings the streams into the [`setup`](Self::setup), if a copy has left them on a device.
    /// [`read`](Self::read) does this too.
    fn fetch_streams(&mut self) -> Result<()> {
        Ok(())
    }

    /// Takes rules that differ only in their levels, and have some as the old ones did.
    fn set_levels(&mut self, rules: Arc<Rules>) -> Result<()>;

    fn reset(&mut self, resets: Resets) -> Result<()>;

    /// Plays rows of one action a game, and fills a row of `outcomes` for each.
    fn play(&mut self, actions: &[u8], outcomes: &mut [Outcome]) -> Result<()>;

    fn run(&mut self, run: &mut Run) -> Result<()>;

    /// Writes the policy's action in each game over a 0, which stays where the game cannot move.
    fn choose(&mut self, policy: &Policy, actions: &mut [u8]) -> Result<()>;

    /// Copies games of its own, or of an `origin` with the same rules.
    fn copy_games(&mut self, copying: &Copying, origin: Option<&mut dyn Engine>) -> Result<()>;

    fn read(&mut self, range: Range<usize>) -> Result<Vec<Game>>;

    fn write(&mut self, first: usize, games: &[Game]) -> Result<()>;

    fn observe(&mut self, look: &Look, out: &mut [u8]) -> Result<()>;

    /// Observes the games at `indices`, which come in any order and may repeat.
    fn observe_picked(
        &mut self,
        observation: Observation,
        indices: &[usize],
        restarts: bool,
        out: &mut [u8],
    ) -> Result<()> {
        picked::observe_by_ranges(self, observation, indices, restarts, out)
    }

    /// Plays one row of actions, then observes every game as the next action will find it.
    fn play_and_observe(
        &mut self,
        actions: &[u8],
        outcomes: &mut [Outcome],
        outs: &mut [(Observation, &mut [u8])],
    ) -> Result<()> {
        play_then_observe(self, actions, outcomes, outs)
    }

    fn checksum(&mut self) -> Result<u64>;

    /// The bytes a second that the device reads and writes in a plain copy.
    fn copy_bandwidth(&mut self) -> Result<f64>;

    /// Writes down how the device fills a table of `outputs`, or says why it cannot.
    fn fill_on_device(&mut self, _outputs: &[Output], _commands: &mut Commands) -> Result<()> {
        unreachable!("only an engine with a device is asked")
    }

    /// Copies rows of actions to the device, if the engine has one.
    fn load_actions(&mut self, _tape: &Tape) -> Result<()> {
        Ok(())
    }

    /// Plays some rows of the loaded `tape`. An engine with a device may leave the outcomes there
    /// until [`fetch_outcomes`](Self::fetch_outcomes).
    fn step_loaded(
        &mut self,
        tape: &Tape,
        rows: Range<usize>,
        outcomes: &mut [Outcome],
    ) -> Result<()> {
        rows.into_iter().try_for_each(|row| self.play(tape.row(row), outcomes))
    }

    fn fetch_outcomes(&mut self, _outcomes: &mut [Outcome]) -> Result<()> {
        Ok(())
    }
}

/// [`Engine::play_and_observe`] as calls of their own.
pub(crate) fn play_then_observe(
    engine: &mut (impl Engine + ?Sized),
    actions: &[u8],
    outcomes: &mut [Outcome],
    outs: &mut [(Observation, &mut [u8])],
) -> Result<()> {
    engine.play(actions, outcomes)?;
    let restarts = engine.setup().restart == Restart::SameStep;
    outs.iter_mut().try_for_each(|(observation, out)| {
        engine.observe(&Look { observation: *observation, range: 0..actions.len(), restarts }, out)
    })
}

/// Observes by reading whole games, for the cases that an engine has no fast path for.
pub(crate) fn observe_plainly(engine: &mut impl Engine, look: &Look, out: &mut [u8]) -> Result<()> {
    engine.fetch_streams()?;
    let setup = engine.setup().clone();
    let mut slots = out.chunks_exact_mut(look.observation.bytes(&setup.rules));
    for piece in setup.pieces(look.range.clone()) {
        for ((index, game), slot) in piece.clone().zip(engine.read(piece)?).zip(&mut slots) {
            let game = if look.restarts { setup.restarted(index, game) } else { game };
            Snake::resume(game, index, 0).observe(&setup.rules, look.observation, slot);
        }
    }
    Ok(())
}

/// Sums the hashes of whole games, for the cases that an engine has no fast path for.
pub(crate) fn checksum_plainly(engine: &mut impl Engine) -> Result<u64> {
    let setup = engine.setup().clone();
    let mut sum = 0u64;
    for piece in setup.pieces(0..setup.games) {
        for (index, game) in piece.clone().zip(engine.read(piece)?) {
            sum = sum.wrapping_add(game.hash(&setup.rules, setup.number(index)));
        }
    }
    Ok(sum)
}
