//! Where the boards go in a picture, in pixels.

use crate::draw::scene::Board;
use crate::runtime::{Error, Result};

const MAX_SIDE: usize = 4096;
/// Cells shrink to keep the picture near this size, but not below `CLEAR_CELL` if they can help it.
const WANTED: (usize, usize) = (1200, 800);
const CLEAR_CELL: usize = 8;
const LARGEST_CELL: usize = 32;
const GAP: usize = 16;
/// The strip under a board for its number and score.
const CAPTION: usize = 14;

#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub width: usize,
    pub height: usize,
    pub cell: usize,
    /// The width and height of one board.
    pub board: (usize, usize),
    /// The room round each board, for its walls and its caption.
    pub gap: usize,
    columns: usize,
}

impl Spread {
    pub fn new(board: Board, games: usize) -> Result<Self> {
        let with = |columns: usize, cell: usize| {
            let board = (board.width * cell, board.height * cell);
            let width = GAP + columns * (board.0 + GAP);
            let height = GAP + games.div_ceil(columns) * (board.1 + CAPTION + GAP);
            Self { width, height, cell, board, gap: GAP, columns }
        };
        let largest = |columns| {
            (1..=LARGEST_CELL).rev().map(|cell| with(columns, cell)).find(|spread| {
                let (width, height) =
                    if spread.cell > CLEAR_CELL { WANTED } else { (MAX_SIDE, MAX_SIDE) };
                spread.width <= width && spread.height <= height
            })
        };
        // A wall looks best about twice as wide as high, with its last row full.
        let flaws = |spread: &Self| {
            let holes = games.next_multiple_of(spread.columns) - games;
            let shape = spread.width as f64 / spread.height as f64 / 2.0;
            shape.ln().abs() + 4.0 * holes as f64 / games as f64
        };
        (1..=games).filter_map(largest).min_by(|a, b| flaws(a).total_cmp(&flaws(b))).ok_or_else(
            || {
                Error::Input(format!(
                    "a picture is at most {MAX_SIDE} pixels a side, which is too small for {games} \
                 of {}x{}: draw fewer games or a smaller board",
                    board.width, board.height
                ))
            },
        )
    }

    /// One board and nothing else, at most 512 pixels a side unless it has more cells than that.
    #[cfg(feature = "python")]
    pub fn bare(board: Board) -> Self {
        let cell = (512 / board.width.max(board.height)).clamp(1, 16);
        let (width, height) = (board.width * cell, board.height * cell);
        Self { width, height, cell, board: (width, height), gap: 0, columns: 1 }
    }

    /// The left and top of the board at `index`.
    pub fn corner(&self, index: usize) -> (usize, usize) {
        let (row, column) = (index / self.columns, index % self.columns);
        (self.gap + column * (self.board.0 + GAP), self.gap + row * (self.board.1 + CAPTION + GAP))
    }
}
