//! Puts a kernel's WGSL together: constants for the rules, then files from `shaders/`.

use super::job;
use super::plan::{FUEL, OBSERVE_WORKGROUP, Plan};
use crate::engine::{PAUSE, Reset};
use crate::game::{
    Actions, Direction, Edges, Food, Observation, Outcome, Restart, Reverse, Status, Tail, totals,
};
use crate::policy::Policy;
use crate::{packed, random};
use strum::VariantArray;

macro_rules! files {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),+)
    };
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel<'a> {
    Step,
    Reset,
    Checksum,
    Rollout(&'a Policy),
    Observe(Observation),
}

impl Kernel<'_> {
    /// Tells apart the kernels of one batch, more cheaply than their sources would.
    pub fn key(self) -> String {
        match self {
            Self::Rollout(Policy::Wgsl(shader)) => format!("Wgsl {}", shader.source),
            _ => format!("{self:?}"),
        }
    }
}

/// WGSL under construction.
#[derive(Default)]
struct Text(String);

impl Text {
    fn add(&mut self, code: &str) {
        self.0 += code;
    }

    fn constant(&mut self, name: &str, value: impl std::fmt::Display) {
        self.0 += &format!("const {} = {value};\n", name.to_uppercase().replace('-', "_"));
    }

    fn numbers<const N: usize>(&mut self, numbers: [(&str, u32); N]) {
        numbers.into_iter().for_each(|(name, value)| self.constant(name, format!("{value}u")));
    }

    fn flags<const N: usize>(&mut self, flags: [(&str, bool); N]) {
        flags.into_iter().for_each(|(name, value)| self.constant(name, value));
    }

    fn names<T: VariantArray + ToString>(&mut self) {
        (0..)
            .zip(T::VARIANTS)
            .for_each(|(number, name)| self.numbers([(&name.to_string(), number)]));
    }
}

/// The whole source of a kernel.
pub(super) fn source(plan: &Plan, own_streams: bool, kernel: Kernel) -> String {
    let mut text = Text::default();
    shared_constants(&mut text);
    rule_constants(&mut text, plan);
    text.flags([("OWN_STREAMS", own_streams)]);
    let is_observing = matches!(kernel, Kernel::Observe(_));
    text.numbers([("WORKGROUP", if is_observing { OBSERVE_WORKGROUP } else { plan.workgroup })]);
    text.add(files!("job", "random", "game", "rules", "chores"));
    board(&mut text, plan);
    match kernel {
        Kernel::Step => text.add(files!("kernels/step")),
        Kernel::Reset => text.add(files!("kernels/reset")),
        Kernel::Checksum => text.add(files!("kernels/sums", "kernels/checksum")),
        Kernel::Rollout(policy) => rollout(&mut text, plan, policy),
        Kernel::Observe(observation) => observe(&mut text, plan, observation),
    }
    #[cfg(test)]
    super::tests::sabotage(&mut text.0);
    text.0
}

fn shared_constants(text: &mut Text) {
    text.names::<Direction>();
    text.names::<Restart>();
    text.names::<Status>();
    (0..).zip(job::SUMS).for_each(|(sum, name)| text.numbers([(&format!("SUM_{name}"), sum)]));
    text.constant("FUEL", FUEL);
    text.numbers([
        ("SUMS", job::SUMS.len() as u32),
        ("KEEP", Reset::Keep as u32),
        ("NEXT_EPISODE", Reset::NextEpisode as u32),
        ("FIRST_EPISODE", Reset::FirstEpisode as u32),
        ("IF_DUE", job::IF_DUE),
        ("FROM_INPUT", job::FROM_INPUT),
        ("STEPS", job::STEPS),
        ("TOTAL_EPISODES", job::TOTAL_EPISODES),
        ("PAUSE", PAUSE.into()),
        ("ATE", Outcome::ATE),
        ("SCORE_SHIFT", Outcome::SCORE_SHIFT),
        ("STRAIGHT", packed::STRAIGHT),
        ("LOW_BITS", packed::LOW_BITS),
        ("BIN_BITS", totals::BIN_BITS),
        ("GOLDEN", random::GOLDEN),
        ("SLOT_STRIDE", random::SLOT_STRIDE),
        ("STIR_0", random::STIR[0]),
        ("STIR_1", random::STIR[1]),
        ("START_SLOT", random::START_SLOT),
        ("FOOD_SLOT", random::FOOD_SLOT),
        ("SLOTS_PER_FOOD", random::SLOTS_PER_FOOD),
        ("FOOD_TRIES", random::FOOD_TRIES),
    ]);
}

fn rule_constants(text: &mut Text, plan: &Plan) {
    let (rules, layout) = (&*plan.rules, plan.layout);
    // With no suffix, these two serve as signed and unsigned numbers alike.
    text.constant("WIDTH", rules.width);
    text.constant("HEIGHT", rules.height);
    text.numbers([
        ("AREA", rules.area()),
        ("ACTION_COUNT", rules.action_count().into()),
        ("START_HEADING", rules.heading as u32),
        ("START_LENGTH", rules.length),
        ("FOODS", rules.food.at_once()),
        ("MAX_STEPS", rules.step_limit()),
        ("MAX_HUNGER", rules.max_hunger.unwrap_or(0)),
        ("GRID_WORDS", layout.grid_words as u32),
    ]);
    text.flags([
        ("WRAPS", rules.edges == Edges::Wrap),
        ("RELATIVE", rules.actions == Actions::Relative),
        ("TAIL_VACATES", rules.tail == Tail::Vacates),
        ("REVERSE_IGNORED", rules.reverse == Reverse::Ignore),
        ("REVERSE_FATAL", rules.reverse == Reverse::Fatal),
        ("LISTED", !rules.food.is_random()),
        ("LIST_PER_GAME", matches!(rules.food, Food::Lists(_))),
        ("IN_PLACE", layout.in_place),
        ("CAN_PAUSE", plan.can_pause()),
    ]);
    let ((rows, columns), offset) = (rules.start_region(), packed::start_tail_offset(rules));
    text.constant("START_CORNER", format!("vec2({}u, {}u)", columns.start, rows.start));
    text.constant("START_SPAN", format!("vec2({}u, {}u)", columns.len(), rows.len()));
    text.constant("START_TAIL_OFFSET", format!("vec2({}u, {}u)", offset.column, offset.row));
}

/// The storage, with the functions that name each word and each field of the header.
fn board(text: &mut Text, plan: &Plan) {
    let (header, board) = (plan.layout.header_words(), plan.layout.board_words());
    let each =
        |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let (load, store);
    text.numbers([("TILE", plan.tile() as u32)]);
    if plan.layout.in_place {
        text.numbers([("HEADER_WORDS", header as u32), ("BOARD_WORDS", board as u32)]);
        text.add(files!("board/in_place"));
        // Fields that these rules never use need not cross the bus.
        let used = if plan.can_pause() || plan.layout.food_words > 0 {
            header
        } else {
            header.min(packed::WIDE.foods.word)
        };
        load = each(header, &|w| {
            if w < used {
                format!("let h{w} = state[place_of({w}u)];\n")
            } else {
                format!("let h{w} = 0u;\n")
            }
        });
        store = each(used, &|w| format!("state[place_of({w}u)] = h{w};\n"));
    } else {
        let quads = plan.words() / 4;
        let name = |word: usize| match word.checked_sub(header) {
            None => format!("h{word}"),
            Some(w) if w < board => format!("word{w}"),
            Some(_) => "0u".into(),
        };
        let part = |word: usize| format!("quad{}[{}]", word / 4, word % 4);
        text.numbers([("QUADS", quads as u32)]);
        text.add(files!("board/registers"));
        text.add(&each(board, &|w| format!("var<private> word{w}: u32;\n")));
        let find = each(board, &|w| format!("found = select(found, word{w}, word == {w}u);\n"));
        let flip = each(board, &|w| format!("word{w} ^= select(0u, bits, word == {w}u);\n"));
        text.add(&format!(
            "fn word_at(word: u32) -> u32 {{\nvar found = 0u;\n{find}return found;\n}}\n"
        ));
        text.add(&format!("fn flip_word(word: u32, bits: u32) {{\n{flip}}}\n"));
        text.add(&format!(
            "fn clear_words() {{\n{}}}\n",
            each(board, &|w| format!("word{w} = 0u;\n"))
        ));
        load = each(quads, &|q| format!("let quad{q} = state[place_of({q}u)];\n"))
            + &each(header, &|w| format!("let h{w} = {};\n", part(w)))
            + &each(board, &|w| format!("word{w} = {};\n", part(header + w)));
        store = each(quads, &|q| {
            format!("state[place_of({q}u)] = vec4({});\n", each(4, &|w| name(4 * q + w) + ","))
        });
    }

    let (mut unpack, mut pack) = (String::new(), each(header, &|w| format!("var h{w} = 0u;\n")));
    for (name, field) in plan.layout.fields().named().filter(|(_, field)| field.bits > 0) {
        let member = name.replace("_row", ".y").replace("_column", ".x");
        let cast = if member == name { "u32" } else { "i32" };
        let (word, shift, mask) = (field.word, field.shift, field.mask());
        unpack += &format!("game.{member} = {cast}((h{word} >> {shift}u) & {mask}u);\n");
        pack += &format!("h{word} |= u32(game.{member}) << {shift}u;\n");
    }
    text.add(&format!(
        "fn load_game() {{\n{load}{unpack}}}\nfn store_game() {{\n{pack}{store}}}\n"
    ));
}

fn rollout(text: &mut Text, plan: &Plan, policy: &Policy) {
    let tour = policy.tour(&plan.rules);
    // A lane that needs a chore idles until the burst ends, so bursts suit policies that are cheap
    // and seldom eat.
    let (burst, files) = match policy {
        Policy::Random => (8, files!("policies/random")),
        Policy::Greedy => (4, files!("policies/cheapest", "policies/greedy")),
        Policy::Cycle | Policy::Shortcut => (8, files!("policies/cheapest", "policies/tour")),
        Policy::Wgsl(_) | Policy::Rust(_) => (1, files!("policies/view")),
    };
    // Each of a round's loops costs a turn of the driver's budget even when it has nothing to do.
    text.constant("ROUND_FUEL", 6);
    text.numbers([
        ("BURST", burst),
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
    text.add(files);
    text.add(files!("kernels/sums", "kernels/tally", "kernels/rollout"));
}

fn observe(text: &mut Text, plan: &Plan, observation: Observation) {
    let sheet = plan.sheet(observation);
    text.numbers([
        ("VALUES", observation.values(&plan.rules) as u32),
        ("VALUE_BYTES", observation.element(&plan.rules).bytes() as u32),
        ("GAMES_PER_GROUP", sheet.games as u32),
        ("SHEET_WORDS", sheet.words as u32),
    ]);
    if let Observation::Window(side) = observation {
        text.numbers([("WINDOW", side)]);
    }
    text.add(match observation {
        Observation::Grid => files!("observations/grid"),
        Observation::Planes | Observation::PlaneBytes => files!("observations/planes"),
        Observation::Window(_) => files!("observations/window"),
        Observation::Features => files!("observations/features"),
        Observation::ActionMask => files!("observations/action_mask"),
    });
    text.add(files!("kernels/observe"));
}
