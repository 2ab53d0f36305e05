//! The constants that shaders import: the rules, the sizes, and numbers shared with Rust.

use super::copy::Stage;
use super::params::{
    self, ChecksumParams, CopyParams, EnvStepParams, PolicyParams, ResetParams, RolloutParams,
    ShardParams, StepParams,
};
use super::plan::{BLOCK_WORDS, Plan};
use super::rollout::SUM_NAMES;
use super::source::{Kernel, observation_file};
use crate::runtime::Restart;
use crate::runtime::gpu::{Staging, Text, column};
use crate::snake::engine::{Column, Output, PAUSE, Reset, lookup};
use crate::snake::game::{
    Actions, Direction, Edges, Food, Observation, Outcome, Reverse, Rules, Status, Tail, totals,
};
use crate::snake::policy::Policy;
use crate::snake::{packed, slots};
use strum::VariantArray;

pub(super) fn constants(plan: &Plan, own_streams: bool, kernel: Kernel) -> Text {
    let mut text = Text::common();
    shared(&mut text);
    rules(&mut text, &plan.rules);
    storage(&mut text, plan);
    text.flags([("OWN_STREAMS", own_streams)]);
    if !matches!(kernel, Kernel::EnvStep(_)) {
        text.numbers([("WORKGROUP", plan.workgroup)]);
    }
    match kernel {
        Kernel::Step => text.params::<ShardParams, StepParams>(),
        Kernel::Reset => text.params::<ShardParams, ResetParams>(),
        Kernel::Checksum => text.params::<ShardParams, ChecksumParams>(),
        Kernel::Copy(stage) => {
            text.params::<ShardParams, CopyParams>();
            text.names::<Stage>("");
            text.numbers([("STAGE", stage as u32), ("SHARERS", stage.sharers(plan) as u32)]);
        }
        Kernel::Rollout(policy, limits) => {
            text.flags([("LIMITS_HUNGER", limits)]);
            text.params::<ShardParams, RolloutParams>();
            rollout(&mut text, plan, policy);
        }
        Kernel::Choose(policy) => {
            text.params::<ShardParams, PolicyParams>();
            rollout(&mut text, plan, policy);
        }
        Kernel::EnvStep(outputs) => {
            text.params::<ShardParams, EnvStepParams>();
            text.table(kernel.has_tensors());
            env_step(&mut text, plan, outputs);
        }
    }
    text
}

fn shared(text: &mut Text) {
    text.names::<Direction>("");
    text.names::<Restart>("");
    text.names::<Status>("");
    (0..).zip(SUM_NAMES).for_each(|(sum, name)| text.numbers([(&format!("SUM_{name}"), sum)]));
    text.numbers([
        ("KEEP", Reset::Keep as u32),
        ("NEXT_EPISODE", Reset::NextEpisode as u32),
        ("FIRST_EPISODE", Reset::FirstEpisode as u32),
        ("IF_DUE", Reset::IfDue as u32),
        ("FROM_INPUT", params::FROM_INPUT),
        ("STEPS", params::STEPS),
        ("TOTAL_EPISODES", params::TOTAL_EPISODES),
        ("PAUSE", PAUSE.into()),
        ("ATE", Outcome::ATE),
        ("SCORE_SHIFT", Outcome::SCORE_SHIFT),
        ("STRAIGHT", packed::STRAIGHT),
        ("LOW_BITS", packed::LOW_BITS),
        ("BIN_BITS", totals::BIN_BITS),
        ("START_SLOT", slots::START_SLOT),
        ("LEVEL_SLOT", slots::LEVEL_SLOT),
        ("FOOD_SLOT", slots::FOOD_SLOT),
        ("SLOTS_PER_FOOD", slots::SLOTS_PER_FOOD),
        ("FOOD_TRIES", slots::FOOD_TRIES),
    ]);
}

fn rules(text: &mut Text, rules: &Rules) {
    // `start` and `max_steps` are read through methods.
    let Rules {
        width,
        height,
        edges,
        actions,
        tail,
        reverse,
        start: _,
        heading,
        length,
        ref food,
        max_steps: _,
        max_hunger,
        ref levels,
    } = *rules;
    // With no suffix, these two serve as signed and unsigned numbers alike.
    text.constant("WIDTH", width);
    text.constant("HEIGHT", height);
    text.numbers([
        ("AREA", rules.area()),
        ("ACTION_COUNT", rules.action_count().into()),
        ("START_HEADING", heading as u32),
        ("START_LENGTH", length),
        ("FOODS", food.at_once()),
        ("MAX_STEPS", rules.step_limit()),
        ("MAX_HUNGER", max_hunger.unwrap_or(0)),
    ]);
    text.flags([
        ("WRAPS", edges == Edges::Wrap),
        ("RELATIVE", actions == Actions::Relative),
        ("TAIL_VACATES", tail == Tail::Vacates),
        ("REVERSE_IGNORED", reverse == Reverse::Ignore),
        ("REVERSE_FATAL", reverse == Reverse::Fatal),
        ("HAS_LEVELS", !levels.is_empty()),
        ("LISTED", !food.is_random()),
        ("LIST_PER_GAME", matches!(food, Food::Lists(_))),
    ]);
    let ((rows, columns), offset) = (rules.start_region(), packed::start_tail_offset(rules));
    text.constant("START_CORNER", format!("vec2({}u, {}u)", columns.start, rows.start));
    text.constant("START_SPAN", format!("vec2({}u, {}u)", columns.len(), rows.len()));
    text.constant("START_TAIL_OFFSET", format!("vec2({}u, {}u)", offset.column, offset.row));
}

fn storage(text: &mut Text, plan: &Plan) {
    text.flags([("IN_PLACE", plan.layout.in_place), ("CAN_PAUSE", plan.can_pause())]);
    text.numbers([
        ("TILE", plan.tile() as u32),
        ("HEADER_WORDS", plan.header_words() as u32),
        ("USED_HEADER_WORDS", plan.used_header_words() as u32),
        ("GRID_WORDS", plan.layout.grid_words as u32),
        ("WALLS_AT", plan.layout.walls_at() as u32),
        ("WALL_WORDS", plan.layout.wall_words as u32),
        ("BOARD_WORDS", plan.board_words() as u32),
        ("TREE_WORDS", plan.tree_words() as u32),
        ("BLOCK_WORDS", BLOCK_WORDS as u32),
    ]);
    for (name, field) in plan.layout.fields().named() {
        let (word, shift, mask) = (field.word, field.shift, field.mask());
        text.constant(&format!("AT_{name}"), format!("Field({word}u, {shift}u, {mask}u)"));
    }
}

fn rollout(text: &mut Text, plan: &Plan, policy: &Policy) {
    let tour = policy.tour(&plan.rules);
    // A lane that needs a respawn idles until the burst ends, so bursts suit policies that are cheap
    // and seldom eat.
    let burst = match policy {
        Policy::Random | Policy::Cycle | Policy::Shortcut => 8,
        Policy::Greedy => 4,
        Policy::Wgsl(_) | Policy::Rust(_) | Policy::Planner => 1,
    };
    // Each of a round's loops costs a turn of the driver's budget even when it has nothing to do.
    text.constant("ROUND_FUEL", 6);
    text.numbers([
        ("BURST", burst),
        ("MAX_TURNS", super::user::MAX_TURNS),
        ("BINS", plan.bins() as u32),
        ("LANE_BITS", plan.lane_bits()),
        ("CUT_BELOW", tour.cut_below),
        ("CUT_LEEWAY", tour.leeway),
        ("CUT_MARGIN", tour.margin),
    ]);
    text.flags([
        ("TRANSPOSED", tour.transposed),
        ("CHECKS_ACTIONS", matches!(policy, Policy::Wgsl(_))),
    ]);
}

fn env_step(text: &mut Text, plan: &Plan, outputs: &[Output]) {
    let table = &Output::table(outputs, &plan.rules, 0);
    let columns = Column::VARIANTS.iter().copied().map(Output::Column);
    let others = [Output::Levels, Output::FinalLevels, Output::Ended, Output::Outcomes];
    let names = columns.chain(others).map(Output::name);
    let draws = outputs.iter().enumerate().filter_map(|(index, output)| {
        let observation = output.observation()?;
        let (_, name) = observation_file(observation).rsplit_once('/')?;
        let side = if let Observation::Window(side) = observation {
            format!(", {side}u")
        } else {
            "".into()
        };
        Some((index, format!("draw_{name}({}{side})", column(table, index))))
    });
    text.columns(table, Staging::new(table, plan.stages), names, draws);
    text.flags([("HAS_SPARES", plan.has_spares(outputs))]);
    text.numbers([
        ("PLANES", plan.rules.planes() as u32),
        ("END_REWARDS", lookup::END_REWARDS),
        ("FOOD_REWARD", lookup::FOOD_REWARD),
        ("MOVE_REWARD", lookup::MOVE_REWARD),
    ]);
}
