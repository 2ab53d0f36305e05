//! An environment's step with actions and results that stay on the device.

use super::ledger::Ledger;
use super::{Env, Rewards};
use crate::device::{Home, Tensor};
use crate::engine::{Column, Exchange, Map, Preamble};
use crate::error::{Error, Result};
use crate::game::Observation;

/// The shaders' floats neither overflow nor underflow with rewards of these sizes.
const REWARD_SIZES: std::ops::Range<f64> = 1e-100..1e100;

impl Env {
    /// Makes tensors in the `gpu` backend's memory, which `home` sees too, in place of any earlier
    /// ones. For CUDA, the adapter must be [`Adapter::for_cuda`](crate::Adapter::for_cuda).
    ///
    /// Where memory cannot be shared, an [`Error::Adapter`] says why, and [`step`](Self::step) is
    /// the way.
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
        observations.iter().try_for_each(|observation| observation.validate())?;
        let map = Map::new(self.batch.setup(), observations);
        let preamble = preamble(&self.ledger, &map)?;
        let memory = self.batch.with_sharer(|sharer| sharer.share(&map, &preamble, home))?;
        let drawn = |is_final| {
            let drawings = map.drawings.iter().filter(|drawing| drawing.is_final == is_final);
            drawings.map(|drawing| memory.tensor(drawing.bytes.clone())).collect()
        };
        let tensors = Tensors {
            observations: drawn(false),
            final_observations: drawn(true),
            columns: map.columns.iter().map(|bytes| memory.tensor(bytes.clone())).collect(),
        };
        let exchange = Exchange { memory, map, opens_masks: !self.has_empty_masks };
        self.shared = Some((exchange, tensors.column(Column::Actions).clone()));
        self.observe_shared().map(|()| tensors)
    }

    /// As [`step`](Self::step), in one submission, from and to the [shared](Self::share) tensors.
    ///
    /// It first waits for all work in CUDA's context, and returns when its own is done. Only a few
    /// words cross to the host. If any action is out of range, no game moves.
    pub fn step_shared(&mut self) -> Result<()> {
        let Some(game) = self.exchange(true)? else { return Ok(()) };
        let actions =
            self.shared.as_ref().map_or(Ok(Vec::new()), |(_, actions)| actions.to_vec())?;
        let action: i64 = bytemuck::pod_read_unaligned(&actions[8 * game..][..8]);
        Err(self.batch.out_of_range(action, &format!("game {game}")))
    }

    /// Draws the games into the shared observations again, as after a reset.
    pub fn observe_shared(&mut self) -> Result<()> {
        self.exchange(false).map(drop)
    }

    fn exchange(&mut self, moves: bool) -> Result<Option<usize>> {
        let Some((exchange, _)) = &self.shared else {
            return Err(Error::Input("there are no tensors: call `share` first".into()));
        };
        self.batch.with_sharer(|sharer| sharer.exchange(exchange, moves))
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
    columns: Vec<Tensor>,
}

impl Tensors {
    /// One value for each game.
    pub fn column(&self, column: Column) -> &Tensor {
        &self.columns[column as usize]
    }
}

fn preamble(ledger: &Ledger, map: &Map) -> Result<Preamble> {
    let Rewards { food, death, win, step } = ledger.rewards;
    if [food, death, win, step]
        .iter()
        .any(|&part| part != 0.0 && !REWARD_SIZES.contains(&part.abs()))
    {
        return Err(Error::Adapter(format!(
            "a device adds only rewards of sizes {REWARD_SIZES:?}"
        )));
    }
    Ok(Preamble {
        refusal: 0,
        padding: 0,
        food,
        step,
        step_rewards: ledger.step_rewards,
        end_rewards: ledger.end_rewards,
        starts: std::array::from_fn(|column| {
            ((map.columns[column].start - size_of::<Preamble>()) / 4) as u32
        }),
    })
}
