//! The fast backends equal the reference, however the work is cut up and however long it is.

use crate::boards::{agreed, board, changed, coil, seeded};
use proptest::prelude::*;
use proptest::sample::select;
use viperpit::{
    Actions, Backend, Batch, Cell, Direction, Edges, Food, Grid, Length, Observation, Policy,
    Restart, Reverse, Rules, Status, Storage, Tail, Tuning, Verification,
};

/// The checksum of the whole sweep, on every backend and adapter. docs/backends.md gives it too.
const SWEEP: u64 = 0xc8f1_f09a_689b_99ac;

#[test]
fn the_shaders_equal_the_reference_after_every_step_of_the_sweep() {
    let verdict = Verification::new(Backend::Gpu).run(|_, _| ()).unwrap();
    assert!(verdict.mismatch.is_none(), "{}", verdict.mismatch.unwrap());
    assert_eq!(verdict.checksum, SWEEP);
    assert!(include_str!("../../docs/backends.md").contains(&format!("{SWEEP:016x}")));
}

fn any_rules() -> impl Strategy<Value = Rules> {
    let options = (
        select(&[Edges::Walls, Edges::Wrap][..]),
        select(&[Actions::Absolute, Actions::Relative][..]),
        select(&[Tail::Vacates, Tail::Blocks][..]),
        select(&[Reverse::Allow, Reverse::Ignore, Reverse::Fatal][..]),
        select(&Direction::ALL[..]),
    );
    let limits = (prop::option::of(1..80u32), prop::option::of(1..40u32));
    let side = || prop_oneof![1..6u32, 1..20u32];
    let food = (0..4u32, prop::collection::vec((0..20u32, 0..20u32), 0..30));
    (side(), side(), 1..4u32, options, limits, food)
        .prop_map(|(width, height, length, options, limits, (foods, list))| {
            let mut rules = board(width, height);
            (rules.edges, rules.actions, rules.tail, rules.reverse, rules.heading) = options;
            (rules.length, (rules.max_steps, rules.max_hunger)) = (length, limits);
            let list =
                list.into_iter().map(|(row, column)| Cell::new(row % height, column % width));
            rules.food = if foods == 0 { Food::List(list.collect()) } else { Food::Random(foods) };
            rules
        })
        .prop_filter("the rules describe a game", |rules| rules.validate().is_ok())
}

fn equals_the_reference(backend: Backend, rules: Rules, seed: u64) {
    let check = Verification::new(backend).rules(rules).games(17).seed(seed).first_game(seed);
    let mismatch = check.run(|_, _| ()).unwrap().mismatch;
    assert!(mismatch.is_none(), "{}", mismatch.unwrap());
}

proptest! {
    #![proptest_config(seeded(150))]
    #[test]
    fn the_vector_engine_equals_the_reference_under_any_rules(rules in any_rules(), seed: u32) {
        equals_the_reference(Backend::Cpu, rules, seed.into());
    }
}

proptest! {
    // Each case compiles a dozen shaders.
    #![proptest_config(seeded(4))]
    #[test]
    fn the_shaders_equal_the_reference_under_any_rules(rules in any_rules(), seed: u32) {
        equals_the_reference(Backend::Gpu, rules, seed.into());
    }
}

#[test]
fn no_tuning_changes_a_game() {
    // The games' numbers cross 2³², where a carry could be lost.
    let builder = Batch::builder(Rules::torus()).games(1025).seed(3).first_game((1 << 32) - 500);
    let play = |batch: &mut Batch| {
        let totals = batch.run(&Policy::Greedy, Length::Steps(150)).unwrap();
        let outcomes = batch.step(&[2; 1025]).unwrap().to_vec();
        let mut grids = vec![0i8; 1000 * 64];
        batch.observe(Observation::Grid, 25.., &mut grids).unwrap();
        (totals, outcomes, grids, batch.checksum().unwrap())
    };
    let expected = agreed(builder.clone(), play);
    let changes: [fn(&mut Tuning); 8] = [
        |tuning| tuning.storage = Some(Storage::InPlace),
        |tuning| tuning.workgroup_size = Some(32),
        |tuning| tuning.steps_per_dispatch = Some(1),
        |tuning| tuning.steps_per_dispatch = Some(37),
        |tuning| tuning.games_per_shard = Some(255),
        |tuning| tuning.games_per_shard = Some(1024),
        |tuning| tuning.threads = Some(1),
        |tuning| tuning.threads = Some(5),
    ];
    for change in changes {
        let mut tuning = Tuning::default();
        change(&mut tuning);
        for backend in [Backend::Cpu, Backend::Gpu] {
            let mut batch =
                builder.clone().backend(backend).tuning(tuning.clone()).build().unwrap();
            assert!(play(&mut batch) == expected, "{backend} with {tuning:?}");
        }
    }
}

#[test]
fn games_are_written_and_read_across_the_tiles_of_a_buffer() {
    // A tile has 4,096 games on the smaller boards, and 1,024 on the largest.
    for side in [12, 17, 100] {
        agreed(Batch::builder(board(side, side)).games(4200).seed(1), |batch| {
            batch.set_grids(4090, &vec![coil(side, side, 30); 10], None).unwrap();
            batch.run(&Policy::Random, Length::Steps(7)).unwrap();
            let mut windows = vec![0i8; 3199 * 25];
            batch.observe(Observation::Window(5), 1001.., &mut windows).unwrap();
            (windows, batch.games(4000..).unwrap(), batch.checksum().unwrap())
        });
    }
}

#[test]
fn a_game_is_the_same_in_a_batch_that_fills_several_buffers_as_alone() {
    // 128 MiB, which software adapters can bind, hold 4,194,304 of these.
    const GAMES: usize = 4_200_000;
    let play = |backend, first: usize, games| {
        let builder = Batch::builder(Rules::torus()).games(games).first_game(first as u64);
        let mut batch = builder.seed(1).backend(backend).build().unwrap();
        let steps = batch.run(&Policy::Random, Length::Steps(3)).unwrap().steps;
        assert_eq!(steps, 3 * games as u64);
        batch.step(&Vec::from_iter((first..first + games).map(|game| (game % 3) as u8))).unwrap();
        batch
    };
    let mut batches = [Backend::Cpu, Backend::Gpu].map(|backend| play(backend, 0, GAMES));
    assert_eq!(batches[0].checksum().unwrap(), batches[1].checksum().unwrap());
    for first in [0, (1 << 22) - 5, GAMES - 10] {
        let alone = play(Backend::Reference, first, 10).games(..).unwrap();
        for batch in &mut batches {
            assert_eq!(batch.games(first..first + 10).unwrap(), alone);
        }
    }
}

#[test]
fn two_hundred_thousand_steps_in_one_call_are_right() {
    for (rules, policy) in [(Rules::torus(), Policy::Random), (board(18, 18), Policy::Cycle)] {
        let (totals, _) = agreed(Batch::builder(rules).games(9).seed(1), |batch| {
            (batch.run(&policy, Length::Steps(200_000)).unwrap(), batch.checksum().unwrap())
        });
        assert_eq!(totals.steps, 9 * 200_000);
        assert!(totals.episodes() > 50);
    }
}

#[test]
fn a_huge_nearly_full_board_is_fed_until_it_is_won_and_then_restarts() {
    // Counting the free cells, and then clearing them, each take many dispatches.
    let (width, height, area) = (1100, 1000, 1_100_000);
    let mut cells = coil(width, height, area - 2).cells().to_vec();
    cells[(area - width + 1) as usize] = -1;
    let nearly_full = [Grid::new(width, height, cells).unwrap()];
    let builder = Batch::builder(board(width, height)).games(2).seed(1).restart(Restart::SameStep);
    agreed(builder, |batch| {
        batch.set_grids(1, &nearly_full, None).unwrap();
        for (status, score) in [(Status::Alive, area - 2), (Status::Won, area - 1)] {
            let outcome = batch.step(&[Direction::Left as u8; 2]).unwrap()[1];
            assert_eq!((outcome.status(), outcome.ate(), outcome.score()), (status, true, score));
        }
        // Any cell of the old body that was left behind would turn this snake aside, or kill it.
        let totals = batch.run(&Policy::Greedy, Length::Steps(2000)).unwrap();
        let game = batch.games(1..).unwrap().remove(0);
        assert_eq!((totals.episodes(), game.episode(), game.steps()), (0, 1, 2000));
        assert!((1..20).contains(&game.score()), "{}", game.score());
        (game, batch.checksum().unwrap())
    });
}

#[test]
fn the_longest_snake_restarts_on_the_largest_board() {
    let side = Rules::MAX_SIDE;
    let rules = changed(board(side, side), |rules| rules.length = side);
    let builder = Batch::builder(rules).seed(1).restart(Restart::SameStep);
    agreed(builder, |batch| {
        assert_eq!(batch.step(&[Direction::Right as u8]).unwrap()[0].status(), Status::HitWall);
        let totals = batch.run(&Policy::Random, Length::Steps(12)).unwrap();
        assert!(totals.episodes() > 1);
        (totals, batch.games(..).unwrap())
    });
}

#[test]
fn sums_beyond_32_bits_are_exact() {
    // Each of these episodes scores 69,999, whose square alone needs 33 bits.
    let builder = Batch::builder(changed(board(280, 250), |rules| rules.max_steps = Some(1)));
    let totals = agreed(builder.games(3).seed(1), |batch| {
        batch.set_grids(0, &vec![coil(280, 250, 69_999); 2], None).unwrap();
        batch.run(&Policy::Greedy, Length::Episodes(1)).unwrap()
    });
    assert_eq!((totals.wins, totals.best.unwrap().score), (2, 69_999));
    assert!((totals.score_margin().unwrap() - 1.96 * 69_999.0 / 3.0).abs() < 1.0);
}

#[test]
fn a_large_board_is_filled_with_food_alike_on_every_backend() {
    let mut rules = Rules::torus().with_size(211, 190);
    (rules.length, rules.food, rules.max_steps) = (40, Food::Random(211 * 190 - 45), Some(2));
    let foods = agreed(Batch::builder(rules).games(2).seed(1), |batch| {
        batch.run(&Policy::Random, Length::Steps(3)).unwrap();
        batch.games(..).unwrap()
    });
    assert_eq!(foods[0].food().len(), 211 * 190 - 45);
}
