//! A game as 32-bit words, as the `cpu` and `gpu` backends hold it and a snapshot stores it.
//!
//! The header comes first, then the board, then two words for each seat, and last the count of each
//! cell's listed hazards, in Snail Mode or if the arena has ever been given any. A game has one packed
//! form: all that is unused is zero.

use super::game::{Cause, Elimination, Move, Point, Rules, Score, Snake, Standing};
use super::reference::{State, heading};
use crate::runtime::random::stream;

// The header. The stream has its low half first, and `LOST` has a byte for each side.
pub(super) const STREAM: usize = 0;
pub(super) const EPISODE: usize = 2;
pub(super) const TURN: usize = 3;
pub(super) const LOST: usize = 4;
pub(super) const BOARD: usize = 5;

// The board has a word of each of these layers for every 32 cells. `BODY` leaves out the cells of
// heads, and each of its cells has the two bits of the move that leads on towards the head.
pub(super) const BODY: usize = 0;
pub(super) const LINK_LOW: usize = 1;
pub(super) const LINK_HIGH: usize = 2;
pub(super) const FOOD: usize = 3;
pub(super) const LAYERS: usize = 4;
/// Boards up to 11×11 all have this many words in a layer, so that code can be made for it.
pub(super) const FEWEST_WORDS: usize = 4;
pub(super) const MOST_WORDS: usize = (Rules::MAX_SIDE.pow(2) as usize).div_ceil(32);

/// Games that lie word by word together, so that neighbouring lanes read neighbouring words.
pub(super) const TILE: usize = 32;

/// Some bits of a word.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub shift: u32,
    pub bits: u32,
}

impl Field {
    pub const fn mask(self) -> u32 {
        (1 << self.bits) - 1
    }

    #[inline(always)]
    pub const fn get(self, word: u32) -> u32 {
        word >> self.shift & self.mask()
    }

    #[inline(always)]
    pub const fn put(self, value: u32) -> u32 {
        (value & self.mask()) << self.shift
    }
}

// A seat's first word, its *ends*. Once the snake is out, it is the turn of that instead.
pub(super) const HEAD_X: Field = Field { shift: 0, bits: 5 };
pub(super) const HEAD_Y: Field = Field { shift: 5, bits: 5 };
pub(super) const TAIL_X: Field = Field { shift: 10, bits: 5 };
pub(super) const TAIL_Y: Field = Field { shift: 15, bits: 5 };
pub(super) const HEADING: Field = Field { shift: 20, bits: 2 };
/// The segments on the tail's cell beyond the first.
pub(super) const STACK: Field = Field { shift: 22, bits: 10 };

// Its second word, its *vitals*.
pub(super) const HEALTH: Field = Field { shift: 0, bits: 8 };
pub(super) const CAUSE: Field = Field { shift: 8, bits: 3 };
pub(super) const BY: Field = Field { shift: 11, bits: 3 };
pub(super) const LENGTH: Field = Field { shift: 20, bits: 12 };

/// Where the words of a game lie.
#[derive(Clone, Debug)]
pub(super) struct Packing {
    pub rules: Rules,
    pub layer_words: usize,
    pub seats_at: usize,
    pub hazards_at: usize,
    /// The bits of a cell's count of entries: 8, or 16 where a trail can outgrow those.
    pub entry_bits: u32,
    pub words: usize,
}

impl Packing {
    pub fn new(rules: Rules, lists_hazards: bool) -> Self {
        let layer_words = rules.area().div_ceil(32).max(FEWEST_WORDS);
        let seats_at = BOARD + LAYERS * layer_words;
        let hazards_at = seats_at + 2 * rules.snakes;
        let entry_bits = if rules.most_entries() > u8::MAX.into() { 16 } else { 8 };
        let counts = (rules.area() * entry_bits as usize).div_ceil(32);
        let words = hazards_at + usize::from(lists_hazards || rules.snail) * counts;
        Self { rules, layer_words, seats_at, hazards_at, entry_bits, words }
    }

    pub fn lists_hazards(&self) -> bool {
        self.words > self.hazards_at
    }

    pub fn bytes(&self) -> usize {
        4 * self.words
    }

    /// A layer with the bits of these cells.
    pub fn layer(&self, cells: impl IntoIterator<Item = Point>) -> [u32; MOST_WORDS] {
        let mut layer = [0; MOST_WORDS];
        for cell in cells.into_iter().filter(|&cell| self.rules.contains(cell)) {
            layer[self.rules.index(cell) / 32] |= 1 << (self.rules.index(cell) % 32);
        }
        layer
    }

    /// The word and the shift of a cell's bit in a layer.
    fn locate(&self, layer: usize, cell: Point) -> (usize, usize) {
        let index = self.rules.index(cell);
        (BOARD + index / 32 * LAYERS + layer, index % 32)
    }

    /// The word and the field with the listed entries of the cell with this index.
    #[inline(always)]
    pub fn entries(&self, index: usize) -> (usize, Field) {
        let first = index * self.entry_bits as usize;
        (self.hazards_at + first / 32, Field { shift: first as u32 % 32, bits: self.entry_bits })
    }

    pub fn pack(&self, state: &State, words: &mut [u32]) {
        let State { stream, episode, turn, snakes, ends, food, hazards, lost } = state;
        words.fill(0);
        set_stream(words, *stream);
        (words[EPISODE], words[TURN]) = (*episode, *turn);
        words[LOST] = u32::from_le_bytes(lost.map(|lines| lines as u8));
        for (seat, (snake, end)) in snakes.iter().zip(ends).enumerate() {
            let pair = match *end {
                Some((Elimination { cause, by, turn }, length)) => {
                    let by = BY.put(by.unwrap_or(0) as u32);
                    [turn, CAUSE.put(cause.code()) | by | LENGTH.put(length)]
                }
                None => self.pack_snake(snake, words),
            };
            words[self.seats_at + 2 * seat..][..2].copy_from_slice(&pair);
        }
        for (word, shift) in food.iter().map(|&cell| self.locate(FOOD, cell)) {
            words[word] |= 1 << shift;
        }
        for (word, field) in hazards.iter().map(|&cell| self.entries(self.rules.index(cell))) {
            words[word] += field.put(1);
        }
    }

    /// Lays a body on the board, and gives the words of its seat.
    fn pack_snake(&self, snake: &Snake, words: &mut [u32]) -> [u32; 2] {
        let (Some(head), Some(tail)) = (snake.body.first(), snake.body.last()) else {
            return [0, 0];
        };
        for pair in snake.body.windows(2) {
            let Some(link) = self.rules.link(pair[1], pair[0]) else { continue };
            for (layer, bit) in
                [(BODY, 1), (LINK_LOW, link as u32 & 1), (LINK_HIGH, link as u32 >> 1)]
            {
                let (word, shift) = self.locate(layer, pair[1]);
                words[word] |= bit << shift;
            }
        }
        let ends = HEAD_X.put(head.x as u32)
            | HEAD_Y.put(head.y as u32)
            | TAIL_X.put(tail.x as u32)
            | TAIL_Y.put(tail.y as u32)
            | HEADING.put(heading(&self.rules, snake) as u32)
            | STACK.put(snake.stack() as u32);
        [ends, HEALTH.put(snake.health) | LENGTH.put(snake.body.len() as u32)]
    }

    /// Any words give some state, but only those of [`pack`](Self::pack) give a valid one.
    pub fn unpack(&self, words: &[u32]) -> State {
        let (rules, score) = (&self.rules, self.score(words));
        let bit = |layer, cell| {
            let found = rules.contains(cell).then(|| self.locate(layer, cell));
            found.map_or(0, |(word, shift)| words[word] as usize >> shift & 1)
        };
        let snake = |(seat, standing): (usize, &Standing)| {
            let ends = words[self.seats_at + 2 * seat];
            let mut cell = Point::new(TAIL_X.get(ends) as i32, TAIL_Y.get(ends) as i32);
            let mut body = Vec::new();
            for segment in (0..standing.length).filter(|_| standing.is_alive()) {
                if segment > STACK.get(ends) {
                    let link = Move::ALL[bit(LINK_LOW, cell) | bit(LINK_HIGH, cell) << 1];
                    cell = rules.neighbor(cell, link);
                }
                body.push(cell);
            }
            body.reverse();
            Snake { body, health: standing.health }
        };
        let entries = |cell| {
            let (word, field) = self.entries(rules.index(cell));
            let count = words.get(word).map_or(0, |&word| field.get(word) as usize);
            std::iter::repeat_n(cell, count.min(rules.most_entries()))
        };
        State {
            stream: u64::from(words[STREAM + 1]) << 32 | u64::from(words[STREAM]),
            episode: words[EPISODE],
            turn: words[TURN],
            snakes: score.standings().iter().enumerate().map(snake).collect(),
            ends: score.standings().iter().map(|it| Some((it.elimination?, it.length))).collect(),
            food: rules.cells().filter(|&cell| bit(FOOD, cell) == 1).collect(),
            hazards: rules.cells().flat_map(entries).collect(),
            lost: words[LOST].to_le_bytes().map(u32::from),
        }
    }

    pub fn score(&self, words: &[u32]) -> Score {
        Score::new(&self.rules, words[TURN], |seat| {
            let at = self.seats_at + 2 * seat;
            let (turn, vitals) = (words[at], words[at + 1]);
            let elimination = Cause::from_code(CAUSE.get(vitals)).map(|cause| {
                let by = cause.has_culprit().then_some(BY.get(vitals) as usize);
                Elimination { cause, by, turn }
            });
            Standing { health: HEALTH.get(vitals), length: LENGTH.get(vitals), elimination }
        })
    }
}

pub(super) fn set_stream(words: &mut [u32], stream: u64) {
    (words[STREAM], words[STREAM + 1]) = (stream as u32, (stream >> 32) as u32);
}

/// The hash of the game with this number. It skips zeros, so room for hazards does not change it.
pub(super) fn hash(number: u64, words: &[u32]) -> u64 {
    let filled = (0u64..).zip(words).filter(|(_, word)| **word != 0);
    let sum =
        filled.map(|(at, &word)| stream(at << 32 | u64::from(word), 0)).fold(0, u64::wrapping_add);
    stream(sum ^ stream(number, 0), 0)
}
