//! The walls inside a board.

/// A bit for each cell, in reading order. With no walls it takes no memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Walls {
    words: Vec<u32>,
    count: u32,
}

impl Walls {
    /// The words that hold a bit for each cell of a board.
    pub fn words_for(area: u32) -> usize {
        area.div_ceil(u32::BITS) as usize
    }

    /// From those words. Bits beyond the board are dropped.
    pub fn from_words(area: u32, words: &[u32]) -> Self {
        let on_board = |(&word, first): (&u32, u32)| word & !u32::MAX.unbounded_shl(area - first);
        let words = Vec::from_iter(words.iter().zip((0..area).step_by(32)).map(on_board));
        match words.iter().map(|word| word.count_ones()).sum() {
            0 => Self::default(),
            count => Self { words, count },
        }
    }

    pub fn word(&self, at: usize) -> u32 {
        self.words.get(at).copied().unwrap_or(0)
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn has(&self, index: u32) -> bool {
        self.word(index as usize / 32) >> (index % 32) & 1 == 1
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> + '_ {
        (0..32 * self.words.len() as u32).filter(|&index| self.has(index))
    }
}
