//! An arena's tensors, as DLPack capsules.

use crate::arena::{Arena, Observation, Rewards, Tensors};
use crate::device::{Home, dlpack::capsule};
use crate::error::Error;
use crate::python::arrays::Object;
use pyo3::prelude::*;

/// The tensors by name, or why there can be none.
pub fn share<'py>(
    py: Python<'py>,
    arena: &mut Arena,
    observation: Observation,
    rewards: Rewards,
    home: Home,
) -> PyResult<Object<'py>> {
    let shared = py.detach(|| arena.share(&[observation, Observation::ActionMask], rewards, home));
    let Tensors { observations, actions, rewards, terminated, truncated, alive, outcomes } =
        match shared {
            Err(Error::Adapter(why)) => return Ok(why.into_pyobject(py)?.into_any()),
            shared => shared?,
        };
    let columns = [
        ("actions", actions),
        ("rewards", rewards),
        ("terminated", terminated),
        ("truncated", truncated),
        ("alive", alive),
        ("outcomes", outcomes),
    ];
    let named = ["observations", "action_mask"].into_iter().zip(observations).chain(columns);
    let capsules = named.map(|(name, tensor)| Ok((name, capsule(py, tensor)?)));
    Ok(capsules.collect::<PyResult<Vec<_>>>()?.into_pyobject(py)?.into_any())
}
