//! As many games of a tile as a vector has lanes.

use super::constants::Constants;
use super::policy::{Flags, Geometry};
use super::tile::Row;
use crate::arena::game::Move;
use crate::arena::packed::{
    BOARD, BODY, FEWEST_WORDS, Field, HEAD_X, HEAD_Y, LAYERS, TAIL_X, TAIL_Y,
};
use crate::runtime::random::{GOLDEN, SLOT_STRIDE, STIR};
use crate::runtime::simd::{Lanes, Mask, Vectors};

/// Boards have at most `WORDS` words in a layer. Vectors cannot index, so a cell is found by going
/// over all of those words.
pub(super) struct Part<'a, V: Vectors, const WORDS: usize> {
    pub simd: V,
    pub constants: &'a Constants,
    /// Which of the tile's parts it is.
    pub number: usize,
    pub header: &'a mut [Row],
    pub board: &'a mut [[Row; LAYERS]],
    pub seats: &'a mut [[Row; 2]],
    pub hazards: &'a [Row],
    pub width: u32,
    pub height: u32,
    pub wraps: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Points<V: Vectors> {
    pub x: Lanes<V>,
    pub y: Lanes<V>,
}

/// A bit of a layer in each lane, or none.
#[derive(Clone, Copy)]
pub(super) struct Spots<V: Vectors> {
    pub word: Lanes<V>,
    pub bit: Lanes<V>,
}

/// A key at one turn: the twin of `Key::draw`.
#[derive(Clone, Copy)]
pub(super) struct Dice<V: Vectors> {
    pub low: Lanes<V>,
    pub high: Lanes<V>,
}

#[inline(always)]
pub(super) fn get<V: Vectors>(words: Lanes<V>, field: Field) -> Lanes<V> {
    words >> field.shift & field.mask()
}

/// The twin of `Key::new`.
#[inline(always)]
pub(super) fn key<V: Vectors>([low, high]: [Lanes<V>; 2], episode: Lanes<V>) -> [Lanes<V>; 2] {
    let high = high + low.stir();
    let low = low + (high + episode * GOLDEN).stir();
    [low, high + low.stir()]
}

impl<V: Vectors> Dice<V> {
    #[inline(always)]
    pub fn new([low, high]: [Lanes<V>; 2], turn: Lanes<V>) -> Self {
        Self { low: low + turn * GOLDEN, high }
    }

    #[inline(always)]
    pub fn draw(self, slot: u32) -> Lanes<V> {
        let x = self.low + slot.wrapping_mul(SLOT_STRIDE);
        let x = (x ^ x >> 16) * STIR[0] + (self.high ^ slot);
        let x = (x ^ x >> 15) * STIR[1];
        x ^ x >> 16
    }
}

impl<V: Vectors> Points<V> {
    #[inline(always)]
    pub fn heads(ends: Lanes<V>) -> Self {
        Self { x: get(ends, HEAD_X), y: get(ends, HEAD_Y) }
    }

    #[inline(always)]
    pub fn tails(ends: Lanes<V>) -> Self {
        Self { x: get(ends, TAIL_X), y: get(ends, TAIL_Y) }
    }
}

impl<V: Vectors> Spots<V> {
    /// The bits that lie in this word of a layer.
    #[inline(always)]
    pub fn within(self, word: usize) -> Lanes<V> {
        self.bit.only(self.word.is(word as u32))
    }
}

impl<'a, V: Vectors<Digit = u32>, const WORDS: usize> Part<'a, V, WORDS> {
    #[inline(always)]
    pub fn new(simd: V, constants: &'a Constants, tile: &'a mut [Row], number: usize) -> Self {
        let rules = &constants.packing.rules;
        let (header, rest) = tile.split_at_mut(BOARD);
        let (board, rest) = rest.split_at_mut(LAYERS * Self::words(constants));
        let (seats, hazards) = rest.split_at_mut(2 * rules.snakes);
        let (board, seats) = (board.as_chunks_mut().0, seats.as_chunks_mut().0);
        let Geometry { width, height, wraps, .. } = Geometry::new(simd, rules);
        Self { simd, constants, number, header, board, seats, hazards, width, height, wraps }
    }

    /// The words in a layer, which the compiler knows for small boards.
    #[inline(always)]
    pub fn words(constants: &Constants) -> usize {
        if WORDS == FEWEST_WORDS { WORDS } else { constants.packing.layer_words.min(WORDS) }
    }

    #[inline(always)]
    pub fn all(&self, value: u32) -> Lanes<V> {
        Lanes::all(self.simd, value)
    }

    #[inline(always)]
    pub fn load(&self, row: &Row) -> Lanes<V> {
        Lanes::load(self.simd, &row.0, self.number)
    }

    #[inline(always)]
    pub fn layer(&self, word: usize, layer: usize) -> Lanes<V> {
        self.load(&self.board[word][layer])
    }

    #[inline(always)]
    pub fn set_layer(&mut self, word: usize, layer: usize, bits: Lanes<V>) {
        bits.store(&mut self.board[word][layer].0, self.number);
    }

    /// The ends and the vitals.
    #[inline(always)]
    pub fn seat(&self, seat: usize) -> (Lanes<V>, Lanes<V>) {
        (self.load(&self.seats[seat][0]), self.load(&self.seats[seat][1]))
    }

    #[inline(always)]
    pub fn set_seat(&mut self, seat: usize, ends: Lanes<V>, vitals: Lanes<V>) {
        ends.store(&mut self.seats[seat][0].0, self.number);
        vitals.store(&mut self.seats[seat][1].0, self.number);
    }

    #[inline(always)]
    pub fn index(&self, points: Points<V>) -> Lanes<V> {
        points.y * self.width + points.x
    }

    /// The cells with these indices, inside `mask`.
    #[inline(always)]
    pub fn spots(&self, index: Lanes<V>, mask: Mask<V>) -> Spots<V> {
        Spots { word: index >> 5, bit: self.all(1).only(mask) << (index & 31) }
    }

    /// The words of a layer with these numbers, or zero where there is none.
    #[inline(always)]
    pub fn pick(&self, layer: usize, numbers: Lanes<V>) -> Lanes<V> {
        let mut found = self.all(0);
        for word in 0..self.board.len() {
            found = found | self.layer(word, layer).only(numbers.is(word as u32));
        }
        found
    }

    /// The points one move on. A number that is no move leaves them where they are.
    #[inline(always)]
    pub fn moved(&self, Points { x, y }: Points<V>, way: Lanes<V>) -> Points<V> {
        let x =
            x.counting(way.is(Move::Right as u32)) - self.all(1).only(way.is(Move::Left as u32));
        let y = y.counting(way.is(Move::Up as u32)) - self.all(1).only(way.is(Move::Down as u32));
        match self.wraps {
            true => Points {
                x: x.wrap_up(self.width).wrap_down(self.width),
                y: y.wrap_up(self.height).wrap_down(self.height),
            },
            false => Points { x, y },
        }
    }

    /// The moves that meet no wall and no body, once the bodies are lifted.
    #[inline(always)]
    pub fn free_moves(&self, Points { x, y }: Points<V>, index: Lanes<V>) -> Flags<V> {
        let (width, height) = (self.width, self.height);
        let edges = [y.is(height - 1), y.is(0), x.is(0), x.is(width - 1)];
        let mut flags = [self.all(0); 4];
        if !self.wraps && 2 * width < 32 {
            // One word's worth of bits holds all four neighbours.
            let first = index + (32 - width);
            let (word, shift) = (first >> 5, first & 31);
            let (low, high) = (self.pick(BODY, word - 1), self.pick(BODY, word));
            let free = (low >> shift | high << 1 << (shift ^ 31)) ^ u32::MAX;
            let shifts = [2 * width, 0, width - 1, width + 1];
            for way in 0..4 {
                flags[way] = (free >> shifts[way] & 1).only(!edges[way]);
            }
            return flags;
        }
        let steps = [width, width.wrapping_neg(), u32::MAX, 1];
        let rounds = [height, height, width, width];
        for way in 0..4 {
            let back = self.all(steps[way].wrapping_mul(rounds[way])).only(edges[way]);
            let next = index + steps[way] - back;
            flags[way] = (self.pick(BODY, next >> 5) >> (next & 31) & 1) ^ 1;
            if !self.wraps {
                flags[way] = flags[way].only(!edges[way]);
            }
        }
        flags
    }

    #[inline(always)]
    pub fn contains(&self, Points { x, y }: Points<V>) -> Mask<V> {
        x.min(self.width - 1).is(x) & y.min(self.height - 1).is(y)
    }
}
