//! A closed path round the board. A snake that keeps to its order can never trap itself.
//!
//! ```text
//!  0  1  2  3         0  1  2  3  4
//! 15  6  5  4        23  8  7  6  5
//! 14  7  8  9        22  9 10 11 12
//! 13 12 11 10        21 20 17 16 13
//!                    20 19 18 15 14
//! ```
//!
//! No closed path covers an odd number of cells. There two cells share a station, as 20 above, and
//! the snake takes whichever has the food.

use crate::snake::game::{Cell, Direction, Rules};
use crate::snake::reference::Snake;

pub(super) struct Circuit<'a> {
    rules: &'a Rules,
    stations: u32,
}

impl<'a> Circuit<'a> {
    /// A board one cell wide has no circuit.
    pub fn new(rules: &'a Rules) -> Option<Self> {
        (rules.width > 1 && rules.height > 1)
            .then(|| Self { rules, stations: rules.area() / 2 * 2 })
    }

    /// The longest stride along the circuit that does not pass the food, and leaves room before the
    /// tail for all the growth to come.
    pub fn choose(&self, snake: &Snake, foods_left: u32) -> Option<Direction> {
        let (head, food) = (snake.game.head(), snake.game.target?);
        // From 1 to `stations`: the head's own station is a whole lap ahead.
        let behind = self.stations - 1 - self.station(head);
        let ahead = |cell| (self.station(cell) + behind) % self.stations + 1;
        let to_food = ahead(food);
        let room = ahead(snake.game.tail()).saturating_sub(foods_left + 1).max(1);
        let stride = |direction| {
            let cell = self.rules.neighbor(head, direction)?;
            let stride = ahead(cell);
            (stride <= room && (stride < to_food || cell == food)).then_some((stride, direction))
        };
        let strides = Direction::ALL.into_iter().filter_map(stride);
        strides.max_by_key(|&(stride, _)| stride).map(|(_, direction)| direction)
    }

    fn station(&self, cell: Cell) -> u32 {
        let Rules { width, height, .. } = *self.rules;
        let (row, column, width, height) = match height % 2 {
            0 => (cell.row, cell.column, width, height),
            _ => (cell.column, cell.row, height, width),
        };
        let (before_row, from_right) = (|row| row * (width - 1), width - 1 - column);
        if column == 0 {
            (self.stations - row) % self.stations
        } else if height % 2 == 1 && row >= height - 2 {
            before_row(height - 2) + 2 * from_right + 1 + (row + column + 1) % 2
        } else {
            before_row(row) + if row % 2 == 0 { column } else { from_right + 1 }
        }
    }
}
