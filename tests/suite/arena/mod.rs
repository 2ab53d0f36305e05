//! Several snakes on one board.

mod flood;
mod games;
mod learning;
mod parity;
mod rules;
mod single_agent;
mod snail;
mod snapshots;
mod spawns;
mod tensors;

use viperpit::arena::{Arena, Mode, Point, Position, Rules, Snake};
use viperpit::{Backend, Restart};

const BACKENDS: [Backend; 3] = [Backend::Reference, Backend::Cpu, Backend::Gpu];

/// Most tests share this size, since each size costs a compile of the shaders.
fn small(mode: Mode) -> Rules {
    let mut rules = Rules::new(mode).with_size(4, 5).with_snakes(3);
    (rules.minimum_food, rules.food_spawn_chance) = (0, 0);
    rules
}

fn arena(rules: &Rules, games: usize, backend: Backend) -> Arena {
    let builder = Arena::builder(rules.clone()).games(games).seed(5).restart(Restart::Manual);
    builder.backend(backend).build().unwrap()
}

/// The position in a drawing of rows, top first, with cells apart by spaces and rows by slashes.
///
/// A cell lists what is in it: `a0` is the head of seat 0, `b12` segments 1 and 2 of seat 1, `*`
/// food, and each `~` a hazard entry. Every snake has health 50.
fn drawn(drawing: &str) -> Position {
    let (mut position, mut segments) = (Position::default(), Vec::new());
    for (y, row) in (0..).zip(drawing.rsplit('/')) {
        for (x, cell) in (0..).zip(row.split_whitespace()) {
            let (point, mut seat) = (Point::new(x, y), 0);
            for sign in cell.bytes() {
                match sign {
                    b'*' => position.food.push(point),
                    b'~' => position.hazards.push(point),
                    b'a'..=b'h' => seat = usize::from(sign - b'a'),
                    b'0'..=b'9' => segments.push((seat, sign, point)),
                    _ => assert_eq!(sign, b'.'),
                }
            }
        }
    }
    segments.sort();
    for (seat, _, point) in segments {
        position.snakes.resize(seat + 1, Snake::default());
        position.snakes[seat].body.push(point);
        position.snakes[seat].health = 50;
    }
    position
}
