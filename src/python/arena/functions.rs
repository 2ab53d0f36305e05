//! What needs no arena: advice, and the meaning of an outcome's byte.

use super::options::only;
use crate::arena;
use crate::arena::{Arena, Cause, Effort, Outcome};
use crate::formats::request;
use crate::python::options::{Options, whole};
use crate::python::run::Signals;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use std::time::Duration;
use strum::VariantArray;

/// The advice for a request, as JSON.
#[pyfunction]
pub fn advise(py: Python, request: &str, options: Bound<PyDict>) -> PyResult<String> {
    let (request, mut options) =
        (only(request::parse_on_any_map(request)?)?, Options::new(options));
    let time = |name: &str, ms: &Bound<PyAny>| {
        let seconds = ms.extract().ok().filter(|&ms: &f64| ms > 0.0).map(|ms| ms / 1000.0);
        (seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
            .ok_or_else(|| PyValueError::new_err(format!("{name} must be above 0, not {ms:?}")))
    };
    let effort = match (options.get("ms", time)?, options.get("rollouts", whole)?) {
        (time, None) => Effort::Time(time.unwrap_or(request.thinking_time())),
        (None, Some(count)) => Effort::Rollouts(count),
        (Some(_), Some(_)) => return Err(PyTypeError::new_err("give ms or rollouts, not both")),
    };
    let seed = options.get("seed", whole)?.unwrap_or(0);
    let builder = Arena::builder(request.rules.clone()).seed(seed).at(options.only_place()?);
    let (seat, mut signals) = (request.own_seat()?, Signals::default());
    let advice = py.detach(|| {
        arena::advise_until(builder, &request.position, seat, effort, || signals.have_raised())
    })?;
    signals.or(request.answer(&advice).to_string())
}

/// JSON with the names of the causes, and for each fact its value in each outcome.
#[pyfunction]
pub fn arena_facts() -> String {
    let each = |fact: fn(Outcome) -> bool| Vec::from_iter(outcomes().map(fact));
    let cause = Vec::from_iter(outcomes().map(|outcome| outcome.cause().map_or(0, Cause::code)));
    json!({
        "causes": Cause::VARIANTS,
        "cause": cause,
        "played": each(Outcome::played),
        "ate": each(Outcome::ate),
        "won": each(Outcome::won),
        "drew": each(Outcome::drew),
        "terminated": each(Outcome::terminated),
        "truncated": each(Outcome::truncated),
        "game_over": each(Outcome::game_over),
    })
    .to_string()
}

fn outcomes() -> impl Iterator<Item = Outcome> {
    (0..=u8::MAX).map(Outcome)
}
