//! Draws one frame of a picture, as palette indices in reading order.

use super::spread::Spread;
use super::tile::{Segment, Tile};
use crate::draw::figure::parts;
use crate::draw::palette::{self, Color, ENDED, GROUND, HEAD, PAGE, WALL};
use crate::game::{Cell, Edges, Game, Rules};
use rustc_hash::FxHashMap;

const WALL_WIDTH: usize = 2;
/// The digits, each five rows of three dots: one octal digit a row.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const DOT: usize = 2;
const DIGIT_WIDTH: usize = 4 * DOT;

pub struct Canvas {
    pub spread: Spread,
    rules: Rules,
    first_game: u64,
    tiles: FxHashMap<Tile, Vec<u8>>,
    pixels: Vec<u8>,
    /// The empty boards, once they have been drawn.
    backdrop: Option<Vec<u8>>,
}

type Point = (usize, usize);

impl Canvas {
    pub fn new(rules: &Rules, first_game: u64, spread: Spread) -> Self {
        let (rules, tiles) = (rules.clone(), Default::default());
        Self { spread, rules, first_game, tiles, pixels: Vec::new(), backdrop: None }
    }

    pub fn draw(&mut self, games: &[Game]) -> Vec<u8> {
        let backdrop = self.backdrop.take().unwrap_or_else(|| self.empty_boards(games.len()));
        self.pixels = self.backdrop.insert(backdrop).clone();
        games.iter().enumerate().for_each(|(index, game)| self.game(index, game));
        std::mem::take(&mut self.pixels)
    }

    fn empty_boards(&mut self, games: usize) -> Vec<u8> {
        let (width, height) = self.spread.board;
        self.pixels = vec![palette::index(PAGE); self.spread.width * self.spread.height];
        for index in 0..games {
            let corner = self.spread.corner(index);
            if self.rules.edges == Edges::Walls && self.spread.gap > 0 {
                let outside = (corner.0 - WALL_WIDTH, corner.1 - WALL_WIDTH);
                self.fill(outside, (width + 2 * WALL_WIDTH, height + 2 * WALL_WIDTH), WALL);
            }
            for row in 0..self.rules.height {
                for column in 0..self.rules.width {
                    self.tile(corner, Cell::new(row, column), false, None);
                }
            }
        }
        std::mem::take(&mut self.pixels)
    }

    fn game(&mut self, index: usize, game: &Game) {
        let (corner, number) = (self.spread.corner(index), self.first_game + index as u64);
        let skin = palette::skin(number, game.status());
        let food: Vec<Cell> = game.food().collect();
        food.iter().for_each(|&cell| self.tile(corner, cell, true, None));
        for (cell, part, leads) in parts(&self.rules, game) {
            let segment = Segment { part, leads, skin, is_dead: game.status().is_death() };
            self.tile(corner, cell, food.binary_search(&cell).is_ok(), Some(segment));
        }
        if self.spread.gap > 0 {
            self.caption(corner, &number.to_string(), &game.score().to_string());
        }
    }

    /// The game's number on the left and its score on the right, as far as there is room.
    fn caption(&mut self, (left, top): Point, number: &str, score: &str) {
        let (width, height) = self.spread.board;
        let (room, top) = (width / DIGIT_WIDTH, top + height + WALL_WIDTH + 2 * DOT);
        if score.len() <= room {
            self.digits((left + width + DOT - score.len() * DIGIT_WIDTH, top), score, HEAD);
        }
        if number.len() + score.len() < room {
            self.digits((left, top), number, ENDED);
        }
    }

    fn digits(&mut self, (left, top): Point, digits: &str, color: Color) {
        for (at, digit) in digits.bytes().enumerate() {
            let dots = DIGITS[usize::from(digit - b'0')];
            for dot in (0..15).filter(|dot| dots >> (14 - dot) & 1 == 1) {
                let corner = (left + at * DIGIT_WIDTH + dot % 3 * DOT, top + dot / 3 * DOT);
                self.fill(corner, (DOT, DOT), color);
            }
        }
    }

    fn tile(&mut self, (left, top): Point, cell: Cell, has_food: bool, snake: Option<Segment>) {
        let (size, row, column) = (self.spread.cell, cell.row as usize, cell.column as usize);
        let tile = Tile { ground: GROUND[(row + column) % 2], has_food, snake };
        let lines = self.tiles.entry(tile).or_insert_with(|| tile.pixels(size)).chunks(size);
        for (y, line) in (top + row * size..).zip(lines) {
            self.pixels[y * self.spread.width + left + column * size..][..size]
                .copy_from_slice(line);
        }
    }

    fn fill(&mut self, (left, top): Point, (width, height): Point, color: Color) {
        let index = palette::index(color);
        for y in top..top + height {
            self.pixels[y * self.spread.width + left..][..width].fill(index);
        }
    }
}
