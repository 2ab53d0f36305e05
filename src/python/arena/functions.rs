//! What needs no arena: advice, and the meaning of an outcome's byte.

use super::options::{effort, only};
use crate::arena::{Adviser, Cause, Effort, Outcome};
use crate::formats::request;
use crate::python::options::{Options, whole};
use crate::python::run::Signals;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use strum::VariantArray;

/// The advice for a request, as JSON.
#[pyfunction]
pub fn advise(py: Python, request: &str, options: Bound<PyDict>) -> PyResult<String> {
    let (mut requests, mut options) = (request::parse_on_any_map(request)?, Options::new(options));
    let snake = options.get("snake", |_, snake| snake.extract::<String>())?;
    request::select(&mut requests, options.get("turn", whole)?, snake.as_deref())?;
    let request = only(requests)?;
    let effort = effort(&mut options)?.unwrap_or(Effort::Time(request.thinking_time()));
    let seed = options.get("seed", whole)?.unwrap_or(0);
    options.only_place()?;
    let (seat, mut signals) = (request.own_seat()?, Signals::default());
    let adviser = Adviser { rules: &request.rules, effort, seed };
    let advice = py.detach(|| adviser.advise(&request.position, seat, || signals.have_raised()))?;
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
