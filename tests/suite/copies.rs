//! Copying games, and stepping only some.

use crate::boards::{BACKENDS, agreed, board, changed, grid, refused, seeded};
use proptest::prelude::*;
use std::io::Cursor;
use viperpit::{
    Backend, Batch, Builder, Cell, Copies, Env, Food, Game, Instructions, Length, Policy, Restart,
    Rewards, Rules, Snapshot, Storage, Transition, Tuning,
};

const GAMES: usize = 150;

/// Episodes are short, so that at any time some games are due for a restart.
fn small() -> Rules {
    changed(board(5, 4), |rules| rules.max_steps = Some(12))
}

fn in_place() -> Rules {
    changed(small().with_size(17, 3), |rules| rules.food = Food::Random(3))
}

fn walled() -> Rules {
    let rooms = [". # . . .\n. . . . .\n. . . # .", ". . . . #\n. . . . .\n# . . . ."];
    small().with_levels(rooms.map(grid).to_vec())
}

fn builder(rules: Rules) -> Builder {
    let mut tuning = Tuning::default();
    tuning.games_per_shard = Some(64);
    Batch::builder(rules).games(GAMES).seed(3).tuning(tuning)
}

fn play(batch: &mut Batch, steps: u32) -> Vec<Game> {
    batch.run(&Policy::Random, Length::Steps(steps)).unwrap();
    batch.last_games(..).unwrap()
}

fn played(builder: Builder) -> Batch {
    let mut batch = builder.build().unwrap();
    assert!(play(&mut batch, 9).iter().any(|game| game.status().is_end()));
    batch
}

fn scattered(count: usize) -> Vec<usize> {
    (0..count).map(|at| (at * at + 7 * at) % GAMES).collect()
}

fn picked(games: &[Game], indices: &[usize]) -> Vec<Game> {
    indices.iter().map(|&index| games[index].clone()).collect()
}

#[test]
fn a_copy_plays_the_same_game_as_its_source_in_later_episodes_too() {
    for (rules, backend) in
        [small(), in_place(), walled()].iter().flat_map(|it| BACKENDS.map(|on| (it, on)))
    {
        let builder = builder(rules.clone()).backend(backend);
        let (mut origin, sources) = (played(builder.clone()), scattered(200));
        let mut copies = builder.games(200).seed(99).first_game(1000).build().unwrap();
        copies.copy_games(Copies::new(&sources).origin(&mut origin)).unwrap();
        for steps in [0, 60] {
            assert_eq!(play(&mut copies, steps), picked(&play(&mut origin, steps), &sources));
        }
    }
}

#[test]
fn a_permutation_works_in_place() {
    for backend in BACKENDS {
        let [mut batch, mut twin] = [(); 2].map(|()| played(builder(small()).backend(backend)));
        let turned = Vec::from_iter((0..GAMES).map(|index| (index + 70) % GAMES));
        let all = Vec::from_iter(0..GAMES);
        // There, back, and there again.
        batch.copy_games(Copies::new(&turned)).unwrap();
        batch.copy_games(Copies::new(&all).targets(&turned)).unwrap();
        batch.copy_games(Copies::new(&turned)).unwrap();
        batch.copy_games(Copies::new(&[0, 149]).targets(&[149, 0])).unwrap();
        let mut expected = picked(&play(&mut twin, 40), &turned);
        expected.swap(0, 149);
        assert_eq!(play(&mut batch, 40), expected, "{backend}");
    }
}

#[test]
fn with_a_seed_a_copy_keeps_its_board_and_draws_its_own_future() {
    for rules in [small(), in_place(), walled()] {
        agreed(builder(rules).first_game(5), |batch| {
            play(batch, 9);
            let (seen, all) = (batch.games(..).unwrap(), Vec::from_iter(0..GAMES));
            let twin = builder(batch.rules().clone()).first_game(5).backend(Backend::Cpu);
            let real_future = play(&mut played(twin), 40);
            // Even the batch's own seed must not give its future away.
            batch.copy_games(Copies::new(&all).seed(batch.seed())).unwrap();
            assert_eq!(batch.games(..).unwrap(), seen);
            let future = play(batch, 40);
            assert!(future.iter().zip(&real_future).all(|(copy, real)| copy != real));

            batch.copy_games(Copies::new(&[8, 8]).targets(&[100, 3]).seed(1)).unwrap();
            let future = play(batch, 40);
            assert!(future[100] != future[3] && future[3] != future[8]);
            future
        });
    }
}

#[test]
fn a_batch_of_another_restart_mode_gets_the_games_as_the_origin_shows_them() {
    for backend in BACKENDS {
        let builder = builder(small()).backend(backend);
        let (mut origin, sources) = (played(builder.clone()), scattered(GAMES));
        let stored = origin.last_games(..).unwrap();
        let mut copies = builder.restart(Restart::Manual).build().unwrap();
        copies.copy_games(Copies::new(&sources).origin(&mut origin)).unwrap();
        assert_eq!(copies.games(..).unwrap(), picked(&origin.games(..).unwrap(), &sources));
        assert_eq!(origin.last_games(..).unwrap(), stored);
    }
}

#[test]
fn a_snapshot_keeps_what_the_copies_will_draw() {
    for seed in [None, Some(4)] {
        agreed(builder(small()), |batch| {
            let (sources, mut bytes) = (scattered(GAMES), Vec::new());
            batch.copy_games(seed.into_iter().fold(Copies::new(&sources), Copies::seed)).unwrap();
            batch.save_to(&mut bytes, "").unwrap();
            let snapshot = Snapshot::from_reader(Cursor::new(&bytes)).unwrap();
            let mut loaded = snapshot.backend(Backend::Cpu).load().unwrap();
            assert_eq!(play(&mut loaded, 40), play(batch, 40));
            bytes
        });
    }
}

#[test]
fn new_seeds_after_a_copy_leave_the_other_copies_theirs() {
    agreed(builder(small()), |batch| {
        batch.copy_games(Copies::new(&[7; GAMES])).unwrap();
        batch.reseed_games(&[(1, 5)]).unwrap();
        let games = play(batch, 40);
        assert!(games[0] == games[149] && games[0] != games[1]);
        batch.reseed(3).unwrap();
        assert_eq!(play(batch, 9), played(builder(small())).last_games(..).unwrap());
    });
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Runs of neighbours go through the vector code, and the rest one by one.
    #[test]
    fn the_cpu_copies_any_runs_of_games_as_the_reference_does(
        side in 3..19u32,
        runs in prop::collection::vec((0..700usize, 1..70usize), 1..6),
        first in prop::option::of(0..300usize),
        seed: Option<u64>,
    ) {
        let runs = runs.iter().flat_map(|&(start, count)| (start..start + count).map(|at| at % 700));
        let sources = Vec::from_iter(runs.clone().cycle().take(first.map_or(700, |_| runs.count())));
        let targets = first.map(|first| Vec::from_iter(first..first + sources.len()));
        let copied = |backend, instructions| {
            let mut tuning = Tuning::default();
            (tuning.instructions, tuning.threads) = (instructions, Some(3));
            let builder = builder(small().with_size(side, side)).games(700).tuning(tuning);
            let mut batch = played(builder.backend(backend));
            let copies = targets.as_deref().into_iter().fold(Copies::new(&sources), Copies::targets);
            batch.copy_games(seed.into_iter().fold(copies, Copies::seed)).unwrap();
            [0, 15].map(|steps| play(&mut batch, steps))
        };
        let expected = copied(Backend::Reference, None);
        for instructions in Instructions::available() {
            prop_assert!(copied(Backend::Cpu, Some(instructions)) == expected, "{instructions}");
        }
    }
}

#[test]
fn a_copy_that_is_refused_changes_no_game() {
    for backend in BACKENDS {
        let builder = builder(small()).backend(backend);
        let [mut batch, mut twin] = [(); 2].map(|()| played(builder.clone()));
        let mut try_copy = |copies: Copies, reason| refused(batch.copy_games(copies), reason);
        try_copy(Copies::new(&[0, 1]), "2 sources for 150 games");
        try_copy(Copies::new(&[0, 1]).targets(&[2]), "2 sources for 1 targets");
        try_copy(Copies::new(&[0, 150]).targets(&[1, 2]), "there is no game 150");
        try_copy(Copies::new(&[0, 1]).targets(&[2, 150]), "there is no game 150");
        try_copy(Copies::new(&[0, 1, 2]).targets(&[5, 6, 5]), "game 5 is listed twice");
        let other_backend = if backend == Backend::Cpu { Backend::Reference } else { Backend::Cpu };
        let mut others = vec![
            (builder.clone().games(1), "there is no game 1"),
            (Batch::builder(board(5, 4)).backend(backend), "`max_steps` is null there and 12 here"),
            (builder.clone().backend(other_backend), "make both on the same one"),
        ];
        let mut tuning = Tuning::default();
        tuning.storage = Some(Storage::InPlace);
        others.extend((backend != Backend::Reference).then(|| (builder.tuning(tuning), "storage")));
        for (other, reason) in others {
            try_copy(Copies::new(&[1]).targets(&[0]).origin(&mut other.build().unwrap()), reason);
        }
        batch.copy_games(Copies::new(&[]).targets(&[])).unwrap();
        assert_eq!(play(&mut batch, 30), play(&mut twin, 30));
    }
    let mut large = Batch::builder(small()).games(5000).build().unwrap();
    refused(large.copy_games(Copies::new(&[0, 1]).targets(&[4999; 2])), "4999 is listed twice");
}

#[test]
fn a_game_is_copied_only_over_one_with_the_same_list_of_food() {
    let lists = [0, 0, 1].map(|row| vec![Cell::new(row, 3)]).to_vec();
    let rules = changed(Rules::leetcode().with_size(4, 4), |rules| rules.food = Food::Lists(lists));
    let mut batch = Batch::builder(rules).build().unwrap();
    refused(batch.copy_games(Copies::new(&[0; 3])), "game 2 cannot be a copy of game 0");
    batch.copy_games(Copies::new(&[1, 0, 2])).unwrap();
}

#[test]
fn a_step_of_some_games_moves_them_as_a_whole_step_would_and_no_other() {
    for backend in BACKENDS {
        let [mut batch, mut twin] = [(); 2].map(|()| played(builder(small()).backend(backend)));
        let actions = Vec::from_iter((0..GAMES).map(|index| (index % 4) as u8));
        let (some, mut expected) =
            (Vec::from_iter((0..GAMES).rev().step_by(3)), batch.last_games(..).unwrap());
        refused(batch.step_games(&[0], &[1, 2]), "1 actions for 2 games");
        refused(batch.step_games(&[0, 0], &[2, 2]), "game 2 is listed twice");
        refused(batch.step_games(&[0, 4], &[2, 9]), "action 4 for game 9");
        refused(batch.step_games(&[0], &[150]), "there is no game 150");

        let chosen = Vec::from_iter(some.iter().map(|&index| actions[index]));
        let (found, all) =
            (batch.step_games(&chosen, &some).unwrap(), twin.step(&actions).unwrap());
        assert_eq!(found, Vec::from_iter(some.iter().map(|&index| all[index])));
        let stepped = twin.last_games(..).unwrap();
        some.iter().for_each(|&index| expected[index] = stepped[index].clone());
        assert_eq!(batch.last_games(..).unwrap(), expected, "{backend}");
    }
}

#[test]
fn an_environments_totals_follow_what_is_done_to_its_batch() {
    let mut env = Env::new(Batch::builder(Rules::torus()).games(3), Rewards::default()).unwrap();
    let step = |env: &mut Env| {
        let (mut steps, mut transition) = ([0; 3], Transition::default());
        transition.totals.steps = &mut steps;
        env.step(&[1; 3], &mut [], transition).unwrap();
        steps
    };
    env.batch().step_games(&[1], &[0]).unwrap();
    assert_eq!(step(&mut env), [2, 1, 1]);
    env.batch().copy_games(Copies::new(&[1, 0, 0])).unwrap();
    env.reset_games(&[2]).unwrap();
    assert_eq!(step(&mut env), [2, 3, 1]);
    assert_eq!(env.batch().outcomes().unwrap().len(), 3);
}
