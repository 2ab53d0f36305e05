//! An arena's keyword arguments, which have the names and values of the command's flags.

use crate::arena::{Arena, Builder, Mode, Observation, Policy, Rules};
use crate::formats::request;
use crate::formats::request::Request;
use crate::python::arrays::Object;
use crate::python::options::{Options, must_be, named, whole};
use crate::runtime::Restart;
use crate::runtime::error::{Result, require};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

pub fn rules(options: &mut Options) -> PyResult<Rules> {
    let mut rules = Rules::new(options.get("mode", named)?.unwrap_or(Mode::Standard));
    (rules.width, rules.height) = options.sides((rules.width, rules.height))?;
    rules.snakes = options.get("snakes", whole)?.unwrap_or(rules.snakes);
    // What a mode is made of, as `Arena.rules` gives it.
    let switches = [
        ("solo", &mut rules.solo),
        ("wrapped", &mut rules.wrapped),
        ("constrictor", &mut rules.constrictor),
        ("royale", &mut rules.royale),
    ];
    for (name, switch) in switches {
        *switch = options.get(name, boolean)?.unwrap_or(*switch);
    }
    rules.royale |= options.get("map", is_royale)?.unwrap_or(false);
    let counts = [
        ("food_spawn_chance", &mut rules.food_spawn_chance),
        ("minimum_food", &mut rules.minimum_food),
        ("shrink_every", &mut rules.shrink_every),
    ];
    for (name, count) in counts {
        *count = options.get(name, whole)?.unwrap_or(*count);
    }
    rules.hazard_damage = options.get("hazard_damage", signed)?.unwrap_or(rules.hazard_damage);
    rules.max_turns = options.get("max_turns", whole)?;
    Ok(rules)
}

/// The arena that the options describe under these rules.
pub fn builder(rules: Rules, mut options: Options) -> PyResult<Builder> {
    let builder = Arena::builder(rules)
        .games(options.get("games", whole)?.unwrap_or(1))
        .restart(options.get("restart", named)?.unwrap_or(Restart::SameStep))
        .first_game(options.get("first_game", whole)?.unwrap_or(0));
    placed(options.get("seed", whole)?.into_iter().fold(builder, Builder::seed), options)
}

/// `builder`, at the place that all the other options describe.
pub fn placed(builder: Builder, mut options: Options) -> PyResult<Builder> {
    let (backend, adapter, tuning) = options.place()?;
    options.finish()?;
    Ok(adapter.into_iter().fold(builder.backend(backend).tuning(tuning), Builder::adapter))
}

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

fn is_royale(name: &str, value: &Object) -> PyResult<bool> {
    match value.to_string().to_lowercase().as_str() {
        "standard" => Ok(false),
        "royale" => Ok(true),
        _ => Err(PyValueError::new_err(format!(
            "{name} must be 'standard' or 'royale', not {value:?}"
        ))),
    }
}

fn boolean(name: &str, value: &Object) -> PyResult<bool> {
    value.extract().map_err(|_| PyTypeError::new_err(must_be(name, "True or False", value)))
}

fn signed(name: &str, value: &Object) -> PyResult<i32> {
    let message = || format!("{name} must be an integer of 32 bits, not {value:?}");
    value.extract().map_err(|_| PyTypeError::new_err(message()))
}
