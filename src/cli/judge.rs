//! `viperpit judge`: plays LeetCode 353 cases.

use super::flags::BackendFlags;
use super::input::{self, Case};
use super::output;
use crate::batch::{Backend, Batch};
use crate::game::{Food, Outcome, Restart, Rules, Status};
use crate::leetcode::SnakeGame;
use anyhow::Result;
use std::cmp::Reverse;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '["SnakeGame","move","move"] [[2,1,[[0,1]]],["R"],["R"]]' | viperpit judge
  prints [null,1,-1]"#)]
pub struct Judge {
    /// Cases, each a list of calls and a list of arguments; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Print one line of JSON for each case, as without this flag
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendFlags,
}

/// The score after each move, or `None` once the game is over.
type Scores = Vec<Option<u32>>;

impl Judge {
    pub fn run(self) -> Result<()> {
        let cases = input::cases(&self.file)?;
        let answers = match (self.backend.backend, &self.backend.adapter) {
            // A case is too short to repay the making of a batch.
            (None | Some(Backend::Auto), None) => cases.iter().map(play_alone).collect(),
            _ => self.play_in_batches(&cases),
        };
        for scores in answers? {
            let moves = scores.into_iter().map(|score| Some(score.map_or(-1, i64::from)));
            output::print_json(&[None].into_iter().chain(moves).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    fn play_in_batches(&self, cases: &[Case]) -> Result<Vec<Scores>> {
        /// A batch takes memory for its boards, and time for its longest script in every game.
        const CELLS_AND_MOVES: usize = 1 << 26;
        let size = |index: &usize| (cases[*index].width, cases[*index].height);
        let mut order: Vec<usize> = (0..cases.len()).collect();
        order.sort_by_key(|index| (size(index), Reverse(cases[*index].moves.len())));
        let mut answers = vec![Scores::new(); cases.len()];
        for mut waiting in order.chunk_by(|a, b| size(a) == size(b)) {
            while let Some(longest) = waiting.first().map(|&index| &cases[index]) {
                let each = (longest.width * longest.height) as usize + longest.moves.len();
                let (batch, later) =
                    waiting.split_at((CELLS_AND_MOVES / each).clamp(1, waiting.len()));
                let members: Vec<_> = batch.iter().map(|&index| &cases[index]).collect();
                for (&index, scores) in batch.iter().zip(self.play_together(&members)?) {
                    answers[index] = scores;
                }
                waiting = later;
            }
        }
        Ok(answers)
    }

    /// Plays cases of one size as one batch.
    fn play_together(&self, cases: &[&Case]) -> Result<Vec<Scores>> {
        let mut rules = Rules::leetcode().with_size(cases[0].width, cases[0].height);
        rules.food = Food::Lists(cases.iter().map(|case| case.food.clone()).collect());
        let mut batch =
            self.backend.apply(Batch::builder(rules).restart(Restart::Manual)).build()?;
        let script = |case: &&Case| case.moves.iter().map(|&direction| direction as u8).collect();
        let scripts: Vec<Vec<u8>> = cases.iter().map(script).collect();
        let score = |step: &Outcome| (step.status() == Status::Alive).then(|| step.score());
        Ok(batch.play(&scripts)?.iter().map(|game| game.iter().map(score).collect()).collect())
    }
}

fn play_alone(case: &Case) -> Result<Scores> {
    let mut game = SnakeGame::new(case.width, case.height, case.food.iter().copied())?;
    Ok(case.moves.iter().map(|&direction| game.step(direction)).collect())
}
