//! What a game is: options, presets and the shape of the board.

mod geometry;
mod options;
mod validate;

pub use geometry::{Cell, Direction, Turn};
pub use options::{Actions, Edges, Food, Preset, Reverse, Tail};

use crate::snake::game::Grid;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The rules of a game. Start from a preset and change the fields you want.
///
/// ```
/// use viperpit::{Edges, Rules};
///
/// let mut rules = Rules::classic().with_size(20, 10);
/// rules.edges = Edges::Wrap;
/// assert!(rules.validate().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// Columns, from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub width: u32,
    /// Rows, from 1 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub height: u32,
    /// What happens at the edge of the board.
    pub edges: Edges,
    /// What an action's number means.
    pub actions: Actions,
    /// Whether the head may enter the tail's cell.
    pub tail: Tail,
    /// What turning round does.
    pub reverse: Reverse,
    /// The head's first cell. `None` is uniform over the cells that leave room for the body.
    pub start: Option<Cell>,
    /// The first heading.
    pub heading: Direction,
    /// The first length. The body lies straight behind the head.
    pub length: u32,
    /// Where food comes from.
    pub food: Food,
    /// Truncates an episode after this many steps. Without it the limit is `u32::MAX`.
    pub max_steps: Option<u32>,
    /// Truncates an episode after this many steps in a row without food.
    pub max_hunger: Option<u32>,
    /// Boards to start on, in which −2 is a wall. Each episode draws one, with equal chance. A
    /// level may show the snake and the food, or leave them to the rules above.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<Grid>,
}

impl Rules {
    /// The longest side of a board.
    pub const MAX_SIDE: u32 = 10_000;

    /// 12×12 with walls, absolute actions and length 1 on a random cell, as in Jumanji.
    pub fn classic() -> Self {
        Self {
            width: 12,
            height: 12,
            edges: Edges::Walls,
            actions: Actions::Absolute,
            tail: Tail::Vacates,
            reverse: Reverse::Allow,
            start: None,
            heading: Direction::Right,
            length: 1,
            food: Food::Random(1),
            max_steps: None,
            max_hunger: None,
            levels: Vec::new(),
        }
    }

    /// 8×8 with wrapping edges, relative actions, a blocking tail and length 2, as in TensorSnake.
    pub fn torus() -> Self {
        Self {
            edges: Edges::Wrap,
            actions: Actions::Relative,
            tail: Tail::Blocks,
            start: Some(Cell::new(0, 1)),
            length: 2,
            ..Self::classic().with_size(8, 8)
        }
    }

    /// LeetCode 353 on 12×12: as `classic`, but starting top left, with listed food (none yet).
    pub fn leetcode() -> Self {
        Self { start: Some(Cell::new(0, 0)), food: Food::List(Vec::new()), ..Self::classic() }
    }

    /// The same rules on a board of another size.
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { width, height, ..self }
    }

    /// The same rules with these [`levels`](Self::levels), on a board of the first one's size.
    #[must_use]
    pub fn with_levels(self, levels: Vec<Grid>) -> Self {
        let size = |grid: &Grid| (grid.width(), grid.height());
        let (width, height) = levels.first().map_or((self.width, self.height), size);
        Self { width, height, levels, ..self }
    }

    /// The same rules, with ten times the area as `max_hunger` if they have none.
    ///
    /// This ends the episodes of a policy that circles for ever. One that tours the whole board
    /// between meals stays far below it.
    #[must_use]
    pub fn with_default_hunger(self) -> Self {
        Self { max_hunger: self.max_hunger.or(Some(self.default_hunger())), ..self }
    }

    pub(crate) fn default_hunger(&self) -> u32 {
        self.area().saturating_mul(10)
    }

    /// The first rule that `other` does not share: its name, its value here and its value there.
    pub(crate) fn difference(&self, other: &Self) -> Option<[String; 3]> {
        if self == other {
            return None;
        }
        let [ours, theirs] = [self, other].map(|rules| serde_json::json!(rules));
        let mut names = ours.as_object()?.keys().chain(theirs.as_object()?.keys());
        let name = names.find(|&name| ours[name] != theirs[name])?;
        let shown = |rules: &serde_json::Value| match rules[name].to_string() {
            long if long.len() > 40 => format!("{long:.40}…"),
            short => short,
        };
        Some([name.clone(), shown(&ours), shown(&theirs)])
    }

    /// The number of cells.
    pub fn area(&self) -> u32 {
        self.width.saturating_mul(self.height)
    }

    /// The number of actions: 4 absolute or 3 relative.
    pub fn action_count(&self) -> u8 {
        match self.actions {
            Actions::Absolute => 4,
            Actions::Relative => 3,
        }
    }

    pub(crate) fn step_limit(&self) -> u32 {
        self.max_steps.unwrap_or(u32::MAX)
    }

    /// The rows and the columns on which the head may start.
    pub(crate) fn start_region(&self) -> (Range<u32>, Range<u32>) {
        if let Some(Cell { row, column }) = self.start {
            return (row..row + 1, column..column + 1);
        }
        let behind = if self.edges == Edges::Walls { self.length - 1 } else { 0 };
        match self.heading {
            Direction::Up => (0..self.height - behind, 0..self.width),
            Direction::Right => (0..self.height, behind..self.width),
            Direction::Down => (behind..self.height, 0..self.width),
            Direction::Left => (0..self.height, 0..self.width - behind),
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::classic()
    }
}

impl From<Preset> for Rules {
    fn from(preset: Preset) -> Self {
        match preset {
            Preset::Classic => Self::classic(),
            Preset::Torus => Self::torus(),
            Preset::Leetcode => Self::leetcode(),
        }
    }
}
