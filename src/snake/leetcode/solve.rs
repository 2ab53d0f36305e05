//! Can the snake eat all of its food? Three methods try in turn, the one with the fewest moves first.

use super::SnakeGame;
use super::circuit::Circuit;
use crate::runtime::memory;
use crate::snake::game::{Cell, Direction, Status};
use crate::snake::reference;
use crate::snake::reference::Snake;
use std::time::{Duration, Instant};

/// What [`SnakeGame::solve`] may spend before it gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Time on the clock: 10 seconds by default.
    pub time: Duration,
    /// Bytes for the moves and the positions seen: 1 GiB by default.
    pub memory: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), memory: 1 << 30 }
    }
}

/// The answer of [`SnakeGame::solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solution {
    /// These moves eat all the food. There may be a shorter way.
    Moves(Vec<Direction>),
    /// No moves do.
    Impossible,
    /// The solver gave up at the budget's time.
    OutOfTime,
    /// The solver gave up at the budget's memory, or at what was free if that is less.
    OutOfMemory,
}

impl SnakeGame {
    /// Finds moves from here that eat all the food that is left, or shows that there are none.
    ///
    /// ```
    /// use viperpit::{Budget, SnakeGame, Solution};
    ///
    /// let mut game = SnakeGame::new(3, 2, [(1, 2), (0, 1)])?;
    /// let Solution::Moves(moves) = game.solve(Budget::default()) else { panic!() };
    /// assert_eq!(moves.into_iter().fold(None, |_, direction| game.step(direction)), Some(2));
    ///
    /// // In a corridor, a snake of three cannot turn round.
    /// let corridor = SnakeGame::new(5, 1, [(0, 1), (0, 2), (0, 0)])?;
    /// assert_eq!(corridor.solve(Budget::default()), Solution::Impossible);
    /// # Ok::<(), viperpit::Error>(())
    /// ```
    pub fn solve(&self, budget: Budget) -> Solution {
        if self.game().target.is_none() {
            return Solution::Moves(Vec::new());
        }
        if self.game().status.is_end() || self.lacks_room() {
            return Solution::Impossible;
        }
        let mut meter =
            Meter { budget, start: Instant::now(), checks: 0, knows_free_memory: false };
        self.follow(&mut meter, self.greedy())
            .or_else(|| {
                let circuit = Circuit::new(&self.rules)?;
                self.follow(&mut meter, |snake| circuit.choose(snake, self.foods_left(snake)))
            })
            .unwrap_or_else(|| self.search(&mut meter))
    }

    /// Whether counting cells already rules a solution out.
    fn lacks_room(&self) -> bool {
        let (food, area) = (self.food(), self.rules.area() as usize);
        // One food more than the free cells can be eaten, by owing its growth. A full board of odd
        // area has no move left, so there the last two foods must be eaten on consecutive moves.
        let ends_apart = matches!(food, &[.., before, last] if distance(before, last) != 1);
        food.len() > area || (food.len() == area && area % 2 == 1 && ends_apart)
    }

    /// Heads straight for each food, until it is clearly going round in circles.
    fn greedy(&self) -> impl FnMut(&Snake) -> Option<Direction> {
        let (rules, mut score, mut hunger) = (&self.rules, 0, 0);
        move |snake| {
            hunger = if snake.game.score == score { hunger + 1 } else { 0 };
            score = snake.game.score;
            (hunger <= 2 * (rules.width + rules.height + snake.game.length()))
                .then(|| Direction::ALL[usize::from(snake.view(rules, reference::greedy))])
        }
    }

    /// Plays the moves that `choose` gives. `None` means that they failed, which proves nothing.
    fn follow(
        &self,
        meter: &mut Meter,
        mut choose: impl FnMut(&Snake) -> Option<Direction>,
    ) -> Option<Solution> {
        let (mut snake, mut moves) = (self.snake.clone(), Vec::new());
        while snake.game.target.is_some() {
            // A full vector is copied into one of twice its size.
            if let Some(gave_up) = meter.check(3 * moves.len()) {
                return Some(gave_up);
            }
            let direction = choose(&snake)?;
            if snake.advance(&self.rules, direction as u8).status() != Status::Alive {
                return None;
            }
            moves.push(direction);
        }
        Some(Solution::Moves(moves))
    }

    fn food(&self) -> &[Cell] {
        self.rules.food.list(0).unwrap_or_default()
    }

    pub(super) fn foods_left(&self, snake: &Snake) -> u32 {
        self.food().len() as u32 - snake.game.score
    }
}

/// The fewest moves between two cells of an empty board.
pub(super) fn distance(from: Cell, to: Cell) -> u32 {
    from.row.abs_diff(to.row) + from.column.abs_diff(to.column)
}

/// Holds the solver to its budget.
pub(super) struct Meter {
    budget: Budget,
    start: Instant,
    checks: u64,
    knows_free_memory: bool,
}

impl Meter {
    /// The reason to give up, if there is one, with `bytes` in use.
    pub fn check(&mut self, bytes: usize) -> Option<Solution> {
        // Reading the clock takes as long as a move.
        const CHECKS_PER_READING: u64 = 256;
        // Asking the system what is free takes longer than most cases.
        const SMALL_BYTES: usize = 4 << 20;
        let reads_clock = self.checks.is_multiple_of(CHECKS_PER_READING);
        self.checks += 1;
        if bytes > SMALL_BYTES && !std::mem::replace(&mut self.knows_free_memory, true) {
            let free = usize::try_from(memory::usable()).unwrap_or(usize::MAX);
            self.budget.memory = self.budget.memory.min(free);
        }
        if bytes > self.budget.memory {
            return Some(Solution::OutOfMemory);
        }
        (reads_clock && self.start.elapsed() >= self.budget.time).then_some(Solution::OutOfTime)
    }
}
