//! Tries every position that the snake can reach, each once, the most promising first.

use super::solve::{Meter, distance};
use super::{SnakeGame, Solution};
use crate::snake::game::{Direction, Status};
use crate::snake::reference::Snake;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// A position's bytes beside its key: its entries in a table and a vector that may be doubling.
const SEEN_BYTES: usize = 128;

impl SnakeGame {
    pub(super) fn search(&self, meter: &mut Meter) -> Solution {
        let mut seen = FxHashSet::from_iter([self.key(&self.snake)]);
        // How each position but the first was reached: from which, and by which move.
        let mut trail: Vec<(usize, Direction)> = Vec::new();
        let mut open = BTreeMap::from([((0, 0, 0), self.snake.clone())]);
        let mut bytes = open_bytes(&self.snake);
        while let Some(((_, _, position), snake)) = open.pop_first() {
            if snake.game.target.is_none() {
                return Solution::Moves(moves_to(position, &trail));
            }
            if let Some(gave_up) = meter.check(bytes) {
                return gave_up;
            }
            bytes -= open_bytes(&snake);
            for direction in Direction::ALL {
                if !snake.view(&self.rules, |view| view.can_go(direction)) {
                    continue;
                }
                let mut next = snake.clone();
                let lives = next.advance(&self.rules, direction as u8).status() == Status::Alive;
                let key = self.key(&next);
                let cost = SEEN_BYTES + size_of_val(&*key) + open_bytes(&next);
                if lives && seen.insert(key) {
                    bytes += cost;
                    trail.push((position, direction));
                    let to_food = next.game.target.map_or(0, |to| distance(next.game.head(), to));
                    open.insert((self.foods_left(&next), to_food, trail.len()), next);
                }
            }
        }
        Solution::Impossible
    }

    /// All that the future depends on. The score tells the length and the food.
    fn key(&self, snake: &Snake) -> Box<[u32]> {
        const LINKS_PER_WORD: usize = 16;
        let game = &snake.game;
        let mut key = vec![0; 2 + game.body.len().div_ceil(LINKS_PER_WORD)];
        key[0] = game.score << 1 | u32::from(game.owes_growth);
        key[1] = self.rules.index(game.tail());
        for (at, link) in game.links(&self.rules).enumerate() {
            key[2 + at / LINKS_PER_WORD] |= (link as u32) << (2 * (at % LINKS_PER_WORD));
        }
        key.into()
    }
}

/// No less than a position takes while it waits its turn.
fn open_bytes(snake: &Snake) -> usize {
    3 * size_of::<Snake>() + 64 * snake.game.body.len()
}

fn moves_to(mut position: usize, trail: &[(usize, Direction)]) -> Vec<Direction> {
    let mut moves = Vec::new();
    while position > 0 {
        let (before, direction) = trail[position - 1];
        moves.push(direction);
        position = before;
    }
    moves.reverse();
    moves
}
