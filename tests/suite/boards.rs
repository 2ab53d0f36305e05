//! Boards drawn as text, and the backends to try them on.

use proptest::test_runner::{Config, RngSeed};
use viperpit::{Backend, Direction, Grid};

pub const BACKENDS: [Backend; 3] = [Backend::Reference, Backend::Cpu, Backend::Gpu];

/// A grid from lines of numbers, with `.` for an empty cell and `*` for food.
pub fn grid(drawing: &str) -> Grid {
    let cell = |word: &str| match word {
        "." => 0,
        "*" => -1,
        number => number.parse().unwrap(),
    };
    let row = |line: &str| line.split_whitespace().map(cell).collect::<Vec<i32>>();
    Grid::from_rows(&drawing.trim().lines().map(row).collect::<Vec<_>>()).unwrap()
}

/// Directions from their initials.
pub fn moves(initials: &str) -> Vec<Direction> {
    initials.chars().map(|initial| Direction::ALL["URDL".find(initial).unwrap()]).collect()
}

/// Absolute actions from their initials.
pub fn actions(initials: &str) -> Vec<u8> {
    moves(initials).into_iter().map(|direction| direction as u8).collect()
}

/// A property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(353), failure_persistence: None, ..Config::default() }
}
