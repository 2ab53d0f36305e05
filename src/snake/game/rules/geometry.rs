//! Cells, directions and turns, and where they lead on a board.

use super::{Edges, Rules};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// A square of the board. Row 0 is on top, and cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
pub struct Cell {
    /// Counted from the top.
    pub row: u32,
    /// Counted from the left.
    pub column: u32,
}

impl Cell {
    /// The cell at `row` and `column`.
    pub const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }
}

impl From<(u32, u32)> for Cell {
    fn from((row, column): (u32, u32)) -> Self {
        Self { row, column }
    }
}

impl From<Cell> for (u32, u32) {
    fn from(cell: Cell) -> Self {
        (cell.row, cell.column)
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "(row {}, column {})", self.row, self.column)
    }
}

/// A direction on the screen. `direction as u8` is the absolute action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
}

impl Direction {
    /// All four, in the order of their actions.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The way back.
    pub fn opposite(self) -> Self {
        Self::from_bits(self as u32 + 2)
    }

    /// The direction after a turn.
    pub fn turned(self, turn: Turn) -> Self {
        Self::from_bits(self as u32 + turn as u32 + 3)
    }

    pub(crate) fn from_bits(bits: u32) -> Self {
        Self::ALL[bits as usize % 4]
    }
}

/// A change of heading. `turn as u8` is the relative action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// Anticlockwise on the screen.
    Left,
    /// No change.
    Straight,
    /// Clockwise on the screen.
    Right,
}

impl Turn {
    /// All three, in the order of their actions.
    pub const ALL: [Self; 3] = [Self::Left, Self::Straight, Self::Right];
}

impl Rules {
    /// Whether `cell` is on the board.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.height && cell.column < self.width
    }

    /// The cell one step from `cell`, or `None` if a wall is in the way.
    pub fn neighbor(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        self.away(cell, direction, 1)
    }

    /// The cell `distance` steps from `cell`, or `None` if a wall is in the way.
    pub(crate) fn away(&self, cell: Cell, direction: Direction, distance: i64) -> Option<Cell> {
        let (row, column) = (i64::from(cell.row), i64::from(cell.column));
        match direction {
            Direction::Up => self.locate(row - distance, column),
            Direction::Right => self.locate(row, column + distance),
            Direction::Down => self.locate(row + distance, column),
            Direction::Left => self.locate(row, column - distance),
        }
    }

    /// The cell at coordinates that may lie beyond an edge.
    pub(crate) fn locate(&self, row: i64, column: i64) -> Option<Cell> {
        let along = |at: i64, side: u32| match self.edges {
            _ if (0..side.into()).contains(&at) => Some(at as u32),
            Edges::Wrap => at.checked_rem_euclid(side.into()).map(|at| at as u32),
            Edges::Walls => None,
        };
        Some(Cell::new(along(row, self.height)?, along(column, self.width)?))
    }

    /// A cell's number in reading order.
    pub(crate) fn index(&self, cell: Cell) -> u32 {
        cell.row * self.width + cell.column
    }

    /// The inverse of [`index`](Self::index).
    pub(crate) fn cell(&self, index: u32) -> Cell {
        Cell::new(index / self.width, index % self.width)
    }
}
