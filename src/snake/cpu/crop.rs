//! Crops windows from whole narrow boards, at a cost that does not depend on what is on them.
//!
//! Each lane slides its board until the head is at the same place in all of them. From there on, a
//! cell of the window is one vector. Until it is drawn, a value takes 2 bits, as a code does.

use super::block::Block;
use super::frames::{Frames, PIECE};
use super::walls::{BODY, WALL};
use crate::runtime::simd::{Lanes, MOST_LANES, SQUARE, SimdMask, Square, Vectors, unpack};

// A smaller window is quicker to look up, and a larger one has more cells than any board.
const MIN_SIDE: usize = 5;
const MAX_SIDE: usize = 15;
const MAX_CELLS: usize = 256;
const _: () = assert!(BODY == 0b01 && WALL == 0b10);
const CELLS_PER_BYTE: usize = 4;
/// The cells from a window's first to its last in a board's order, with a row more at each end.
const MAX_REGION: usize = (MAX_SIDE + 3) * 16;

/// Room to crop in, which is too large to clear for every block.
pub(super) struct Crop<V: Vectors> {
    /// The board with a margin at each end, four cells to a byte.
    board: [Lanes<V>; (MAX_CELLS + MAX_REGION) / CELLS_PER_BYTE + 2],
    /// The cells around the head, as far apart as on the board.
    region: [Lanes<V>; MAX_REGION],
    window: [Lanes<V>; MAX_CELLS],
}

impl<V: Vectors> Crop<V> {
    /// Whether cropping is possible, and quicker than marking each cell of the bodies and walls.
    #[inline(always)]
    pub fn pays(block: &Block<V>, side: u32, frames: &Frames<V, i8>) -> bool {
        if !V::IS_NARROW || !(MIN_SIDE..=MAX_SIDE).contains(&(side as usize)) {
            return false;
        }
        let (constants, behind) = (block.constants, block.behind());
        // A torus is repeated in whole bytes, and once on each side.
        let repeats = (constants.area() as usize).is_multiple_of(CELLS_PER_BYTE)
            && side / 2 < constants.width.min(constants.height);
        // Measured in steps of a walk. A wall costs more, since each lane's lies elsewhere.
        let marking = behind.min(128) + (block.taken() - behind).min(16).times(4);
        let cropping = block.all(8 + side * side / 12);
        (repeats || !constants.wraps())
            && 2 * frames.lanes.len() > V::LANES
            && (frames.mask & cropping.is_below(marking)).any_true()
    }

    #[inline(always)]
    pub fn new(simd: V) -> Self {
        let zero = Lanes::all(simd, 0);
        Self { board: [zero; _], region: [zero; _], window: [zero; _] }
    }

    /// Draws all but the food.
    #[inline(always)]
    pub fn draw(&mut self, block: &Block<V>, side: u32, frames: &mut Frames<V, i8>) {
        let (side, width) = (side as usize, block.constants.width as usize);
        let corner = side / 2 * (width + 1);
        let reach = corner + usize::from(block.constants.wraps()) * width;
        let margin = reach.div_ceil(CELLS_PER_BYTE);
        self.load(block, margin);
        self.slide(block, margin + reach / CELLS_PER_BYTE + 1);
        self.cut(block, side, margin * CELLS_PER_BYTE - corner);
        self.turn(block, side);
        self.store(block.simd, frames);
    }

    /// Puts the board after `margin` bytes, with the low bit of a cell for a body and the high one
    /// for a wall. Only a torus needs to fill its margins.
    #[inline(always)]
    fn load(&mut self, block: &Block<V>, margin: usize) {
        let bytes = (block.constants.area() as usize).div_ceil(CELLS_PER_BYTE);
        for (at, cells) in self.board[margin..][..bytes].iter_mut().enumerate() {
            let codes = Lanes::load(block.simd, block.codes.digits, at);
            *cells = (codes | codes >> 1) & 0x55;
        }
        if block.has_levels() {
            for (at, pair) in (0..).zip(self.board[margin..][..bytes + 1].as_chunks_mut::<2>().0) {
                let walls = block.wall_digit(at);
                for (cells, bits) in pair.iter_mut().zip([walls & 15, walls >> 4]) {
                    let bits = (bits | bits.times(4)) & 0x33;
                    *cells = *cells | (bits.times(2) | bits.times(4)) & 0xaa;
                }
            }
        }
        if block.constants.wraps() {
            for at in 0..margin {
                self.board[margin - 1 - at] = self.board[margin - 1 - at + bytes];
                self.board[margin + bytes + at] = self.board[margin + at];
            }
        }
    }

    /// A barrel shifter: moves each board back by its head's index, two bits of that at a time, and
    /// unpacks the first `bytes`.
    #[inline(always)]
    fn slide(&mut self, block: &Block<V>, bytes: usize) {
        let (head, bytes) = (block.index(block.head()), bytes.min(MAX_REGION / CELLS_PER_BYTE));
        let [_, low, middle, high] = head.unpacked();
        if block.constants.area() as usize > 16 * CELLS_PER_BYTE {
            self.slide_by(high, 16, bytes);
        }
        self.slide_by(middle, 4, bytes);
        self.slide_by(low, 1, bytes);
        let (by_one, by_two) = (head.has(1), head.has(2));
        let region = self.region.as_chunks_mut::<CELLS_PER_BYTE>().0;
        for (cells, pair) in region[..bytes].iter_mut().zip(self.board.windows(2)) {
            let low = pair[0].but(by_two, pair[0] >> 4 | pair[1] << 4);
            let high = pair[1].but(by_two, pair[1] >> 4);
            *cells = low.but(by_one, low >> 2 | high << 6).unpacked();
        }
    }

    /// Moves each board back by 0 to 3 `strides`, as far as the shorter strides will then read.
    #[inline(always)]
    fn slide_by(&mut self, strides: Lanes<V>, stride: usize, bytes: usize) {
        let (board, is) =
            (&mut self.board, [strides.is(0), strides.is(1), strides.is(2), strides.is(3)]);
        for at in 0..bytes + stride {
            board[at] = board[at].only(is[0])
                | board[at + stride].only(is[1])
                | board[at + 2 * stride].only(is[2])
                | board[at + 3 * stride].only(is[3]);
        }
    }

    /// Takes the window that begins at `first` in the region, and mends what is over an edge.
    #[inline(always)]
    fn cut(&mut self, block: &Block<V>, side: usize, first: usize) {
        let (head, constants, reach) = (block.head(), block.constants, side as u32 / 2);
        let (width, mut columns) = (constants.width as usize, [block.all(0); MAX_SIDE]);
        // The bits of a wall where a column is over an edge, or on a torus all bits.
        let bits = block.all(if constants.wraps() { u32::MAX } else { WALL as u32 });
        for (along, beyond) in (0..).zip(&mut columns[..side]) {
            *beyond = bits.only(!(head.column + along - reach).is_below(constants.width));
        }
        for row in 0..side {
            let (values, first) = (&mut self.window[row * side..][..side], first + row * width);
            let cells = values.iter_mut().zip(&self.region[first..][..side]).zip(&columns);
            if constants.wraps() {
                // Over the left edge lies the row above, and over the right one the row below.
                let (below, above) = (&self.region[first + width..], &self.region[first - width..]);
                for (column, ((value, &cell), &beyond)) in cells.enumerate() {
                    let wrapped = if column < side / 2 { below[column] } else { above[column] };
                    *value = cell ^ (cell ^ wrapped) & beyond;
                }
            } else {
                let wall = bits.only(!(head.row + row as u32 - reach).is_below(constants.height));
                for ((value, &cell), &beyond) in cells {
                    *value = cell.max(wall | beyond);
                }
            }
        }
        self.window[side * side / 2] = block.all(BODY as u32);
    }

    /// Turns each window to its heading, which swaps cells in fours.
    #[inline(always)]
    fn turn(&mut self, block: &Block<V>, side: usize) {
        let (is_level, is_flipped) = (block.heading().has(1), block.heading().has(2));
        let (window, last) = (&mut self.window, side * side - 1);
        for row in 0..side / 2 {
            for column in 0..=side / 2 {
                let (up, right) = (row * side + column, column * side + side - 1 - row);
                let [up, right, down, left] =
                    [up, right, last - up, last - right].map(|at| at % MAX_CELLS);
                let [a, b, c, d] = [window[up], window[right], window[down], window[left]];
                let [a, b, c, d] = [
                    a.but(is_level, b),
                    b.but(is_level, c),
                    c.but(is_level, d),
                    d.but(is_level, a),
                ];
                let (ac, bd) = ((a ^ c).only(is_flipped), (b ^ d).only(is_flipped));
                [window[up], window[right], window[down], window[left]] =
                    [a ^ ac, b ^ bd, c ^ ac, d ^ bd];
            }
        }
    }

    /// Transposes the windows while they are packed, which takes a quarter of the shuffles.
    #[inline(always)]
    fn store(&self, simd: V, frames: &mut Frames<V, i8>) {
        let pieces = &self.window.as_chunks::<PIECE>().0[..frames.size.div_ceil(PIECE)];
        let (mut packed, mut games) =
            ([V::Digit::from(0); SQUARE * MOST_LANES], [[0; SQUARE]; MOST_LANES]);
        for (piece, values) in pieces.iter().enumerate().rev() {
            for at in 0..SQUARE {
                let quarters = values[at]
                    | values[at + SQUARE].times(4)
                    | values[at + 2 * SQUARE].times(16)
                    | values[at + 3 * SQUARE].times(64);
                quarters.store(&mut packed, at);
            }
            let (lines, squares) = (bytemuck::cast_slice(&packed), V::LANES / SQUARE);
            for square in 0..squares {
                Square::load(simd, |line| lines[line * squares + square])
                    .transposed()
                    .store(&mut games[square * SQUARE..], 1);
            }
            frames.put_piece(
                piece,
                #[inline(always)]
                |lane| bytemuck::cast(unpack(simd, games[lane])),
            );
        }
    }
}
