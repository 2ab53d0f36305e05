//! The step of Gymnasium's vector environment.

use super::pool::{Column, Pool, Taker};
use super::{Learner, info};
use crate::python::arrays::{ActionArray, Object, borrow, empty};
use crate::runtime::Restart;
use crate::runtime::memory::zeroed;
use crate::snake::env::{EpisodeTotals, Transition};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

/// The arrays of an `info` that hold the episodes' totals.
struct TotalColumns<'py>(Column<'py, u8>, Column<'py, i32>, Column<'py, i32>, Column<'py, f64>);

impl<'py> TotalColumns<'py> {
    fn take(taker: &mut Taker<'_, 'py>, games: usize) -> PyResult<Self> {
        let (status, scores) = (taker.column(games)?, taker.column(games)?);
        Ok(Self(status, scores, taker.column(games)?, taker.column(games)?))
    }

    fn buffers(&mut self) -> PyResult<EpisodeTotals<'_>> {
        Ok(EpisodeTotals {
            status: self.0.values()?,
            scores: self.1.values()?,
            steps: self.2.values()?,
            returns: self.3.values()?,
        })
    }

    /// The whole `info`. For each key, `holds` has the games for which it holds.
    fn into_info(
        self,
        masks: Object<'py>,
        holds: impl IntoIterator<Item = Object<'py>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, Self(status, scores, steps, returns)) = (masks.py(), self);
        let (status, scores) = (status.into_array(), scores.into_array());
        let info = info::of(py, [status, scores, steps.into_array(), returns.into_array(), masks])?;
        for ((_, key), holds) in info::keys(py).into_iter().zip(holds) {
            info.set_item(key, holds)?;
        }
        Ok(info)
    }
}

pub fn step<'py>(
    py: Python<'py>,
    learner: &mut Learner,
    actions: ActionArray,
) -> PyResult<Bound<'py, PyTuple>> {
    let batch = learner.env.batch();
    let (games, actions) = (batch.len(), actions.to_bytes(batch.rules())?);
    let mut finals = (batch.restart() == Restart::SameStep)
        .then(|| TotalColumns::take(&mut Pool::new(false).open(py), games))
        .transpose()?;
    let mut taker = learner.pool.open(py);
    let mut outputs = learner.layouts.outputs(&mut taker, false)?;
    let mut rewards = taker.column(games)?;
    let (mut terminated, mut truncated) = (taker.column(games)?, taker.column(games)?);
    let mut totals = TotalColumns::take(&mut taker, games)?;
    let holds = one_for_each_key(&learner.everywhere, &mut taker)?;

    let transition = Transition {
        rewards: rewards.values()?,
        terminated: terminated.values()?,
        truncated: truncated.values()?,
        totals: totals.buffers()?,
        final_totals: finals.as_mut().map(TotalColumns::buffers).transpose()?.unwrap_or_default(),
    };
    let restarted = learner.step(py, &actions, &mut outputs, transition)?;

    let (observations, masks) = learner.layouts.pack(outputs)?;
    let info = totals.into_info(masks.clone(), holds)?;
    if let Some(finals) = finals.filter(|_| !restarted.is_empty()) {
        let mut ended = zeroed(games)?;
        restarted.iter().for_each(|&game| ended[game] = true);
        let mut pool = Pool::new(false);
        let (mut new, masks) = (pool.open(py), final_masks(learner, masks, &restarted)?);
        let final_info = finals.into_info(masks, one_for_each_key(&ended, &mut new)?)?;
        info.set_item(intern!(py, "final_obs"), final_observations(py, learner, &restarted)?)?;
        info.set_item(intern!(py, "final_info"), final_info)?;
        info.set_item(intern!(py, "_final_obs"), new.constant(&ended)?)?;
        info.set_item(intern!(py, "_final_info"), new.constant(&ended)?)?;
    }
    let (terminated, truncated) = (terminated.into_array(), truncated.into_array());
    (observations, rewards.into_array(), terminated, truncated, info).into_pyobject(py)
}

/// Each key has its own array, since a wrapper may change one and no other.
fn one_for_each_key<'py>(holds: &[bool], taker: &mut Taker<'_, 'py>) -> PyResult<Vec<Object<'py>>> {
    info::keys(taker.py).iter().map(|_| taker.constant(holds)).collect()
}

/// An array of objects, with `None` for the games that go on.
fn final_observations<'py>(
    py: Python<'py>,
    learner: &mut Learner,
    restarted: &[usize],
) -> PyResult<Object<'py>> {
    let array = empty::<Py<PyAny>>(py, &[learner.env.batch().len()])?;
    let mut places = borrow(array.clone())?;
    let places = places.as_slice_mut()?;
    for (&game, last) in restarted.iter().zip(learner.layouts.finals(py, restarted.len())?) {
        places[game] = last.unbind();
    }
    Ok(array)
}

/// The `masks` as they were before the restarts.
fn final_masks<'py>(
    learner: &Learner,
    masks: Object<'py>,
    restarted: &[usize],
) -> PyResult<Object<'py>> {
    let array = masks.call_method0(intern!(masks.py(), "copy"))?;
    let mut bytes = (learner.layouts.mask_type().borrow)(&array)?;
    let bytes = bytes.bytes()?;
    for (&game, mask) in restarted.iter().zip(learner.layouts.final_masks()) {
        bytes[game * mask.len()..][..mask.len()].copy_from_slice(mask);
    }
    Ok(array)
}
