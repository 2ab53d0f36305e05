//! An arena's games as scenes, and as plain text.

use super::figure::parts_along;
use super::palette::{self, ARENA_COLORS, ENDED, HAZARD, SEATS};
use super::scene::{Board, Figure, Film, Scene};
use crate::arena::{Game, Move, Point, Position, Rules, Snake, Status};
use crate::playback::{ArenaPlayer, Rerun, Speed};
use crate::runtime::Result;
use crate::snake::game::{Cell, Direction};
use crossterm::style::Stylize;
use std::time::Duration;

impl From<&Rules> for Board {
    fn from(rules: &Rules) -> Self {
        let (width, height) = (rules.width as usize, rules.height as usize);
        Self { width, height, wraps: rules.wrapped, colors: &ARENA_COLORS }
    }
}

/// What seats are called where no request names them: `A` and on.
pub fn letters(rules: &Rules) -> Vec<String> {
    ('A'..).take(rules.snakes).map(String::from).collect()
}

pub fn scene(rules: &Rules, number: u64, game: &Game, names: &[String]) -> Scene {
    let Position { turn, snakes, food, hazards } = &game.position;
    let cells = |points: &[Point]| {
        let mut cells = Vec::from_iter(points.iter().map(|&point| cell(rules, point)));
        cells.sort_unstable();
        cells.dedup();
        cells
    };
    let mut news = standing(game, names);
    for ((snake, name), skin) in snakes.iter().zip(names).zip(SEATS) {
        if let length @ 1.. = snake.body.len() {
            let name = name.as_str().with(palette::ansi(skin));
            news += &format!("  {name} {length} ♥{}", snake.health);
        }
    }
    let figure = |(snake, skin)| figure(rules, snake, skin);
    Scene {
        number,
        score: *turn,
        news,
        grounds: cells(hazards).into_iter().map(|cell| (cell, HAZARD)).collect(),
        food: cells(food),
        snakes: snakes.iter().zip(SEATS).filter_map(figure).collect(),
    }
}

/// A few words on how a game stands.
pub fn standing(game: &Game, names: &[String]) -> String {
    let end = match game.status {
        Status::Won(seat) => format!(", won by {}", names[seat]),
        Status::Drawn => ", no snake left".into(),
        Status::Truncated => ", truncated".into(),
        Status::Playing => String::new(),
    };
    format!("turn {}{end}", game.position.turn)
}

/// A line for each row: a capital for a head and its small letter for the body, by seat, `*` for
/// food and `#` for a hazard.
pub fn text(rules: &Rules, position: &Position) -> String {
    let mut rows = vec![vec!['.'; rules.width as usize]; rules.height as usize];
    let mut put = |point: &Point, sign| {
        let Cell { row, column } = cell(rules, *point);
        rows[row as usize][column as usize] = sign;
    };
    position.hazards.iter().for_each(|point| put(point, '#'));
    position.food.iter().for_each(|point| put(point, '*'));
    for (snake, letter) in position.snakes.iter().zip('a'..) {
        snake.body.iter().for_each(|point| put(point, letter));
        snake.body.iter().take(1).for_each(|head| put(head, letter.to_ascii_uppercase()));
    }
    let line = |row: &Vec<char>| Vec::from_iter(row.iter().map(char::to_string)).join(" ") + "\n";
    rows.iter().map(line).collect()
}

fn cell(rules: &Rules, Point { x, y }: Point) -> Cell {
    Cell::new(rules.height - 1 - y as u32, x as u32)
}

fn figure(rules: &Rules, snake: &Snake, skin: palette::Color) -> Option<Figure> {
    let mut body = snake.body.clone();
    body.dedup();
    let leads = |pair: &[Point]| match rules.link(pair[1], pair[0]) {
        Some(Move::Up) | None => Direction::Up,
        Some(Move::Down) => Direction::Down,
        Some(Move::Left) => Direction::Left,
        Some(Move::Right) => Direction::Right,
    };
    let behind = body.windows(2).rev().map(|pair| (cell(rules, pair[1]), leads(pair)));
    let heading = body.get(..2).map_or(Direction::Up, leads);
    Some(Figure {
        parts: parts_along(behind, cell(rules, *body.first()?), heading),
        skin,
        is_dead: false,
    })
}

/// A snake that has just gone out is seen once more, in grey and under the others.
fn with_fallen(rules: &Rules, number: u64, [game, before]: [&Game; 2], names: &[String]) -> Scene {
    let mut scene = scene(rules, number, game, names);
    let is_next = game.position.turn == before.position.turn + 1;
    let seats = before.position.snakes.iter().zip(&game.standings);
    let fallen = seats.filter(|(_, standing)| is_next && !standing.is_alive());
    let figures = fallen.filter_map(|(snake, _)| figure(rules, snake, ENDED));
    scene.snakes.splice(..0, figures.map(|figure| Figure { is_dead: true, ..figure }));
    scene
}

impl Film for Rerun<'_> {
    fn board(&self) -> Board {
        self.rules.into()
    }

    fn scenes(&self) -> Vec<Scene> {
        vec![with_fallen(self.rules, 0, self.games().each_ref(), self.names)]
    }

    fn is_over(&self) -> bool {
        self.turns() == 0
    }

    fn advance(&mut self, turns: u32) -> Result<()> {
        Rerun::advance(self, turns);
        Ok(())
    }

    fn frame_time(&self, speed: Speed) -> Duration {
        speed.step_time() * speed.steps_a_frame()
    }
}

impl Film for ArenaPlayer {
    fn board(&self) -> Board {
        self.arena.rules().into()
    }

    fn scenes(&self) -> Vec<Scene> {
        let with_fallen = |((game, before), number)| {
            with_fallen(self.arena.rules(), number, [game, before], &self.names)
        };
        let numbers = self.arena.first_game()..=u64::MAX;
        self.games.iter().zip(&self.before).zip(numbers).map(with_fallen).collect()
    }

    fn is_over(&self) -> bool {
        ArenaPlayer::is_over(self)
    }

    fn advance(&mut self, turns: u32) -> Result<()> {
        ArenaPlayer::advance(self, turns)
    }

    fn frame_time(&self, speed: Speed) -> Duration {
        speed.step_time() * speed.steps_a_frame()
    }
}
