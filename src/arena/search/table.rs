//! What earlier passes have found out about a node. A node is known by the moves that lead to it,
//! since two lines seldom leave the same bodies.

use super::score::{PROVED, Score};

pub type Key = u64;

#[inline(always)]
pub fn after(key: Key, moves: u16) -> Key {
    (key.rotate_left(29) ^ (u64::from(moves) + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    key: Key,
    /// The score lies between these, as far as a search of `depth` sees.
    least: i16,
    most: i16,
    depth: i16,
    /// Two bits for each seat.
    pub moves: u16,
}

impl Entry {
    /// The score, if a search of `depth` within this window would add nothing.
    #[inline(always)]
    pub fn settles(&self, depth: i32, alpha: Score, beta: Score) -> Option<Score> {
        let (least, most) = (Score::from(self.least), Score::from(self.most));
        let is_deep = i32::from(self.depth) >= depth;
        if least >= beta && (is_deep || least >= PROVED) || is_deep && least == most {
            return Some(least);
        }
        (most <= alpha && (is_deep || most <= -PROVED)).then_some(most)
    }
}

pub struct Table {
    entries: Vec<Entry>,
    shift: u32,
}

impl Table {
    /// One that suits a search of so many rollouts, of 16 MiB at most.
    pub fn new(rollouts: u64) -> Self {
        let bits = (rollouts / 2).clamp(1 << 6, 1 << 20).ilog2();
        Self { entries: vec![Entry::default(); 1 << bits], shift: 64 - bits }
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Entry> {
        Some(self.entries[(key >> self.shift) as usize]).filter(|entry| entry.key == key)
    }

    /// Notes the result of a search within `window`.
    #[inline(always)]
    pub fn put(&mut self, key: Key, depth: i32, window: (Score, Score), score: Score, moves: u16) {
        let place = &mut self.entries[(key >> self.shift) as usize];
        if place.key == key || i32::from(place.depth) <= depth + 8 {
            let least = if score > window.0 { score as i16 } else { i16::MIN };
            let most = if score < window.1 { score as i16 } else { i16::MAX };
            *place = Entry { key, least, most, depth: depth as i16, moves };
        }
    }
}
