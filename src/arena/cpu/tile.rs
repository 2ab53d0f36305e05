//! A tile has a row for each word of a game, and a lane for each of its games.

use super::constants::Constants;
use crate::arena::game::{Move, Point, Rules, Status};
use crate::arena::packed::{
    BOARD, BY, CAUSE, HEAD_X, HEAD_Y, HEALTH, LAYERS, LENGTH, LINK_HIGH, LINK_LOW, STACK, STREAM,
    TAIL_X, TAIL_Y, TILE, TURN,
};
use bytemuck::Zeroable;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub(super) struct Row(pub [u32; TILE]);

impl Row {
    pub const ZERO: Self = Self([0; TILE]);
}

/// What a turn of a tile takes and gives beside the games.
pub(super) struct TurnBuffers {
    /// The turn at which each game stops.
    pub last_turn: Row,
    /// By seat: the moves that are given, or else those that the policies chose. Until a seat of
    /// `flood` has chosen, it has a bit for each of its best moves.
    pub moves: [Row; Rules::MAX_SNAKES],
    /// By seat, without the bits for the end of the game.
    pub outcomes: [Row; Rules::MAX_SNAKES],
    /// The halves of each game's key.
    pub keys: [Row; 2],
}

impl TurnBuffers {
    pub fn new(last_turn: u32) -> Self {
        Self {
            last_turn: Row([last_turn; TILE]),
            moves: [Row::ZERO; Rules::MAX_SNAKES],
            outcomes: [Row::ZERO; Rules::MAX_SNAKES],
            keys: [Row::ZERO; 2],
        }
    }
}

/// Spreads bytes that lie game by game over a row for each seat.
pub(super) fn scatter(bytes: &[u8], rows: &mut [Row]) {
    for (lane, bytes) in (0..TILE).zip(bytes.chunks_exact(rows.len())) {
        rows.iter_mut().zip(bytes).for_each(|(row, &byte)| row.0[lane] = byte.into());
    }
}

pub(super) fn gather(rows: &[Row], bytes: &mut [u8]) {
    for (lane, bytes) in (0..TILE).zip(bytes.chunks_exact_mut(rows.len())) {
        rows.iter().zip(bytes).for_each(|(row, byte)| *byte = row.0[lane] as u8);
    }
}

/// One game, in place.
pub(super) struct Slot<'a> {
    pub constants: &'a Constants,
    pub tile: &'a mut [Row],
    pub lane: usize,
}

/// The words of a seat.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    pub ends: u32,
    pub vitals: u32,
}

impl Seat {
    /// With no heading and no stack.
    #[inline(always)]
    pub fn alive(head: Point, tail: Point, health: u32, length: u32) -> Self {
        let head = HEAD_X.put(head.x as u32) | HEAD_Y.put(head.y as u32);
        let tail = TAIL_X.put(tail.x as u32) | TAIL_Y.put(tail.y as u32);
        Self { ends: head | tail, vitals: HEALTH.put(health) | LENGTH.put(length) }
    }

    #[inline(always)]
    pub fn out(turn: u32, cause: u32, by: usize, length: u32) -> Self {
        Self { ends: turn, vitals: CAUSE.put(cause) | BY.put(by as u32) | LENGTH.put(length) }
    }

    #[inline(always)]
    pub fn is_alive(self) -> bool {
        HEALTH.get(self.vitals) > 0
    }

    #[inline(always)]
    pub fn length(self) -> u32 {
        LENGTH.get(self.vitals)
    }

    /// The cells that it takes, but for its head's.
    #[inline(always)]
    pub fn links(self) -> u32 {
        self.length() - STACK.get(self.ends) - 1
    }

    #[inline(always)]
    pub fn head(self) -> Point {
        Point::new(HEAD_X.get(self.ends) as i32, HEAD_Y.get(self.ends) as i32)
    }

    #[inline(always)]
    pub fn tail(self) -> Point {
        Point::new(TAIL_X.get(self.ends) as i32, TAIL_Y.get(self.ends) as i32)
    }
}

impl<'a> Slot<'a> {
    /// The game with this index in some tiles.
    #[inline(always)]
    pub fn of(constants: &'a Constants, tiles: &'a mut [Row], index: usize) -> Self {
        let words = constants.packing.words;
        Self { constants, tile: &mut tiles[index / TILE * words..][..words], lane: index % TILE }
    }

    #[inline(always)]
    pub fn rules(&self) -> &'a Rules {
        &self.constants.packing.rules
    }

    #[inline(always)]
    pub fn words(&mut self) -> impl Iterator<Item = &mut u32> {
        let lane = self.lane % TILE;
        self.tile.iter_mut().map(move |row| &mut row.0[lane])
    }

    #[inline(always)]
    pub fn seat(&self, seat: usize) -> Seat {
        let at = self.constants.packing.seats_at + 2 * seat;
        Seat { ends: self[at], vitals: self[at + 1] }
    }

    #[inline(always)]
    pub fn set_seat(&mut self, seat: usize, Seat { ends, vitals }: Seat) {
        let at = self.constants.packing.seats_at + 2 * seat;
        (self[at], self[at + 1]) = (ends, vitals);
    }

    /// The bit of the cell with this index in a layer.
    #[inline(always)]
    pub fn bit(&self, layer: usize, index: usize) -> u32 {
        self[BOARD + index / 32 * LAYERS + layer] >> (index % 32) & 1
    }

    #[inline(always)]
    pub fn set(&mut self, layer: usize, index: usize) {
        self[BOARD + index / 32 * LAYERS + layer] |= 1 << (index % 32);
    }

    #[inline(always)]
    pub fn clear(&mut self, layer: usize, index: usize) {
        self[BOARD + index / 32 * LAYERS + layer] &= !(1 << (index % 32));
    }

    /// The move that leads from a cell of a body towards the head.
    #[inline(always)]
    pub fn link(&self, index: usize) -> Move {
        let layers = &self.tile[BOARD + index / 32 * LAYERS..][..LAYERS];
        let bit = |layer: usize| layers[layer].0[self.lane % TILE] as usize >> (index % 32) & 1;
        Move::ALL[bit(LINK_LOW) | bit(LINK_HIGH) << 1]
    }

    #[inline(always)]
    pub fn follow(&self, index: usize) -> usize {
        self.constants.neighbors[index][self.link(index) as usize].into()
    }

    #[inline(always)]
    pub fn stream(&self) -> u64 {
        u64::from(self[STREAM + 1]) << 32 | u64::from(self[STREAM])
    }

    /// A bit for each seat whose snake lives.
    #[inline(always)]
    pub fn alive(&self) -> u32 {
        (0..self.rules().snakes).map(|seat| u32::from(self.seat(seat).is_alive()) << seat).sum()
    }

    pub fn status(&self) -> Status {
        Status::of(self.rules(), self.alive(), self[TURN])
    }
}

impl Index<usize> for Slot<'_> {
    type Output = u32;

    #[inline(always)]
    fn index(&self, word: usize) -> &u32 {
        &self.tile[word].0[self.lane % TILE]
    }
}

impl IndexMut<usize> for Slot<'_> {
    #[inline(always)]
    fn index_mut(&mut self, word: usize) -> &mut u32 {
        &mut self.tile[word].0[self.lane % TILE]
    }
}
