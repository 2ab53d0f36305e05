//! The columns that Snake's table can have.

use crate::runtime::table::{DataType, Field, Table};
use crate::snake::game::{Element, Observation, Rules};

/// An array with one value for each game. [`Transition`](crate::Transition) describes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Column {
    /// `i64`, which the learner writes.
    Actions,
    /// `f32`
    Rewards,
    /// `bool`
    Terminated,
    /// `bool`
    Truncated,
    /// `u8`
    Status,
    /// `i32`
    Scores,
    /// `i32`
    Steps,
    /// `f32`
    Returns,
    /// `u8`. This and those below differ from those above only under same-step restarts.
    FinalStatus,
    /// `i32`
    FinalScores,
    /// `i32`
    FinalSteps,
    /// `f32`
    FinalReturns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    /// Of the games as the next action will find them.
    Observation(Observation),
    /// Of the games before a same-step restart.
    Final(Observation),
    /// As [`Env::levels`](crate::Env::levels), under rules that have some.
    Levels,
    FinalLevels,
    Column(Column),
    /// Whether the step terminated or truncated the episode.
    Ended,
    /// Each step's [`Outcome`](crate::Outcome), from which the host works out all the rest.
    Outcomes,
}

impl Output {
    pub fn observation(self) -> Option<Observation> {
        match self {
            Self::Observation(observation) | Self::Final(observation) => Some(observation),
            Self::Levels | Self::FinalLevels | Self::Column(_) | Self::Ended | Self::Outcomes => {
                None
            }
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Observation(_) => "observations".into(),
            Self::Final(_) => "final_observations".into(),
            Self::Levels => "levels".into(),
            Self::FinalLevels => "final_levels".into(),
            Self::Column(column) => column.to_string(),
            Self::Ended => "ended".into(),
            Self::Outcomes => "outcomes".into(),
        }
    }

    fn dtype(self, rules: &Rules) -> DataType {
        use Column::*;
        match self {
            Self::Observation(it) | Self::Final(it) => match it.element(rules) {
                Element::U8 if it == Observation::ActionMask => DataType::Bool,
                Element::U8 => DataType::U8,
                Element::I8 => DataType::I8,
                Element::I16 => DataType::I16,
                Element::I32 => DataType::I32,
                Element::F32 => DataType::F32,
            },
            Self::Column(Actions) => DataType::I64,
            Self::Column(Rewards | Returns | FinalReturns) => DataType::F32,
            Self::Column(Terminated | Truncated) | Self::Ended => DataType::Bool,
            Self::Column(Status | FinalStatus) => DataType::U8,
            Self::Column(Scores | Steps | FinalScores | FinalSteps)
            | Self::Levels
            | Self::FinalLevels
            | Self::Outcomes => DataType::I32,
        }
    }

    pub fn table(outputs: &[Self], rules: &Rules, games: usize) -> Table {
        let field = |&output: &Self| Field {
            name: output.name(),
            dtype: output.dtype(rules),
            shape: output.observation().map_or(Vec::new(), |it| it.shape(rules)),
            is_result: !matches!(output, Self::Observation(_) | Self::Levels),
        };
        Table { games, fields: outputs.iter().map(field).collect() }
    }
}

/// Where the rewards are in a table's header. First come those of a step, by its outcome's low bits.
pub(crate) mod lookup {
    /// What an episode's end adds to its return, by status.
    pub const END_REWARDS: u32 = 16;
    pub const FOOD_REWARD: u32 = END_REWARDS + 8;
    pub const MOVE_REWARD: u32 = FOOD_REWARD + 1;
}
