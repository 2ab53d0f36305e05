//! `viperpit judge`: plays LeetCode 353 cases.

use super::flags::BackendFlags;
use super::{input, output};
use crate::formats::cases;
use crate::runtime::Backend;
use crate::snake::leetcode::judge::{LeetCase, play_in_batches};
use anyhow::Result;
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

impl Judge {
    pub fn run(self) -> Result<()> {
        let cases = input::read(&self.file, cases::parse)?;
        let answers = match (self.backend.backend, &self.backend.adapter) {
            // A case is too short to repay the making of a batch.
            (None | Some(Backend::Auto), None) => cases.iter().map(LeetCase::play).collect(),
            _ => play_in_batches(&cases, |builder| self.backend.apply(builder)),
        };
        for scores in answers? {
            let moves = scores.into_iter().map(|score| Some(score.map_or(-1, i64::from)));
            output::print_json(&[None].into_iter().chain(moves).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
