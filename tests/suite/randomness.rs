//! Food is uniform, games are independent, and a seed keeps its games.

use crate::boards::{agreed, board, changed, coil};
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use viperpit::{Batch, Cell, Food, Game, Length, Policy, Rules};

/// Checks by chi-square that `samples` are spread evenly over exactly `kinds` values.
#[track_caller]
fn assert_uniform<T: Hash + Eq>(samples: impl IntoIterator<Item = T>, kinds: usize) {
    let mut counts = HashMap::<T, f64>::new();
    samples.into_iter().for_each(|sample| *counts.entry(sample).or_default() += 1.0);
    assert_eq!(counts.len(), kinds);
    let expected = counts.values().sum::<f64>() / kinds as f64;
    let chi_square: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    // Wilson and Hilferty's approximation makes it a standard normal variable.
    let (freedom, variance) = (kinds as f64 - 1.0, 2.0 / (9.0 * (kinds as f64 - 1.0)));
    let z = ((chi_square / freedom).cbrt() - 1.0 + variance) / variance.sqrt();
    assert!(z.abs() < 4.0, "chi-square is {chi_square} for {kinds} values");
}

fn food(game: &Game) -> Cell {
    let food = game.food().next().unwrap();
    assert!(game.body().all(|cell| cell != food));
    food
}

fn starts(rules: &Rules, seed: u64, games: usize) -> Batch {
    Batch::builder(rules.clone()).games(games).seed(seed).build().unwrap()
}

#[test]
fn the_start_and_the_food_are_uniform_on_an_empty_board() {
    let builder = Batch::builder(board(5, 3)).games(40_000).seed(1);
    let games = agreed(builder, |batch| batch.games(..).unwrap());
    assert_uniform(games.iter().map(|game| (game.head(), food(game))), 15 * 14);
}

#[test]
fn food_is_uniform_on_a_nearly_full_board() {
    const GAMES: usize = 6000;
    // The snake eats the food at (5,7), and seven cells stay free.
    let mut cells = coil(10, 6, 52).cells().to_vec();
    cells[57] = -1;
    let grids = vec![viperpit::Grid::new(10, 6, cells).unwrap(); GAMES];
    let games = agreed(Batch::builder(board(10, 6)).games(GAMES).seed(1), |batch| {
        batch.set_grids(0, &grids, None).unwrap();
        assert!(batch.step(&[3; GAMES]).unwrap().iter().all(|outcome| outcome.ate()));
        batch.games(..).unwrap()
    });
    assert_uniform(games.iter().map(food), 7);
}

#[test]
fn every_set_of_several_foods_is_as_likely() {
    let rules = changed(Rules::torus().with_size(3, 3), |rules| rules.food = Food::Random(5));
    let games = agreed(Batch::builder(rules).games(6000).seed(1), |batch| batch.games(..).unwrap());
    assert_uniform(games.iter().map(|game| Vec::from_iter(game.food())), 21);
}

#[test]
fn neighbouring_games_episodes_seeds_and_steps_are_uncorrelated() {
    const GAMES: usize = 60_000;
    let rules = board(4, 4);
    let heads = |batch: &mut Batch| Vec::from_iter(batch.games(..).unwrap().iter().map(Game::head));
    let mut batch = starts(&rules, 1, GAMES);
    let first = heads(&mut batch);
    for distance in [1, 2, 256] {
        assert_uniform(first.iter().zip(&first[distance..]), 256);
    }
    assert_uniform(first.iter().zip(heads(&mut starts(&rules, 2, GAMES))), 256);
    batch.reset().unwrap();
    assert_uniform(first.iter().zip(heads(&mut batch)), 256);

    // Four random turns in a row, on a board where they cannot kill.
    let mut batch = starts(&Rules::torus().with_size(16, 16), 1, GAMES);
    let mut paths = vec![Vec::new(); GAMES];
    for _ in 0..4 {
        batch.run(&Policy::Random, Length::Steps(1)).unwrap();
        paths.iter_mut().zip(heads(&mut batch)).for_each(|(path, head)| path.push(head));
    }
    assert_uniform(paths, 81);
}

#[test]
fn seeds_and_far_apart_numbers_share_no_games() {
    let rules = board(1000, 1000);
    let mut seen = HashSet::new();
    for (seed, first) in [(1, 0), (2, 0), (1 << 32 | 1, 0), (1, 1 << 32), (1, 1 << 63)] {
        let builder = Batch::builder(rules.clone()).games(2000).seed(seed).first_game(first);
        let mut batch = builder.backend(viperpit::Backend::Reference).build().unwrap();
        seen.extend(batch.games(..).unwrap().iter().map(|game| (game.head(), food(game))));
    }
    assert_eq!(seen.len(), 10_000);
}

/// A release may never change these: a seed keeps giving the same games.
#[test]
fn known_seeds_give_known_games() {
    let builder = Batch::builder(Rules::classic()).games(3).seed(1);
    let games = agreed(builder, |batch| batch.games(..).unwrap());
    let cells = Vec::from_iter(games.iter().map(|game| [game.head(), food(game)]));
    let known = [[(1, 7), (4, 11)], [(9, 6), (4, 8)], [(6, 5), (4, 7)]];
    assert_eq!(cells, known.map(|pair| pair.map(Cell::from)));

    let foods = changed(board(20, 10), |rules| rules.food = Food::Random(5));
    let cases = [
        (Rules::classic(), Policy::Random, 0, 0),
        (Rules::classic(), Policy::Greedy, 1, u64::MAX - 99),
        (Rules::torus(), Policy::Random, u64::MAX, 1 << 40),
        (Rules::torus(), Policy::Cycle, 2, 0),
        (board(6, 6), Policy::Shortcut, 3, 0),
        (foods, Policy::Greedy, 4, 0),
    ];
    let found = cases.map(|(rules, policy, seed, first)| {
        agreed(Batch::builder(rules).games(100).seed(seed).first_game(first), |batch| {
            batch.run(&policy, Length::Steps(1500)).unwrap();
            format!("{:016x}", batch.checksum().unwrap())
        })
    });
    let known = [
        "f31dcbe5a202742d",
        "91b8e25741c5b5c0",
        "9cd13ef303c8d051",
        "fc682d20cd24430a",
        "b173b3a4028a8813",
        "dbbc59bda82c2383",
    ];
    assert_eq!(found, known);
}
