//! A game as the terminal and the pictures both see it: parts of a snake on cells, and words.

use crate::snake::game::{Cell, Direction, Game, Rules, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyPart {
    Head {
        has_neck: bool,
    },
    /// The direction in which the snake came in.
    Body(Direction),
    Tail,
}

/// Each cell of the snake, its part, and the direction in which it leads on.
pub fn parts(rules: &Rules, game: &Game) -> Vec<(Cell, BodyPart, Direction)> {
    parts_along(game.body().zip(game.links(rules)), game.head(), game.heading())
}

/// As [`parts`], from the cells behind the head, tail first, and where each leads.
pub fn parts_along(
    body: impl Iterator<Item = (Cell, Direction)>,
    head: Cell,
    heading: Direction,
) -> Vec<(Cell, BodyPart, Direction)> {
    let (mut parts, mut came_in) = (Vec::new(), None);
    for (cell, leads) in body {
        parts.push((cell, came_in.replace(leads).map_or(BodyPart::Tail, BodyPart::Body), leads));
    }
    parts.push((head, BodyPart::Head { has_neck: came_in.is_some() }, heading));
    parts
}

/// One line on how a game stands.
pub fn headline(number: u64, game: &Game) -> String {
    let (episode, score, steps) = (game.episode(), game.score(), game.steps());
    format!("game {number}, episode {episode}: {}", standing(game.status(), score, steps))
}

pub fn standing(status: Status, score: u32, steps: u32) -> String {
    let end = match status {
        Status::HitWall => ", hit a wall",
        Status::HitSelf => ", hit itself",
        Status::Won => ", won",
        Status::Truncated => ", truncated",
        Status::Alive | Status::AlreadyEnded | Status::Restarted => "",
    };
    format!("score {score}, step {steps}{end}")
}
