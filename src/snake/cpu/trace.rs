//! Draws the grids of a narrow block with long bodies, a few games at a time.
//!
//! A [`Walk`](super::walk::Walk) reads every board whole at each step, and goes on until the longest
//! body ends. Here a step is two loads, and games of like length go together.

use super::block::Block;
use super::frames::Frames;
use crate::runtime::simd::{Lanes, MOST_LANES, SimdMask, Vectors};
use crate::snake::game::{Direction, Rules};
use crate::snake::packed::STRAIGHT;
use std::cell::Cell;

const MAX_CELLS: usize = 256;
const CODES: usize = 4;
const STATES: usize = MAX_CELLS * Direction::ALL.len();
/// Each step waits for its loads, so several games take theirs side by side.
const ABREAST: usize = 4;
/// The most cells behind a head that are quicker to walk.
const LONGEST_WALKED: u32 = 15;

/// A cell's index, and the heading in which a body enters it.
#[inline(always)]
fn state(index: u32, heading: u32) -> usize {
    heading as usize * MAX_CELLS + index as usize
}

/// The next state, by a state and the code in its cell. A head has no code, and stays put.
pub(super) struct Transitions([u16; STATES * CODES]);

impl Transitions {
    pub fn new(rules: &Rules) -> Box<Self> {
        let mut next = Box::new(Self([0; _]));
        for (index, heading) in
            (0..rules.area()).flat_map(|index| (0..4).map(move |to| (index, to)))
        {
            for code in 0..CODES as u32 {
                let link = (heading + code + 4 - STRAIGHT) % 4;
                let cell = rules.neighbor(rules.cell(index), Direction::from_bits(link));
                let to = cell.filter(|_| code != 0).map_or(index, |cell| rules.index(cell));
                next.0[state(index, heading) * CODES + code as usize] = state(to, link) as u16;
            }
        }
        next
    }
}

/// A block's codes with a line for each cell. It is too large to clear for every block.
pub(super) struct Trace<V: Vectors>([Lanes<V>; MAX_CELLS]);

impl<V: Vectors> Trace<V> {
    /// Whether tracing is possible, and quicker than walking.
    #[inline(always)]
    pub fn pays<T>(block: &Block<V>, frames: &Frames<V, T>) -> bool {
        let is_long = frames.mask & block.all(LONGEST_WALKED).is_below(block.behind());
        V::IS_NARROW && frames.lanes.len() >= ABREAST && is_long.any_true()
    }

    #[inline(always)]
    pub fn new(simd: V) -> Self {
        Self([Lanes::all(simd, 0); _])
    }

    /// Draws the food and the snakes.
    #[inline(always)]
    pub fn draw<T: Copy>(
        &mut self,
        block: &Block<V>,
        transitions: &Transitions,
        frames: Frames<V, T>,
        element: impl Fn(u32) -> T,
    ) {
        let lines = block.codes.digits.chunks_exact(V::LANES).take(frames.size.div_ceil(4));
        for (cells, line) in self.0.as_chunks_mut().0.iter_mut().zip(lines) {
            *cells = Lanes::load(block.simd, line, 0).unpacked();
        }
        let (tail, heading) =
            (block.index(block.tail()).each(), block.get(Block::<V>::AT.tail_heading).each());
        let (head, food) =
            (block.index(block.head()).each(), block.index(block.food_or_head()).each());
        let order = longest_first(block.simd, block.behind().saturating_add(1).only(frames.mask));
        let (out, behind) = (Cell::from_mut(frames.out).as_slice_of_cells(), block.behind().each());
        for first in (0..frames.lanes.len()).step_by(ABREAST) {
            let (mut games, mut longest) = ([(0, 0, out); ABREAST], 0);
            for (place, game) in (first..).zip(&mut games) {
                // The last game fills up its group.
                let lane =
                    usize::from(order[place.min(frames.lanes.len() - 1) % MOST_LANES]) % V::LANES;
                let values = &out[(lane - frames.lanes.start) * frames.size..][..frames.size];
                values[food(lane) as usize].set(element(u32::MAX));
                *game = (lane, state(tail(lane), heading(lane)), values);
                longest = longest.max(behind(lane));
            }
            for number in 1..longest + 1 {
                for (lane, state, values) in &mut games {
                    let index = *state % MAX_CELLS;
                    let code = self.0[index].lane(*lane) as usize;
                    *state = transitions.0[(*state * CODES + code) % (STATES * CODES)].into();
                    values[index].set(element(number));
                }
            }
            for (lane, _, values) in games {
                values[head(lane) as usize].set(element(behind(lane) + 1));
            }
        }
    }
}

/// The lanes in order. A lane's place is the count of those that come before it, which takes no branch.
#[inline(always)]
fn longest_first<V: Vectors>(simd: V, lengths: Lanes<V>) -> [u8; MOST_LANES] {
    let (lanes, length) = (Lanes::from_fn(simd, |lane| lane as u32), lengths.each());
    let (mut places, mut other) = (Lanes::all(simd, 0), Lanes::all(simd, 0));
    for lane in 0..V::LANES {
        let wins_tie = lengths.is(length(lane)) & other.is_below(lanes);
        (places, other) = (places.counting(lengths.is_below(length(lane)) | wins_tie), other + 1);
    }
    let (mut order, place) = ([0; MOST_LANES], places.each());
    for lane in 0..V::LANES {
        order[place(lane) as usize % MOST_LANES] = lane as u8;
    }
    order
}
