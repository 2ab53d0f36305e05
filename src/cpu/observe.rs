//! The observations, across lanes: the twin of `shaders/observations/`.

use super::block::Block;
use super::brief::Brief;
use super::slate::Slate;
use super::span::{Span, board_words};
use super::step::{ended, restart_games};
use super::window::Walls;
use crate::engine::Look;
use crate::game::{Element, Observation};
use crate::lanes::chunk::CHUNK;
use crate::lanes::*;
use crate::packed::food_cells;
use std::cell::RefCell;

pub(super) fn observe(brief: &Brief, span: Span, look: &Look, walls: &Walls, out: &mut [u8]) {
    /// Copies of boards that are larger than this are not kept for the next call.
    const KEPT_WORDS: usize = 1 << 20;
    thread_local! {
        static SPARE: RefCell<(Vec<Line>, Vec<u32>)> = RefCell::default();
    }
    let (first, bytes) = (span.range.start, look.observation.bytes(&brief.setup.rules));
    let (layout, size) = (span.layout, if span.layout.in_place { LANES } else { CHUNK });
    for mut piece in span.pieces(size) {
        let range = piece.range.clone();
        let out = &mut out[(range.start - first) * bytes..(range.end - first) * bytes];
        let due = if look.restarts { ended(brief, &mut piece) } else { Default::default() };
        if due.is_empty() {
            draw(brief, piece, look.observation, walls, out);
            continue;
        }
        // The ended games must stay as they are stored, so a copy is restarted.
        SPARE.with_borrow_mut(|(headers, boards)| {
            let blocks = range.end.div_ceil(LANES) - range.start / LANES;
            let words = board_words(layout, blocks * LANES).min(piece.boards.len());
            piece.headers[..blocks * layout.header_words()].clone_into(headers);
            piece.boards[..words].clone_into(boards);
            let mut copy = Span { range, layout, headers, boards };
            restart_games(brief, &mut copy, due);
            draw(brief, copy, look.observation, walls, out);
            boards.clear();
            boards.shrink_to(KEPT_WORDS);
        });
    }
}

fn draw(brief: &Brief, mut span: Span, observation: Observation, walls: &Walls, out: &mut [u8]) {
    let rules = &*brief.setup.rules;
    let size = observation.values(rules);
    macro_rules! across_lanes {
        (|$block:ident, $slate:ident| $draw:expr) => {
            vectorized!(brief.level, simd, span => {
                let mut out = bytemuck::cast_slice_mut(out);
                for stored in span.blocks() {
                    let $block = Block::load(simd, brief, stored.header, stored.board);
                    let out = out.split_off_mut(..stored.lanes.len() * size).unwrap_or_default();
                    let $slate = Slate { out, lanes: stored.lanes, size };
                    $draw
                }
            })
        };
    }
    match (observation, observation.element(rules)) {
        (Observation::Grid, Element::I8) => {
            across_lanes!(|block, slate| block.draw_grid(slate, |number| number as i8))
        }
        (Observation::Grid, Element::I16) => {
            across_lanes!(|block, slate| block.draw_grid(slate, |number| number as i16))
        }
        (Observation::Grid, Element::I32 | Element::U8 | Element::F32) => {
            across_lanes!(|block, slate| block.draw_grid(slate, |number| number as i32))
        }
        (Observation::Planes, _) => across_lanes!(|block, slate| {
            block.draw_planes(slate, (5, 1), |part, whole| part as f32 / whole as f32)
        }),
        (Observation::PlaneBytes, _) => across_lanes!(|block, slate| {
            let scale = |part, whole| (255 * u64::from(part) / u64::from(whole)) as u8;
            block.draw_planes(slate, (1, rules.area()), scale)
        }),
        (Observation::Window(side), _) => {
            across_lanes!(|block, slate| block.draw_window(slate, side, walls))
        }
        (Observation::Features, _) => {
            across_lanes!(|block, slate| block.draw_features(slate))
        }
        (Observation::ActionMask, _) => {
            across_lanes!(|block, slate| block.draw_action_mask(slate))
        }
    }
}

impl<S: Simd> Block<'_, S> {
    /// Marks every food, at `offset` plus `stride` times its cell.
    #[inline(always)]
    fn draw_food<T: Copy + Default>(
        &self,
        slate: &mut Slate<T>,
        stride: u32,
        offset: u32,
        value: T,
    ) {
        if self.has_several_foods() {
            for lane in slate.lanes.clone() {
                for cell in food_cells(self.board.food_plane(lane)) {
                    slate.set(lane, (cell * stride + offset) as usize, value);
                }
            }
        } else {
            let lacks = self.lacks_food();
            let (cell, lacks) = (self.index(self.food()).only(!lacks), lacks.to_bitmask());
            slate.put(cell * stride + offset, |lane| {
                if lacks >> lane & 1 == 0 { value } else { T::default() }
            });
        }
    }

    #[inline(always)]
    fn draw_grid<T: Copy + Default>(&self, mut slate: Slate<T>, narrow: impl Fn(u32) -> T) {
        slate.out.fill(T::default());
        self.draw_food(&mut slate, 1, 0, narrow(u32::MAX));
        // A shorter snake waits at its head and is given wrong numbers there, so heads come last.
        let mut walk = self.walk();
        for number in 1..self.game.length.reduce_max() {
            slate.put(self.index(walk.cells), |_| narrow(number));
            walk.next(self);
        }
        let lengths = self.game.length.to_array();
        slate.put(self.index(self.head()), |lane| narrow(lengths[lane]));
    }

    /// `strides` are the distances between cells and between planes.
    #[inline(always)]
    fn draw_planes<T: Copy + Default>(
        &self,
        mut slate: Slate<T>,
        strides: (u32, u32),
        scale: impl Fn(u32, u32) -> T,
    ) {
        let ((cell, plane), one) = (strides, scale(1, 1));
        slate.out.fill(T::default());
        slate.put(self.index(self.head()) * cell + plane, |_| one);
        slate.put(self.index(self.tail()) * cell + 2 * plane, |_| one);
        self.draw_food(&mut slate, cell, 3 * plane, one);
        let (mut walk, lengths) = (self.walk(), self.game.length.to_array());
        loop {
            let (offsets, numbers) = (self.index(walk.cells) * cell, walk.number.to_array());
            slate.put(offsets, |_| one);
            slate.put(offsets + 4 * plane, |lane| scale(numbers[lane], lengths[lane]));
            if walk.next(self).is_none() {
                break;
            }
        }
    }

    #[inline(always)]
    fn draw_features(&self, slate: Slate<u8>) {
        let (head, heading, mut food) = (self.head(), self.game.heading, self.food());
        food.set(self.lacks_food(), head);
        let mut flags = self.all(8) << heading;
        for turn in 0..3 {
            flags |= self.all(1 << turn).only(self.probe((heading + turn + 3) & 3).1);
        }
        flags |= self.all(1 << 7).only(food.row.is_below(head.row))
            | self.all(1 << 8).only(head.column.is_below(food.column))
            | self.all(1 << 9).only(head.row.is_below(food.row))
            | self.all(1 << 10).only(food.column.is_below(head.column));
        draw_flags::<11>(slate, flags.to_array());
    }

    #[inline(always)]
    fn draw_action_mask(&self, slate: Slate<u8>) {
        let mut flags = self.all(0);
        for action in 0..slate.size as u32 {
            flags |= self.all(1 << action).only(!self.probe(self.direction(self.all(action))).1);
        }
        match slate.size {
            3 => draw_flags::<3>(slate, flags.to_array()),
            _ => draw_flags::<4>(slate, flags.to_array()),
        }
    }
}

/// Spreads each game's low bits over as many bytes.
#[inline(always)]
fn draw_flags<const COUNT: usize>(slate: Slate<u8>, flags: [u32; LANES]) {
    for (out, flags) in slate.out.as_chunks_mut::<COUNT>().0.iter_mut().zip(&flags[slate.lanes]) {
        for (nibble, out) in out.chunks_mut(4).enumerate() {
            let bytes = ((flags >> (4 * nibble) & 15) * 0x0020_4081) & 0x0101_0101;
            out.copy_from_slice(&bytes.to_le_bytes()[..out.len()]);
        }
    }
}
