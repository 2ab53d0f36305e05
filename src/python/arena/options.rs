//! The arguments of an arena's methods.

use crate::arena::{Effort, Observation, Policy};
use crate::formats::request;
use crate::formats::request::Request;
use crate::python::arrays::Object;
use crate::python::options::{Options, named, whole};
use crate::runtime::{Result, require};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use std::time::Duration;

pub fn policies(names: &[Object]) -> PyResult<Vec<Policy>> {
    names.iter().map(|name| named("a policy", name)).collect()
}

pub fn observation(name: &Object, window: &Object) -> PyResult<Observation> {
    let observation = match name.extract().unwrap_or("") {
        "planes" => Observation::Planes,
        "window" => Observation::Window(whole("window", window)?),
        "action_mask" => Observation::ActionMask,
        _ => {
            return Err(PyValueError::new_err(format!(
                "there is no observation {name:?}: use 'planes', 'window' or 'action_mask'"
            )));
        }
    };
    observation.validate()?;
    Ok(observation)
}

pub fn milliseconds(name: &str, ms: &Object) -> PyResult<Duration> {
    let seconds = ms.extract().ok().filter(|&ms: &f64| ms > 0.0).map(|ms| ms / 1000.0);
    (seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
        .ok_or_else(|| PyValueError::new_err(format!("{name} must be above 0, not {ms:?}")))
}

/// From `ms` or `rollouts`.
pub fn effort(options: &mut Options) -> PyResult<Option<Effort>> {
    match (options.get("ms", milliseconds)?, options.get("rollouts", whole)?) {
        (Some(_), Some(_)) => Err(PyTypeError::new_err("give ms or rollouts, not both")),
        (time, count) => Ok(time.map(Effort::Time).or(count.map(Effort::Rollouts))),
    }
}

pub fn one_request(text: &str) -> Result<Request<'_>> {
    only(request::parse(text)?)
}

pub fn only(mut requests: Vec<Request>) -> Result<Request> {
    require!(requests.len() == 1, "there are {} requests: give one", requests.len());
    Ok(requests.remove(0))
}
