//! What a learner can be shown of a game.

use crate::runtime::{Result, require};
use crate::snake::game::Rules;

/// A way to show a game as an array. Fill one with [`Batch::observe`](crate::Batch::observe).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumIter)]
#[non_exhaustive]
pub enum Observation {
    /// The integer [`Grid`](crate::Grid), in the smallest signed type that holds the area.
    Grid,
    /// Height × width × 5 `f32`: body, head, tail, food, and the body's number over its length.
    /// Rules with levels have a sixth plane, of walls.
    Planes,
    /// The same planes as 5 × height × width `u8`, scaled to 255 and rounded down.
    PlaneBytes,
    /// A square of `i8` with this odd side, centred on the head and turned so that it faces up:
    /// 0 is empty, −1 food, 1 body and 2 a wall or beyond one.
    Window(u32),
    /// Eleven `u8` flags: danger left, straight, right; heading up, right, down, left; food above,
    /// to the right, below, to the left.
    Features,
    /// One `u8` for each action: 1 unless it would kill.
    ActionMask,
    /// Eight `i32`: the row and column of the head, of the tail and of the food, then the heading
    /// and the length. The food is the one that policies are shown, or −1, −1 if there is none.
    Positions,
}

/// The type of an observation's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Element {
    /// `u8`
    U8,
    /// `i8`
    I8,
    /// `i16`
    I16,
    /// `i32`
    I32,
    /// `f32`
    F32,
}

impl Element {
    /// The size of one value.
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::I16 => 2,
            Self::I32 | Self::F32 => 4,
        }
    }
}

/// A Rust type that observations are made of: `u8`, `i8`, `i16`, `i32` or `f32`.
pub trait Value: sealed::Sealed {
    /// Which one it is.
    const ELEMENT: Element;
}

mod sealed {
    pub trait Sealed: bytemuck::Pod {}
}

macro_rules! values {
    ($($type:ty: $element:ident),+) => {$(
        impl sealed::Sealed for $type {}
        impl Value for $type {
            const ELEMENT: Element = Element::$element;
        }
    )+};
}
values!(u8: U8, i8: I8, i16: I16, i32: I32, f32: F32);

impl Rules {
    pub(crate) fn planes(&self) -> usize {
        5 + usize::from(self.has_levels())
    }
}

impl Observation {
    /// The longest side of a [`Window`](Self::Window).
    pub const MAX_WINDOW: u32 = 63;

    /// The array's shape for one game.
    pub fn shape(self, rules: &Rules) -> Vec<usize> {
        let (height, width) = (rules.height as usize, rules.width as usize);
        match self {
            Self::Grid => vec![height, width],
            Self::Planes => vec![height, width, rules.planes()],
            Self::PlaneBytes => vec![rules.planes(), height, width],
            Self::Window(side) => vec![side as usize; 2],
            Self::Features | Self::ActionMask | Self::Positions => vec![self.values(rules)],
        }
    }

    /// The number of values for one game.
    pub fn values(self, rules: &Rules) -> usize {
        match self {
            Self::Grid => rules.area() as usize,
            Self::Planes | Self::PlaneBytes => rules.planes() * rules.area() as usize,
            Self::Window(side) => (side as usize).saturating_pow(2),
            Self::Features => 11,
            Self::Positions => 8,
            Self::ActionMask => rules.action_count().into(),
        }
    }

    /// The type of the values.
    pub fn element(self, rules: &Rules) -> Element {
        match self {
            Self::Grid if rules.area() <= i8::MAX as u32 => Element::I8,
            Self::Grid if rules.area() <= i16::MAX as u32 => Element::I16,
            Self::Grid | Self::Positions => Element::I32,
            Self::Planes => Element::F32,
            Self::Window(_) => Element::I8,
            Self::PlaneBytes | Self::Features | Self::ActionMask => Element::U8,
        }
    }

    /// Checks that this observation can be made. Observing does this too.
    pub fn validate(self) -> Result<()> {
        if let Self::Window(side) = self {
            require!(
                side % 2 == 1 && side <= Self::MAX_WINDOW,
                "a window of side {side} cannot be made: give an odd side from 1 to {}",
                Self::MAX_WINDOW
            );
        }
        Ok(())
    }

    /// Checks that `bytes`, seen as values of type `held`, suit this observation of `games`.
    pub(crate) fn check_buffer(
        self,
        rules: &Rules,
        games: usize,
        held: Element,
        bytes: &[u8],
    ) -> Result<()> {
        self.validate()?;
        let (element, values) = (self.element(rules), self.values(rules));
        require!(
            element == held,
            "this observation is made of {element}, but the buffer holds {held}"
        );
        require!(
            games.checked_mul(values * element.bytes()) == Some(bytes.len()),
            "{games} games of {values} values each do not match a buffer of {} values",
            bytes.len() / element.bytes()
        );
        Ok(())
    }

    pub(crate) fn bytes(self, rules: &Rules) -> usize {
        self.values(rules) * self.element(rules).bytes()
    }
}
