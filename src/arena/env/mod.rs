//! An arena's outputs as a table: on the device, or filled through the host.

mod single_agent;

pub use single_agent::{SingleAgent, Transition};

use super::engine::output::{Column, OUTCOMES, Output, Requested};
use super::game::{Cause, Move, Observation, Outcome, Rewards};
use super::{Arena, no_such_move};
use crate::runtime::gpu::{CudaStream, Home, LearnerSpec, SharedTable, SharedTensors, Tensor};
use crate::runtime::table::{Order, Table};
use crate::runtime::{Restart, Result, Tabular};
use strum::VariantArray;

/// What [`Arena::share`] makes: arrays of games × seats. Each step writes over all but the actions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tensors {
    /// Each observation that was asked for, of the games as the next step will find them.
    pub observations: Vec<Tensor>,
    /// The same of every game before its same-step restart. It is empty in the other modes.
    pub final_observations: Vec<Tensor>,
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
    /// Where memory cannot be shared, an [`Error::Adapter`](crate::Error::Adapter) says why, and [`step`](Self::step) is
    /// the way.
    pub fn share(
        &mut self,
        observations: &[Observation],
        rewards: Rewards,
        home: Home,
    ) -> Result<Tensors> {
        self.ask_for(observations, rewards, true)?;
        let SharedTensors { actions, columns, .. } = self.share_table(home)?;
        let (observations, rest) = columns.split_at(observations.len());
        let column = |column: Column| rest[column as usize].clone();
        let tensors = Tensors {
            observations: observations.to_vec(),
            final_observations: rest[Column::VARIANTS.len()..].to_vec(),
            actions,
            rewards: column(Column::Rewards),
            terminated: column(Column::Terminated),
            truncated: column(Column::Truncated),
            alive: column(Column::Alive),
            outcomes: column(Column::Outcomes),
        };
        self.observe_shared().map(|()| tensors)
    }

    /// As [`Env::step_shared`](crate::Env::step_shared).
    pub fn step_shared(&mut self) -> Result<()> {
        self.engine.with_shared(|table| table.run(Order::Step))
    }

    /// As [`Env::step_on`](crate::Env::step_on).
    pub fn step_on(&mut self, stream: CudaStream) -> Result<()> {
        self.engine.with_shared(|table| table.launch(Order::Step, stream, None))
    }

    /// Writes the shared observations and `alive` again, as after a reset.
    pub fn observe_shared(&mut self) -> Result<()> {
        self.engine.with_shared(|table| table.run(Order::Observe))
    }

    /// Gives the table these observations, and all else that a learner gets.
    pub(crate) fn ask_for(
        &mut self,
        observations: &[Observation],
        rewards: Rewards,
        dense: bool,
    ) -> Result<()> {
        observations.iter().try_for_each(|observation| observation.validate())?;
        rewards.validate()?;
        let finals = if self.restart() == Restart::SameStep { observations } else { &[] };
        let outputs = (observations.iter().copied().map(Output::Observation))
            .chain(Column::VARIANTS.iter().copied().map(Output::Column))
            .chain(finals.iter().copied().map(Output::Final));
        self.requested = Requested { outputs: outputs.collect(), rewards, dense };
        Ok(())
    }

    fn step_table(&mut self, moves: &[u8], columns: &mut [&mut [u8]]) -> Result<()> {
        let Requested { outputs, rewards, dense } = self.requested.clone();
        let (restart, seats) = (self.restart(), self.rules().snakes);
        let has_finals = restart == Restart::SameStep;
        let games = self
            .step_and_restart(moves, if has_finals { Restart::Manual } else { restart })?
            .chunks(seats);
        let ended = games.enumerate().filter(|(_, game)| has_finals && game[0].game_over());
        let ended = Vec::from_iter(ended.map(|(index, _)| index));
        let paid = lookup(rewards);
        for (&output, out) in outputs.iter().zip(&mut *columns) {
            match output {
                Output::Observation(_) => {}
                Output::Final(observation) if dense => self.observe(observation, out)?,
                Output::Final(_) if ended.is_empty() => {}
                Output::Final(observation) => {
                    self.engine.call(|engine| engine.observe_picked(observation, &ended, out))?
                }
                Output::Column(column) => {
                    put_results(column, &self.outcomes, restart, seats, &paid, out)
                }
            }
        }
        if !ended.is_empty() {
            self.reset_games(&ended)?;
        }
        self.put_observations(columns)
    }

    fn put_observations(&mut self, columns: &mut [&mut [u8]]) -> Result<()> {
        for (output, out) in self.requested.outputs.clone().into_iter().zip(columns) {
            if let Output::Observation(observation) = output {
                self.observe(observation, out)?;
            }
        }
        Ok(())
    }
}

/// The reward of each outcome, and then its facts, as `shaders/arena/kernels/env_step.wgsl` reads them.
fn lookup(rewards: Rewards) -> Vec<u32> {
    let outcomes = (0..OUTCOMES as u8).map(Outcome);
    let facts = |it: Outcome| {
        let flags = [it.terminated(), it.truncated(), it.won(), it.game_over()];
        flags
            .iter()
            .rfold(it.cause().map_or(0, Cause::code), |bits, &flag| bits << 1 | u32::from(flag))
    };
    outcomes.clone().map(|it| rewards.of(it).to_bits()).chain(outcomes.map(facts)).collect()
}

fn put_results(
    column: Column,
    outcomes: &[Outcome],
    restart: Restart,
    seats: usize,
    paid: &[u32],
    out: &mut [u8],
) {
    #[inline(always)]
    fn put<T: bytemuck::Pod>(out: &mut [u8], outcomes: &[Outcome], value: impl Fn(Outcome) -> T) {
        bytemuck::cast_slice_mut(out)
            .iter_mut()
            .zip(outcomes)
            .for_each(|(out, &it)| *out = value(it));
    }
    let games = outcomes.chunks(seats);
    match column {
        Column::Rewards => put(out, outcomes, |it| paid[usize::from(it.0)]),
        Column::Terminated => put(out, outcomes, |it| u8::from(it.terminated())),
        Column::Truncated => put(out, outcomes, |it| u8::from(it.truncated())),
        Column::Won => put(out, outcomes, |it| u8::from(it.won())),
        Column::Cause => put(out, outcomes, |it| it.0 & Outcome::CAUSE),
        Column::Outcomes => put(out, outcomes, |it| it.0),
        Column::GameOver => {
            out.iter_mut().zip(games).for_each(|(out, game)| *out = game[0].game_over().into())
        }
        Column::Alive => {
            let restarts = restart == Restart::SameStep;
            put(out, outcomes, |it| {
                u8::from(if it.game_over() {
                    restarts
                } else {
                    it.played() && it.cause().is_none()
                })
            });
            if restart == Restart::NextStep {
                // A game that has just restarted has no outcomes.
                let new = out
                    .chunks_mut(seats)
                    .zip(games)
                    .filter(|(_, game)| game.iter().all(|it| it.0 == 0));
                new.for_each(|(out, _)| out.fill(1));
            }
        }
    }
}

impl Tabular for Arena {
    fn table(&self) -> Table {
        Output::table(&self.requested.outputs, self.rules(), self.len())
    }

    fn fill(&mut self, order: Order, input: &[u8], columns: &mut [&mut [u8]]) -> Result<()> {
        match order {
            Order::Step => return self.step_table(input, columns),
            Order::Reset => {
                self.reset_games(&Vec::from_iter((0..input.len()).filter(|&it| input[it] != 0)))?
            }
            Order::Observe => {}
        }
        let alive =
            self.requested.outputs.iter().position(|&it| it == Output::Column(Column::Alive));
        let scores = self.scores(..)?;
        let living = scores.iter().flat_map(|score| {
            score.standings().iter().map(|it| u8::from(it.is_alive() && !score.status.is_over()))
        });
        columns[alive.unwrap_or_default()].iter_mut().zip(living).for_each(|(out, is)| *out = is);
        self.put_observations(columns)
    }

    fn spec(&self) -> LearnerSpec {
        let seats = self.rules().snakes;
        LearnerSpec {
            seats: vec![seats],
            action_count: u32::from(Move::NONE) + 1,
            lookup: lookup(self.requested.rewards),
            refusal: Box::new(move |way, at| no_such_move(seats, way, at)),
        }
    }

    fn share_table(&mut self, home: Home) -> Result<SharedTensors> {
        let outputs = self.requested.outputs.clone();
        self.engine.share(
            self.table(),
            self.spec(),
            home,
            Box::new(move |engine, it| engine.fill_on_device(&outputs, it)),
        )
    }

    fn with_shared(&mut self, work: &mut dyn FnMut(&mut SharedTable) -> Result<()>) -> Result<()> {
        self.engine.with_shared(work)
    }
}
