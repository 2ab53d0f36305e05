//! What a learner gets from a step, in either game: a typed table with a row for each game.

use std::ops::Range;

/// The type of a [`Tensor`](crate::Tensor)'s values. It prints as NumPy and PyTorch name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DataType {
    #[strum(serialize = "bool")]
    Bool,
    #[strum(serialize = "uint8")]
    U8,
    #[strum(serialize = "int8")]
    I8,
    #[strum(serialize = "int16")]
    I16,
    #[strum(serialize = "int32")]
    I32,
    #[strum(serialize = "int64")]
    I64,
    #[strum(serialize = "float32")]
    F32,
}

impl DataType {
    /// The size of one value.
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::I16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 => 8,
        }
    }
}

/// What a learner asks for. All three write the observations.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Order {
    /// Moves every game by its action.
    Step,
    /// Starts the next episode of the games whose byte of a mask is not 0.
    Reset,
    Observe,
}

/// One column.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub dtype: DataType,
    /// That of one game's part.
    pub shape: Vec<usize>,
    /// Whether only a step writes it. These come after the others.
    pub is_result: bool,
}

impl Field {
    /// Those of one game.
    pub fn bytes(&self) -> usize {
        self.shape.iter().product::<usize>() * self.dtype.bytes()
    }

    pub fn is_written(&self, order: Order) -> bool {
        order == Order::Step || !self.is_result
    }
}

/// What comes before the columns on a device. `shaders/common/table.wgsl` has its twin.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    /// The inverted index of the first action that was out of range, or 0. Until the host clears
    /// it, no step moves a game.
    pub refusal: u32,
    /// 1 once that step has written the action to `bad_action`.
    pub is_noted: u32,
    pub bad_action: i64,
    /// A game's rewards, worked out by the host.
    pub lookup: [u32; Header::LOOKUP_WORDS],
}

impl Header {
    /// So many that the columns start at a multiple of 256 bytes.
    pub const LOOKUP_WORDS: usize = 316;
}

/// The columns lie one after another, each with room for [`capacity`](Self::capacity) games.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub games: usize,
    pub fields: Vec<Field>,
}

impl Table {
    /// With this, every column starts at a multiple of 64 bytes.
    pub fn capacity(&self) -> usize {
        self.games.next_multiple_of(64)
    }

    /// The bytes of one game in the first so many columns.
    pub fn bytes_before(&self, column: usize) -> usize {
        self.fields[..column].iter().map(Field::bytes).sum()
    }

    pub fn bytes_per_game(&self) -> usize {
        self.bytes_before(self.fields.len())
    }

    /// Where a column lies on a device.
    pub fn column(&self, column: usize) -> Range<usize> {
        let start = size_of::<Header>() + self.capacity() * self.bytes_before(column);
        start..start + self.games * self.fields[column].bytes()
    }

    /// Where the columns lie that an order writes.
    pub fn written(&self, order: Order) -> Range<usize> {
        let last = self.fields.iter().rposition(|field| field.is_written(order));
        size_of::<Header>()..last.map_or(size_of::<Header>(), |last| self.column(last).end)
    }
}
