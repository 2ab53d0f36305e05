//! What is worked out once from the rules.

use crate::arena::game::{Move, Point};
use crate::arena::packed::{MOST_WORDS, Packing};
use crate::arena::reference::{first_food_cells, fixed_points};

pub(super) type Layer = [u32; MOST_WORDS];

pub(super) struct Constants {
    pub packing: Packing,
    /// By index.
    pub cells: Vec<Point>,
    /// Where each move leads from there: an index, or one past every layer if it is off the board.
    pub neighbors: Vec<[u16; 4]>,
    /// Layers of all cells, and of the even ones.
    pub board: Layer,
    pub even: Layer,
    /// For each cell, the words of a layer of it and those beside it. Then one of zeros.
    pub around: Vec<u32>,
    /// The corner points and the side points, each with the cells where its first food may lie.
    pub points: [[(Point, Vec<Point>); 4]; 2],
    /// The highest draw that brings food, if any does.
    pub lucky: Option<u32>,
}

impl Constants {
    pub fn new(packing: Packing) -> Self {
        let rules = &packing.rules;
        let around = |cell: Point| {
            packing.layer(Move::ALL.map(|way| cell.moved(way)).into_iter().chain([cell]))
        };
        let around = rules.cells().map(around).chain([[0; MOST_WORDS]]);
        let with_food = |point| match rules.has_fixed_start() {
            true => (point, first_food_cells(rules, point)),
            false => (point, Vec::new()),
        };
        let neighbor = |cell, way| match rules.neighbor(cell, way) {
            next if rules.contains(next) => rules.index(next) as u16,
            _ => 32 * MOST_WORDS as u16,
        };
        let percent = u64::from(rules.food_spawn_chance.saturating_sub(1).min(100));
        Self {
            cells: rules.cells().collect(),
            neighbors: rules.cells().map(|cell| Move::ALL.map(|way| neighbor(cell, way))).collect(),
            board: packing.layer(rules.cells()),
            even: packing.layer(rules.even_cells()),
            around: around.flat_map(|layer| layer.into_iter().take(packing.layer_words)).collect(),
            points: fixed_points(rules).map(|group| group.map(with_food)),
            lucky: (percent << 32).div_ceil(100).checked_sub(1).map(|draw| draw as u32),
            packing,
        }
    }
}
