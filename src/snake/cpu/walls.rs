//! The walls in a window, from pictures that are drawn once.

use super::block::Block;
use super::context::Constants;
use super::frames::{Frames, PIECE};
use crate::runtime::simd::{Lanes, Vectors};
use crate::snake::game::{Direction, Observation};

pub(super) const BODY: i8 = 1;
pub(super) const WALL: i8 = 2;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Piece([i8; PIECE]);

/// The same piece of every picture for one axis, by the head's band along it and then by its
/// heading. All the rows, or columns, that show the same walls are one band.
type Pieces = [Piece; 256];
const _: () = assert!(Observation::MAX_WINDOW as usize * Direction::ALL.len() <= 256);

/// For each side of window, pictures of the head and of the walls at both ends of an axis. Any
/// window starts as one for the rows merged with one for the columns.
#[derive(Default)]
pub(super) struct Walls(Vec<Vec<[Pieces; 2]>>);

/// The offset on the board, in rows and columns, of a window's value under each heading.
fn offsets(side: u32, value: u32) -> [[i32; 2]; Direction::ALL.len()] {
    let [down, across] = [value / side, value % side].map(|along| along as i32 - side as i32 / 2);
    [[down, across], [across, -down], [-down, -across], [-across, down]]
}

#[inline(always)]
fn band<V: Vectors>(block: &Block<V>, along: Lanes<V>, cells: u32, reach: u32) -> Lanes<V> {
    along.min(reach) + reach - (block.all(cells - 1) - along).min(reach)
}

impl Walls {
    pub fn prepare(&mut self, constants: &Constants, side: u32) {
        self.0.resize_with(self.0.len().max(side as usize + 1), Vec::new);
        let (pictures, reach) = (&mut self.0[side as usize], side / 2);
        if constants.wraps() || !pictures.is_empty() {
            return;
        }
        pictures.resize(((side * side) as usize).div_ceil(PIECE), [[Piece([0; PIECE]); 256]; 2]);
        for (axis, cells) in [constants.height, constants.width].into_iter().enumerate() {
            for along in (0..cells).filter(|&along| along <= reach || cells - along <= reach) {
                let band = along.min(reach) + reach - (cells - 1 - along).min(reach);
                for value in 0..(side * side) as usize {
                    for (picture, offset) in (band as usize * 4..).zip(offsets(side, value as u32))
                    {
                        let is_beyond = along.wrapping_add_signed(offset[axis]) >= cells;
                        pictures[value / PIECE][axis][picture].0[value % PIECE] =
                            WALL * i8::from(is_beyond) + BODY * i8::from(offset == [0, 0]);
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub fn draw<V: Vectors>(&self, block: &Block<V>, side: u32, frames: &mut Frames<V, i8>) {
        let (head, heading, constants) = (block.head(), block.heading(), block.constants);
        let row = (band(block, head.row, constants.height, side / 2).times(4) + heading).each();
        let column =
            (band(block, head.column, constants.width, side / 2).times(4) + heading).each();
        for (piece, [by_row, by_column]) in self.0[side as usize].iter().enumerate().rev() {
            frames.put_piece(
                piece,
                #[inline(always)]
                |lane| {
                    let mut merged = by_row[row(lane) as usize % 256].0;
                    let other = &by_column[column(lane) as usize % 256].0;
                    merged.iter_mut().zip(other).for_each(|(to, from)| *to |= from);
                    merged
                },
            );
        }
    }
}
