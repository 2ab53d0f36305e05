//! The moves that are worth a look in a node, the most promising first.

use super::cells::Cells;
use super::node::{Line, Node};

/// Up to four moves of one snake.
#[derive(Clone, Copy, Default)]
pub struct Moves {
    pub ways: [u8; 4],
    pub count: usize,
}

impl Moves {
    #[inline(always)]
    pub fn all(&self) -> &[u8] {
        &self.ways[..self.count]
    }

    /// Those in `mask`, by falling rank.
    #[inline(always)]
    pub fn ranked(mask: u8, rank: impl Fn(usize) -> u32) -> Self {
        let key = |way: usize| ((rank(way) + 1) << 2 | way as u32) * u32::from(mask >> way & 1);
        let mut keys = [key(0), key(1), key(2), key(3)];
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (keys[a], keys[b]) = (keys[a].max(keys[b]), keys[a].min(keys[b]));
        }
        Self { ways: keys.map(|key| key as u8 & 3), count: mask.count_ones() as usize }
    }
}

impl<const WORDS: usize, const SEATS: usize> Line<WORDS, SEATS> {
    /// For each living seat, a bit for each move that it may survive, or for all if there is none.
    #[inline(always)]
    pub fn open_moves(&self, node: &Node<WORDS, SEATS>) -> [u8; SEATS] {
        let board = &self.board;
        let mut free = board.all - self.staying(node);
        // A snake that runs out of health blocks nobody on that turn.
        let harm = if board.harmful.is_empty() { 0 } else { board.rules.hazard_damage.min(50) };
        for (seat, snake) in node.snakes.iter().enumerate() {
            if i32::from(snake.health) <= 1 + harm && node.lives(seat) {
                free = free | self.body(node, seat);
            }
        }
        let mut masks = [0; SEATS];
        for (mask, snake) in masks.iter_mut().zip(&node.snakes) {
            let open = self.leading_to(snake.head, free);
            *mask = if open == 0 { 0b1111 } else { open };
        }
        masks
    }

    #[inline(always)]
    fn leading_to(&self, head: u16, cells: Cells<WORDS>) -> u8 {
        let next = self.board.at(head).next;
        (0..4)
            .fold(0, |mask, way| mask | u8::from(cells.meets(self.board.at(next[way]).bit)) << way)
    }

    /// What a snake does that is not searched: it keeps clear of bodies, longer heads and dead
    /// ends, and eats what it can.
    pub fn plausible_move(&self, node: &Node<WORDS, SEATS>, seat: usize) -> u8 {
        let (board, snake) = (&self.board, &node.snakes[seat]);
        let free = board.all - board.deadly - self.staying(node);
        let rank = |way: usize| {
            let cell = board.at(snake.head).next[way];
            let beats = |by: usize| {
                let other = &node.snakes[by];
                other.length >= snake.length && board.distance(other.head, cell) == 1
            };
            let bit = board.at(cell).bit;
            if !free.meets(bit) {
                return 0;
            }
            let is_threatened = (0..SEATS).any(|by| by != seat && node.lives(by) && beats(by));
            let exits = self.leading_to(cell, free).count_ones();
            1 + exits
                + 2 * u32::from(node.food.meets(bit))
                + 3 * u32::from(!board.harmful.meets(bit))
                + 8 * u32::from(!is_threatened)
                + 16 * u32::from(exits > 0)
        };
        Moves::ranked(0b1111, rank).ways[0]
    }
}
