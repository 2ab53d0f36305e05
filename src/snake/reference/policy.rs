//! The built-in policies, plainly. Ties go to the lowest action.

use super::View;
use crate::runtime::random::below;
use crate::snake::game::{Cell, Edges, Food, Rules, Tail};

pub(crate) fn random(view: &View) -> u8 {
    below(view.random(), view.rules.action_count().into()) as u8
}

fn cheapest(view: &View, cost: impl Fn(u8) -> u32) -> u8 {
    (0..view.rules.action_count()).min_by_key(|&action| cost(action)).unwrap_or(0)
}

pub(crate) fn greedy(view: &View) -> u8 {
    let rules = view.rules;
    let apart = |a: u32, b: u32, side: u32| match rules.edges {
        Edges::Walls => a.abs_diff(b),
        Edges::Wrap => a.abs_diff(b).min(side - a.abs_diff(b)),
    };
    cheapest(view, |action| match (rules.neighbor(view.head, view.direction(action)), view.food) {
        _ if !view.survives(action) => u32::MAX,
        (Some(cell), Some(food)) => {
            apart(cell.row, food.row, rules.height) + apart(cell.column, food.column, rules.width)
        }
        _ => 0,
    })
}

/// The shape of the cycle and the limits on cutting across it, the same for every backend.
///
/// The cycle sweeps the rows to and fro, and returns along column 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tour {
    /// Rows and columns swap roles, because walls need an even number of sweeps.
    pub transposed: bool,
    /// Only a snake shorter than this cuts across.
    pub cut_below: u32,
    /// It does so only while the food is further ahead than its length less this. The gaps that
    /// a cut leaves cost more the longer the snake is, so the cut has to save more.
    pub leeway: u32,
    /// A cut leaves the tail more than this many cells ahead of the head.
    pub margin: u32,
}

impl Tour {
    pub fn new(rules: &Rules, cuts: bool) -> Self {
        let area = rules.area();
        // A cut leaves gaps in the body, and the head meets the tail if it eats on every free cell
        // ahead before they close. That is harmless if the tail vacates. If it blocks, it must take
        // `margin` such meals in quick succession: a chance below 10⁻¹⁴ with one random food.
        let (margin, is_safe) = match rules.tail {
            Tail::Vacates => (1, rules.food.is_random()),
            Tail::Blocks => (if area < 500 { 32 } else { 10 }, rules.food == Food::Random(1)),
        };
        let cuts = cuts && is_safe;
        Self {
            transposed: rules.edges == Edges::Walls && rules.height % 2 == 1,
            cut_below: if cuts { area / 5 * 3 } else { 0 },
            leeway: area / 4,
            margin,
        }
    }

    /// How many steps along the cycle `cell` is.
    pub fn station(self, rules: &Rules, cell: Cell) -> u32 {
        let (row, column, width) = match self.transposed {
            false => (cell.row, cell.column, rules.width),
            true => (cell.column, cell.row, rules.height),
        };
        match (column, row % 2) {
            (0, _) => (rules.area() - row) % rules.area(),
            (_, 0) => row * (width - 1) + column,
            _ => row * (width - 1) + width - column,
        }
    }
}

/// Takes the longest allowed stride along the cycle. The body stays in the cycle's order, so every
/// cell from the head up to the tail is free.
pub(crate) fn follow(view: &View, tour: Tour) -> u8 {
    let (rules, area) = (view.rules, view.rules.area());
    let onward = |from, to| (tour.station(rules, to) + area - tour.station(rules, from)) % area;

    // The snake goes round whichever way it already lies, so any start will do.
    let neck = rules.neighbor(view.head, view.heading.opposite()).unwrap_or(view.head);
    let backward = match view.length {
        ..=2 => onward(view.head, neck) < onward(neck, view.head),
        _ => onward(view.head, neck) < onward(view.head, view.tail),
    };
    let ahead = |cell| if backward { onward(cell, view.head) } else { onward(view.head, cell) };

    let may_cut = (3..tour.cut_below).contains(&view.length);
    let longest = match view.food.map(ahead) {
        Some(food) if may_cut && food + tour.leeway > view.length => {
            food.min(ahead(view.tail).saturating_sub(tour.margin + 1)).max(1)
        }
        _ => 1,
    };
    cheapest(view, |action| {
        let direction = view.direction(action);
        match rules.neighbor(view.head, direction).map(ahead) {
            Some(stride) if (1..=longest).contains(&stride) && !view.reverses(direction) => {
                area - stride
            }
            _ => u32::MAX,
        }
    })
}
