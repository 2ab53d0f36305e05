//! `viperpit solve`: finds moves that eat all the food of LeetCode 353 cases.

use super::flags::count;
use super::{input, output};
use crate::formats::cases;
use crate::snake::game::Direction;
use crate::snake::leetcode::{Budget, SnakeGame, Solution};
use anyhow::Result;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '["SnakeGame"] [[3,2,[[1,2],[0,1]]]]' | viperpit solve"#)]
pub struct Solve {
    /// Cases as for `judge`, whose moves are ignored; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Give up on a case after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = Budget::default().time.as_secs_f64())]
    max_seconds: f64,
    /// Give up on a case that needs more than this many MiB
    #[arg(long, value_name = "MIB", value_parser = count::<usize>)]
    #[arg(default_value_t = Budget::default().memory >> 20)]
    max_memory: usize,
    /// Print one line of JSON for each case
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Answer {
    solvable: Option<bool>,
    moves: Option<Vec<char>>,
    /// The part of the budget that ran out.
    gave_up: Option<&'static str>,
}

impl Solve {
    pub fn run(self) -> Result<()> {
        let time = Duration::try_from_secs_f64(self.max_seconds)
            .map_err(|_| output::bad_input("--max-seconds takes a time such as 10 or 0.5"))?;
        let mut budget = Budget::default();
        (budget.time, budget.memory) = (time, self.max_memory.saturating_mul(1 << 20));
        for case in input::read(&self.file, cases::parse)? {
            let solution = SnakeGame::new(case.width, case.height, case.food)?.solve(budget);
            match self.json {
                true => output::print_json(&Answer::from(solution))?,
                false => output::print(self.sentence(solution))?,
            }
        }
        Ok(())
    }

    fn sentence(&self, solution: Solution) -> String {
        match solution {
            Solution::Moves(moves) if moves.is_empty() => "yes: there is no food to eat".into(),
            Solution::Moves(moves) => "yes: ".chars().chain(initials(moves)).collect(),
            Solution::Impossible => "no: no moves eat all the food".into(),
            Solution::OutOfTime => {
                format!("gave up after {} s: raise --max-seconds", self.max_seconds)
            }
            Solution::OutOfMemory => {
                format!(
                    "gave up at {} MiB, or all that was free: raise --max-memory",
                    self.max_memory
                )
            }
        }
    }
}

impl From<Solution> for Answer {
    fn from(solution: Solution) -> Self {
        let (solvable, moves, gave_up) = match solution {
            Solution::Moves(moves) => (Some(true), Some(initials(moves).collect()), None),
            Solution::Impossible => (Some(false), None, None),
            Solution::OutOfTime => (None, None, Some("time")),
            Solution::OutOfMemory => (None, None, Some("memory")),
        };
        Self { solvable, moves, gave_up }
    }
}

fn initials(moves: Vec<Direction>) -> impl Iterator<Item = char> {
    moves.into_iter().map(|direction| ['U', 'R', 'D', 'L'][direction as usize])
}
