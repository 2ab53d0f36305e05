//! The columns that an arena's table can have.

use crate::arena::game::{Observation, Outcome, Rewards, Rules};
use crate::runtime::table::{DataType, Field, Table};

/// The number of bytes that an [`Outcome`] can be.
pub(crate) const OUTCOMES: usize = 2 * Outcome::DRAWN as usize;

/// A value for each seat, but `GameOver` has one for each game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Column {
    Alive,
    Rewards,
    Terminated,
    Truncated,
    Won,
    Cause,
    Outcomes,
    GameOver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Output {
    /// Of the games as the next step will find them.
    Observation(Observation),
    /// Of the games before a same-step restart.
    Final(Observation),
    Column(Column),
}

impl Output {
    pub fn observation(self) -> Option<Observation> {
        match self {
            Self::Observation(observation) | Self::Final(observation) => Some(observation),
            Self::Column(_) => None,
        }
    }

    fn field(self, rules: &Rules) -> Field {
        use Column::*;
        let (name, dtype) = match self {
            Self::Observation(it) | Self::Final(it) => (
                if self == Self::Final(it) { "final_observations" } else { "observations" }.into(),
                if it == Observation::ActionMask { DataType::Bool } else { DataType::U8 },
            ),
            Self::Column(it @ Rewards) => (it.to_string(), DataType::F32),
            Self::Column(it @ (Cause | Outcomes)) => (it.to_string(), DataType::U8),
            Self::Column(it @ (Alive | Terminated | Truncated | Won | GameOver)) => {
                (it.to_string(), DataType::Bool)
            }
        };
        let mut shape = if self == Self::Column(GameOver) { vec![] } else { vec![rules.snakes] };
        shape.extend(self.observation().into_iter().flat_map(|it| it.shape(rules)));
        Field {
            name,
            dtype,
            shape,
            is_result: !matches!(self, Self::Observation(_) | Self::Column(Alive)),
        }
    }

    pub fn table(outputs: &[Self], rules: &Rules, games: usize) -> Table {
        Table { games, fields: outputs.iter().map(|output| output.field(rules)).collect() }
    }
}

/// What an arena's learner has asked for.
#[derive(Clone, Default)]
pub(crate) struct Requested {
    pub outputs: Vec<Output>,
    pub rewards: Rewards,
    /// Whether the games that go on need final observations too.
    pub dense: bool,
}
