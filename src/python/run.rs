//! Runs under a policy, and their results.

use super::options::{Options, whole};
use crate::snake::batch::Batch;
use crate::snake::batch::summary::{Portion, Summary};
use crate::snake::engine::{Hooks, Length};
use crate::snake::policy::{Policy, Shader};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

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

/// Runs Python's signal handlers during long work, and keeps what one raises, as for Ctrl-C.
#[derive(Default)]
pub struct Signals {
    raised: Option<PyErr>,
    last_look: Option<Instant>,
}

impl Signals {
    /// A look waits for the GIL, which a busy thread keeps for 5 ms.
    const EVERY: Duration = Duration::from_millis(50);

    pub fn have_raised(&mut self) -> bool {
        if self.raised.is_none() {
            self.raised = self.look(|_| Ok(())).err();
        }
        self.raised.is_some()
    }

    /// If it is time to, runs the handlers and then `also`, and passes on what they raise.
    pub fn look(&mut self, also: impl FnOnce(Python) -> PyResult<()>) -> PyResult<()> {
        if self.last_look.get_or_insert_with(Instant::now).elapsed() < Self::EVERY {
            return Ok(());
        }
        self.last_look = None;
        Python::attach(|py| py.check_signals().and_then(|()| also(py)))
    }

    /// What was raised, or else `value`.
    pub fn or<T>(self, value: T) -> PyResult<T> {
        self.raised.map_or(Ok(value), Err)
    }
}

/// Plays until the end, or until a signal handler raises.
pub fn run(py: Python, batch: &mut Batch, policy: &Policy, length: Length) -> PyResult<String> {
    let mut signals = Signals::default();
    let portion = py.detach(|| {
        let hooks = Hooks::new().on_progress(|_| match signals.have_raised() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        batch.run_portion(policy, length, hooks)
    })?;
    signals.or(serde_json::json!(portion).to_string())
}

/// Adds up the portions of a run. They and the summary are JSON.
#[pyfunction]
pub fn summarize(portions: Vec<String>) -> PyResult<String> {
    let read = portions.iter().map(|portion| serde_json::from_str(portion).ok());
    match read.collect::<Option<Vec<Portion>>>().as_deref() {
        Some([first, others @ ..]) => {
            let summary = Summary::of(first, others);
            let mut json = serde_json::json!(summary);
            [json["best"], json["worst"]] = summary.extremes.map(|it| serde_json::json!(it));
            Ok(json.to_string())
        }
        _ => Err(PyValueError::new_err("these are not the portions of a run")),
    }
}
