//! The built-in policies, plainly.

use super::Snake;
use crate::policy::Tour;
use crate::random::below;
use crate::{Cell, Edges, Policy, Rules, View};

impl Snake {
    /// The action that `policy` takes. Ties go to the lowest action.
    pub fn choose(&self, rules: &Rules, policy: &Policy) -> u8 {
        self.view(rules, |view| match policy {
            Policy::Random => below(view.random(), rules.action_count().into()) as u8,
            Policy::Greedy => greedy(view),
            Policy::Cycle | Policy::Shortcut => follow(view, Tour::new(rules, policy)),
            Policy::Rust(closure) => closure.0(view),
            Policy::Wgsl(_) => unreachable!("a batch gives shaders only to the gpu backend"),
        })
    }
}

fn cheapest(view: &View, cost: impl Fn(u8) -> u32) -> u8 {
    (0..view.rules.action_count()).min_by_key(|&action| cost(action)).unwrap_or(0)
}

fn greedy(view: &View) -> u8 {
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

/// A cell's place along the cycle.
pub(crate) fn place(rules: &Rules, tour: Tour, cell: Cell) -> u32 {
    let (row, column, width) = match tour.transposed {
        false => (cell.row, cell.column, rules.width),
        true => (cell.column, cell.row, rules.height),
    };
    match (column, row % 2) {
        (0, _) => (rules.area() - row) % rules.area(),
        (_, 0) => row * (width - 1) + column,
        _ => row * (width - 1) + width - column,
    }
}

/// Takes the longest allowed stride along the cycle. The body stays in the cycle's order, so every
/// cell from the head up to the tail is free.
fn follow(view: &View, tour: Tour) -> u8 {
    let (rules, area) = (view.rules, view.rules.area());
    let onward = |from, to| (place(rules, tour, to) + area - place(rules, tour, from)) % area;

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
