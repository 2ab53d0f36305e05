//! Which moves kill, and what a policy sees of a game. `shaders/snake/policies/view.wgsl` is its twin.

use crate::runtime::random::Key;
use crate::snake::game::{Actions, Cell, Direction, Reverse, Rules, Tail, Turn};
use crate::snake::slots::START_SLOT;

/// One game, as a [`Policy::from_fn`](crate::Policy::from_fn) closure sees it before a step.
#[non_exhaustive]
pub struct View<'a> {
    /// The rules in force.
    pub rules: &'a Rules,
    /// The game's index in its batch, for giving groups of games their own parameters.
    pub index: usize,
    /// The head's cell.
    pub head: Cell,
    /// The tail's cell.
    pub tail: Cell,
    /// The direction of the last move.
    pub heading: Direction,
    /// A cell with food, which stays the same until it is eaten.
    pub food: Option<Cell>,
    /// The snake's length.
    pub length: u32,
    /// The steps played in this episode.
    pub steps: u32,
    pub(crate) owes_growth: bool,
    pub(crate) is_body: &'a dyn Fn(Cell) -> bool,
    pub(crate) is_wall: &'a dyn Fn(Cell) -> bool,
    pub(crate) key: Key,
    pub(crate) draws: std::cell::Cell<u32>,
}

impl View<'_> {
    /// Whether the head could be on `cell` after this step and live.
    pub fn is_safe(&self, cell: Cell) -> bool {
        let vacated = cell == self.tail && self.rules.tail == Tail::Vacates && !self.owes_growth;
        self.rules.contains(cell) && !(self.is_wall)(cell) && (vacated || !(self.is_body)(cell))
    }

    /// The direction in which `action` would move the snake.
    pub fn direction(&self, action: u8) -> Direction {
        let direction = match self.rules.actions {
            Actions::Absolute => Direction::from_bits(action.into()),
            Actions::Relative => {
                self.heading.turned(Turn::ALL[usize::from(action) % Turn::ALL.len()])
            }
        };
        let ignored = self.rules.reverse == Reverse::Ignore && self.reverses(direction);
        if ignored { self.heading } else { direction }
    }

    /// Whether the snake would live through `action`.
    pub fn survives(&self, action: u8) -> bool {
        self.can_go(self.direction(action))
    }

    /// 32 random bits, fixed by the seed, the game, the step and the draws before it in this step.
    pub fn random(&self) -> u32 {
        let slot = self.draws.replace((self.draws.get() + 1) % START_SLOT);
        self.key.draw(self.steps, slot)
    }

    pub(crate) fn can_go(&self, direction: Direction) -> bool {
        let fatal = self.rules.reverse == Reverse::Fatal && self.reverses(direction);
        !fatal && self.rules.neighbor(self.head, direction).is_some_and(|cell| self.is_safe(cell))
    }

    pub(crate) fn reverses(&self, direction: Direction) -> bool {
        self.length > 1 && direction == self.heading.opposite()
    }
}
