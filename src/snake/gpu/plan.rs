//! How games lie in a buffer and how kernels are sized, for one set of rules.

use crate::runtime::gpu::FUEL;
use crate::runtime::{Result, Tuning};
use crate::snake::engine::Output;
use crate::snake::game::{Game, Rules, totals};
use crate::snake::packed::{Layout, WIDE, WIDE_WORDS};
use crate::snake::slots::FOOD_TRIES;
use std::ops::Range;
use std::sync::Arc;

/// The most games of a tile. Shorter runs of memory defeat a CPU's prefetcher, and cost a
/// software adapter a third of its speed.
const TILE: usize = 4096;
/// The most bytes of a tile of several games, which a batch of one game takes too.
const TILE_BYTES: usize = 4 << 20;
/// Kernels that walk a whole body stay within that budget up to this area. Larger boards are
/// drawn and hashed on the host, from the packed state, which is also far less to transfer.
pub(super) const MAX_WALKED_AREA: u32 = 128 * 128;
const FOODS_WITHOUT_A_TREE: u32 = 1024;
/// The words of the grid that a leaf of that tree counts.
pub(super) const BLOCK_WORDS: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub rules: Arc<Rules>,
    pub layout: Layout,
    pub workgroup: u32,
    /// Whether outputs are staged in workgroup memory, where they fit.
    pub stages: bool,
}

impl Plan {
    pub fn new(rules: Arc<Rules>, tuning: &Tuning) -> Result<Self> {
        let layout = Layout::new(&rules, tuning.storage)?;
        let workgroup = tuning.workgroup_size.unwrap_or(256);
        Ok(Self { rules, layout, workgroup, stages: true })
    }

    /// The words of the header that these rules use. The last few serve only long respawns.
    pub fn used_header_words(&self) -> usize {
        let is_simple = !self.can_pause() && self.layout.food_words == 0;
        self.layout.header_words().min(if is_simple { WIDE.foods.word } else { WIDE_WORDS })
    }

    /// The words that are stored before a game's board.
    pub fn header_words(&self) -> usize {
        if self.layout.in_place { self.layout.header_words() } else { self.used_header_words() }
    }

    /// The words of the tree in `shaders/snake/vacancies.wgsl`, which few foods can do without. It
    /// does not count walls.
    pub fn tree_words(&self) -> usize {
        let is_needed =
            self.rules.food.at_once() > FOODS_WITHOUT_A_TREE && !self.rules.has_levels();
        if is_needed { self.layout.grid_words.div_ceil(BLOCK_WORDS) } else { 0 }
    }

    pub fn board_words(&self) -> usize {
        self.layout.board_words() + self.tree_words()
    }

    /// A game's words, padded to whole `vec4`s if it is loaded into registers.
    pub fn words(&self) -> usize {
        let words = self.header_words() + self.board_words();
        if self.layout.in_place { words } else { words.next_multiple_of(4) }
    }

    pub fn bytes_per_game(&self) -> usize {
        self.words() * size_of::<u32>()
    }

    pub fn workgroups(&self, games: usize) -> u32 {
        games.div_ceil(self.workgroup as usize) as u32
    }

    /// The games whose words are interleaved, so that neighbouring lanes load neighbouring bytes.
    pub fn tile(&self) -> usize {
        1 << (TILE_BYTES / self.bytes_per_game()).clamp(1, TILE).ilog2()
    }

    /// The whole tiles around `games`.
    pub fn tiles(&self, games: &Range<usize>) -> Range<usize> {
        games.start / self.tile() * self.tile()..games.end.next_multiple_of(self.tile())
    }

    /// Where the whole tiles around `games` lie in their buffer.
    pub fn tile_bytes(&self, games: &Range<usize>) -> Range<usize> {
        let Range { start, end } = self.tiles(games);
        start * self.bytes_per_game()..end * self.bytes_per_game()
    }

    /// The twin of `address` and `board_address` in the shaders.
    fn address(&self, game: usize, word: usize) -> usize {
        let (tile, header) = (self.tile(), self.header_words());
        let (start, slot) = (game / tile * tile * self.words(), game % tile);
        start
            + match self.layout.in_place {
                false => (word / 4 * tile + slot) * 4 + word % 4,
                true if word < header => word * tile + slot,
                true => header * tile + slot * (self.words() - header) + word - header,
            }
    }

    /// The game at `index` of some whole tiles.
    pub fn unpack(&self, tiles: &[u32], index: usize) -> Game {
        let words: Vec<u32> =
            (0..self.words()).map(|word| tiles[self.address(index, word)]).collect();
        let (stored, board) = words.split_at(self.header_words());
        let header: [u32; WIDE_WORDS] = std::array::from_fn(|at| *stored.get(at).unwrap_or(&0));
        self.layout.unpack(&self.rules, &header, board)
    }

    pub fn pack(&self, tiles: &mut [u32], index: usize, game: &Game) {
        let (mut header, mut board) =
            ([0; WIDE_WORDS], vec![0; self.words() - self.header_words()]);
        self.layout.pack(&self.rules, game, &mut header, &mut board);
        for (word, &bits) in header[..self.header_words()].iter().chain(&board).enumerate() {
            tiles[self.address(index, word)] = bits;
        }
    }

    /// Whether the respawn of one step can take more fuel than a dispatch has.
    pub fn can_pause(&self) -> bool {
        let rules = &self.rules;
        let foods = if rules.food.is_random() { rules.food.at_once() as usize + 1 } else { 0 };
        let search = FOOD_TRIES as usize + self.layout.grid_words;
        // Later levels may bring a snake of any length.
        let length = if rules.has_levels() { rules.area() } else { rules.length };
        let restart = self.layout.board_words() + length as usize + 2;
        foods.saturating_mul(search).saturating_add(restart) > FUEL
    }

    /// The bits that are left for a lane's index in a word that also holds a score.
    pub fn lane_bits(&self) -> u32 {
        self.rules.area().leading_zeros()
    }

    /// The histogram's bins, up to the highest score that the rules allow.
    pub fn bins(&self) -> usize {
        totals::bin(self.rules.area()) + 1
    }

    /// What a rollout of so many games writes before a word for each: the histogram, and for each
    /// workgroup the numbers of its best episode and of its worst.
    pub fn tally_bytes(&self, games: usize) -> usize {
        4 * (self.bins() + 2 * self.workgroups(games) as usize)
    }

    /// Whether the kernel for these outputs shows a restart on a spare board.
    pub fn has_spares(&self, outputs: &[Output]) -> bool {
        self.layout.in_place && outputs.contains(&Output::Ended)
    }
}
