//! The arrays that `copy=False` fills again and again.

use crate::python::arrays::{Column, Object, borrow_column, new_column};
use pyo3::prelude::*;

/// Keeps the first arrays that a step takes. Every step must take them in the same order.
pub struct Shelf {
    kept: Vec<Py<PyAny>>,
    room: usize,
}

/// One step's way along the shelf.
pub struct Taker<'a, 'py> {
    pub py: Python<'py>,
    shelf: &'a mut Shelf,
    taken: usize,
}

impl Shelf {
    pub fn new(room: usize) -> Self {
        Self { kept: Vec::new(), room }
    }

    pub fn open<'py>(&mut self, py: Python<'py>) -> Taker<'_, 'py> {
        Taker { py, shelf: self, taken: 0 }
    }
}

impl<'py> Taker<'_, 'py> {
    /// The next kept array, or else a new one.
    pub fn take(&mut self, make: impl FnOnce() -> PyResult<Object<'py>>) -> PyResult<Object<'py>> {
        let Shelf { kept, room } = self.shelf;
        self.taken += 1;
        if let Some(array) = kept.get(self.taken - 1) {
            return Ok(array.bind(self.py).clone());
        }
        let array = make()?;
        if kept.len() < *room {
            kept.push(array.clone().unbind());
        }
        Ok(array)
    }

    pub fn column<T: numpy::Element>(&mut self, games: usize) -> PyResult<Column<'py, T>> {
        let py = self.py;
        borrow_column(self.take(|| new_column::<T>(py, games))?)
    }
}
