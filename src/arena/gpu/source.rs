//! The kernels, their constants, and the settings that they read at run time.

use super::ShardParams;
use super::play::{ResetParams, RolloutParams};
use super::transfer::TransferParams;
use crate::arena::engine::output::{Column, OUTCOMES, Output};
use crate::arena::game::{
    Cause, FULL_HEALTH, Move, Observation, Outcome, PLANES, Plane, Policy, Rules, flood,
};
use crate::arena::packed::{Field, MOST_WORDS, Packing};
use crate::arena::{packed, slots};
use crate::runtime::Restart;
use crate::runtime::gpu::wgsl::{Files, files};
use crate::runtime::gpu::{FillParams, Staging, Text, column};
use strum::VariantArray;

pub(crate) const FILES: Files = files! { "arena":
    "collisions" "food" "game" "policy" "rows" "start" "step" "store" "totals" "trails" "turn"
    "flood/fill" "flood/none"
    "kernels/choose" "kernels/env_step" "kernels/reset" "kernels/rollout" "kernels/step"
    "kernels/transfer" "observations/action_mask" "observations/planes"
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kernel {
    Step,
    Reset,
    /// These two with whether any seat plays `flood`.
    Choose(bool),
    Rollout(bool),
    Transfer,
    /// With whether it stages its outputs.
    EnvStep(Vec<Output>, bool),
}

/// Orders for a reset. Any other is for the next episode of all games.
pub(super) const FROM_STREAMS: u32 = 1;
pub(super) const MARKED: u32 = 2;

impl Kernel {
    fn file(&self) -> &'static str {
        match self {
            Self::Step => "arena/kernels/step",
            Self::Reset => "arena/kernels/reset",
            Self::Choose(_) => "arena/kernels/choose",
            Self::Rollout(_) => "arena/kernels/rollout",
            Self::Transfer => "arena/kernels/transfer",
            Self::EnvStep(..) => "arena/kernels/env_step",
        }
    }
}

/// The words of a game's row of outcomes or moves.
pub(super) fn row_words(rules: &Rules) -> usize {
    rules.snakes.div_ceil(4)
}

/// All the rules but the size, the seats and Snail Mode, so that only those cost a compile.
fn named_settings(packing: &Packing) -> [(&'static str, u32); 9] {
    let rules = &packing.rules;
    let most = FULL_HEALTH as i32;
    [
        ("WORDS", packing.words as u32),
        ("SURVIVORS", rules.survivors() as u32),
        ("LAST_TURN", rules.last_turn()),
        ("WRAPPED", rules.wrapped.into()),
        ("CONSTRICTOR", rules.constrictor.into()),
        ("SHRINK_EVERY", if rules.royale { rules.shrink_every } else { 0 }),
        ("FOOD_SPAWN_CHANCE", rules.food_spawn_chance),
        ("MINIMUM_FOOD", rules.minimum_food),
        ("HAZARD_DAMAGE", rules.hazard_damage.clamp(-most, most).cast_unsigned()),
    ]
}

/// Those, and then layers of all cells and of the even ones, since FXC takes no large tables.
pub(super) fn settings(packing: &Packing) -> Vec<u32> {
    let layers = [packing.layer(packing.rules.cells()), packing.layer(packing.rules.even_cells())];
    [&named_settings(packing).map(|(_, value)| value), layers.as_flattened()].concat()
}

pub(super) fn source(packing: &Packing, workgroup: u32, kernel: &Kernel) -> String {
    let mut text = Text::common();
    let named = named_settings(packing);
    for (number, (name, _)) in (0..).zip(named) {
        text.numbers([(&format!("SETTING_{name}"), number)]);
    }
    text.numbers([
        ("SETTING_BOARD", named.len() as u32),
        ("SETTING_EVEN", (named.len() + MOST_WORDS) as u32),
        ("TILE", packed::TILE as u32),
    ]);
    // One compile of that kernel serves every arena.
    if *kernel != Kernel::Transfer {
        codes(&mut text);
        words(&mut text, packing);
    }
    let mut files = vec![kernel.file()];
    match kernel {
        Kernel::Choose(true) | Kernel::Rollout(true) => {
            files.push("arena/flood/fill");
            flood_numbers(&mut text, packing);
        }
        Kernel::Choose(false) | Kernel::Rollout(false) => files.push("arena/flood/none"),
        Kernel::Step | Kernel::Reset | Kernel::Transfer | Kernel::EnvStep(..) => {}
    }
    match kernel {
        Kernel::Step | Kernel::Choose(_) => text.params::<ShardParams, ()>(),
        Kernel::Reset => text.params::<ShardParams, ResetParams>(),
        Kernel::Rollout(_) => text.params::<ShardParams, RolloutParams>(),
        Kernel::Transfer => text.params::<ShardParams, TransferParams>(),
        Kernel::EnvStep(..) => text.params::<ShardParams, FillParams>(),
    }
    match kernel {
        Kernel::EnvStep(outputs, stages) => {
            env_step(&mut text, &mut files, &packing.rules, outputs, *stages)
        }
        _ => text.numbers([("WORKGROUP", workgroup)]),
    }
    text.join(FILES, files)
}

fn env_step(
    text: &mut Text,
    files: &mut Vec<&str>,
    rules: &Rules,
    outputs: &[Output],
    stages: bool,
) {
    let table = &Output::table(outputs, rules, 0);
    let draws = outputs.iter().enumerate().filter_map(|(index, output)| {
        let out = column(table, index);
        let (file, call) = match output.observation()? {
            Observation::Planes => ("arena/observations/planes", format!("draw_planes({out}, 0u)")),
            Observation::Window(side) => {
                ("arena/observations/planes", format!("draw_planes({out}, {side}u)"))
            }
            Observation::ActionMask => {
                ("arena/observations/action_mask", format!("draw_action_mask({out})"))
            }
        };
        files.push(file);
        Some((index, call))
    });
    text.table(true);
    text.columns(
        table,
        Staging::new(table, stages),
        Column::VARIANTS.iter().map(Column::to_string),
        draws,
    );
}

fn flood_numbers(text: &mut Text, packing: &Packing) {
    let rules = &packing.rules;
    let (seats, lines) = (rules.snakes as u32, rules.height);
    let each_seat = (flood::REACH + 2) * (lines + 3) + 2 * seats + packing.layer_words as u32 + 12;
    text.numbers([
        ("REACH", flood::REACH),
        ("LEAD", flood::LEAD),
        ("APPETITE", flood::APPETITE),
        ("HUNGER", flood::HUNGER),
        ("ROOMY", flood::ROOMY),
        ("LOW_HEALTH", flood::low_health(rules)),
        // As for `TURN_FUEL`.
        ("FLOOD_FUEL", (lines * (rules.width + 2) + seats * each_seat) / 4),
    ]);
}

fn codes(text: &mut Text) {
    text.names::<Move>("");
    text.names::<Policy>("");
    text.names::<Restart>("");
    text.names::<Plane>("PLANE_");
    Cause::VARIANTS.iter().for_each(|cause| text.numbers([(&cause.to_string(), cause.code())]));
    text.numbers([
        ("NO_MOVE", Move::NONE.into()),
        ("ANY_CAUSE", Outcome::CAUSE.into()),
        ("PLAYED", Outcome::PLAYED.into()),
        ("ATE", Outcome::ATE.into()),
        ("DECIDED", Outcome::DECIDED.into()),
        ("DRAWN", Outcome::DRAWN.into()),
        ("TRUNCATED", Outcome::TRUNCATED.into()),
        ("OUTCOMES", OUTCOMES as u32),
        ("PLANES", PLANES as u32),
        ("FULL_HEALTH", FULL_HEALTH),
        ("MAX_SNAKES", Rules::MAX_SNAKES as u32),
        ("MAX_SIDE", Rules::MAX_SIDE),
        ("FROM_STREAMS", FROM_STREAMS),
        ("MARKED", MARKED),
        ("POLICY_SLOT", slots::POLICY),
        ("CHANCE_SLOT", slots::CHANCE),
        ("SHRINK_SLOT", slots::SHRINK),
        ("COIN_SLOT", slots::COIN),
        ("POINT_SLOT", slots::POINT),
        ("FIRST_FOOD_SLOT", slots::FIRST_FOOD),
        ("FOOD_SLOT", slots::FOOD),
    ]);
}

fn words(text: &mut Text, packing: &Packing) {
    macro_rules! of_packed {
        ($($name:ident)+) => { [$((stringify!($name), packed::$name)),+] };
    }
    let offsets =
        of_packed!(STREAM EPISODE TURN LOST BOARD BODY LINK_LOW LINK_HIGH FOOD FEWEST_WORDS);
    text.numbers(offsets.map(|(name, offset)| (name, offset as u32)));
    for (name, field) in
        of_packed!(HEAD_X HEAD_Y TAIL_X TAIL_Y HEADING STACK HEALTH CAUSE BY LENGTH)
    {
        let Field { shift, .. } = field;
        text.constant(name, format!("vec2({shift}u, {}u)", field.mask()));
    }
    let (rules, seats) = (&packing.rules, packing.rules.snakes);
    // The turns of loops whose length is fixed. Lanes take them together, so each pays a part.
    let fixed_turns = seats * (20 + 2 * seats) + (seats + 4) * packing.layer_words;
    text.numbers([
        ("WIDTH", rules.width),
        ("HEIGHT", rules.height),
        ("SEATS", seats as u32),
        ("LAYER_WORDS", packing.layer_words as u32),
        ("SEATS_AT", packing.seats_at as u32),
        ("HAZARDS_AT", packing.hazards_at as u32),
        ("ENTRY_BITS", packing.entry_bits),
        ("MOST_ENTRIES", rules.most_entries() as u32),
        ("ROW_WORDS", row_words(rules) as u32),
        ("TURN_FUEL", fixed_turns as u32 / 4),
    ]);
    text.flags([
        ("HAS_FIXED_START", rules.has_fixed_start()),
        ("HAS_FIRST_FOOD", rules.has_first_food()),
        ("SNAIL", rules.snail),
    ]);
}

/// Every kind of kernel, by name, for the usual board, the largest in Snail Mode and the smallest.
#[cfg(test)]
pub(crate) fn samples() -> Vec<(String, String)> {
    use Kernel::*;
    let windows = [1, Observation::MAX_WINDOW].map(Observation::Window);
    let observations = [Observation::Planes, Observation::ActionMask].into_iter().chain(windows);
    let mut kernels = vec![Step, Reset, Transfer];
    kernels.extend([false, true].into_iter().flat_map(|floods| [Choose(floods), Rollout(floods)]));
    kernels.extend(observations.map(|it| EnvStep(vec![Output::Observation(it)], true)));
    let columns = Column::VARIANTS.iter().copied().map(Output::Column);
    let all = [Output::Observation(Observation::ActionMask)].into_iter().chain(columns);
    kernels.push(EnvStep(all.chain([Output::Final(Observation::Planes)]).collect(), true));
    let of_size = |(side, snakes)| {
        let rules = Rules::new(crate::arena::Mode::Standard).with_size(side, side);
        let rules = Rules { snail: side == Rules::MAX_SIDE, ..rules.with_snakes(snakes) };
        let packing = Packing::new(rules, false);
        let name = move |number, it: &Kernel| {
            format!("{}-{side}x{side}-{number}", it.file().replace('/', "-"))
        };
        kernels
            .iter()
            .enumerate()
            .map(move |(number, it)| (name(number, it), source(&packing, 256, it)))
    };
    [(11, 4), (Rules::MAX_SIDE, Rules::MAX_SNAKES), (1, 1)].into_iter().flat_map(of_size).collect()
}
