//! Cells, and the moves between them.

use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// A cell, with (0, 0) at the bottom left. Points sort by row, and then by column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    /// The column, from the left.
    pub x: i32,
    /// The row, from the bottom.
    pub y: i32,
}

impl Point {
    /// The point in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The point one move away, which may be off the board.
    #[inline]
    pub(crate) fn moved(self, way: Move) -> Self {
        let (x, y) = [(0, 1), (0, -1), (-1, 0), (1, 0)][way as usize];
        Self::new(self.x + x, self.y + y)
    }
}

impl Ord for Point {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.y, self.x).cmp(&(other.y, other.x))
    }
}

impl PartialOrd for Point {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// Where a snake goes. A step takes these as bytes, from 0 to 3.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[repr(u8)]
pub enum Move {
    /// To y + 1.
    Up,
    /// To y − 1.
    Down,
    /// To x − 1.
    Left,
    /// To x + 1.
    Right,
}

impl Move {
    /// Every move, by its number.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
    /// The byte for no valid move: the snake repeats its last, or goes up if it has made none.
    pub const NONE: u8 = 4;
}
