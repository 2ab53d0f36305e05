//! Where each field of a game's header lies. The shaders are given these same tables.

/// A run of bits in one word. A field of 0 bits is not stored, and reads as 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
}

impl Field {
    const NONE: Self = Self::at(0, 0, 0);

    const fn at(word: usize, shift: u32, bits: u32) -> Self {
        assert!(shift < 32 && shift + bits <= 32);
        Self { word, shift, bits }
    }

    pub const fn mask(self) -> u32 {
        ((1u64 << self.bits) - 1) as u32
    }
}

macro_rules! header {
    ($($(#[$doc:meta])* $name:ident: $compact:expr, $wide:expr;)+) => {
        /// A game's header: one game's numbers, a vector of them, or where they are stored.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct Header<T> { $($(#[$doc])* pub $name: T,)+ }

        /// Four words, for sides up to 16. The `cpu` engine works on their bytes, so a field lies
        /// within one byte or starts at one.
        pub(crate) const COMPACT: Header<Field> = Header { $($name: $compact,)+ };
        /// Eleven words, for any rules.
        pub(crate) const WIDE: Header<Field> = Header { $($name: $wide,)+ };

        impl<T: Copy> Header<T> {
            #[inline(always)]
            pub fn map<U>(&self, mut map: impl FnMut(T) -> U) -> Header<U> {
                Header { $($name: map(self.$name),)+ }
            }
        }

        impl Header<Field> {
            pub fn named(&self) -> impl Iterator<Item = (&'static str, Field)> {
                [$((stringify!($name), self.$name),)+].into_iter()
            }

            #[inline(always)]
            pub fn write<T: Copy>(&self, header: &Header<T>, mut write: impl FnMut(Field, T)) {
                $(if self.$name.bits > 0 {
                    write(self.$name, header.$name);
                })+
            }
        }
    };
}

header! {
    head_row: Field::at(0, 0, 4), Field::at(0, 0, 14);
    head_column: Field::at(0, 4, 4), Field::at(0, 14, 14);
    heading: Field::at(0, 30, 2), Field::at(0, 28, 2);
    tail_row: Field::at(0, 8, 4), Field::at(1, 0, 14);
    tail_column: Field::at(0, 12, 4), Field::at(1, 14, 14);
    /// The heading before the turn that the tail's cell holds.
    tail_heading: Field::at(1, 29, 2), Field::at(1, 28, 2);
    /// The target food. With none, the row is the board's height and the column 0.
    food_row: Field::at(0, 25, 5), Field::at(2, 0, 14);
    food_column: Field::at(1, 9, 4), Field::at(2, 14, 14);
    status: Field::at(1, 13, 3), Field::at(2, 29, 3);
    owes_growth: Field::at(1, 31, 1), Field::at(2, 28, 1);
    length: Field::at(0, 16, 9), Field::at(3, 0, 32);
    score: Field::at(1, 0, 9), Field::at(4, 0, 32);
    hunger: Field::at(1, 16, 13), Field::at(5, 0, 32);
    steps: Field::at(2, 0, 32), Field::at(6, 0, 32);
    episode: Field::at(3, 0, 32), Field::at(7, 0, 32);
    /// The foods on the board, where the rules have several.
    foods: Field::NONE, Field::at(8, 0, 32);
    /// With `rank`, where a shader carries on with a respawn that outlasted its dispatch.
    cursor: Field::NONE, Field::at(9, 0, 32);
    rank: Field::NONE, Field::at(10, 0, 32);
}

pub(crate) const COMPACT_WORDS: usize = COMPACT.episode.word + 1;
pub(crate) const WIDE_WORDS: usize = WIDE.rank.word + 1;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_fields_share_a_bit() {
        for (fields, words) in [(COMPACT, COMPACT_WORDS), (WIDE, WIDE_WORDS)] {
            let mut taken = vec![0; words];
            for (name, field) in fields.named() {
                assert_eq!(taken[field.word] & field.mask() << field.shift, 0, "{name}");
                taken[field.word] |= field.mask() << field.shift;
            }
        }
    }
}
