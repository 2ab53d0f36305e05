//! LeetCode 353, "Design Snake Game": one game with listed food, and a solver for it.

mod circuit;
#[cfg(feature = "cli")]
pub(crate) mod judge;
mod search;
mod solve;

pub use solve::{Budget, Solution};

use crate::runtime::{Restart, Result};
use crate::snake::game::{Cell, Direction, Food, Game, Rules, Status};
use crate::snake::reference::Snake;

/// The game of LeetCode 353, "Design Snake Game", which is [`Rules::leetcode`] played alone.
///
/// A move takes constant time. Memory follows the snake and the food, and not the board.
///
/// ```
/// use viperpit::Direction::{Down, Left, Right, Up};
/// use viperpit::SnakeGame;
///
/// let mut game = SnakeGame::new(3, 2, [(1, 2), (0, 1)])?;
/// let scores = [Right, Down, Right, Up, Left, Up].map(|direction| game.step(direction));
/// assert_eq!(scores, [Some(0), Some(0), Some(1), Some(1), Some(2), None]);
/// # Ok::<(), viperpit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SnakeGame {
    rules: Rules,
    snake: Snake,
}

impl SnakeGame {
    /// A snake of length 1 in the top left corner. `food` is pairs of row and column, which come
    /// up one at a time.
    pub fn new(
        width: u32,
        height: u32,
        food: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Result<Self> {
        let food = Food::List(food.into_iter().map(Into::into).collect());
        let rules = Rules { food, ..Rules::leetcode().with_size(width, height) };
        rules.validate()?;
        Ok(Self { snake: Snake::start(&rules, 0, 0, 0), rules })
    }

    /// The problem's `move`: the score after the move, or `None` once the game is over.
    pub fn step(&mut self, direction: Direction) -> Option<u32> {
        let outcome = self.snake.step(&self.rules, Restart::Manual, direction as u8);
        (outcome.status() == Status::Alive).then(|| outcome.score())
    }

    /// The position, which a fatal move leaves as it was.
    pub fn game(&self) -> &Game {
        &self.snake.game
    }
}
