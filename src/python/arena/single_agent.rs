//! The class behind `viperpit/Arena-v1`.

use super::{NativeArena, options};
use crate::arena::{Observation, Rewards, SingleAgent, Transition, no_such_move};
use crate::python::arrays::{ActionArray, Object, borrow, fill, new_array};
use crate::python::batch::lock;
use crate::python::options::named;
use pyo3::prelude::*;
use std::sync::Mutex;

#[pyclass(name = "SingleAgent", module = "viperpit._native", frozen)]
pub struct NativeSingleAgent {
    arena: Py<NativeArena>,
    agent: Mutex<SingleAgent>,
    /// The one that was asked for, and the action mask.
    observations: [Observation; 2],
}

impl NativeSingleAgent {
    fn new_views<'py>(
        &self,
        py: Python<'py>,
        observation: Observation,
        games: usize,
    ) -> PyResult<Object<'py>> {
        new_array::<u8>(py, &[vec![games], observation.shape(&self.arena.get().rules)].concat())
    }
}

#[pymethods]
impl NativeSingleAgent {
    #[new]
    fn new(
        arena: Py<NativeArena>,
        opponents: Vec<Object>,
        name: Object,
        window: Object,
        rewards: [f32; 5],
    ) -> PyResult<Self> {
        let opponents = opponents.iter().map(|name| named("an opponent", name));
        let opponents = opponents.collect::<PyResult<Vec<_>>>()?;
        let observations = [options::observation(&name, &window)?, Observation::ActionMask];
        let [win, loss, draw, food, step] = rewards;
        let rewards = Rewards { win, loss, draw, food, step };
        let agent = SingleAgent::new(&arena.get().rules, &opponents, &observations, rewards)?;
        Ok(Self { arena, agent: Mutex::new(agent), observations })
    }

    /// The observation of each game, or else its action mask.
    fn observe<'py>(&self, py: Python<'py>, is_mask: bool) -> PyResult<Object<'py>> {
        let (native, observation) = (self.arena.get(), self.observations[usize::from(is_mask)]);
        let array = self.new_views(py, observation, native.shape[0])?;
        let (mut out, agent) = (borrow::<u8>(array.clone())?, &mut *lock(&self.agent)?);
        let out = out.as_slice_mut()?;
        native.detached(py, |arena| agent.observe(arena, observation, out))?;
        Ok(array)
    }

    /// The outcomes' bytes, the rewards, and the games that restarted. After same-step restarts, the
    /// last observations and masks of those games follow.
    fn step<'py>(&self, py: Python<'py>, moves: ActionArray) -> PyResult<Vec<Object<'py>>> {
        let native = self.arena.get();
        let [games, seats] = native.shape;
        let moves = moves.narrow(|way, game| Ok(no_such_move(seats, way, game * seats)))?;
        let mut arrays = vec![new_array::<u8>(py, &[games])?, new_array::<f32>(py, &[games])?];
        let agent = &mut *lock(&self.agent)?;
        let Transition { outcomes, rewards, restarted, final_observations } =
            native.detached(py, |arena| agent.step(arena, &moves))?;
        fill(&arrays[0], outcomes.iter().map(|outcome| outcome.0))?;
        fill(&arrays[1], rewards.into_iter())?;
        arrays.push(new_array::<usize>(py, &[restarted.len()])?);
        fill(&arrays[2], restarted.iter().copied())?;
        for (&observation, values) in self.observations.iter().zip(final_observations) {
            let array = self.new_views(py, observation, restarted.len())?;
            fill(&array, values.into_iter())?;
            arrays.push(array);
        }
        Ok(arrays)
    }
}
