//! The cells that each side reaches first, while the bodies move out of the way.

use super::board::Shape;
use super::cells::Cells;
use super::node::{Line, Node};
use super::pair::Pair;
use fearless_simd::prelude::*;
use fearless_simd::u64x2;

/// What the advised snake reaches, or its rivals together.
#[derive(Clone, Copy)]
pub struct Territory<const WORDS: usize> {
    /// With the heads.
    pub cells: Cells<WORDS>,
    /// Those that it has after 1, 2, 4 and 8 turns.
    pub early: [Cells<WORDS>; 4],
    /// The turns that passed before it had food, and before it had a cell that a tail has left.
    pub foodless: Option<u32>,
    pub tailless: Option<u32>,
    /// The turn on which it had used up all its cells.
    pub trapped: Option<u32>,
    /// The turns for which the sides have spread.
    pub turns: u32,
}

struct Flood<'a, S: Simd, const WORDS: usize, const SEATS: usize> {
    simd: S,
    line: &'a Line<WORDS, SEATS>,
    shape: Shape,
    node: &'a Node<WORDS, SEATS>,
    turns: u32,
    cells: Pair<S, WORDS>,
    /// The cells that are free by now, and that nobody has reached.
    open: Pair<S, WORDS>,
    /// The segments behind the heads.
    behind: Pair<S, WORDS>,
    /// All ones for a side that does not get a cell which both reach at once.
    yields: u64x2<S>,
    /// All ones for a side that is not trapped.
    moves: u64x2<S>,
    foodless: u64x2<S>,
    tailless: u64x2<S>,
    trapped: [Option<u32>; 2],
}

/// A cell that both sides reach at once goes to the longer of seat 0 and its nearest rival.
#[inline(always)]
pub fn territories<S: Simd, const WORDS: usize, const SEATS: usize>(
    simd: S,
    line: &Line<WORDS, SEATS>,
    shape: Shape,
    node: &Node<WORDS, SEATS>,
) -> [Territory<WORDS>; 2] {
    let mut heads = [Cells::NONE; 2];
    for seat in 0..SEATS {
        let head = line.board.at(node.snakes[seat].head).bit.only_if(node.lives(seat));
        heads[seat.min(1)] = heads[seat.min(1)] | head;
    }
    let rival = line.nearest_rival(node);
    let lengths =
        u64x2::simd_from(simd, [node.snakes[0].length.into(), node.snakes[rival].length.into()]);
    let (none, all) = (u64x2::splat(simd, 0), u64x2::splat(simd, u64::MAX));
    let mut flood = Flood {
        simd,
        line,
        shape,
        node,
        turns: 0,
        cells: Pair::new(simd, heads),
        open: Pair::twice(simd, line.board.all - (line.board.deadly - node.food) - node.bodies),
        behind: Pair::twice(simd, node.bodies - heads[0] - heads[1]),
        yields: lengths.simd_gt(lengths.reverse()).select(none, all),
        moves: all,
        foodless: none,
        tailless: none,
        trapped: [None; 2],
    };
    let mut early = [flood.cells; 4];
    while flood.turns < 8 {
        flood.spread();
        early[(flood.turns.next_power_of_two().ilog2() % 4) as usize] = flood.cells;
    }
    while !(flood.spread() - Pair::twice(simd, node.bodies)).are_empty().all_true()
        || flood.waits(0, lengths[0])
        || flood.waits(1, lengths[1])
    {}
    [flood.territory(0, &early), flood.territory(1, &early)]
}

impl<S: Simd, const WORDS: usize, const SEATS: usize> Flood<'_, S, WORDS, SEATS> {
    /// Lets a turn pass, and returns the cells that were reached on it.
    #[inline(always)]
    fn spread(&mut self) -> Pair<S, WORDS> {
        let (simd, board, node) = (self.simd, &self.line.board, self.node);
        self.turns += 1;
        // A constrictor's tail stays, and a snail's leaves a hazard.
        if !(board.rules.constrictor | board.rules.snail) {
            for seat in 0..SEATS {
                if node.lives(seat) {
                    let vacated = self.line.vacated(node, seat, self.turns as usize);
                    self.open = self.open | Pair::twice(simd, board.at(vacated).bit);
                }
            }
        }
        let reached = (self.cells.around(board, self.shape) & self.open).masked(self.moves);
        if reached.are_empty().any_true() {
            for side in 0..2 {
                let is_out = self.trapped[side].is_none() && reached.side(side).is_empty();
                if is_out && self.cells.side(side).len() <= self.turns {
                    self.trapped[side] = Some(self.turns);
                }
            }
            let mask = |side: usize| u64::from(self.trapped[side].is_none()).wrapping_neg();
            self.moves = u64x2::simd_from(simd, [mask(0), mask(1)]);
        }
        let theirs = reached.swapped();
        self.open = self.open - (reached | theirs);
        self.cells = self.cells | (reached - theirs.masked(self.yields));
        let (none, one) = (u64x2::splat(simd, 0), u64x2::splat(simd, 1));
        self.foodless += (self.cells & Pair::twice(simd, node.food)).are_empty().select(one, none);
        self.tailless += (self.cells & self.behind).are_empty().select(one, none);
        reached
    }

    /// A side that is short of room waits for a tail, until it has one or is trapped.
    #[inline(always)]
    fn waits(&self, side: usize, length: u64) -> bool {
        self.tailless[side] == u64::from(self.turns)
            && self.trapped[side].is_none()
            && u64::from(self.cells.side(side).len()) <= length
    }

    #[inline(always)]
    fn territory(&self, side: usize, early: &[Pair<S, WORDS>; 4]) -> Territory<WORDS> {
        let before = |turns: u64| (turns < self.turns.into()).then_some(turns as u32);
        Territory {
            cells: self.cells.side(side),
            early: [
                early[0].side(side),
                early[1].side(side),
                early[2].side(side),
                early[3].side(side),
            ],
            foodless: before(self.foodless[side]),
            tailless: before(self.tailless[side]),
            trapped: self.trapped[side],
            turns: self.turns,
        }
    }
}
