//! Looks ahead for one snake, on one thread. `docs/advice.md` tells how.

// The game, as bitboards.
mod board;
mod cells;
mod moves;
mod node;
mod pair;

// What a position is worth.
mod features;
mod network;
mod score;
mod territory;

// The search.
mod alpha_beta;
mod budget;
mod deepen;
mod table;

#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "tuner"))]
pub mod tune;

pub(super) use budget::Budget;
pub(super) use deepen::{Findings, Goal};
pub(super) use network::TUNED;
pub(super) use score::{PROVED, WIN, chance};

use super::game::{Position, Rules};
use alpha_beta::{Search, Visit};
use network::Networks;
use node::Line;

/// A valid position, and the seat of a living snake in it.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub rules: &'a Rules,
    pub position: &'a Position,
    pub seat: usize,
}

/// Gives `$work` the smallest [`Line`] that holds a question, and its root.
macro_rules! with_line {
    ($question:expr, |$line:ident, $root:ident| $work:expr) => {{
        let Question { rules, position, seat } = $question;
        let living = position.snakes.iter().filter(|snake| !snake.body.is_empty()).count();
        // A snake with no rival left plays to stay alive.
        let rules = &Rules { solo: rules.solo || living < 2, ..rules.clone() };
        macro_rules! sized {
            ($words:literal, $seats:literal) => {{
                let ($line, $root) = Line::<$words, $seats>::new(rules, position, seat);
                $work
            }};
        }
        match (rules.area().div_ceil(64), living) {
            (..=2, ..=2) => sized!(2, 2),
            (..=2, ..=4) => sized!(2, 4),
            (..=7, ..=4) => sized!(7, 4),
            _ => sized!(10, 8),
        }
    }};
}
#[cfg(any(test, feature = "tuner"))]
use with_line;

impl Question<'_> {
    /// `draw` decides between moves that score alike.
    pub fn search<'a>(
        self,
        networks: &'a Networks,
        budget: Budget<'a>,
        goal: Goal,
        draw: u32,
    ) -> Findings {
        let order = [0, 1, 2, 3].map(|way| way ^ (draw & 3) as u8);
        with_line!(self, |line, root| {
            Search::new(line, networks, budget).deepen(&Visit::root(root), goal, order)
        })
    }
}
