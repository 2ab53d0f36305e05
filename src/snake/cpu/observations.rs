//! The observations, across lanes: the twin of `shaders/snake/observations/`.

use super::block::Block;
use super::context::Context;
use super::frames::Frames;
use super::span::Span;
use super::trace::{Trace, Transitions};
use super::walk::Walk;
use super::walls::Walls;
use crate::runtime::simd::{Vectors, vectorized};
use crate::snake::game::{Actions, Element, Grid, Observation, Turn};
use crate::snake::packed::food_cells;

/// What is worked out once for an observation, when it is first asked for.
#[derive(Default)]
pub(super) struct Tables {
    walls: Walls,
    transitions: Option<Box<Transitions>>,
}

impl Tables {
    pub fn prepare<V: Vectors>(&mut self, context: &Context<V>, observation: Observation) {
        if let Observation::Window(side) = observation {
            self.walls.prepare(&context.constants, side);
        } else if V::IS_NARROW && observation == Observation::Grid {
            self.transitions.get_or_insert_with(|| Transitions::new(&context.setup.rules));
        }
    }
}

/// Draws the games of `span` as they are stored.
pub(super) fn draw<V: Vectors>(
    context: &Context<V>,
    span: &mut Span<V>,
    observation: Observation,
    tables: &Tables,
    out: &mut [u8],
) {
    let rules = &*context.setup.rules;
    let (size, slots) = (observation.values(rules), span.slots());
    macro_rules! across_lanes {
        (|$block:ident, $frames:ident $(, $scratch:ident)?| $draw:expr) => {
            vectorized!(context.simd => {
                let mut out = bytemuck::cast_slice_mut(out);
                $(let $scratch = &mut None;)?
                for stored in span.blocks() {
                    let first = stored.number * V::LANES;
                    let lanes = slots.start.saturating_sub(first)..V::LANES.min(slots.end - first);
                    let out = out.split_off_mut(..lanes.len() * size).unwrap_or_default();
                    let ($block, $frames) = (Block::new(context, stored), Frames::new(context.simd, lanes, size, out));
                    $draw
                }
            })
        };
    }
    match observation {
        Observation::Grid => match observation.element(rules) {
            Element::I8 => {
                across_lanes!(|block, frames, trace| block.draw_grid(
                    frames,
                    tables,
                    trace,
                    |number| number as i8
                ))
            }
            Element::I16 => {
                across_lanes!(|block, frames, trace| block.draw_grid(
                    frames,
                    tables,
                    trace,
                    |number| number as i16
                ))
            }
            Element::I32 => {
                across_lanes!(|block, frames, trace| block.draw_grid(
                    frames,
                    tables,
                    trace,
                    |number| number as i32
                ))
            }
            Element::U8 | Element::F32 => unreachable!("a grid is made of signed integers"),
        },
        Observation::Planes => across_lanes!(|block, frames| {
            block.draw_planes(frames, (rules.planes(), 1), |part, whole| part as f32 / whole as f32)
        }),
        Observation::PlaneBytes => across_lanes!(|block, frames| {
            let scale = |part, whole| (255 * u64::from(part) / u64::from(whole)) as u8;
            block.draw_planes(frames, (1, rules.area() as usize), scale)
        }),
        Observation::Window(side) => {
            across_lanes!(|block, frames, crop| block.draw_window(
                frames,
                side,
                &tables.walls,
                crop
            ))
        }
        Observation::Features => across_lanes!(|block, frames| block.draw_features(frames)),
        Observation::ActionMask => across_lanes!(|block, frames| block.draw_action_mask(frames)),
        Observation::Positions => across_lanes!(|block, frames| block.draw_positions(frames)),
    }
}

impl<V: Vectors> Block<'_, V> {
    /// Marks each of several foods, at `offset` plus `stride` times its cell.
    #[inline(always)]
    fn draw_foods<T: Copy + Default>(
        &self,
        frames: &mut Frames<V, T>,
        stride: usize,
        offset: usize,
        value: T,
    ) {
        if self.codes.has_several_foods() {
            for (lane, values) in frames.games() {
                for cell in food_cells(self.codes.food_plane(lane)) {
                    values[cell as usize * stride + offset] = value;
                }
            }
        }
    }

    #[inline(always)]
    fn draw_grid<T: Copy + Default>(
        &self,
        mut frames: Frames<V, T>,
        tables: &Tables,
        trace: &mut Option<Trace<V>>,
        element: impl Fn(u32) -> T,
    ) {
        let (head, tail) = (self.index(self.head()).each(), self.index(self.tail()).each());
        let (food, behind) = (self.index(self.food_or_head()).each(), self.behind().each());
        frames.clear();
        self.draw_walls(&mut frames, 1, 0, element(Grid::WALL as u32));
        self.draw_foods(&mut frames, 1, 0, element(u32::MAX));
        if let Some(transitions) = &tables.transitions
            && Trace::pays(self, &frames)
        {
            let trace = trace.get_or_insert_with(
                #[inline(always)]
                || Trace::new(self.simd),
            );
            return trace.draw(self, transitions, frames, element);
        }
        frames.put_all(
            #[inline(always)]
            |lane| {
                [
                    (food(lane) as usize, element(u32::MAX)),
                    (tail(lane) as usize, element(1)),
                    (head(lane) as usize, element(behind(lane) + 1)),
                ]
            },
        );
        let mut walk = Walk::from_tail(self, frames.mask);
        while walk.next(self) {
            let (cell, number) = (walk.index.each(), element(walk.number));
            frames.put(walk.mask, |lane| (cell(lane) as usize, number));
        }
    }

    /// `cell` and `plane` are the distances between cells and between planes.
    #[inline(always)]
    fn draw_planes<T: Copy + Default>(
        &self,
        mut frames: Frames<V, T>,
        (cell, plane): (usize, usize),
        scale: impl Fn(u32, u32) -> T,
    ) {
        let (one, behind) = (scale(1, 1), self.behind().each());
        let [body, head, tail, food, order, wall] = [0, 1, 2, 3, 4, 5].map(|number| number * plane);
        let (heads, tails) = (self.index(self.head()).each(), self.index(self.tail()).each());
        let foods = self.index(self.food_or_head()).each();
        frames.clear();
        self.draw_walls(&mut frames, cell, wall, one);
        self.draw_foods(&mut frames, cell, food, one);
        frames.put(frames.mask & !self.lacks_food(), |lane| {
            (foods(lane) as usize * cell + food, one)
        });
        frames.put_all(
            #[inline(always)]
            |lane| {
                let (first, last) = (tails(lane) as usize * cell, heads(lane) as usize * cell);
                [(first + tail, one), (last + body, one), (last + head, one), (last + order, one)]
            },
        );
        let mut walk = Walk::new(self, frames.mask);
        while walk.next(self) {
            let (index, number) = (walk.index.each(), walk.number);
            frames.put(walk.mask, |lane| (index(lane) as usize * cell + body, one));
            frames.put(walk.mask, |lane| {
                (index(lane) as usize * cell + order, scale(number, behind(lane) + 1))
            });
        }
    }

    #[inline(always)]
    fn draw_features(&self, mut frames: Frames<V, u8>) {
        let (head, food) = (self.head(), self.food_or_head());
        let mut dangers = self.all(0);
        for turn in 0..Turn::ALL.len() as u32 {
            dangers =
                dangers | self.all(1 << turn).only(self.probe((self.heading() + turn + 3) & 3).1);
        }
        let sides = self.all(1).only(food.row.is_below(head.row))
            | self.all(2).only(head.column.is_below(food.column))
            | self.all(4).only(head.row.is_below(food.row))
            | self.all(8).only(food.column.is_below(head.column));
        let (dangers, heading, sides) = (dangers.each(), self.heading().each(), sides.each());
        for (lane, values) in frames.games() {
            values[..4].copy_from_slice(&flags(dangers(lane)));
            values[3..7].copy_from_slice(&flags(1 << heading(lane)));
            values[7..11].copy_from_slice(&flags(sides(lane)));
        }
    }

    #[inline(always)]
    fn draw_positions(&self, mut frames: Frames<V, i32>) {
        let (head, tail, food) = (self.head(), self.tail(), self.food());
        let (head, tail) =
            ([head.row.each(), head.column.each()], [tail.row.each(), tail.column.each()]);
        let (food_row, food_column) = (food.row.each(), food.column.each());
        let (heading, behind) = (self.heading().each(), self.behind().each());
        for (lane, values) in frames.games() {
            let no_food = -i32::from(food_row(lane) == self.constants.height);
            values[..8].copy_from_slice(&[
                head[0](lane) as i32,
                head[1](lane) as i32,
                tail[0](lane) as i32,
                tail[1](lane) as i32,
                food_row(lane) as i32 | no_food,
                food_column(lane) as i32 | no_food,
                heading(lane) as i32,
                behind(lane) as i32 + 1,
            ]);
        }
    }

    #[inline(always)]
    fn draw_action_mask(&self, frames: Frames<V, u8>) {
        let mut bits = self.all(0);
        for action in 0..frames.size as u32 {
            bits =
                bits | self.all(1 << action).only(!self.probe(self.direction(self.all(action))).1);
        }
        let bits = bits.to_array();
        let bits = bits.as_ref()[frames.lanes].iter().map(|&bits| flags(bits.into()));
        // A copy of a known length needs no call.
        match self.constants.actions {
            Actions::Absolute => frames
                .out
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(bits)
                .for_each(|(out, flags)| *out = flags),
            Actions::Relative => frames
                .out
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(bits)
                .for_each(|(out, [a, b, c, _])| *out = [a, b, c]),
        }
    }
}

/// Spreads four bits over as many bytes.
#[inline(always)]
fn flags(bits: u32) -> [u8; 4] {
    ((bits * 0x0020_4081) & 0x0101_0101).to_le_bytes()
}
