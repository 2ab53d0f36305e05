//! Levels as Python callers give them: grids, one grid, or the file that `--levels` takes.

use super::arrays::Object;
use super::options::must_be;
use crate::formats::{grids, input};
use crate::snake::game::{Grid, Level};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use std::path::PathBuf;

pub fn levels(name: &str, value: &Object) -> PyResult<Vec<Grid>> {
    if let Ok(path) = value.extract::<PathBuf>() {
        return grids::parse_levels(&input::read(&path, input::MAX_BYTES)?)
            .map_err(|error| PyValueError::new_err(format!("{}: {error:#}", path.display())));
    }
    let first_cell = value.get_item(0).and_then(|row| row.get_item(0));
    if first_cell.is_ok_and(|cell| cell.len().is_err()) {
        return Ok(vec![level(0, value)?]);
    }
    let no_list = |_| PyTypeError::new_err(must_be(name, "a list of grids, or a file", value));
    value.try_iter().map_err(no_list)?.enumerate().map(|(at, grid)| level(at, &grid?)).collect()
}

fn level(index: usize, value: &Object) -> PyResult<Grid> {
    let name = format!("level {index}");
    // An array gives its numbers far sooner as lists.
    let rows = value.call_method0("tolist").unwrap_or_else(|_| value.clone());
    let rows: Vec<Vec<f64>> = (rows.extract()).map_err(|_| {
        PyTypeError::new_err(must_be(&name, "rows of numbers, with -2 for a wall", value))
    })?;
    let invalid = |cause: String| PyErr::from(Level::refusal(index, cause));
    if let Some(wrong) = rows.iter().flatten().find(|&&number| f64::from(number as i32) != number) {
        return Err(invalid(format!("{wrong} means nothing in a grid: use whole numbers")));
    }
    let whole = |row: &Vec<f64>| Vec::from_iter(row.iter().map(|&number| number as i32));
    Grid::from_rows(&Vec::from_iter(rows.iter().map(whole)))
        .map_err(|error| invalid(error.to_string()))
}
