//! What the terminal and the pictures draw, whichever game it comes from.

use super::figure::{BodyPart, parts, standing};
use super::palette::{self, Color};
use crate::playback::{Player, Speed};
use crate::runtime::Result;
use crate::snake::game::{Cell, Direction, Edges, Game, Rules};
use std::time::Duration;

/// What all the scenes of one film have in common.
#[derive(Clone, Copy)]
pub struct Board {
    pub width: usize,
    pub height: usize,
    pub wraps: bool,
    /// The colours of its pictures.
    pub colors: &'static [Color],
}

impl From<&Rules> for Board {
    fn from(rules: &Rules) -> Self {
        let (width, height) = (rules.width as usize, rules.height as usize);
        Self { width, height, wraps: rules.edges != Edges::Walls, colors: &palette::COLORS }
    }
}

/// One game at one moment.
pub struct Scene {
    pub number: u64,
    /// The figure in its caption.
    pub score: u32,
    /// A line on how it stands.
    pub news: String,
    /// Cells whose ground has a colour of its own, in reading order.
    pub grounds: Vec<(Cell, Color)>,
    /// In reading order.
    pub food: Vec<Cell>,
    /// A later one covers an earlier one.
    pub snakes: Vec<Figure>,
}

pub struct Figure {
    /// Each cell, its part, and the direction in which it leads on.
    pub parts: Vec<(Cell, BodyPart, Direction)>,
    pub skin: Color,
    pub is_dead: bool,
}

impl Scene {
    pub fn of(rules: &Rules, number: u64, game: &Game) -> Self {
        let (score, status) = (game.score(), game.status());
        let (parts, skin) = (parts(rules, game), palette::skin(number, status));
        Self {
            number,
            score,
            news: standing(status, score, game.steps()),
            grounds: game.walls().map(|cell| (cell, palette::WALL)).collect(),
            food: game.food().collect(),
            snakes: vec![Figure { parts, skin, is_dead: status.is_death() }],
        }
    }

    pub fn of_each(rules: &Rules, first_game: u64, games: &[Game]) -> Vec<Self> {
        let scene = |(game, number)| Self::of(rules, number, game);
        games.iter().zip(first_game..=u64::MAX).map(scene).collect()
    }
}

/// Games that move on frame by frame.
pub trait Film {
    fn board(&self) -> Board;
    /// The frame in view: a scene for each game.
    fn scenes(&self) -> Vec<Scene>;
    fn is_over(&self) -> bool;
    fn advance(&mut self, steps: u32) -> Result<()>;
    /// How long this frame stays in view.
    fn frame_time(&self, speed: Speed) -> Duration;
}

impl Film for Player {
    fn board(&self) -> Board {
        self.batch.rules().into()
    }

    fn scenes(&self) -> Vec<Scene> {
        Scene::of_each(self.batch.rules(), self.batch.first_game(), &self.games)
    }

    fn is_over(&self) -> bool {
        Player::is_over(self)
    }

    fn advance(&mut self, steps: u32) -> Result<()> {
        Player::advance(self, steps)
    }

    fn frame_time(&self, speed: Speed) -> Duration {
        Player::frame_time(self, speed)
    }
}
