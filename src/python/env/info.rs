//! The keys of an environment's `info`.

use crate::python::arrays::Object;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

pub type Key<'py> = &'py Bound<'py, PyString>;

macro_rules! keys {
    ($py:expr, $($key:literal),+) => { [$((intern!($py, $key), intern!($py, concat!("_", $key)))),+] };
}

/// Each key, and the key under which a vector environment says for which games it holds.
pub fn keys(py: Python) -> [(Key, Key); 5] {
    keys!(py, "status", "score", "episode_steps", "episode_return", "action_mask")
}

/// An `info` with these values, in the order of the [`keys`].
pub fn of<'py>(
    py: Python<'py>,
    values: impl IntoIterator<Item = Object<'py>>,
) -> PyResult<Bound<'py, PyDict>> {
    let info = PyDict::new(py);
    keys(py).into_iter().zip(values).try_for_each(|((key, _), value)| info.set_item(key, value))?;
    Ok(info)
}
