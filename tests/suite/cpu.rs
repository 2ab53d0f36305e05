//! The `cpu` backend: each instruction set, the limits of its byte lanes, and stopping its runs.

use crate::boards::{board, changed, coil};
use std::ops::ControlFlow;
use std::time::Duration;
use viperpit::arena::{self, Arena, Mode};
use viperpit::{
    Backend, Batch, Builder, Cell, Edges, Food, Grid, Hooks, Instructions, Length, Observation,
    Policy, Position, Restart, Rules, Status, Totals, Tuning, Value, Verification,
};

fn tuning(instructions: Instructions) -> Tuning {
    let mut tuning = Tuning::default();
    tuning.instructions = Some(instructions);
    tuning
}

fn builder(rules: Rules, games: usize) -> Builder {
    Batch::builder(rules).games(games).seed(5).backend(Backend::Cpu)
}

/// What `play` gives on the reference, once it has given the same with every instruction set.
fn agreed<T: PartialEq>(builder: Builder, play: impl Fn(&mut Batch) -> T) -> T {
    let play = |builder: Builder| {
        let mut batch = builder.build().unwrap();
        (play(&mut batch), batch.last_games(..).unwrap(), batch.checksum().unwrap())
    };
    let expected = play(builder.clone().backend(Backend::Reference));
    for instructions in Instructions::available() {
        assert!(play(builder.clone().tuning(tuning(instructions))) == expected, "{instructions}");
    }
    expected.0
}

#[test]
fn every_instruction_set_equals_the_reference() {
    assert_eq!(Instructions::available().last(), Some(Instructions::Baseline));
    for instructions in Instructions::available() {
        let verification = Verification::new(Backend::Cpu).tuning(tuning(instructions));
        assert_eq!(verification.run(|_, _| ()).unwrap().mismatch, None, "{instructions}");
    }
}

#[test]
fn instructions_are_refused_unless_the_processor_has_them() {
    for instructions in [Instructions::Avx512, Instructions::Avx2, Instructions::Baseline] {
        let batch = builder(Rules::torus(), 1).tuning(tuning(instructions)).build();
        let is_available = Instructions::available().any(|had| had == instructions);
        let refusal = format!("this processor has no {instructions}: leave the instructions out");
        assert_eq!(batch.err().map(|error| error.to_string()), (!is_available).then_some(refusal));
    }
}

#[test]
fn a_snake_of_256_cells_wins_and_is_seen_whole() {
    for policy in [Policy::Cycle, Policy::Shortcut] {
        let (totals, grids, _) = agreed(builder(board(16, 16), 3), |batch| {
            let totals = batch.run(&policy, Length::Episodes(1)).unwrap();
            let (mut grids, mut windows) = (vec![0i16; 3 * 256], vec![0i8; 3 * 19 * 19]);
            batch.observe_last(Observation::Grid, .., &mut grids).unwrap();
            batch.observe_last(Observation::Window(19), .., &mut windows).unwrap();
            (totals, grids, windows)
        });
        assert_eq!((totals.wins, totals.mean_score()), (3, Some(255.0)));
        assert_eq!(grids.iter().max(), Some(&256));
    }
}

/// More than a block of the widest vector.
const COILS: usize = 70;

/// What `look` sees of snakes of every length in turn, before and after they take their own ways.
fn among_coils<T: PartialEq>(rules: Rules, look: impl Fn(&mut Batch) -> T) {
    let length = |game| 1 + game % (rules.area() - 1);
    let coil = |game| Position::from(coil(rules.width, rules.height, length(game)));
    let coils = Vec::from_iter((0..COILS as u32).map(coil));
    agreed(builder(rules, COILS).restart(Restart::Manual), |batch| {
        batch.set_positions(0, &coils).unwrap();
        let before = look(batch);
        batch.run(&Policy::Greedy, Length::Steps(23)).unwrap();
        (before, look(batch))
    });
}

/// All games, some that start within a block, and the first few. How a block is drawn depends on
/// its longest snake, and on how many of its games are asked for.
fn seen<T: Value + Copy + From<i8>>(batch: &mut Batch, observation: Observation) -> Vec<T> {
    let firsts = [3, 4, 8, 9, 11, 12, 16, 17, 19, 20, 27, 28, 32, 33, COILS].map(|end| 0..end);
    let ranges = firsts.into_iter().chain([5..COILS - 3, 20..23, 20..24, 32..48, 32..49]);
    let observe = |range: std::ops::Range<usize>| {
        let mut out = vec![T::from(9); range.len() * observation.values(batch.rules())];
        batch.observe(observation, range, &mut out).unwrap();
        out
    };
    ranges.flat_map(observe).collect()
}

#[test]
fn grids_number_short_and_long_bodies_alike() {
    for edges in [Edges::Walls, Edges::Wrap] {
        let rules = |width, height| changed(board(width, height), |rules| rules.edges = edges);
        for (width, height) in [(1, 16), (16, 1), (5, 5), (14, 9)] {
            among_coils(rules(width, height), |batch| seen::<i8>(batch, Observation::Grid));
        }
        for (width, height) in [(16, 8), (16, 16), (17, 16)] {
            among_coils(rules(width, height), |batch| seen::<i16>(batch, Observation::Grid));
        }
    }
}

#[test]
fn windows_show_short_and_long_bodies_alike() {
    // A torus is cropped only if its cells come in fours, and the window reaches less than a side.
    for (width, height) in [(1, 16), (4, 5), (5, 4), (7, 9), (8, 8), (13, 5), (16, 16), (17, 16)] {
        for edges in [Edges::Walls, Edges::Wrap] {
            let rules = changed(board(width, height), |rules| rules.edges = edges);
            among_coils(rules, |batch| {
                [3, 5, 7, 9, 11, 15, 17].map(|side| seen::<i8>(batch, Observation::Window(side)))
            });
        }
    }
}

#[test]
fn windows_show_few_and_many_walls_alike() {
    for (width, height, most) in [(12, 12, 4), (12, 12, 5), (12, 12, 30), (9, 7, 10)] {
        let level = |walls| {
            let cell = |index| if index * 5 % (width * height) < walls { -2 } else { 0 };
            Grid::new(width, height, (0..width * height).map(cell).collect()).unwrap()
        };
        for edges in [Edges::Walls, Edges::Wrap] {
            let rules = changed(Rules::classic(), |rules| rules.edges = edges);
            let rules = rules.with_levels((0..=most).map(level).collect());
            agreed(builder(rules, COILS), |batch| {
                [0, 60].map(|steps| {
                    batch.run(&Policy::Greedy, Length::Steps(1 + steps)).unwrap();
                    [11, 15, 17].map(|side| seen::<i8>(batch, Observation::Window(side)))
                })
            });
        }
    }
}

#[test]
fn a_long_body_hides_the_listed_food_under_it() {
    let rules = changed(board(8, 8), |rules| rules.food = Food::List(vec![Cell::new(3, 4)]));
    let mut position = Position::from(coil(8, 8, 40));
    (position.food, position.score) = (vec![Cell::new(3, 4)], Some(0));
    let views = agreed(builder(rules, COILS), |batch| {
        batch.set_positions(0, &vec![position.clone(); COILS]).unwrap();
        [Observation::Grid, Observation::Window(11)]
            .map(|observation| seen::<i8>(batch, observation))
    });
    assert!(!views.concat().contains(&-1));
}

#[test]
fn the_arena_draws_planes_for_any_number_of_seats() {
    // Games of 2,048 to 8,192 bytes are cleared ahead.
    let cases = [(1, 15, 17), (2, 16, 8), (3, 13, 10), (4, 16, 16), (5, 15, 14), (8, 25, 25)];
    for (snakes, width, height) in cases {
        let mut rules =
            arena::Rules::new(Mode::Royale).with_size(width, height).with_snakes(snakes);
        (rules.minimum_food, rules.shrink_every) = (12, 10);
        let [found, expected] = [Backend::Cpu, Backend::Reference].map(|backend| {
            let mut arena =
                Arena::builder(rules.clone()).games(35).seed(5).backend(backend).build().unwrap();
            [1, 20, 40].map(|turns| {
                arena.run(&vec![arena::Policy::Greedy; snakes], turns).unwrap();
                let mut out = vec![9; 35 * snakes * arena::Observation::Planes.values(&rules)];
                arena.observe(arena::Observation::Planes, &mut out).unwrap();
                out
            })
        });
        assert!(found == expected, "{snakes} seats");
    }
}

#[test]
fn limits_beyond_one_byte_end_an_episode_on_the_very_step() {
    let straight = Policy::from_fn(|_| 1);
    for (max_steps, max_hunger) in [(Some(256), None), (Some(65_836), None), (None, Some(8191))] {
        let rules = changed(Rules::torus(), |rules| {
            (rules.max_steps, rules.max_hunger) = (max_steps, max_hunger);
            rules.food = Food::List(Vec::new());
        });
        let totals =
            agreed(builder(rules, 2), |batch| batch.run(&straight, Length::Episodes(1)).unwrap());
        assert_eq!(totals.truncations, 2);
        assert_eq!(totals.mean_episode_steps(), max_steps.or(max_hunger).map(f64::from));
    }
}

#[test]
fn a_board_fills_with_food_as_on_the_reference() {
    for foods in [2000, 2990, 3008] {
        let rules = changed(board(59, 51), |rules| rules.food = Food::Random(foods));
        let placed = agreed(builder(rules, 2), |batch| batch.games(..1).unwrap()[0].food().len());
        assert_eq!(placed, foods as usize);
    }
}

/// Goes straight on, and takes 5 ms over it.
fn slow_policy() -> Policy {
    Policy::from_fn(|_| {
        std::thread::sleep(Duration::from_millis(5));
        1
    })
}

#[test]
fn a_slow_policy_is_stopped_within_its_first_step() {
    let mut batch = builder(Rules::torus(), 100_000).build().unwrap();
    let hooks = Hooks::new().on_progress(|_| ControlFlow::Break(()));
    let totals = batch.run_with(&slow_policy(), Length::Steps(1), hooks).unwrap();
    let moved = batch.games(..).unwrap().iter().filter(|game| game.steps() == 1).count();
    assert_eq!(moved as u64, totals.steps);
    assert!(moved < 10_000, "{moved} games moved");
}

#[test]
fn reports_in_mid_step_change_no_game() {
    for restart in [Restart::SameStep, Restart::NextStep, Restart::Manual] {
        let rules = changed(Rules::torus(), |rules| rules.max_steps = Some(2));
        let (builder, mut reports) = (builder(rules, 9).restart(restart), Vec::new());
        let (mut slow, mut quick) = (builder.build().unwrap(), builder.build().unwrap());
        let hooks = Hooks::new().on_progress(|totals: &Totals| {
            reports.push(totals.steps);
            ControlFlow::Continue(())
        });
        let found = slow.run_with(&slow_policy(), Length::Steps(4), hooks).unwrap();
        assert_eq!(found, quick.run(&Policy::from_fn(|_| 1), Length::Steps(4)).unwrap());
        assert_eq!(slow.last_games(..).unwrap(), quick.last_games(..).unwrap());
        assert_eq!(
            slow.last_games(..1).unwrap()[0].status() == Status::Alive,
            restart == Restart::NextStep
        );
        assert!(reports.iter().any(|steps| steps % 9 != 0), "{reports:?}");
    }
}
