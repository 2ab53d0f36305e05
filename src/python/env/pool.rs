//! The arrays that `copy=False` fills again and again.

use crate::python::arrays::{Object, SMALL, borrow, new_array};
use numpy::{PyArray1, PyReadwriteArrayDyn};
use pyo3::prelude::*;

/// To copy the values of this many games takes less time than to borrow their array.
const FEW_GAMES: usize = 256;

/// The arrays that a step takes, if they are reused. Every step must take them in the same order.
pub struct Pool {
    kept: Vec<Py<PyAny>>,
    reuses: bool,
}

/// One step's way through the pool.
pub struct Taker<'a, 'py> {
    pub py: Python<'py>,
    pool: &'a mut Pool,
    taken: usize,
}

impl Pool {
    pub fn new(reuses: bool) -> Self {
        Self { kept: Vec::new(), reuses }
    }

    pub fn open<'py>(&mut self, py: Python<'py>) -> Taker<'_, 'py> {
        Taker { py, pool: self, taken: 0 }
    }
}

impl<'py> Taker<'_, 'py> {
    /// The next kept array, or else a new one.
    pub fn take(&mut self, make: impl FnOnce() -> PyResult<Object<'py>>) -> PyResult<Object<'py>> {
        let Pool { kept, reuses } = self.pool;
        self.taken += 1;
        if let Some(array) = kept.get(self.taken - 1) {
            return Ok(array.bind(self.py).clone());
        }
        let array = make()?;
        if *reuses {
            kept.push(array.clone().unbind());
        }
        Ok(array)
    }

    pub fn column<T: numpy::Element + Copy + Default>(
        &mut self,
        games: usize,
    ) -> PyResult<Column<'py, T>> {
        let py = self.py;
        if games <= FEW_GAMES && !self.pool.reuses {
            return Ok(Column::Pending(py, vec![T::default(); games]));
        }
        borrow(self.take(|| new_array::<T>(py, &[games]))?).map(Column::Borrowed)
    }

    /// An array of `values`. One that is kept is not written again.
    pub fn constant(&mut self, values: &[bool]) -> PyResult<Object<'py>> {
        let py = self.py;
        self.take(|| {
            if values.len() <= SMALL {
                return Ok(PyArray1::from_slice(py, values).into_any());
            }
            let array = new_array::<bool>(py, &[values.len()])?;
            borrow(array.clone())?.as_slice_mut()?.copy_from_slice(values);
            Ok(array)
        })
    }
}

/// An array with one value for each game.
pub enum Column<'py, T: numpy::Element> {
    Borrowed(PyReadwriteArrayDyn<'py, T>),
    /// The values of an array that is yet to be made.
    Pending(Python<'py>, Vec<T>),
}

impl<'py, T: numpy::Element> Column<'py, T> {
    pub fn values(&mut self) -> PyResult<&mut [T]> {
        Ok(match self {
            Self::Borrowed(array) => array.as_slice_mut()?,
            Self::Pending(_, values) => values,
        })
    }

    pub fn into_array(self) -> Object<'py> {
        match self {
            Self::Borrowed(array) => array.as_any().clone(),
            Self::Pending(py, values) => PyArray1::from_slice(py, &values).into_any(),
        }
    }
}
