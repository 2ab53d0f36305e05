//! Draws one frame of a picture, as palette indices in reading order.

use super::spread::Spread;
use super::tile::{Segment, Tile};
use crate::draw::palette;
use crate::draw::palette::{Color, ENDED, GROUND, HEAD, PAGE, WALL};
use crate::draw::scene::{Board, Figure, Scene};
use crate::snake::game::Cell;
use rustc_hash::FxHashMap;

const WALL_WIDTH: usize = 2;
/// The digits, each five rows of three dots: one octal digit a row.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const DOT: usize = 2;
const DIGIT_WIDTH: usize = 4 * DOT;

pub struct Canvas {
    pub spread: Spread,
    pub board: Board,
    tiles: FxHashMap<Tile, Vec<u8>>,
    pixels: Vec<u8>,
    /// The empty boards, once they have been drawn.
    backdrop: Option<Vec<u8>>,
}

type Point = (usize, usize);

impl Canvas {
    pub fn new(board: Board, spread: Spread) -> Self {
        Self { spread, board, tiles: Default::default(), pixels: Vec::new(), backdrop: None }
    }

    pub fn draw(&mut self, scenes: &[Scene]) -> Vec<u8> {
        let backdrop = self.backdrop.take().unwrap_or_else(|| self.empty_boards(scenes.len()));
        self.pixels = self.backdrop.insert(backdrop).clone();
        scenes.iter().enumerate().for_each(|(index, scene)| self.scene(index, scene));
        std::mem::take(&mut self.pixels)
    }

    fn empty_boards(&mut self, games: usize) -> Vec<u8> {
        let (width, height) = self.spread.board;
        self.pixels =
            vec![palette::index(self.board.colors, PAGE); self.spread.width * self.spread.height];
        for index in 0..games {
            let corner = self.spread.corner(index);
            if !self.board.wraps && self.spread.gap > 0 {
                let outside = (corner.0 - WALL_WIDTH, corner.1 - WALL_WIDTH);
                self.fill(outside, (width + 2 * WALL_WIDTH, height + 2 * WALL_WIDTH), WALL);
            }
            for row in 0..self.board.height as u32 {
                for column in 0..self.board.width as u32 {
                    let cell = Cell::new(row, column);
                    self.tile(
                        corner,
                        cell,
                        Tile { ground: check(cell), has_food: false, snake: None },
                    );
                }
            }
        }
        std::mem::take(&mut self.pixels)
    }

    fn scene(&mut self, index: usize, scene: &Scene) {
        let corner = self.spread.corner(index);
        let mut put = |cell, snake| {
            let own = scene.grounds.binary_search_by_key(&cell, |&(cell, _)| cell);
            let ground = own.map_or(check(cell), |at| scene.grounds[at].1);
            let has_food = scene.food.binary_search(&cell).is_ok();
            self.tile(corner, cell, Tile { ground, has_food, snake });
        };
        scene.grounds.iter().for_each(|&(cell, _)| put(cell, None));
        scene.food.iter().for_each(|&cell| put(cell, None));
        for &Figure { ref parts, skin, is_dead } in &scene.snakes {
            for &(cell, part, leads) in parts {
                put(cell, Some(Segment { part, leads, skin, is_dead }));
            }
        }
        if self.spread.gap > 0 {
            self.caption(corner, &scene.number.to_string(), &scene.score.to_string());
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

    fn tile(&mut self, (left, top): Point, cell: Cell, tile: Tile) {
        let (size, row, column) = (self.spread.cell, cell.row as usize, cell.column as usize);
        let lines = self
            .tiles
            .entry(tile)
            .or_insert_with(|| tile.pixels(size, self.board.colors))
            .chunks(size);
        for (y, line) in (top + row * size..).zip(lines) {
            self.pixels[y * self.spread.width + left + column * size..][..size]
                .copy_from_slice(line);
        }
    }

    fn fill(&mut self, (left, top): Point, (width, height): Point, color: Color) {
        let index = palette::index(self.board.colors, color);
        for y in top..top + height {
            self.pixels[y * self.spread.width + left..][..width].fill(index);
        }
    }
}

/// The colour of a cell in the board's checks.
fn check(cell: Cell) -> Color {
    GROUND[(cell.row + cell.column) as usize % 2]
}
