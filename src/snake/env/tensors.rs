//! An environment's outputs as a table: on the device, or filled through the host.

use super::{Env, EpisodeTotals, Rewards, Sight, Transition};
use crate::runtime::gpu::{CudaStream, Home, LearnerSpec, SharedTable, SharedTensors, Tensor};
use crate::runtime::table::{Order, Table};
use crate::runtime::{Restart, Result, Tabular, memory, require};
use crate::snake::batch::out_of_range;
use crate::snake::engine::{Column, Output, lookup};
use crate::snake::game::{Observation, Status};
use strum::VariantArray;

impl Env {
    /// Makes tensors in the `gpu` backend's memory, which `home` sees too, in place of any earlier
    /// ones. For CUDA, the adapter must be [`Adapter::for_cuda`](crate::Adapter::for_cuda).
    ///
    /// Where memory cannot be shared, an [`Error::Adapter`](crate::Error::Adapter) says why, and
    /// [`step`](Self::step) is the way.
    ///
    /// ```no_run
    /// use viperpit::{Adapter, Batch, Column, Env, Home, Observation, Rewards, Rules};
    ///
    /// let card = Adapter::for_cuda(0)?.index.to_string();
    /// let builder = Batch::builder(Rules::torus()).games(1 << 20).adapter(card);
    /// let mut env = Env::new(builder, Rewards::default())?;
    /// let tensors = env.share(&[Observation::Grid], Home::Cuda(0))?;
    /// let (grids, actions) = (&tensors.observations[0], tensors.column(Column::Actions));
    /// // Your kernels read `grids.address()` and write `actions.address()`. Then:
    /// env.step_shared()?;
    /// # Ok::<(), viperpit::Error>(())
    /// ```
    pub fn share(&mut self, observations: &[Observation], home: Home) -> Result<Tensors> {
        self.ask_for(observations)?;
        let SharedTensors { actions, columns, .. } = self.share_table(home)?;
        let all = || self.outputs.iter().zip(columns.iter().cloned());
        let those =
            |is: fn(&Output) -> bool| all().filter(|(it, _)| is(it)).map(|(_, it)| it).collect();
        let mut own: Vec<Tensor> = those(|it| matches!(it, Output::Column(_)));
        own.insert(0, actions);
        if own.len() < Column::VARIANTS.len() {
            own.extend_from_within(Column::Status as usize..);
        }
        let one = |output| all().find(|(it, _)| **it == output).map(|(_, it)| it);
        let tensors = Tensors {
            levels: one(Output::Levels),
            final_levels: one(Output::FinalLevels),
            observations: those(|it| matches!(it, Output::Observation(_))),
            final_observations: those(|it| matches!(it, Output::Final(_))),
            columns: own,
        };
        self.observe_shared().map(|()| tensors)
    }

    /// As [`step`](Self::step), in one kernel, from and to the [shared](Self::share) tensors.
    ///
    /// It first waits for all work in CUDA's context, and returns when its own is done. Only a few
    /// words cross to the host. If any action is out of range, no game moves.
    pub fn step_shared(&mut self) -> Result<()> {
        self.batch.with_shared(|table| table.run(Order::Step))
    }

    /// As [`step_shared`](Self::step_shared), but queued on a stream. It neither waits nor allocates,
    /// so it can be captured in a CUDA graph.
    ///
    /// After an action that is out of range, no game moves until some later call has given the error.
    pub fn step_on(&mut self, stream: CudaStream) -> Result<()> {
        self.batch.with_shared(|table| table.launch(Order::Step, stream, None))
    }

    /// Draws the games into the shared observations again, as after a reset.
    pub fn observe_shared(&mut self) -> Result<()> {
        self.batch.with_shared(|table| table.run(Order::Observe))
    }

    /// Gives the table these observations, and all else that a learner gets.
    pub(crate) fn ask_for(&mut self, observations: &[Observation]) -> Result<()> {
        observations.iter().try_for_each(|observation| observation.validate())?;
        let Rewards { food, death, win, step } = self.running.rewards;
        require!(
            self.lookup().iter().all(|reward| reward.is_finite()),
            "tensors have rewards of 32 bits, which cannot hold {:?}: use smaller ones",
            [food, death, win, step]
        );
        let (now, finals) = Column::VARIANTS[1..].split_at(Column::FinalStatus as usize - 1);
        self.outputs = observations.iter().copied().map(Output::Observation).collect();
        self.outputs.extend(self.levels.is_some().then_some(Output::Levels));
        self.outputs.extend(now.iter().copied().map(Output::Column));
        if self.batch.restart() == Restart::SameStep {
            self.outputs.extend(finals.iter().copied().map(Output::Column).chain([Output::Ended]));
            self.outputs.extend(observations.iter().copied().map(Output::Final));
            self.outputs.extend(self.levels.is_some().then_some(Output::FinalLevels));
        }
        Ok(())
    }

    fn lookup(&self) -> Vec<f32> {
        let (running, Rewards { food, step, .. }) = (&self.running, self.running.rewards);
        let all = [&running.step_rewards[..], &running.end_rewards, &[food, step]].concat();
        all.into_iter().map(|reward| reward as f32).collect()
    }

    /// Steps on the host, and narrows the results as `shaders/snake/results.wgsl` does.
    fn put_results(&mut self, actions: &[u8], columns: &mut [&mut [u8]]) -> Result<()> {
        let (games, outputs, lookup) = (self.batch.len(), self.outputs.clone(), self.lookup());
        let (mut rewards, mut status) = (memory::zeroed(games)?, memory::zeroed(games)?);
        let (mut scores, mut steps) = (memory::zeroed(games)?, memory::zeroed(games)?);
        let transition = Transition {
            rewards: &mut rewards,
            final_totals: EpisodeTotals {
                status: &mut status,
                scores: &mut scores,
                steps: &mut steps,
                returns: &mut [],
            },
            ..Transition::default()
        };
        let mut sights = self.sights(columns);
        let restarted = self.step(actions, &mut sights, transition)?;
        sights.iter_mut().for_each(|sight| sight.spread_finals(games, restarted));

        let reward = |entry: u32| lookup[entry as usize];
        let (food, step) = (reward(lookup::FOOD_REWARD), reward(lookup::MOVE_REWARD));
        let of_ends: [_; 8] = std::array::from_fn(|it| reward(lookup::END_REWARDS + it as u32));
        let (alive, truncated) = (Status::Alive as u8, Status::Truncated as u8);
        for (output, column) in outputs.into_iter().zip(columns) {
            let (all, totals) = (status.iter().copied(), scores.iter().zip(&steps).zip(&status));
            let Output::Column(name) = output else {
                if output == Output::Ended {
                    put(column, all.map(|it| u8::from(it != alive)));
                }
                continue;
            };
            match name {
                Column::Actions => {}
                Column::Rewards => put(column, rewards.iter().map(|&it| it as f32)),
                Column::Terminated => {
                    put(column, all.map(|it| u8::from((it != alive) & (it != truncated))))
                }
                Column::Truncated => put(column, all.map(|it| u8::from(it == truncated))),
                Column::Status | Column::FinalStatus => put(column, all),
                Column::Scores | Column::FinalScores => put(column, scores.iter().copied()),
                Column::Steps | Column::FinalSteps => put(column, steps.iter().copied()),
                Column::Returns | Column::FinalReturns => put(
                    column,
                    totals.map(|((&score, &steps), &end)| {
                        food * score as f32 + step * steps as f32 + of_ends[usize::from(end & 7)]
                    }),
                ),
            }
            if matches!(name, Column::Status | Column::Scores | Column::Steps | Column::Returns) {
                let each = column.len() / games;
                restarted.iter().for_each(|&game| column[game * each..][..each].fill(0));
            }
        }
        Ok(())
    }

    /// Fills the column of an output of levels, if the table has it.
    fn put_levels(&mut self, output: Output, columns: &mut [&mut [u8]]) -> Result<()> {
        if let Some(at) = self.outputs.iter().position(|&it| it == output) {
            let levels = if output == Output::Levels { self.levels() } else { self.final_levels() };
            put(columns[at], levels?.iter().copied());
        }
        Ok(())
    }

    /// The columns of observations, each with that of its finals if there is one.
    fn sights<'a>(&self, columns: &'a mut [&mut [u8]]) -> Vec<Sight<'a>> {
        let mut sights = Vec::<Sight>::new();
        let mut finals = 0..;
        for (&output, bytes) in self.outputs.iter().zip(columns) {
            if let Output::Observation(observation) = output {
                let element = observation.element(self.batch.rules());
                sights.push(Sight { observation, element, bytes, finals: &mut [] });
            } else if let Output::Final(_) = output {
                sights[finals.next().unwrap_or_default()].finals = bytes;
            }
        }
        sights
    }
}

fn put<T: bytemuck::Pod>(column: &mut [u8], values: impl Iterator<Item = T>) {
    bytemuck::cast_slice_mut(column).iter_mut().zip(values).for_each(|(out, value)| *out = value);
}

impl Tabular for Env {
    fn table(&self) -> Table {
        Output::table(&self.outputs, self.batch.rules(), self.batch.len())
    }

    fn fill(&mut self, order: Order, input: &[u8], columns: &mut [&mut [u8]]) -> Result<()> {
        if order == Order::Reset {
            self.reset_games(&Vec::from_iter((0..input.len()).filter(|&it| input[it] != 0)))?;
        }
        if order == Order::Step {
            self.put_results(input, columns)?;
            self.put_levels(Output::FinalLevels, columns)?;
        } else {
            let mut sights = self.sights(columns);
            self.observe(&mut sights)?;
        }
        self.put_levels(Output::Levels, columns)
    }

    fn spec(&self) -> LearnerSpec {
        let (kind, count) = (self.batch.rules().actions, self.batch.rules().action_count());
        LearnerSpec {
            seats: Vec::new(),
            action_count: count.into(),
            lookup: bytemuck::cast_vec(self.lookup()),
            refusal: Box::new(move |action, game| {
                out_of_range(kind, count, action, &format!("game {game}"))
            }),
        }
    }

    fn share_table(&mut self, home: Home) -> Result<SharedTensors> {
        let (table, spec, outputs) = (self.table(), self.spec(), self.outputs.clone());
        self.batch.engine.share(
            table,
            spec,
            home,
            Box::new(move |engine, it| engine.fill_on_device(&outputs, it)),
        )
    }

    fn with_shared(&mut self, work: &mut dyn FnMut(&mut SharedTable) -> Result<()>) -> Result<()> {
        self.batch.with_shared(work)
    }
}

/// What [`Env::share`] makes. Each step writes over all but the actions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tensors {
    /// Each observation that was asked for, of the games as the next action will find them.
    pub observations: Vec<Tensor>,
    /// The same of every game before its same-step restart. It is empty in the other modes.
    pub final_observations: Vec<Tensor>,
    /// The `i32` of [`Env::levels`], under rules that have levels.
    pub levels: Option<Tensor>,
    /// That of [`Env::final_levels`], if the restarts are also same-step.
    pub final_levels: Option<Tensor>,
    columns: Vec<Tensor>,
}

impl Tensors {
    /// One value for each game.
    pub fn column(&self, column: Column) -> &Tensor {
        &self.columns[column as usize]
    }
}
