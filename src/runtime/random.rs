//! Every random draw is a pure function of seed, game, episode, step and purpose.
//!
//! `shaders/common/random.wgsl` is this file's twin, and each game's `cpu` engine has `draw` across lanes. Changing
//! any value here changes the games that a seed gives.

pub(crate) const GOLDEN: u32 = 0x9e37_79b9;
pub(crate) const SLOT_STRIDE: u32 = 0x85eb_ca6b;
/// The multipliers of Chris Wellons's `lowbias32` hash.
pub(crate) const STIR: [u32; 2] = [0x7feb_352d, 0x846c_a68b];

/// The stream of a game. Seeds are scattered over 2⁶⁴ streams, so close seeds share no games.
pub(crate) fn stream(seed: u64, game: u64) -> u64 {
    // SplitMix64.
    let mut x = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (x ^ x >> 31).wrapping_add(game)
}

/// The stream of a copy that is given a seed. It is not that of the same seed's own game, whose
/// future a search must not see.
pub(crate) fn copy_stream(seed: u64, game: u64) -> u64 {
    stream(stream(seed, 0), game)
}

/// The streams of a batch's games.
#[derive(Clone, Debug)]
pub(crate) enum Streams {
    /// Consecutive, from this one on.
    From(u64),
    /// One for each game.
    Each(std::sync::Arc<Vec<u64>>),
    /// One for each game, which the host must fetch from the engine's device before it can `get`.
    OnDevice,
}

impl Streams {
    pub fn get(&self, index: usize) -> u64 {
        match self {
            Self::From(first) => first.wrapping_add(index as u64),
            Self::Each(streams) => streams[index],
            Self::OnDevice => unreachable!("the streams have been fetched"),
        }
    }

    pub fn are_consecutive(&self) -> bool {
        matches!(self, Self::From(_))
    }
}

pub(crate) fn stir(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(STIR[0]);
    x = (x ^ x >> 15).wrapping_mul(STIR[1]);
    x ^ x >> 16
}

/// Scales a draw to `0..count`.
pub(crate) fn below(draw: u32, count: u32) -> u32 {
    ((u64::from(draw) * u64::from(count)) >> 32) as u32
}

/// The 64 bits from which all draws of one episode come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub low: u32,
    pub high: u32,
}

impl Key {
    /// Three Feistel rounds, so two streams never share a key in the same episode.
    pub fn new(stream: u64, episode: u32) -> Self {
        let (low, high) = (stream as u32, (stream >> 32) as u32);
        let high = high.wrapping_add(stir(low));
        let low = low.wrapping_add(stir(high.wrapping_add(episode.wrapping_mul(GOLDEN))));
        Self { low, high: high.wrapping_add(stir(low)) }
    }

    /// One `stir` with half of the key entering before each multiplication.
    pub fn draw(self, step: u32, slot: u32) -> u32 {
        let counter = step.wrapping_mul(GOLDEN).wrapping_add(slot.wrapping_mul(SLOT_STRIDE));
        let mut x = self.low.wrapping_add(counter);
        x = (x ^ x >> 16).wrapping_mul(STIR[0]).wrapping_add(self.high ^ slot);
        x = (x ^ x >> 15).wrapping_mul(STIR[1]);
        x ^ x >> 16
    }
}
