//! The values that each rule can take.

use super::Cell;
use crate::runtime::named::named_option;
use serde::{Deserialize, Serialize};

named_option! {
    /// What happens at the edge of the board.
    Edges {
        /// Leaving the board kills.
        Walls,
        /// The snake comes out on the other side.
        Wrap,
    }
}

named_option! {
    /// What an action's number means.
    Actions {
        /// 0 up, 1 right, 2 down, 3 left.
        Absolute,
        /// 0 left, 1 straight, 2 right.
        Relative,
    }
}

named_option! {
    /// Whether the head may enter the tail's cell.
    Tail {
        /// The tail leaves before the head arrives, so its cell is safe.
        Vacates,
        /// The tail's cell kills.
        Blocks,
    }
}

named_option! {
    /// What turning round does to a snake of length 2 or more.
    Reverse {
        /// It is an ordinary move.
        Allow,
        /// The snake goes straight on.
        Ignore,
        /// It kills.
        Fatal,
    }
}

named_option! {
    /// A named set of rules.
    Preset {
        /// See [`Rules::classic`](super::Rules::classic).
        Classic,
        /// See [`Rules::torus`](super::Rules::torus).
        Torus,
        /// See [`Rules::leetcode`](super::Rules::leetcode).
        Leetcode,
    }
}

/// Where food comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Food {
    /// This many at once, each uniform over the free cells. Filling the board wins.
    Random(u32),
    /// These cells, one at a time, in order. Play goes on after the last.
    List(Vec<Cell>),
    /// As [`List`](Self::List), with one list for each game of the batch.
    Lists(Vec<Vec<Cell>>),
}

impl Food {
    /// The list of the batch's game at `index`, or `None` if food is random.
    pub(crate) fn list(&self, index: usize) -> Option<&[Cell]> {
        match self {
            Self::Random(_) => None,
            Self::List(list) => Some(list),
            Self::Lists(lists) => Some(&lists[index]),
        }
    }

    pub(crate) fn is_random(&self) -> bool {
        matches!(self, Self::Random(_))
    }

    /// The most foods that are on the board at once.
    pub(crate) fn at_once(&self) -> u32 {
        match self {
            Self::Random(count) => *count,
            Self::List(_) | Self::Lists(_) => 1,
        }
    }
}
