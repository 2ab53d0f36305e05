//! Plays the problem's cases, alone or in batches.

use super::SnakeGame;
use crate::runtime::{Restart, Result};
use crate::snake::batch::{Batch, Builder};
use crate::snake::game::{Cell, Direction, Food, Outcome, Rules, Status};
use std::cmp::Reverse;

/// The arguments of one `SnakeGame`, and its moves.
#[derive(Clone, Debug, PartialEq)]
pub struct LeetCase {
    pub width: u32,
    pub height: u32,
    pub food: Vec<Cell>,
    pub moves: Vec<Direction>,
}

/// The score after each move, or `None` once the game is over.
type Scores = Vec<Option<u32>>;

impl LeetCase {
    pub fn play(&self) -> Result<Scores> {
        let mut game = SnakeGame::new(self.width, self.height, self.food.iter().copied())?;
        Ok(self.moves.iter().map(|&direction| game.step(direction)).collect())
    }
}

/// Plays cases of one size together, in batches that `settle` gives a backend.
pub fn play_in_batches(
    cases: &[LeetCase],
    settle: impl Fn(Builder) -> Builder,
) -> Result<Vec<Scores>> {
    /// A batch takes memory for its boards, and time for its longest script in every game.
    const CELLS_AND_MOVES: usize = 1 << 26;
    let size = |index: &usize| (cases[*index].width, cases[*index].height);
    let mut order: Vec<usize> = (0..cases.len()).collect();
    order.sort_by_key(|index| (size(index), Reverse(cases[*index].moves.len())));
    let mut answers = vec![Scores::new(); cases.len()];
    for mut waiting in order.chunk_by(|a, b| size(a) == size(b)) {
        while let Some(longest) = waiting.first().map(|&index| &cases[index]) {
            let each = (longest.width * longest.height) as usize + longest.moves.len();
            let (batch, later) = waiting.split_at((CELLS_AND_MOVES / each).clamp(1, waiting.len()));
            let members: Vec<_> = batch.iter().map(|&index| &cases[index]).collect();
            for (&index, scores) in batch.iter().zip(play_together(&members, &settle)?) {
                answers[index] = scores;
            }
            waiting = later;
        }
    }
    Ok(answers)
}

fn play_together(cases: &[&LeetCase], settle: impl Fn(Builder) -> Builder) -> Result<Vec<Scores>> {
    let mut rules = Rules::leetcode().with_size(cases[0].width, cases[0].height);
    rules.food = Food::Lists(cases.iter().map(|case| case.food.clone()).collect());
    let mut batch = settle(Batch::builder(rules).restart(Restart::Manual)).build()?;
    let script = |case: &&LeetCase| case.moves.iter().map(|&direction| direction as u8).collect();
    let scripts: Vec<Vec<u8>> = cases.iter().map(script).collect();
    let score = |step: &Outcome| (step.status() == Status::Alive).then(|| step.score());
    Ok(batch.play(&scripts)?.iter().map(|game| game.iter().map(score).collect()).collect())
}
