//! Actions out of NumPy arrays, and new arrays for results.

use crate::error::Result;
use crate::game::{Element, Observation, Rules};
use crate::memory;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use std::fmt::Display;

pub type Object<'py> = Bound<'py, PyAny>;

/// One action for each game. The package has turned other integer types into one of these.
#[derive(FromPyObject)]
pub enum ActionArray<'py> {
    Wide(PyReadonlyArray1<'py, i64>),
    Bytes(PyReadonlyArray1<'py, u8>),
}

impl ActionArray<'_> {
    /// A copy, which no other thread can change while the games move.
    pub fn to_bytes(&self, rules: &Rules) -> PyResult<Vec<u8>> {
        let wide = match self {
            Self::Bytes(bytes) => return Ok(copied(bytes.as_slice()?)?),
            Self::Wide(wide) => wide.as_slice()?,
        };
        // The batch checks the range. Only what a byte would wrap must be caught here.
        let (mut bytes, mut bits) = (memory::zeroed(wide.len())?, 0);
        for (byte, &action) in bytes.iter_mut().zip(wide) {
            (*byte, bits) = (action as u8, bits | action);
        }
        if u8::try_from(bits).is_ok() {
            return Ok(bytes);
        }
        let game = wide.iter().take_while(|&&action| u8::try_from(action).is_ok()).count();
        Err(out_of_range(wide[game], game, rules))
    }
}

pub fn out_of_range(action: impl Display, game: usize, rules: &Rules) -> PyErr {
    let last = rules.action_count() - 1;
    PyValueError::new_err(format!(
        "action {action} for game {game} is out of range: give 0 to {last}"
    ))
}

/// A copy, or an error if there is no memory for one.
pub fn copied<T: bytemuck::Pod>(values: &[T]) -> Result<Vec<T>> {
    let mut copy = memory::zeroed(values.len())?;
    copy.copy_from_slice(values);
    Ok(copy)
}

/// `numpy.empty`. It raises `MemoryError` where the numpy crate's constructors would panic.
pub fn empty<'py>(shape: &Object<'py>, dtype: &Object<'py>) -> PyResult<Object<'py>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    EMPTY.import(shape.py(), "numpy", "empty")?.call1((shape, dtype))
}

/// An array with one value for each game.
pub type Column<'py, T> = PyReadwriteArray1<'py, T>;

pub fn new_column<T: numpy::Element>(py: Python, games: usize) -> PyResult<Object> {
    empty(games.into_pyobject(py)?.as_any(), T::get_dtype(py).as_any())
}

pub fn borrow_column<T: numpy::Element>(array: Object) -> PyResult<Column<T>> {
    Ok(array.cast_into::<PyArray1<T>>()?.try_into_readwrite()?)
}

pub fn fill_column<T: numpy::Element>(
    array: &Object,
    values: impl Iterator<Item = T>,
) -> PyResult<()> {
    let mut column = borrow_column(array.clone())?;
    column.as_slice_mut()?.iter_mut().zip(values).for_each(|(place, value)| *place = value);
    Ok(())
}

/// A new array of `values`.
pub fn column_of<T: numpy::Element>(
    py: Python,
    values: impl ExactSizeIterator<Item = T>,
) -> PyResult<Object> {
    let array = new_column::<T>(py, values.len())?;
    fill_column(&array, values).map(|()| array)
}

/// An array for an observation, seen as bytes so that one type serves them all.
pub type Bytes<'py> = PyReadwriteArrayDyn<'py, u8>;

pub fn borrow_bytes<'py>(array: &Object<'py>) -> PyResult<Bytes<'py>> {
    let py = array.py();
    array.call_method1(pyo3::intern!(py, "view"), (numpy::dtype::<u8>(py),))?.extract()
}

/// An observation, from its name and the side of its window.
impl<'py> FromPyObject<'_, 'py> for Observation {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (name, side): (Bound<PyAny>, Bound<PyAny>) = object.extract()?;
        let observation = match name.extract().unwrap_or("") {
            "grid" => Self::Grid,
            "planes" => Self::Planes,
            "plane_bytes" => Self::PlaneBytes,
            "window" => Self::Window(super::options::whole("window", &side)?),
            "features" => Self::Features,
            "action_mask" => Self::ActionMask,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "there is no observation {name:?}: use 'grid', 'planes', 'plane_bytes', \
                     'window', 'features' or 'action_mask'"
                )));
            }
        };
        observation.validate()?;
        Ok(observation)
    }
}

/// NumPy's name for the type of an observation's values.
pub fn dtype(observation: Observation, rules: &Rules) -> &'static str {
    match observation.element(rules) {
        Element::U8 if observation == Observation::ActionMask => "bool",
        Element::U8 => "uint8",
        Element::I8 => "int8",
        Element::I16 => "int16",
        Element::I32 => "int32",
        Element::F32 => "float32",
    }
}
