//! The step of Stable-Baselines3's vector environment, which has an `info` for each game.

use super::{Learner, info};
use crate::python::arrays::{ActionArray, fill, new_array};
use crate::runtime::memory::zeroed;
use crate::snake::env::{EpisodeTotals, Transition};
use crate::snake::game::Status;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

/// `first_infos` has the `info` at the start of an episode for each action mask, read as bits.
/// To copy one and set what differs is far quicker than to make a dictionary.
pub fn step<'py>(
    py: Python<'py>,
    learner: &mut Learner,
    actions: ActionArray,
    first_infos: &[Bound<'py, PyDict>],
) -> PyResult<Bound<'py, PyTuple>> {
    let batch = learner.env.batch();
    let (games, actions) = (batch.len(), actions.to_bytes(batch.rules())?);
    let mut outputs = learner.layouts.outputs(&mut learner.pool.open(py), false)?;
    let (narrow_rewards, ended) =
        (new_array::<f32>(py, &[games])?, new_array::<bool>(py, &[games])?);
    let (mut rewards, mut returns) = (zeroed(games)?, zeroed(games)?);
    let (mut status, mut scores, mut steps) = (zeroed(games)?, zeroed(games)?, zeroed(games)?);
    let transition = Transition {
        rewards: &mut rewards,
        final_totals: EpisodeTotals {
            status: &mut status,
            scores: &mut scores,
            steps: &mut steps,
            returns: &mut returns,
        },
        ..Transition::default()
    };
    let restarted = learner.step(py, &actions, &mut outputs, transition)?;

    let [status_key, score_key, steps_key, return_key, _] = info::keys(py).map(|(key, _)| key);
    let masks = outputs.last_mut().expect("the masks come last").1.bytes()?;
    let finals = learner.layouts.finals(py, restarted.len())?;
    let mut finals = finals.into_iter().zip(learner.layouts.final_masks());
    let infos = PyList::empty(py);
    for (game, mask) in masks.chunks_exact(masks.len() / games).enumerate() {
        let last = (status[game] != Status::Alive as u8).then(|| finals.next()).flatten();
        let mask = last.as_ref().map_or(mask, |&(_, mask)| mask);
        let bits = mask.iter().rfold(0, |bits, &is_safe| 2 * bits + usize::from(is_safe));
        let info = first_infos[bits].copy()?;
        info.set_item(steps_key, steps[game])?;
        if scores[game] != 0 {
            info.set_item(score_key, scores[game])?;
        }
        if returns[game] != 0.0 {
            info.set_item(return_key, returns[game])?;
        }
        if let Some((observation, _)) = last {
            let (end, episode) = (status[game], PyDict::new(py));
            episode.set_item(intern!(py, "r"), returns[game])?;
            episode.set_item(intern!(py, "l"), steps[game])?;
            info.set_item(status_key, end)?;
            info.set_item(intern!(py, "TimeLimit.truncated"), end == Status::Truncated as u8)?;
            info.set_item(intern!(py, "terminal_observation"), observation)?;
            info.set_item(intern!(py, "episode"), episode)?;
            info.set_item(intern!(py, "is_success"), end == Status::Won as u8)?;
        }
        infos.append(info)?;
    }
    fill(&narrow_rewards, rewards.iter().map(|&reward| reward as f32))?;
    fill(&ended, status.iter().map(|&status| status != Status::Alive as u8))?;
    (learner.layouts.pack(outputs)?.0, narrow_rewards, ended, infos).into_pyobject(py)
}
