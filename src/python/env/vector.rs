//! The step of Gymnasium's vector environment.

use super::shelf::{Shelf, Taker};
use super::{Learner, info};
use crate::env::{EpisodeTotals, Transition};
use crate::game::Restart;
use crate::python::arrays::{
    ActionArray, Column, Object, borrow_bytes, borrow_column, column_of, new_column,
};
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
            status: self.0.as_slice_mut()?,
            scores: self.1.as_slice_mut()?,
            steps: self.2.as_slice_mut()?,
            returns: self.3.as_slice_mut()?,
        })
    }

    /// The whole `info`. For each key, `holds` has the games for which it holds.
    fn into_info(
        self,
        masks: Object<'py>,
        holds: Vec<Object<'py>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, Self(status, scores, steps, returns)) = (masks.py(), self);
        let totals = [status.as_any(), scores.as_any(), steps.as_any(), returns.as_any()];
        let info = info::of(py, totals.into_iter().cloned().chain([masks]))?;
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
        .then(|| TotalColumns::take(&mut Shelf::new(0).open(py), games))
        .transpose()?;
    let mut taker = learner.shelf.open(py);
    let mut outputs = learner.panes.outputs(&mut taker, false)?;
    let mut rewards = taker.column(games)?;
    let (mut terminated, mut truncated) = (taker.column(games)?, taker.column(games)?);
    let mut totals = TotalColumns::take(&mut taker, games)?;
    let everywhere = taker.take(|| column_of(py, std::iter::repeat_n(true, games)))?;
    let holds = one_for_each_key(everywhere, &mut taker)?;

    let transition = Transition {
        rewards: rewards.as_slice_mut()?,
        terminated: terminated.as_slice_mut()?,
        truncated: truncated.as_slice_mut()?,
        totals: totals.buffers()?,
        final_totals: finals.as_mut().map(TotalColumns::buffers).transpose()?.unwrap_or_default(),
    };
    let restarted = learner.step(py, &actions, &mut outputs, transition)?;

    let (observations, masks) = learner.panes.pack(outputs)?;
    let info = totals.into_info(masks.clone(), holds)?;
    if let Some(finals) = finals.filter(|_| !restarted.is_empty()) {
        let ended = terminated.bitor(truncated.as_any())?;
        info.set_item(intern!(py, "final_obs"), final_observations(py, learner, &restarted)?)?;
        info.set_item(intern!(py, "_final_obs"), copy(&ended)?)?;
        info.set_item(intern!(py, "_final_info"), copy(&ended)?)?;
        let holds = one_for_each_key(ended, &mut Shelf::new(0).open(py))?;
        let masks = final_masks(learner, &masks, &restarted)?;
        info.set_item(intern!(py, "final_info"), finals.into_info(masks, holds)?)?;
    }
    (observations, rewards.as_any(), terminated.as_any(), truncated.as_any(), info)
        .into_pyobject(py)
}

fn copy<'py>(array: &Object<'py>) -> PyResult<Object<'py>> {
    array.call_method0(intern!(array.py(), "copy"))
}

/// `first` and copies of it, since a wrapper may change one key's array and no other.
fn one_for_each_key<'py>(
    first: Object<'py>,
    taker: &mut Taker<'_, 'py>,
) -> PyResult<Vec<Object<'py>>> {
    let copies = (1..info::keys(taker.py).len()).map(|_| taker.take(|| copy(&first)));
    copies.chain([Ok(first.clone())]).collect()
}

/// An array of objects, with `None` for the games that go on.
fn final_observations<'py>(
    py: Python<'py>,
    learner: &mut Learner,
    restarted: &[usize],
) -> PyResult<Object<'py>> {
    let array = new_column::<Py<PyAny>>(py, learner.env.batch().len())?;
    let mut column = borrow_column(array.clone())?;
    let places = column.as_slice_mut()?;
    for (&game, last) in restarted.iter().zip(learner.panes.finals(py, restarted.len())?) {
        places[game] = last.unbind();
    }
    Ok(array)
}

/// The `masks` as they were before the restarts.
fn final_masks<'py>(
    learner: &Learner,
    masks: &Object<'py>,
    restarted: &[usize],
) -> PyResult<Object<'py>> {
    let array = copy(masks)?;
    let mut bytes = borrow_bytes(&array)?;
    let bytes = bytes.as_slice_mut()?;
    for (&game, mask) in restarted.iter().zip(learner.panes.final_masks()) {
        bytes[game * mask.len()..][..mask.len()].copy_from_slice(mask);
    }
    Ok(array)
}
