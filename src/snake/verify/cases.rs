//! The built-in sweep: every rule option, and sizes on either side of each boundary in the engines.

use crate::runtime::Restart;
use crate::runtime::random::stir;
use crate::snake::game::{
    Actions, Cell, Direction, Edges, Food, Grid, Observation, Reverse, Rules, Tail,
};
use crate::snake::policy::Policy;
use strum::IntoEnumIterator;

/// One set of rules, and what to try on it. Each policy and observation costs a compilation, so
/// the sweep deals them out over its cases.
pub(crate) struct Case {
    pub rules: Rules,
    pub restart: Restart,
    pub games: usize,
    pub games_per_shard: Option<usize>,
    pub policies: Vec<Policy>,
    pub observations: Vec<Observation>,
    /// Whether to copy games and to ask the policies, which costs several more.
    pub searches: bool,
}

impl Case {
    pub fn new(rules: Rules) -> Self {
        let mut policies = Vec::from_iter(Policy::portable());
        policies.sort_by_key(|policy| matches!(policy, Policy::Cycle));
        let sized =
            |kind| if kind == Observation::Window(0) { Observation::Window(5) } else { kind };
        let weight = rules.area() as usize + 4 * rules.food.at_once() as usize;
        Self {
            // One game more than a workgroup, unless the reference would take long over them.
            games: ((1 << 15) / weight.max(1)).clamp(2, 257),
            rules,
            restart: Restart::SameStep,
            games_per_shard: None,
            policies,
            observations: Observation::iter().map(sized).collect(),
            searches: true,
        }
    }
}

fn board(width: u32, height: u32) -> Rules {
    Rules::classic().with_size(width, height)
}

fn wrapped(width: u32, height: u32) -> Rules {
    Rules { edges: Edges::Wrap, ..board(width, height) }
}

/// A list of food that repeats cells and often comes up under the body.
fn list(rules: &Rules, items: u32, salt: u32) -> Vec<Cell> {
    (0..items).map(|item| rules.cell(stir(salt << 16 | item) % rules.area())).collect()
}

fn listed(rules: Rules) -> Rules {
    Rules { food: Food::List(list(&rules, 2 * rules.area(), 0)), ..rules }
}

/// Four levels. The first row has no walls, and is empty, has food, or has a snake that turns down
/// at its end. The last level leaves that snake one move from winning.
fn walled(rules: Rules) -> Rules {
    let Rules { width, height, .. } = rules;
    let listed = rules.food.list(0).unwrap_or_default();
    let level = |kind: u32| {
        let number = |index: u32| {
            let (cell, draw) = (rules.cell(index), stir(stir(kind) ^ index));
            match (kind, cell.row, cell.column) {
                (1, 0, column) if column < rules.food.at_once().min(2) => Grid::FOOD,
                (2 | 3, 0, column) => column as i32 + 1,
                (2 | 3, row, column) if column == width - 1 && row + 1 < height => {
                    (width + row) as i32
                }
                (3, _, column) if column + 1 < width && !listed.contains(&cell) => Grid::WALL,
                (0..=2, 1.., _) if draw % 5 == 0 && !listed.contains(&cell) => Grid::WALL,
                _ => 0,
            }
        };
        Grid { width, height, cells: (0..rules.area()).map(number).collect() }
    };
    Rules { levels: (0..4).map(level).collect(), ..rules.clone() }
}

pub(crate) fn rules() -> Vec<Rules> {
    let (blocks, relative) = (Tail::Blocks, Actions::Relative);
    vec![
        Rules::classic(),
        Rules::torus(),
        listed(Rules::leetcode().with_size(3, 2)),
        // The smallest boards, where a snake meets itself across an edge.
        board(1, 2),
        Rules { heading: Direction::Down, length: 2, ..board(1, 9) },
        Rules { tail: blocks, ..board(2, 2) },
        wrapped(1, 5),
        Rules { reverse: Reverse::Fatal, ..wrapped(2, 2) },
        Rules { actions: relative, tail: blocks, ..wrapped(7, 2) },
        listed(wrapped(1, 1)),
        // Either side of a word of the grid, and of a load of four.
        Rules { reverse: Reverse::Ignore, max_steps: Some(40), ..board(4, 4) },
        Rules { length: 5, heading: Direction::Left, ..wrapped(11, 3) },
        Rules { actions: relative, max_hunger: Some(30), ..board(8, 8) },
        Rules { length: 3, heading: Direction::Up, max_hunger: Some(9000), ..wrapped(13, 5) },
        Rules {
            food: Food::Lists((0..70).map(|game| list(&board(4, 3), game % 20, game)).collect()),
            ..board(4, 3)
        },
        // Either side of the move from registers to in place.
        Rules {
            reverse: Reverse::Fatal,
            start: Some(Cell::new(15, 15)),
            length: 16,
            ..board(16, 16)
        },
        Rules { tail: blocks, max_hunger: Some(60), ..board(17, 2) },
        listed(Rules { reverse: Reverse::Ignore, ..wrapped(2, 17) }),
        Rules { length: 20, ..Rules::torus().with_size(33, 21) },
        // Several foods, up to every free cell.
        Rules { food: Food::Random(3), ..board(6, 5) },
        Rules { food: Food::Random(47), ..Rules::torus().with_size(7, 7) },
        // Respawns that outlast a dispatch.
        Rules { food: Food::Random(1590), max_steps: Some(50), ..board(40, 40) },
        board(300, 260),
        // Levels: in registers up to the largest, in place, and with respawns that can pause.
        walled(Rules { max_hunger: Some(40), ..board(6, 6) }),
        walled(Rules { length: 3, heading: Direction::Left, ..wrapped(16, 16) }),
        walled(Rules { food: Food::List(list(&board(5, 4), 9, 0)), tail: blocks, ..wrapped(5, 4) }),
        walled(Rules { food: Food::Random(3), actions: relative, length: 2, ..board(17, 5) }),
        walled(board(90, 70)),
    ]
}

pub(crate) fn sweep() -> Vec<Case> {
    let first_levels = rules().iter().position(Rules::has_levels);
    let case = |(index, rules): (usize, Rules)| {
        let mut case = Case::new(rules);
        if case.rules.has_levels() {
            case.policies.retain(|policy| policy.validate(&case.rules).is_ok());
        }
        // The presets, which most people use, get everything, and so do the first levels.
        if index >= 2 && Some(index) != first_levels {
            case.restart =
                [Restart::SameStep, Restart::NextStep, Restart::SameStep, Restart::Manual]
                    [(index + index / 6) % 4];
            case.games = case.games.min([257, 63, 65, 16, 129][index % 5]);
            case.games_per_shard = (index % 3 == 1).then_some(case.games.div_ceil(3));
            case.searches = index % 3 == 1 || index % 9 == 3;
            // `cycle` is left out: it shares its code with `shortcut`.
            case.policies.retain(|policy| !matches!(policy, Policy::Cycle));
            case.policies = vec![case.policies.swap_remove(index % case.policies.len())];
            case.observations =
                vec![case.observations.swap_remove(index % case.observations.len())];
        }
        case
    };
    rules().into_iter().enumerate().map(case).collect()
}
