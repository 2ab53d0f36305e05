//! Boards drawn as text, and the backends to try them on.

use proptest::test_runner::{Config, RngSeed};
use std::fmt::Debug;
use viperpit::{Backend, Batch, Builder, Direction, Game, Grid, Position, Restart, Rules};

pub const BACKENDS: [Backend; 3] = [Backend::Reference, Backend::Cpu, Backend::Gpu];

/// A grid from lines of numbers, with `.` for an empty cell, `*` for food and `#` for a wall.
pub fn grid(drawing: &str) -> Grid {
    let cell = |word: &str| match word {
        "." => 0,
        "*" => -1,
        "#" => -2,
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

/// A batch of one game on each backend, set to `position`.
pub fn batches(rules: Rules, position: impl Into<Position>) -> [Batch; 3] {
    let position = position.into();
    let rules = rules.with_size(position.grid.width(), position.grid.height());
    BACKENDS.map(|backend| {
        let builder = Batch::builder(rules.clone()).seed(1).restart(Restart::Manual);
        let mut batch = builder.backend(backend).build().unwrap();
        batch.set_positions(0, std::slice::from_ref(&position)).unwrap();
        batch
    })
}

/// The game after `script`, which must be the same on every backend.
#[track_caller]
pub fn after(rules: Rules, position: impl Into<Position>, script: &[u8]) -> Game {
    let [reference, cpu, gpu] = batches(rules, position).map(|mut batch| {
        batch.play(&[script]).unwrap();
        batch.games(..).unwrap().remove(0)
    });
    assert_eq!((&cpu, &gpu), (&reference, &reference));
    reference
}

/// `rules` after a change.
pub fn changed(mut rules: Rules, change: impl FnOnce(&mut Rules)) -> Rules {
    change(&mut rules);
    rules
}

/// The `classic` rules on a board of this size.
pub fn board(width: u32, height: u32) -> Rules {
    Rules::classic().with_size(width, height)
}

/// What `work` makes of the batch, which must be the same on every backend.
#[track_caller]
pub fn agreed<T: PartialEq + Debug>(builder: Builder, work: impl Fn(&mut Batch) -> T) -> T {
    let [reference, cpu, gpu] =
        BACKENDS.map(|backend| work(&mut builder.clone().backend(backend).build().unwrap()));
    assert_eq!(cpu, reference, "cpu");
    assert_eq!(gpu, reference, "gpu");
    reference
}

/// A snake that sweeps the rows to and fro from the top left, and leaves the last cells free.
pub fn coil(width: u32, height: u32, length: u32) -> Grid {
    let number = |index: u32| {
        let (row, column) = (index / width, index % width);
        let number = row * width + if row % 2 == 0 { column + 1 } else { width - column };
        if number <= length { number as i32 } else { 0 }
    };
    Grid::new(width, height, (0..width * height).map(number).collect()).unwrap()
}

/// Checks that a call is refused, with `reason` in its message.
#[track_caller]
pub fn refused<T: Debug>(result: viperpit::Result<T>, reason: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(reason), "expected `{reason}` in: {message}");
}

/// A property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(353), failure_persistence: None, ..Config::default() }
}
