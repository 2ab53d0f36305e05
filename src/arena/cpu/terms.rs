//! What is worked out once from the rules.

use crate::arena::game::{Move, Point};
use crate::arena::packed::{Layout, MOST_WORDS};
use crate::arena::reference::{first_food_cells, fixed_points};

pub(super) type Layer = [u32; MOST_WORDS];

pub(super) struct Terms {
    pub layout: Layout,
    /// By index.
    pub cells: Vec<Point>,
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

impl Terms {
    pub fn new(layout: Layout) -> Self {
        let rules = &layout.rules;
        let around = |cell: Point| {
            layout.layer(Move::ALL.map(|way| cell.moved(way)).into_iter().chain([cell]))
        };
        let around = rules.cells().map(around).chain([[0; MOST_WORDS]]);
        let with_food = |point| match rules.has_fixed_start() {
            true => (point, first_food_cells(rules, point)),
            false => (point, Vec::new()),
        };
        let percent = u64::from(rules.food_spawn_chance.saturating_sub(1).min(100));
        Self {
            cells: rules.cells().collect(),
            board: layout.layer(rules.cells()),
            even: layout.layer(rules.even_cells()),
            around: around.flat_map(|layer| layer.into_iter().take(layout.layer_words)).collect(),
            points: fixed_points(rules).map(|group| group.map(with_food)),
            lucky: (percent << 32).div_ceil(100).checked_sub(1).map(|draw| draw as u32),
            layout,
        }
    }
}
