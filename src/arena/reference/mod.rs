//! The specification as plain code, one game at a time. It knows no packed layout.

mod flood;
mod observe;
mod policy;
mod start;
mod turn;

pub(super) use start::{first_food_cells, fixed_points};

use super::game::{Elimination, Game, Move, Point, Position, Rules, Score, Snake, Standing};
use crate::runtime::random::{Key, below};
use std::collections::BTreeSet;

/// All that a game is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct State {
    pub stream: u64,
    pub episode: u32,
    pub turn: u32,
    /// A snake that is out has no body.
    pub snakes: Vec<Snake>,
    /// For each seat whose snake went out: how, and its length then.
    pub ends: Vec<Option<(Elimination, u32)>>,
    pub food: BTreeSet<Point>,
    /// The hazard entries beyond those around the safe rectangle, in order.
    pub hazards: Vec<Point>,
    /// The rows or columns that the safe rectangle has lost, by the [`Move`] towards each side.
    pub lost: [u32; 4],
}

impl State {
    /// A game in a valid position.
    pub fn new(rules: &Rules, position: &Position) -> Self {
        let mut snakes = position.snakes.clone();
        snakes.resize(rules.snakes, Snake::default());
        snakes.iter_mut().filter(|snake| snake.body.is_empty()).for_each(|snake| snake.health = 0);
        let mut hazards = position.hazards.clone();
        hazards.retain(|&cell| rules.contains(cell));
        hazards.sort_unstable();
        let mut state = Self {
            turn: position.turn,
            snakes,
            ends: vec![None; rules.snakes],
            food: position.food.iter().copied().collect(),
            ..Self::default()
        };
        if rules.royale {
            let clear = || rules.cells().filter(|cell| hazards.binary_search(cell).is_err());
            let lost = |side| clear().map(|cell| margin(rules, cell, side)).min();
            state.lost = Move::ALL.map(|side| lost(side).unwrap_or(Rules::MAX_SIDE));
            // The rectangle accounts for the first entry of each cell outside it.
            let mut last = None;
            hazards.retain(|&cell| last.replace(cell) == Some(cell) || state.is_safe(rules, cell));
        }
        Self { hazards, ..state }
    }

    pub fn score(&self, rules: &Rules) -> Score {
        Score::new(rules, self.turn, |seat| {
            let (Snake { body, health }, end) = (&self.snakes[seat], self.ends[seat]);
            let length = end.map_or(body.len() as u32, |(_, length)| length);
            Standing { health: *health, length, elimination: end.map(|(how, _)| how) }
        })
    }

    pub fn to_game(&self, rules: &Rules) -> Game {
        let outside = rules.cells().filter(|&cell| !self.is_safe(rules, cell));
        let mut hazards = Vec::from_iter(outside.chain(self.hazards.iter().copied()));
        hazards.sort_unstable();
        let (score, food) = (self.score(rules), self.food.iter().copied().collect());
        Game {
            position: Position { turn: self.turn, snakes: self.snakes.clone(), food, hazards },
            standings: score.standings().to_vec(),
            status: score.status,
            episode: self.episode,
        }
    }

    /// The snakes on the board, with their seats.
    fn living(&self) -> impl Iterator<Item = (usize, &Snake)> {
        self.snakes.iter().enumerate().filter(|(_, snake)| !snake.body.is_empty())
    }

    /// Whether a cell of the board lies in the safe rectangle.
    fn is_safe(&self, rules: &Rules, cell: Point) -> bool {
        is_inside(rules, self.lost, cell)
    }

    /// The entries for a point in the whole hazard list.
    fn entries(&self, rules: &Rules, point: Point) -> usize {
        let listed = self.hazards.partition_point(|&cell| cell <= point)
            - self.hazards.partition_point(|&cell| cell < point);
        listed + usize::from(rules.contains(point) && !self.is_safe(rules, point))
    }

    fn draw(&self, slot: u32) -> u32 {
        Key::new(self.stream, self.episode).draw(self.turn, slot)
    }

    /// Takes one of `options` at random, if there is any.
    fn take<T>(&self, slot: u32, options: &mut Vec<T>) -> Option<T> {
        let index = below(self.draw(slot), options.len() as u32) as usize;
        (!options.is_empty()).then(|| options.remove(index))
    }

    /// Puts food on a cell with no food and no snake that is not beside a head, if there is one.
    fn spawn_food(&mut self, rules: &Rules, slot: u32) -> bool {
        let mut taken = self.food.clone();
        for (_, snake) in self.living() {
            taken.extend(&snake.body);
            taken.extend(Move::ALL.map(|way| snake.body[0].moved(way)));
        }
        let mut open = rules.cells().filter(|cell| !taken.contains(cell)).collect();
        self.take(slot, &mut open).is_some_and(|cell| self.food.insert(cell))
    }
}

/// Whether a cell is left after the board has `lost` rows and columns.
#[inline]
pub(super) fn is_inside(rules: &Rules, lost: [u32; 4], cell: Point) -> bool {
    Move::ALL.into_iter().all(|side| margin(rules, cell, side) >= lost[side as usize])
}

/// The rows or columns between a cell and a side of the board.
fn margin(rules: &Rules, cell: Point, side: Move) -> u32 {
    let (x, y) = (cell.x as u32, cell.y as u32);
    match side {
        Move::Up => rules.height - 1 - y,
        Move::Down => y,
        Move::Left => x,
        Move::Right => rules.width - 1 - x,
    }
}

/// The move that a snake makes if it is given no valid one.
pub(super) fn heading(rules: &Rules, snake: &Snake) -> Move {
    snake.body.get(1).and_then(|&neck| rules.link(neck, snake.body[0])).unwrap_or(Move::Up)
}
