//! Runs under a policy, and their results.

use super::options::{Options, whole};
use crate::batch::Batch;
use crate::batch::summary::{Portion, Summary};
use crate::engine::{Hooks, Length};
use crate::policy::{Policy, Shader};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::ops::ControlFlow;

/// A built-in policy's name, or a shader's name, source and rows of parameters.
impl FromPyObject<'_, '_> for Policy {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok(name) = object.extract::<&str>() {
            return Ok(name.parse()?);
        }
        let (name, source, rows): (String, String, PyReadonlyArray2<f32>) = object.extract()?;
        let shader = Shader::new(name, &source);
        Ok(Self::Wgsl(shader.with_parameters(rows.as_slice()?, rows.shape()[0])))
    }
}

/// A dictionary of `steps` and `episodes`.
impl FromPyObject<'_, '_> for Length {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let mut options = Options::new(object.cast()?.to_owned());
        match (options.get("steps", whole)?, options.get("episodes", whole)?) {
            (Some(steps), None) => Ok(Self::Steps(steps)),
            (None, episodes) => Ok(Self::Episodes(episodes.unwrap_or(1))),
            _ => Err(PyTypeError::new_err("give steps or episodes, not both")),
        }
    }
}

/// Checks the rules of a run, and fills in what the `run` command would.
#[pyfunction]
pub fn settle(options: Bound<PyDict>, policy: Policy, length: Length) -> PyResult<Bound<PyDict>> {
    Options::new(options).for_run(&policy, length)
}

/// Plays until the end, or until a signal handler raises, as Python's does for Ctrl-C.
pub fn run(py: Python, batch: &mut Batch, policy: &Policy, length: Length) -> PyResult<String> {
    let mut signals = Ok(());
    let portion = py.detach(|| {
        let hooks = Hooks::new().on_progress(|_| {
            if signals.is_ok() {
                signals = Python::attach(|py| py.check_signals());
            }
            if signals.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        batch.run_portion(policy, length, hooks)
    })?;
    signals.map(|()| serde_json::json!(portion).to_string())
}

/// Adds up the portions of a run. They and the summary are JSON.
#[pyfunction]
pub fn summarize(portions: Vec<String>) -> PyResult<String> {
    let read = portions.iter().map(|portion| serde_json::from_str(portion).ok());
    match read.collect::<Option<Vec<Portion>>>().as_deref() {
        Some([first, others @ ..]) => Ok(serde_json::json!(Summary::of(first, others)).to_string()),
        _ => Err(PyValueError::new_err("these are not the portions of a run")),
    }
}
