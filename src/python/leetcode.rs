//! `viperpit.SnakeGame`.

use super::options::{cells, whole};
use crate::snake::game::Direction;
use crate::snake::leetcode::SnakeGame;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The game of LeetCode 353. `food` is pairs of row and column, which come up one at a time.
#[pyclass(name = "SnakeGame", module = "viperpit")]
pub struct NativeGame(SnakeGame);

#[pymethods]
impl NativeGame {
    #[new]
    fn new(width: Bound<PyAny>, height: Bound<PyAny>, food: Bound<PyAny>) -> PyResult<Self> {
        let (width, height) = (whole("width", &width)?, whole("height", &height)?);
        Ok(Self(SnakeGame::new(width, height, cells("food", &food)?)?))
    }

    /// Moves "U", "R", "D" or "L". Returns the score, or -1 once the game is over.
    #[pyo3(name = "move")]
    fn step(&mut self, direction: &str) -> PyResult<i64> {
        let Some(action) = ["U", "R", "D", "L"].iter().position(|&name| name == direction) else {
            let message = format!("there is no direction '{direction}': use 'U', 'R', 'D' or 'L'");
            return Err(PyValueError::new_err(message));
        };
        Ok(self.0.step(Direction::ALL[action]).map_or(-1, i64::from))
    }

    fn __deepcopy__(&self, _memo: Bound<PyAny>) -> Self {
        Self(self.0.clone())
    }

    /// The board as rows of integers.
    fn __str__(&self) -> String {
        self.0.game().grid().to_string()
    }
}
