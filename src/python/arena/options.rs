//! The arguments of an arena's methods.

use crate::arena::{Observation, Policy};
use crate::formats::request;
use crate::formats::request::Request;
use crate::python::arrays::Object;
use crate::python::options::{named, whole};
use crate::runtime::{Result, require};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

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

pub fn one_request(text: &str) -> Result<Request<'_>> {
    only(request::parse(text)?)
}

pub fn only(mut requests: Vec<Request>) -> Result<Request> {
    require!(requests.len() == 1, "there are {} requests: give one", requests.len());
    Ok(requests.remove(0))
}
