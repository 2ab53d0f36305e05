//! The step of Gymnasium's single environment.

use super::{Learner, info};
use crate::python::arrays::{Object, out_of_range};
use crate::snake::env::{EpisodeTotals, Transition};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

pub fn step<'py>(learner: &mut Learner, action: Object<'py>) -> PyResult<Bound<'py, PyTuple>> {
    let (py, rules) = (action.py(), learner.env.batch().rules());
    let actions = [action.extract().map_err(|_| out_of_range(&action, 0, rules))?];
    let mut outputs = learner.layouts.outputs(&mut learner.pool.open(py), true)?;
    let (mut reward, mut terminated, mut truncated) = ([0.0], [false], [false]);
    let (mut status, mut score, mut steps, mut total) = ([0], [0], [0], [0.0]);
    let transition = Transition {
        rewards: &mut reward,
        terminated: &mut terminated,
        truncated: &mut truncated,
        totals: EpisodeTotals {
            status: &mut status,
            scores: &mut score,
            steps: &mut steps,
            returns: &mut total,
        },
        ..Transition::default()
    };
    learner.step(py, &actions, &mut outputs, transition)?;
    let (observation, mask) = learner.layouts.pack(outputs)?;
    let values = (status[0], score[0], steps[0], total[0], mask).into_pyobject(py)?;
    let info = info::of(py, values.iter())?;
    (observation, reward[0], terminated[0], truncated[0], info).into_pyobject(py)
}
