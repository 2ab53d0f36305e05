//! Actions out of NumPy arrays, and new arrays for results.

use crate::runtime::{Error, Result, memory};
use crate::snake::batch;
use crate::snake::game::{Element, Observation, Rules};
use numpy::{PyArrayDescr, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;
use std::fmt::Display;
use strum::IntoEnumIterator;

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
        self.to_bytes_for(rules, None)
    }

    /// As [`to_bytes`](Self::to_bytes), where the actions may be those of some `games`.
    pub fn to_bytes_for(&self, rules: &Rules, games: Option<&[usize]>) -> PyResult<Vec<u8>> {
        self.narrow(|action, at| {
            let game = games.and_then(|games| games.get(at)).unwrap_or(&at);
            Ok(batch::out_of_range(
                rules.actions,
                rules.action_count(),
                action,
                &format!("game {game}"),
            ))
        })
    }

    /// The same for either game. `refusal` names an action that no byte holds, given with its index.
    pub fn narrow(&self, refusal: impl FnOnce(i64, usize) -> PyResult<Error>) -> PyResult<Vec<u8>> {
        let wide = match self {
            Self::Bytes(bytes) => return Ok(copied(bytes.as_slice()?)?),
            Self::Wide(wide) => wide.as_slice()?,
        };
        // The batch checks the range. Only what a byte would wrap must be caught here.
        let (mut bytes, bits) = (memory::reserved(wide.len())?, wide.iter().fold(0, |a, b| a | b));
        bytes.extend(wide.iter().map(|&action| action as u8));
        if u8::try_from(bits).is_ok() {
            return Ok(bytes);
        }
        let at = wide.iter().take_while(|&&action| u8::try_from(action).is_ok()).count();
        Err(refusal(wide[at], at)?.into())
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
    let mut copy = memory::reserved(values.len())?;
    copy.extend_from_slice(values);
    Ok(copy)
}

/// Arrays of up to this many values are made in the quickest way, which cannot report a failure.
pub const SMALL: usize = 4096;

/// A new array, whose values are yet to be written.
pub fn new_array<'py, T: numpy::Element>(
    py: Python<'py>,
    shape: &[usize],
) -> PyResult<Object<'py>> {
    if shape.iter().product::<usize>() <= SMALL {
        return Ok(PyArrayDyn::<T>::zeros(py, shape, false).into_any());
    }
    empty::<T>(py, shape)
}

/// `numpy.empty`, which raises `MemoryError` where the numpy crate would panic.
pub fn empty<'py, T: numpy::Element>(py: Python<'py>, shape: &[usize]) -> PyResult<Object<'py>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    EMPTY.import(py, "numpy", "empty")?.call1((PyTuple::new(py, shape)?, T::get_dtype(py)))
}

pub fn borrow<T: numpy::Element>(array: Object) -> PyResult<PyReadwriteArrayDyn<T>> {
    Ok(array.cast_into::<PyArrayDyn<T>>()?.try_into_readwrite()?)
}

pub fn fill<T: numpy::Element>(array: &Object, values: impl Iterator<Item = T>) -> PyResult<()> {
    let mut places = borrow(array.clone())?;
    places.as_slice_mut()?.iter_mut().zip(values).for_each(|(place, value)| *place = value);
    Ok(())
}

/// An array that is borrowed as bytes, so that one type serves all observations.
pub trait Bytes {
    fn bytes(&mut self) -> PyResult<&mut [u8]>;
}

impl<T: numpy::Element + bytemuck::Pod> Bytes for PyReadwriteArrayDyn<'_, T> {
    fn bytes(&mut self) -> PyResult<&mut [u8]> {
        Ok(bytemuck::cast_slice_mut(self.as_slice_mut()?))
    }
}

/// How to make and to borrow arrays of one type of value.
#[derive(Clone, Copy)]
pub struct Dtype {
    pub describe: fn(Python) -> Bound<PyArrayDescr>,
    pub new_array: for<'py> fn(Python<'py>, &[usize]) -> PyResult<Object<'py>>,
    pub borrow: for<'py> fn(&Object<'py>) -> PyResult<Box<dyn Bytes + 'py>>,
}

impl Dtype {
    pub fn of<T: numpy::Element + bytemuck::Pod>() -> Self {
        Self {
            describe: T::get_dtype,
            new_array: new_array::<T>,
            borrow: |array| Ok(Box::new(borrow::<T>(array.clone())?)),
        }
    }

    /// The type in which an environment gives an observation.
    pub fn for_a_learner(observation: Observation, rules: &Rules) -> Self {
        match observation {
            // Gymnasium's masked sampling takes no other type.
            Observation::ActionMask => Self::of::<i8>(),
            other => Self::of_observation(other, rules),
        }
    }

    /// The type in which a batch gives an observation.
    pub fn of_observation(observation: Observation, rules: &Rules) -> Self {
        match observation.element(rules) {
            Element::U8 if observation == Observation::ActionMask => Self {
                describe: numpy::dtype::<bool>,
                new_array: new_array::<bool>,
                borrow: |array| {
                    let (view, bytes) =
                        (intern!(array.py(), "view"), numpy::dtype::<u8>(array.py()));
                    Ok(Box::new(borrow::<u8>(array.call_method1(view, (bytes,))?)?))
                },
            },
            Element::U8 => Self::of::<u8>(),
            Element::I8 => Self::of::<i8>(),
            Element::I16 => Self::of::<i16>(),
            Element::I32 => Self::of::<i32>(),
            Element::F32 => Self::of::<f32>(),
        }
    }
}

fn name_of(observation: Observation) -> &'static str {
    match observation {
        Observation::Grid => "grid",
        Observation::Planes => "planes",
        Observation::PlaneBytes => "plane_bytes",
        Observation::Window(_) => "window",
        Observation::Features => "features",
        Observation::ActionMask => "action_mask",
        Observation::Positions => "positions",
    }
}

/// An observation, from its name and the side of its window.
impl<'py> FromPyObject<'_, 'py> for Observation {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (name, side): (Bound<PyAny>, Bound<PyAny>) = object.extract()?;
        let wanted = name.extract().unwrap_or("");
        let mut observation = Self::iter().find(|&it| name_of(it) == wanted).ok_or_else(|| {
            let names = Vec::from_iter(Self::iter().map(name_of)).join("', '");
            PyValueError::new_err(format!("there is no observation {name:?}: use one of '{names}'"))
        })?;
        if let Self::Window(its_side) = &mut observation {
            *its_side = super::options::whole("window", &side)?;
        }
        observation.validate()?;
        Ok(observation)
    }
}
