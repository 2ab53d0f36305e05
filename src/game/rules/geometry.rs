//! Cells, directions and turns.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// A place on the board. Row 0 is on top, and cells sort in reading order.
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
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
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
