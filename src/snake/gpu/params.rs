//! What Snake's kernels are told.

use crate::runtime::gpu::{self, FillParams, params};

pub(super) type Dispatch<'a, K> = gpu::Dispatch<'a, ShardParams, K>;

params! {
    /// Where the games of a dispatch are, which every kernel needs.
    ShardParams {
        /// The stream of lane 0's game, unless `own_streams` is 1.
        stream: u64,
        own_streams: u32,
        /// Lane 0's game within the state buffer, which may be a copy of a part of the shard.
        stored_at: u32,
        /// The words at which the food lists and the levels start in the tables.
        lists_at: u32,
        levels_at: u32,
        /// The restart mode in force.
        restart: u32,
    }
}

params! {
    StepParams {
        /// The byte at which the row of actions starts in the input.
        input_at: u32,
    }
}

params! {
    ResetParams {
        /// A `Reset`, or [`FROM_INPUT`].
        reset: u32,
    }
}

pub(super) const FROM_INPUT: u32 = 4;

params! {
    ChecksumParams {
        /// That of lane 0's game.
        number: u64,
    }
}

params! {
    CopyParams {
        copies: u32,
        /// The word of the input at which this stage's indices start, and the index of lane 0's game.
        indices_at: u32,
        first_index: u32,
    }
}

params! {
    /// How far lane 0 is into its group, and the size of a group in games and in parameters.
    PolicyParams {
        into_group: u32,
        group_games: u32,
        group_parameters: u32,
    }
}

params! {
    RolloutParams {
        policy: PolicyParams,
        /// How long each game plays, in [`STEPS`], [`EPISODES`] or [`TOTAL_EPISODES`].
        amount: u32,
        unit: u32,
        /// The most steps that a game plays in this dispatch.
        steps: u32,
        /// 1 if the episodes are logged.
        logs: u32,
        /// The run's own limit on hunger, or 0.
        max_hunger: u32,
    }
}

pub(super) const STEPS: u32 = 0;
pub(super) const EPISODES: u32 = 1;
pub(super) const TOTAL_EPISODES: u32 = 2;

params! {
    EnvStepParams {
        fill: FillParams,
        /// How far behind a game its spare is stored.
        spare_at: u32,
    }
}
