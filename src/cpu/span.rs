//! A run of games in memory, which can be split up and taken block by block or game by game.

use super::codes::Codes;
use super::single::Single;
use crate::error::Result;
use crate::lanes::workers::Workers;
use crate::lanes::{LANES, Line};
use crate::packed::Layout;
use std::ops::Range;

/// The words that the boards of `games` take. In registers they come in whole blocks.
#[inline(always)]
pub(super) fn board_words(layout: Layout, games: usize) -> usize {
    layout.board_words() * if layout.in_place { games } else { games.next_multiple_of(LANES) }
}

/// Some games, with the memory of the blocks that hold them, from the first such block on.
pub(super) struct Span<'a> {
    pub range: Range<usize>,
    pub layout: Layout,
    pub headers: &'a mut [Line],
    pub boards: &'a mut [u32],
}

/// One block of a span.
pub(super) struct Stored<'a> {
    /// The block's index in the span.
    pub number: usize,
    /// The batch's index of the game in lane 0.
    pub first: usize,
    /// The lanes that belong to the span.
    pub lanes: Range<usize>,
    pub header: &'a mut [Line],
    pub board: Codes<'a>,
}

/// Runs `$body` on `$span`, in a copy of its own if the boards are small: most are, and the
/// compiler makes far better code where it knows the layout.
macro_rules! specialized {
    ($span:ident => $body:expr) => {
        if $span.is_small() {
            let mut $span = $span.as_small();
            $body
        } else {
            let mut $span = $span.reborrow();
            $body
        }
    };
}
pub(super) use specialized;

impl<'a> Span<'a> {
    /// Splits before the game at `index`, which starts a block.
    #[inline(always)]
    pub fn split(self, index: usize) -> (Self, Self) {
        let Self { range, layout, .. } = self;
        let blocks = index / LANES - range.start / LANES;
        let headers = self.headers.split_at_mut(blocks * layout.header_words());
        let boards = self.boards.split_at_mut(board_words(layout, blocks * LANES));
        (
            Self { range: range.start..index, layout, headers: headers.0, boards: boards.0 },
            Self { range: index..range.end, layout, headers: headers.1, boards: boards.1 },
        )
    }

    /// Cuts the span wherever a game's index is a multiple of `games`, which is whole blocks.
    #[inline(always)]
    pub fn pieces(self, games: usize) -> impl Iterator<Item = Self> {
        let mut rest = Some(self).filter(|span| !span.range.is_empty());
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let span = rest.take()?;
                let end = (span.range.start / games + 1) * games;
                if end >= span.range.end {
                    return Some(span);
                }
                let (piece, later) = span.split(end);
                rest = Some(later);
                Some(piece)
            },
        )
    }

    /// Runs `work` on pieces of the span, each with its part of `out`. `nanoseconds` is a rough
    /// cost for one game.
    pub fn share<T: Send, R: Send>(
        self,
        workers: &Workers,
        nanoseconds: usize,
        mut out: &mut [T],
        work: impl Fn(Span, &mut [T]) -> R + Sync,
    ) -> Result<impl Iterator<Item = R>> {
        let Some(grain) = workers.grain(self.range.len(), nanoseconds) else {
            return Ok(Some(work(self, out)).into_iter().chain(Vec::new()));
        };
        let each = out.len() / self.range.len();
        let tasks = self
            .pieces(grain)
            .map(|span| (out.split_off_mut(..span.range.len() * each).unwrap_or_default(), span));
        Ok(None.into_iter().chain(workers.map(tasks.collect(), |(out, span)| work(span, out))?))
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Span<'_> {
        Span {
            range: self.range.clone(),
            layout: self.layout,
            headers: self.headers,
            boards: self.boards,
        }
    }

    #[inline(always)]
    pub fn is_small(&self) -> bool {
        self.layout.is_compact && !self.layout.in_place
    }

    /// The same span, with what [`is_small`](Self::is_small) implies spelt out as constants.
    #[inline(always)]
    pub fn as_small(&mut self) -> Span<'_> {
        let layout = Layout { is_compact: true, in_place: false, food_words: 0, ..self.layout };
        Span { layout, ..self.reborrow() }
    }

    #[inline(always)]
    pub fn blocks(&mut self) -> impl Iterator<Item = Stored<'_>> {
        let Span { range, layout, mut headers, mut boards } = self.reborrow();
        (range.start / LANES..range.end.div_ceil(LANES)).enumerate().map(
            #[inline(always)]
            move |(number, block)| {
                let (first, header, words) =
                    (block * LANES, layout.header_words(), board_words(layout, LANES));
                let header = headers.split_off_mut(..header).expect("the block is stored");
                // In place, the batch's last block has boards only for the lanes in use.
                let words = boards.split_off_mut(..words.min(boards.len())).unwrap_or_default();
                let lanes = range.start.saturating_sub(first)..LANES.min(range.end - first);
                Stored { number, first, lanes, header, board: Codes { words, layout } }
            },
        )
    }

    /// The game that is `slot` games from the start of the span's first block.
    #[inline(always)]
    pub fn game(&mut self, slot: usize) -> Single<'_> {
        let (layout, block, lane) = (self.layout, slot / LANES, slot % LANES);
        let first_word = match layout.in_place {
            true => slot * layout.board_words(),
            false => block * LANES * layout.board_words() + lane,
        };
        Single {
            index: self.range.start / LANES * LANES + slot,
            layout,
            header: &mut self.headers[block * layout.header_words()..][..layout.header_words()],
            words: &mut self.boards[first_word..],
        }
    }
}
