//! What is behind `viperpit.evaluate` and `viperpit.compare`.

use super::arrays::{Object, fill, new_array};
use super::batch::NativeBatch;
use super::options::{Options, whole};
use super::player::Player;
use super::run::Signals;
use crate::snake::batch::summary::Portion;
use crate::snake::env::{Evaluation, Evaluator};
use crate::snake::policy::Policy;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

#[pyclass(name = "Evaluation", module = "viperpit._native", frozen)]
pub struct NativeEvaluation(Evaluation);

#[pymethods]
impl NativeEvaluation {
    /// Plays. Now and then, `progress` is told the episodes that have ended and all that will.
    #[new]
    fn new(player: Player, options: Bound<PyDict>, progress: Py<PyAny>) -> PyResult<Self> {
        let (py, mut options) = (options.py(), Options::new(options));
        let episodes = options.get("episodes", whole)?.unwrap_or(1);
        let batch_size: Option<usize> = options.get("batch_size", whole)?;
        let games = Evaluator::limited(options.builder()?)?.episodes(episodes);
        let games = batch_size.into_iter().fold(games, Evaluator::batch_size);
        if let Player::Policy(shader @ Policy::Wgsl(_)) = &player {
            // The device keeps the kernel, for the batches that play.
            let mut shader = shader.clone();
            let first = games.alone(None, Some(&mut shader))?;
            NativeBatch::from(py.detach(|| first.build())?).compile_run(py, &shader)?;
        }
        let mut signals = Signals::default();
        let tell = |ended: u64| {
            signals.look(|py| progress.call1(py, (ended, games.all_episodes())).map(drop))
        };
        let evaluation = py.detach(|| match &player {
            Player::Policy(policy) => games.policy_with(policy, tell),
            Player::Function(function) => games.function_with(|rows| function.choose(rows), tell),
        });
        evaluation.map(Self)
    }

    /// What a run would report, as the JSON of its only portion.
    fn portion(&self) -> String {
        let Evaluation { backend, seed, checksum, shape: [games, _], ref totals, .. } = self.0;
        let (games, totals, groups) = (games as u64, totals.clone(), Vec::new());
        json!(Portion { backend, seed, games, totals, checksum, groups }).to_string()
    }

    /// The lists by name, each with a row for each game.
    fn arrays<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let Evaluation { scores, statuses, episode_steps, levels, rules, shape, .. } = &self.0;
        let integers = |values: &[u32]| -> PyResult<Object<'py>> {
            let array = new_array::<i32>(py, shape)?;
            fill(&array, values.iter().map(|&value| value as i32)).map(|()| array)
        };
        let (arrays, ends) = (PyDict::new(py), new_array::<u8>(py, shape)?);
        fill(&ends, statuses.iter().map(|&status| status as u8))?;
        arrays.set_item("scores", integers(scores)?)?;
        arrays.set_item("statuses", ends)?;
        arrays.set_item("episode_steps", integers(episode_steps)?)?;
        if rules.has_levels() {
            arrays.set_item("levels", integers(levels)?)?;
        }
        Ok(arrays)
    }

    /// As JSON.
    fn difference(&self, baseline: &Self) -> PyResult<String> {
        Ok(json!(self.0.difference(&baseline.0)?).to_string())
    }
}
