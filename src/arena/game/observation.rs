//! What a snake can be shown of its game.

use super::{Move, Rules};
use crate::runtime::{Result, require};

/// A way to show a game from the side of each seat, as an array of `u8`.
///
/// | Plane | Holds |
/// |---|---|
/// | 0, 1 | The snake's own body, and the others: the turns until a cell is free, at most 255 |
/// | 2 | Its own head: its health |
/// | 3, 4 | The heads of snakes at least as long, and of shorter ones: their health |
/// | 5 | Food: 1 |
/// | 6 | Hazards: the entries, at most 255 |
/// | 7 | The board: 1 |
///
/// A snake that is out sees only zeros in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Observation {
    /// The planes over the whole board, as 8 × height × width, with y = 0 first.
    Planes,
    /// The planes over a square with this odd side, centred on the head and not turned. It wraps
    /// if the board does.
    Window(u32),
    /// One flag for each move: 1 unless it meets a wall, or a segment that will not move away. If
    /// no move is safe, or the snake is out, all are 1.
    ActionMask,
}

#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Plane {
    OwnBody,
    OtherBodies,
    OwnHead,
    LongHeads,
    ShortHeads,
    Food,
    Hazards,
    Board,
}

impl Plane {
    /// Those of a snake's body and of its head. It is long if the one who looks is no longer.
    #[inline]
    pub(crate) fn of_snake(is_own: bool, is_long: bool) -> (Self, Self) {
        match (is_own, is_long) {
            (true, _) => (Self::OwnBody, Self::OwnHead),
            (false, true) => (Self::OtherBodies, Self::LongHeads),
            (false, false) => (Self::OtherBodies, Self::ShortHeads),
        }
    }
}

pub(crate) const PLANES: usize = <Plane as strum::VariantArray>::VARIANTS.len();

impl Observation {
    /// The longest side of a [`Window`](Self::Window), which shows all of any board.
    pub const MAX_WINDOW: u32 = 2 * Rules::MAX_SIDE - 1;

    /// The array's shape for one seat.
    pub fn shape(self, rules: &Rules) -> Vec<usize> {
        match self {
            Self::Planes => vec![PLANES, rules.height as usize, rules.width as usize],
            Self::Window(side) => vec![PLANES, side as usize, side as usize],
            Self::ActionMask => vec![Move::ALL.len()],
        }
    }

    /// The number of values for one seat.
    pub fn values(self, rules: &Rules) -> usize {
        match self {
            Self::Planes => PLANES * rules.area(),
            Self::Window(side) => (side as usize).saturating_pow(2).saturating_mul(PLANES),
            Self::ActionMask => Move::ALL.len(),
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
}
