//! One game as plain data, whatever backend it came from.

use crate::runtime::random::{GOLDEN, stir};
use crate::snake::game::{Cell, Direction, Grid, Rules, Status, Walls};
use std::collections::{BTreeSet, VecDeque};

/// Everything about one game at one moment. Read it with [`Batch::games`](crate::Batch::games).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) walls: Walls,
    /// From the tail to the head, and never empty.
    pub(crate) body: VecDeque<Cell>,
    pub(crate) heading: Direction,
    pub(crate) food: BTreeSet<Cell>,
    /// The food that policies are shown. When it is eaten, the next one placed takes over.
    pub(crate) target: Option<Cell>,
    pub(crate) status: Status,
    pub(crate) owes_growth: bool,
    pub(crate) score: u32,
    pub(crate) steps: u32,
    /// Steps since the last meal, counted only while the rules or a run limit them.
    pub(crate) hunger: u32,
    pub(crate) episode: u32,
}

impl Game {
    /// The snake's cells, from the tail to the head.
    pub fn body(&self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator + '_ {
        self.body.iter().copied()
    }

    /// The head's cell.
    pub fn head(&self) -> Cell {
        self.body[self.body.len() - 1]
    }

    /// The tail's cell, which is the head's at length 1.
    pub fn tail(&self) -> Cell {
        self.body[0]
    }

    /// The number of cells that the snake covers.
    pub fn length(&self) -> u32 {
        self.body.len() as u32
    }

    /// The direction of the last move, or the starting heading.
    pub fn heading(&self) -> Direction {
        self.heading
    }

    /// The cells with food, in reading order. Listed food may lie under the body.
    pub fn food(&self) -> impl ExactSizeIterator<Item = Cell> + '_ {
        self.food.iter().copied()
    }

    /// The walls inside the board, in reading order.
    pub fn walls(&self) -> impl Iterator<Item = Cell> + '_ {
        self.walls.indices().map(|index| Cell::new(index / self.width, index % self.width))
    }

    /// Whether the game goes on, and if not, how it ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether the snake grows on its next move, having eaten on the cell that its tail left.
    pub fn owes_growth(&self) -> bool {
        self.owes_growth
    }

    /// The foods eaten in this episode.
    pub fn score(&self) -> u32 {
        self.score
    }

    /// The steps played in this episode, a fatal one included.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The episode's number, from 0 when the game was seeded.
    pub fn episode(&self) -> u32 {
        self.episode
    }

    /// The board as integers.
    pub fn grid(&self) -> Grid {
        let mut cells = vec![0; (self.width * self.height) as usize];
        let walls = self.walls().map(|cell| (cell, Grid::WALL));
        let food = self.food().map(|cell| (cell, Grid::FOOD));
        for (cell, number) in walls.chain(food).chain(self.body().zip(1..)) {
            cells[(cell.row * self.width + cell.column) as usize] = number;
        }
        Grid { width: self.width, height: self.height, cells }
    }

    /// Whether a cell of the board is a wall.
    pub(crate) fn is_wall(&self, cell: Cell) -> bool {
        self.walls.has(cell.row * self.width + cell.column)
    }

    /// The cells that are neither wall nor body.
    pub(crate) fn room(&self) -> u32 {
        self.width * self.height - self.walls.count() - self.length()
    }

    /// About how much memory a game with so many cells of body and of food takes.
    pub(crate) fn bytes(length: u32, foods: usize) -> usize {
        size_of::<Self>() + 192 + 16 * length as usize + 24 * foods
    }

    /// The direction from each cell of the body to the next, starting at the tail.
    pub(crate) fn links<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Direction> + 'a {
        self.body().zip(self.body().skip(1)).map(move |(from, to)| {
            // Across a wrapped side of 2, two directions fit; the last link must be the heading.
            let mut directions = [self.heading].into_iter().chain(Direction::ALL);
            directions
                .find(|&direction| rules.neighbor(from, direction) == Some(to))
                .expect("a body is connected")
        })
    }

    /// This game's term in the batch's checksum.
    pub(crate) fn hash(&self, rules: &Rules, number: u64) -> u64 {
        let flags =
            self.status as u32 | (self.heading as u32) << 3 | u32::from(self.owes_growth) << 5;
        let target = self.target.map_or(rules.area(), |cell| rules.index(cell));
        let counters = [self.episode, self.steps, self.hunger, self.score, self.length()];
        let several = self.food().filter(|_| rules.food.at_once() > 1);
        let cells = self.body().chain(several).chain(self.walls()).map(|cell| rules.index(cell));
        let (mut low, mut high) = (number as u32, (number >> 32) as u32 ^ GOLDEN);
        for word in counters.into_iter().chain([flags, target]).chain(cells) {
            high = high.wrapping_add(stir(low ^ word));
            low = low.wrapping_add(stir(high));
        }
        u64::from(high) << 32 | u64::from(low)
    }
}
