//! The integer grid: how people see a game, and how they bring one of their own.

use crate::runtime::{Result, require};
use crate::snake::game::{Cell, Rules, Walls};
use std::collections::VecDeque;

/// A board as a matrix: 0 is empty, −1 is food, −2 is a wall, and the body counts from 1 at the
/// tail.
///
/// It prints as aligned rows of numbers, and is serialised as a list of rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) cells: Vec<i32>,
}

impl Grid {
    pub(crate) const FOOD: i32 = -1;
    pub(crate) const WALL: i32 = -2;

    /// A grid from its cells in reading order.
    pub fn new(width: u32, height: u32, cells: Vec<i32>) -> Result<Self> {
        Rules::leetcode().with_size(width, height).validate()?;
        require!(
            cells.len() == (width * height) as usize,
            "a {width}x{height} grid has {} cells, but {} were given",
            width * height,
            cells.len()
        );
        Ok(Self { width, height, cells })
    }

    /// A grid from its rows, top first.
    pub fn from_rows(rows: &[impl AsRef<[i32]>]) -> Result<Self> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        for (row, cells) in rows.iter().enumerate() {
            let length = cells.as_ref().len();
            require!(
                length == width,
                "row {row}, column {}: this row has {length} cells and row 0 has {width}; \
                 make all rows equally long",
                length.min(width)
            );
        }
        let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        let cells = rows.iter().flat_map(|row| row.as_ref()).copied().collect();
        Self::new(side(width), side(rows.len()), cells)
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The cells in reading order.
    pub fn cells(&self) -> &[i32] {
        &self.cells
    }

    /// The rows, top first.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[i32]> {
        self.cells.chunks(self.width as usize)
    }

    /// The cells with food.
    pub(crate) fn food<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Cell> + 'a {
        self.numbered(rules).filter(|&(_, number)| number == Self::FOOD).map(|(cell, _)| cell)
    }

    pub(crate) fn walls(&self) -> Walls {
        let bit = |(&number, shift): (&i32, u32)| u32::from(number == Self::WALL) << shift;
        let words = self.cells.chunks(32).map(|cells| cells.iter().zip(0..).map(bit).sum());
        Walls::from_words(self.width * self.height, &Vec::from_iter(words))
    }

    /// The snake's cells from the tail on, or none, if they are numbered as they should be.
    pub(crate) fn body(&self, rules: &Rules) -> Result<VecDeque<Cell>> {
        let is_body = |&(_, number): &(Cell, i32)| number != Self::FOOD && number != Self::WALL;
        let mut parts: Vec<_> = self.numbered(rules).filter(is_body).collect();
        parts.sort_by_key(|&(_, number)| number);
        for (expected, &(cell, number)) in (1..).zip(&parts) {
            require!(
                number > 0,
                "{number} at {cell} means nothing: use 0 for empty, -1 for food, -2 for a wall \
                 and 1 to N for the body"
            );
            require!(
                number >= expected,
                "{number} is repeated, at {} and at {cell}: number each cell of the body once",
                parts[expected as usize - 2].0
            );
            require!(
                number == expected,
                "{number} at {cell} follows a gap: there is no {expected}; number the body 1, 2, \
                 3 and so on from the tail"
            );
        }
        Ok(parts.into_iter().map(|(cell, _)| cell).collect())
    }

    fn numbered<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (Cell, i32)> + 'a {
        let filled = (0..).zip(&self.cells).filter(|&(_, &number)| number != 0);
        filled.map(|(index, &number)| (rules.cell(index), number))
    }
}

impl serde::Serialize for Grid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}

impl<'de> serde::Deserialize<'de> for Grid {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows: Vec<Vec<i32>> = serde::Deserialize::deserialize(deserializer)?;
        Self::from_rows(&rows).map_err(serde::de::Error::custom)
    }
}

impl std::fmt::Display for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let highest = self.cells.iter().max().unwrap_or(&0);
        let digits = highest.to_string().len().max(2);
        for row in self.rows() {
            let row: Vec<_> = row.iter().map(|number| format!("{number:digits$}")).collect();
            writeln!(f, "{}", row.join(" "))?;
        }
        Ok(())
    }
}
