//! Runs of plain games on small boards, which is where most turns are played.
//!
//! A *heat* is a tile of games in a form made for speed and not for size. Each snake keeps its
//! last moves in a shift register, so that its tail needs no look at the board, and the lanes only
//! move snakes: whatever a head meets is left to scalar code.

mod chores;
mod seating;
mod turn;

use super::Task;
use super::terms::Terms;
use super::tile::Row;
use crate::arena::engine::Policies;
use crate::arena::game::Rules;
use crate::arena::packed::{FEWEST_WORDS, Packing, TILE};
use crate::error::Result;
use crate::lanes::{Instructions, Vectors, Wide, WithSimd, ones, vectorized};

/// A bit for each cell of a small board.
type Cells = u128;
type Layer = [Row; FEWEST_WORDS];

const MOVES_PER_WORD: u32 = 16;
/// Enough for a snake that fills the board.
const HISTORY_WORDS: usize = (Cells::BITS / MOVES_PER_WORD) as usize;
/// A cell's neighbours lie within a word's worth of bits, on a board up to this wide.
const WIDEST: u32 = 15;

/// Plays a task's games for at most so many turns, and counts the turns.
pub(super) type Runner = Box<dyn Fn(Task, &Policies, u32) -> u64 + Send + Sync>;

/// The runner for games of this packing, if a heat can play them.
pub(super) fn runner(instructions: Instructions, packing: &Packing) -> Result<Option<Runner>> {
    struct Make;
    impl WithSimd for Make {
        type Output = Runner;

        fn with<S: fearless_simd::Simd>(self, simd: S) -> Runner {
            Box::new(move |task, policies, turns| {
                let (simd, mut heat) = (Wide(simd), Heat::new(task));
                vectorized!(simd => heat.run(simd, policies, turns))
            })
        }
    }
    let Rules { width, wrapped, constrictor, royale, .. } = packing.rules;
    let is_small = packing.layer_words == FEWEST_WORDS && width <= WIDEST;
    let is_plain = !(wrapped || constrictor || royale || packing.lists_hazards());
    (is_small && is_plain).then(|| instructions.dispatch(Make)).transpose()
}

/// The snakes of one seat. Where there is none, all but `alive` is of no meaning.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Snakes {
    /// All ones, or zero.
    alive: Row,
    /// The indices of the head and the tail, and the head's column.
    head: Row,
    tail: Row,
    column: Row,
    /// The cells that it takes, but for its head's.
    links: Row,
    stack: Row,
    /// The turn on which its health runs out.
    starves_at: Row,
    /// Two bits for each move, the last one lowest.
    history: [Row; HISTORY_WORDS],
}

#[derive(bytemuck::Zeroable)]
struct Rows {
    turn: Row,
    last_turn: Row,
    keys: [Row; 2],
    /// The cells with no snake, and the same before the new heads were put down.
    free: Layer,
    lifted: Layer,
    food: Layer,
    snakes: [Snakes; Rules::MAX_SNAKES],
}

struct Heat<'a> {
    task: Task<'a>,
    terms: &'a Terms,
    rows: Box<Rows>,
    seats: usize,
    /// What each move adds to a cell's index.
    steps: [u32; 4],
    /// The words of history that the longest snake so far needs.
    depth: usize,
    /// Each lane's game in the task.
    seated: [usize; TILE],
    /// A bit for each lane that has a game, and for each whose food is below the minimum.
    busy: u32,
    lacking: u32,
}

impl<'a> Heat<'a> {
    fn new(task: Task<'a>) -> Self {
        let terms = task.terms;
        let Rules { width, snakes, .. } = terms.packing.rules;
        Self {
            task,
            terms,
            rows: bytemuck::zeroed_box(),
            seats: snakes,
            steps: [width, width.wrapping_neg(), u32::MAX, 1],
            depth: 1,
            seated: [0; TILE],
            busy: 0,
            lacking: 0,
        }
    }

    /// Games differ much in length, so each that stops gives its lane to the next.
    #[inline(always)]
    fn run<V: Vectors<Digit = u32>>(&mut self, simd: V, policies: &Policies, turns: u32) -> u64 {
        let (mut waiting, mut played) = (0..self.task.games, 0);
        loop {
            while self.busy != u32::MAX
                && let Some(game) = waiting.next()
            {
                self.seat(self.busy.trailing_ones() as usize, game, turns);
            }
            if self.busy == 0 {
                return played;
            }
            played += u64::from(self.busy.count_ones());
            let mut found = self.move_snakes(simd, policies);
            let (busy, mut done) = (self.busy, found.out_of_time);
            let lanes = |set: u32| ones((set & busy).into());
            for lane in lanes(found.eating | found.troubled) {
                found.troubled |= u32::from(self.feed(lane)) << lane;
            }
            for lane in lanes(found.troubled) {
                done |= u32::from(self.judge(lane) <= self.terms.packing.rules.survivors()) << lane;
            }
            for lane in lanes(found.lucky | self.lacking) {
                self.spawn_food(lane);
            }
            for lane in lanes(done) {
                self.unseat(lane);
            }
        }
    }
}

#[inline(always)]
fn cells(layer: &Layer, lane: usize) -> Cells {
    layer.iter().rev().fold(0, |cells, row| cells << 32 | Cells::from(row.0[lane % TILE]))
}

#[inline(always)]
fn set_cells(layer: &mut Layer, lane: usize, cells: Cells) {
    for (word, row) in layer.iter_mut().enumerate() {
        row.0[lane % TILE] = (cells >> (32 * word)) as u32;
    }
}

impl Snakes {
    #[inline(always)]
    fn is_alive(&self, lane: usize) -> bool {
        self.alive.0[lane % TILE] != 0
    }

    #[inline(always)]
    fn length(&self, lane: usize) -> u32 {
        self.links.0[lane % TILE] + self.stack.0[lane % TILE] + 1
    }

    /// Each cell of a body from the tail on, but for the head's, with the move that leads on.
    #[inline(always)]
    fn walk(&self, lane: usize, steps: [u32; 4]) -> impl Iterator<Item = (u32, u32)> {
        let (lane, mut cell) = (lane % TILE, self.tail.0[lane % TILE]);
        (0..self.links.0[lane]).rev().map(move |age| {
            let word = self.history[(age / MOVES_PER_WORD) as usize % HISTORY_WORDS].0[lane];
            let (here, way) = (cell, word >> (age % MOVES_PER_WORD * 2) & 3);
            cell = cell.wrapping_add(steps[way as usize]);
            (here, way)
        })
    }
}
