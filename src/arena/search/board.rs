//! What stays the same throughout a search: the cells, how they join, and the hazards.

use super::cells::Cells;
use crate::arena::game::{FULL_HEALTH, Move, Point, Position, Rules};

/// The index of a cell. The board's area stands for any point off it.
pub type Cell = u16;

/// The sizes that decide how cells join. Code that is given a constant one runs faster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    pub wrapped: bool,
}

impl Shape {
    pub const USUAL: Self = Self { width: 11, height: 11, wrapped: false };
}

pub struct Square<const WORDS: usize> {
    pub bit: Cells<WORDS>,
    pub point: Point,
    /// Where each move leads.
    pub next: [Cell; 4],
    /// Its hazard entries when the search begins.
    pub entries: u16,
}

pub struct Board<const WORDS: usize> {
    pub rules: Rules,
    pub shape: Shape,
    /// One for each cell, and an empty one for what is off the board.
    squares: Vec<Square<WORDS>>,
    pub all: Cells<WORDS>,
    pub left_column: Cells<WORDS>,
    pub right_column: Cells<WORDS>,
    pub edge: Cells<WORDS>,
    /// The cells that are two or more from the edge.
    pub middle: Cells<WORDS>,
    /// One colour of a chessboard.
    pub even: Cells<WORDS>,
    /// The cells that take health, and those that take all of it.
    pub harmful: Cells<WORDS>,
    pub deadly: Cells<WORDS>,
}

impl<const WORDS: usize> Board<WORDS> {
    pub fn new(rules: &Rules, position: &Position) -> Self {
        let off = rules.area();
        let index = |point| if rules.contains(point) { rules.index(point) } else { off } as Cell;
        let square = |point| Square {
            bit: Cells::of([rules.index(point)]),
            point,
            next: Move::ALL.map(|way| index(rules.neighbor(point, way))),
            entries: 0,
        };
        let mut squares = Vec::with_capacity(off + 1);
        squares.extend(rules.cells().map(square));
        for &point in position.hazards.iter().filter(|&&point| rules.contains(point)) {
            squares[rules.index(point)].entries += 1;
        }
        let (right, top) = (rules.width as i32 - 1, rules.height as i32 - 1);
        let margin = |Point { x, y }| x.min(y).min(right - x).min(top - y);
        let damage = |it: &Square<WORDS>| i64::from(it.entries) * i64::from(rules.hazard_damage);
        macro_rules! those {
            (|$it:ident| $is_wanted:expr) => {
                Cells::of((squares.iter().zip(0..)).filter(|&($it, _)| $is_wanted).map(|it| it.1))
            };
        }
        let mut board = Self {
            rules: rules.clone(),
            shape: Shape {
                width: rules.width as usize,
                height: rules.height as usize,
                wrapped: rules.wrapped,
            },
            all: Cells::of(0..off),
            left_column: those!(|it| it.point.x == 0),
            right_column: those!(|it| it.point.x == right),
            edge: those!(|it| !rules.wrapped && margin(it.point) == 0),
            middle: those!(|it| rules.wrapped || margin(it.point) >= 2),
            even: those!(|it| (it.point.x + it.point.y) % 2 == 0),
            harmful: those!(|it| damage(it) > 0),
            deadly: those!(|it| damage(it) >= i64::from(FULL_HEALTH) - 1),
            squares,
        };
        let (point, next) = (Point::new(-1, -1), [off as Cell; 4]);
        board.squares.push(Square { bit: Cells::NONE, point, next, entries: 0 });
        board
    }

    #[inline(always)]
    pub fn at(&self, cell: Cell) -> &Square<WORDS> {
        &self.squares[usize::from(cell)]
    }

    #[inline(always)]
    pub fn off(&self) -> Cell {
        self.squares.len() as Cell - 1
    }

    /// The moves from one cell to another on an empty board.
    #[inline(always)]
    pub fn distance(&self, from: Cell, to: Cell) -> u32 {
        let (from, to, rules) = (self.at(from).point, self.at(to).point, &self.rules);
        let along = |far: u32, side: u32| if rules.wrapped { far.min(side - far) } else { far };
        along(from.x.abs_diff(to.x), rules.width) + along(from.y.abs_diff(to.y), rules.height)
    }

    /// The lower left corners of the squares of four among `cells`, in which a snake can turn.
    #[inline(always)]
    pub fn blocks(&self, shape: Shape, cells: Cells<WORDS>) -> Cells<WORDS> {
        let pairs = cells & (cells - self.left_column).back(1);
        pairs & pairs.back(shape.width)
    }
}
