//! A block of games, one to a lane.

use super::codes::Codes;
use super::context::{Constants, Context};
use super::span::{Stored, fields, line_of};
use crate::runtime::simd::{Lanes, Mask, PARTS, SimdMask, Vectors};
use crate::snake::game::Status;
use crate::snake::packed::{Field, Header};

/// A cell in each lane.
#[derive(Clone, Copy)]
pub(super) struct Cells<V: Vectors> {
    pub row: Lanes<V>,
    pub column: Lanes<V>,
}

impl<V: Vectors> Cells<V> {
    /// `other` inside `mask`.
    #[inline(always)]
    pub fn but(self, mask: Mask<V>, other: Self) -> Self {
        Self { row: self.row.but(mask, other.row), column: self.column.but(mask, other.column) }
    }

    #[inline(always)]
    pub fn is(self, other: Self) -> Mask<V> {
        self.row.is(other.row) & self.column.is(other.column)
    }
}

/// The fields of the headers stay in their lines until they are asked for, because a processor has
/// too few registers to hold them all.
pub(super) struct Block<'a, V: Vectors> {
    pub simd: V,
    pub constants: &'a Constants,
    pub codes: Codes<'a, V>,
    header: &'a mut [V::Digit],
}

impl<'a, V: Vectors> Block<'a, V> {
    pub const AT: &'static Header<Field> = fields::<V>();

    #[inline(always)]
    pub fn new(context: &'a Context<V>, Stored { header, codes, .. }: Stored<'a, V>) -> Self {
        Self { simd: context.simd, constants: &context.constants, codes, header }
    }

    #[inline(always)]
    pub fn all(&self, value: u32) -> Lanes<V> {
        Lanes::all(self.simd, value)
    }

    /// A field, or its lowest digit if it has several.
    #[inline(always)]
    pub fn get(&self, field: Field) -> Lanes<V> {
        self.digit(field, 0)
    }

    #[inline(always)]
    pub fn digits(&self, field: Field) -> [Lanes<V>; PARTS] {
        [self.digit(field, 0), self.digit(field, 1), self.digit(field, 2), self.digit(field, 3)]
    }

    #[inline(always)]
    fn digit(&self, field: Field, at: u32) -> Lanes<V> {
        let (line, shift) = line_of::<V>(field);
        match field.mask().unbounded_shr(at * V::BITS) {
            0 => self.all(0),
            bits => Lanes::load(self.simd, self.header, line + at as usize) >> shift & bits,
        }
    }

    /// Sets a field inside `mask`, to a value that fits it in every lane. Higher digits become 0.
    #[inline(always)]
    pub fn set(&mut self, field: Field, mask: Mask<V>, value: Lanes<V>) {
        let (first, shift) = line_of::<V>(field);
        for at in 0..field.bits.div_ceil(V::BITS) {
            let (line, bits) = (first + at as usize, field.mask() >> (at * V::BITS) << shift);
            let old = Lanes::load(self.simd, self.header, line);
            let new = if at == 0 { value.times(1 << shift) } else { self.all(0) };
            (old ^ ((old ^ new) & bits).only(mask)).store(self.header, line);
        }
    }

    /// Sets two fields at once, of which the column's follows the row's.
    #[inline(always)]
    pub fn set_cells(&mut self, [row, column]: [Field; 2], mask: Mask<V>, cells: Cells<V>) {
        debug_assert_eq!((row.word, row.shift + row.bits), (column.word, column.shift));
        let both = Field { bits: row.bits + column.bits, ..row };
        self.set(both, mask, cells.row | cells.column.times(1 << row.bits));
    }

    /// Adds 1 inside `mask` to a field that starts at a digit, and has room for it.
    #[inline(always)]
    pub fn count(&mut self, field: Field, mut mask: Mask<V>) {
        let (first, digits) = (line_of::<V>(field).0, field.bits.div_ceil(V::BITS) as usize);
        for line in first..first + digits {
            if digits > 2 && line == first + 1 && !mask.any_true() {
                return;
            }
            let digit = Lanes::load(self.simd, self.header, line).counting(mask);
            digit.store(self.header, line);
            mask &= digit.is(0);
        }
    }

    /// The lanes of `mask` in which a field equals `value`, which fits it.
    #[inline(always)]
    pub fn reaches(&self, field: Field, mut mask: Mask<V>, value: u32) -> Mask<V> {
        for at in 0..field.bits.div_ceil(V::BITS) {
            if at == 1 && !mask.any_true() {
                break;
            }
            mask &= self.digit(field, at).is(value >> (at * V::BITS));
        }
        mask
    }

    #[inline(always)]
    pub fn head(&self) -> Cells<V> {
        Cells { row: self.get(Self::AT.head_row), column: self.get(Self::AT.head_column) }
    }

    #[inline(always)]
    pub fn tail(&self) -> Cells<V> {
        Cells { row: self.get(Self::AT.tail_row), column: self.get(Self::AT.tail_column) }
    }

    #[inline(always)]
    pub fn food(&self) -> Cells<V> {
        Cells { row: self.get(Self::AT.food_row), column: self.get(Self::AT.food_column) }
    }

    /// The food, or the head where there is none, so that it is always on the board.
    #[inline(always)]
    pub fn food_or_head(&self) -> Cells<V> {
        self.food().but(self.lacks_food(), self.head())
    }

    #[inline(always)]
    pub fn heading(&self) -> Lanes<V> {
        self.get(Self::AT.heading)
    }

    #[inline(always)]
    pub fn status(&self) -> Lanes<V> {
        self.get(Self::AT.status)
    }

    /// The cells of the body behind the head. Unlike the length, this always fits a digit.
    #[inline(always)]
    pub fn behind(&self) -> Lanes<V> {
        self.get(Self::AT.length) - 1
    }

    #[inline(always)]
    pub fn lacks_food(&self) -> Mask<V> {
        self.food().row.is(self.constants.height)
    }

    #[inline(always)]
    pub fn has_ended(&self) -> Mask<V> {
        !self.status().is(Status::Alive as u32)
    }

    /// The index of cells that are on the board.
    #[inline(always)]
    pub fn index(&self, cells: Cells<V>) -> Lanes<V> {
        cells.row.times(self.constants.width) + cells.column
    }
}
