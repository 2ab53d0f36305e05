//! A step with actions and results that stay on the device.

use super::Arena;
use super::engine::Engine;
use super::exchange::{Column, Exchange, Map, Preamble, Sharer};
use super::game::{Observation, Rewards};
use crate::device::{Home, Tensor};
use crate::error::{Error, Result};

/// What [`Arena::share`] makes: arrays of games × seats. Each step writes over all but the actions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tensors {
    /// Each observation that was asked for, of the games as the next step will find them.
    pub observations: Vec<Tensor>,
    /// `i64`: the moves that the next step reads.
    pub actions: Tensor,
    /// `f32`: [`Rewards::of`] each outcome.
    pub rewards: Tensor,
    /// `bool`: [`Outcome::terminated`](super::Outcome::terminated).
    pub terminated: Tensor,
    /// `bool`: [`Outcome::truncated`](super::Outcome::truncated).
    pub truncated: Tensor,
    /// `bool`: whether the next step will move the snake, which it does not in a game that is over.
    pub alive: Tensor,
    /// `u8`: each [`Outcome`](super::Outcome).
    pub outcomes: Tensor,
}

impl Arena {
    /// Makes tensors in the `gpu` backend's memory, which `home` sees too, in place of any earlier
    /// ones, as [`Env::share`](crate::Env::share) does.
    ///
    /// Where memory cannot be shared, an [`Error::Adapter`] says why, and [`step`](Self::step) is
    /// the way.
    pub fn share(
        &mut self,
        observations: &[Observation],
        rewards: Rewards,
        home: Home,
    ) -> Result<Tensors> {
        observations.iter().try_for_each(|observation| observation.validate())?;
        rewards.validate()?;
        let map = Map::new(&self.setup, observations);
        let preamble = Preamble::new(&map, rewards);
        let memory = self.engine.call(|engine| sharer(engine)?.share(&map, &preamble, home))?;
        let column = |column: Column| memory.tensor(map.columns[column as usize].clone());
        let tensors = Tensors {
            observations: map.drawings.iter().map(|(_, it)| memory.tensor(it.clone())).collect(),
            actions: column(Column::Actions),
            rewards: column(Column::Rewards),
            terminated: column(Column::Terminated),
            truncated: column(Column::Truncated),
            alive: column(Column::Alive),
            outcomes: column(Column::Outcomes),
        };
        self.exchange = Some(Exchange { memory, map });
        self.observe_shared().map(|()| tensors)
    }

    /// As [`step`](Self::step), in one submission, from and to the [shared](Self::share) tensors.
    ///
    /// It first waits for all work in CUDA's context, and returns when its own is done. Only a few
    /// words cross to the host. If any action is out of range, no game moves.
    pub fn step_shared(&mut self) -> Result<()> {
        let (Some(at), Exchange { memory, map }) = self.exchange(true)? else { return Ok(()) };
        let start = map.columns[Column::Actions as usize].start + at * size_of::<i64>();
        let action = memory.tensor(start..start + size_of::<i64>()).to_vec()?;
        Err(self.no_such_move(bytemuck::pod_read_unaligned(&action), at))
    }

    /// Writes the shared observations and `alive` again, as after a reset.
    pub fn observe_shared(&mut self) -> Result<()> {
        self.exchange(false).map(drop)
    }

    fn exchange(&mut self, moves: bool) -> Result<(Option<usize>, &Exchange)> {
        let Some(exchange) = &self.exchange else {
            return Err(Error::Input("there are no tensors: call `share` first".into()));
        };
        Ok((self.engine.call(|engine| sharer(engine)?.exchange(exchange, moves))?, exchange))
    }
}

fn sharer(engine: &mut dyn Engine) -> Result<&mut dyn Sharer> {
    let refusal =
        || Error::Adapter("this backend has no memory on a device to share: use gpu".into());
    engine.sharer().ok_or_else(refusal)
}
