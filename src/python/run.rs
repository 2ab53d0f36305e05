//! Runs under a policy, and their results.

use super::options::{Options, whole};
use crate::batch::Batch;
use crate::engine::{Hooks, Length};
use crate::game::Totals;
use crate::policy::{Policy, Shader};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

/// A built-in policy's name, or a shader's name, source and rows of parameters.
#[derive(FromPyObject)]
pub enum PolicyArgument<'py> {
    BuiltIn(String),
    Wgsl(String, String, PyReadonlyArray2<'py, f32>),
}

pub fn length(options: Bound<PyDict>) -> PyResult<Length> {
    let mut options = Options::new(options);
    match (options.get("steps", whole)?, options.get("episodes", whole)?) {
        (Some(steps), None) => Ok(Length::Steps(steps)),
        (None, episodes) => Ok(Length::Episodes(episodes.unwrap_or(1))),
        _ => Err(PyTypeError::new_err("give steps or episodes, not both")),
    }
}

/// Plays until the end, or until a signal handler raises, as Python's does for Ctrl-C.
pub fn run(
    py: Python,
    batch: &mut Batch,
    policy: PolicyArgument,
    length: Length,
) -> PyResult<(String, Vec<f64>)> {
    let (policy, groups) = match policy {
        PolicyArgument::BuiltIn(name) => (name.parse()?, 1),
        PolicyArgument::Wgsl(name, source, rows) => {
            let (shader, groups) = (Shader::new(name, &source), rows.shape()[0]);
            (Policy::Wgsl(shader.with_parameters(rows.as_slice()?, groups)), groups)
        }
    };
    let (first_game, games) = (batch.first_game(), batch.len());
    let mut scores_and_episodes = vec![(0.0, 0.0); if groups > 1 { groups.min(games) } else { 0 }];
    let mut signals = Ok(());
    let totals = py.detach(|| {
        let mut hooks = Hooks::new().on_progress(|_| {
            if signals.is_ok() {
                signals = Python::attach(|py| py.check_signals());
            }
            if signals.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if groups > 1 {
            hooks = hooks.on_episode(|episode| {
                let group = (episode.game - first_game) as usize / (games / groups);
                scores_and_episodes[group].0 += f64::from(episode.score);
                scores_and_episodes[group].1 += 1.0;
            });
        }
        batch.run_with(&policy, length, hooks)
    })?;
    signals?;
    let means = scores_and_episodes.into_iter().map(|(scores, episodes)| scores / episodes);
    Ok((serde_json::to_string(&totals).map_err(not_totals)?, means.collect()))
}

fn not_totals(error: serde_json::Error) -> PyErr {
    PyValueError::new_err(format!("these are not the totals of a run: {error}"))
}

/// What a run's result says of its episodes.
#[derive(IntoPyObject)]
pub struct Summary {
    steps: u64,
    episodes: u64,
    wins: u64,
    deaths: u64,
    truncations: u64,
    mean_score: Option<f64>,
    score_margin: Option<f64>,
    mean_episode_steps: Option<f64>,
    histogram: BTreeMap<u32, u64>,
}

/// Merges the totals of the parts of a run.
#[pyfunction]
pub fn summarize(parts: Vec<String>) -> PyResult<Summary> {
    let mut totals = Totals::default();
    for part in parts {
        totals.merge(&serde_json::from_str(&part).map_err(not_totals)?);
    }
    Ok(Summary {
        steps: totals.steps,
        episodes: totals.episodes(),
        wins: totals.wins,
        deaths: totals.deaths(),
        truncations: totals.truncations,
        mean_score: totals.mean_score(),
        score_margin: totals.score_margin(),
        mean_episode_steps: totals.mean_episode_steps(),
        histogram: totals.histogram().map(|(scores, count)| (*scores.start(), count)).collect(),
    })
}
