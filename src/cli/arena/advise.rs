//! `viperpit arena advise`: rates the moves of `you`.

use super::flags::{EffortFlags, Selection};
use crate::arena::{Advice, Arena, Effort, Move, advise};
use crate::cli::flags::{BackendFlags, count};
use crate::cli::output;
use crate::formats::request::{self, Request};
use anyhow::Result;
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
#[command(
    after_help = "A rating is the chance of a win, and is 0 or 1 only if that is proved. The \
search runs on one thread of the processor, and gives the same advice under any backend.

Examples:
  viperpit arena advise request.json --ms 50
  viperpit arena advise game.jsonl --snake mine --turn 57"
)]
pub struct Advise {
    /// Requests, one a line or pretty-printed, or a saved game; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    effort: EffortFlags,
    /// It picks among moves that rate alike
    #[arg(long, value_name = "N", default_value = "0", value_parser = count::<u64>)]
    seed: u64,
    /// Print a line of JSON for each request, which is also a bot's answer
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Advise {
    pub fn run(self) -> Result<()> {
        let mut text = String::new();
        let requests = super::read(&self.file, &mut text, request::parse_on_any_map, |requests| {
            Ok(request::with_living_you(self.selection.apply(requests)?)?)
        })?;
        requests.iter().try_for_each(|request| self.advise(request))
    }

    fn advise(&self, request: &Request) -> Result<()> {
        let effort = self.effort.effort().unwrap_or(Effort::Time(request.thinking_time()));
        let builder = self.backend.apply(Arena::builder(request.rules.clone()).seed(self.seed));
        let (seat, start) = (request.own_seat()?, Instant::now());
        let advice = advise(builder, &request.position, seat, effort)?;
        if let Some(assumed) = request.assumption() {
            output::note(format_args!("note: line {}: {assumed}", request.line));
        }
        if self.json {
            return Ok(output::print_json(&request.answer(&advice))?);
        }
        let (turn, name) = (request.position.turn, &request.players[seat].label);
        let whose = if request.is_saved { format!("turn {turn}, {name}: ") } else { String::new() };
        let (rated, ms) = (ratings(&advice), start.elapsed().as_millis());
        Ok(output::print(format_args!("{}\n  {whose}{rated} in {ms} ms", advice.best))?)
    }
}

pub fn ratings(advice: &Advice) -> String {
    let rated = Move::ALL.map(|way| {
        let proof = advice.proofs[way as usize].map(|proof| format!(" ({proof})"));
        format!("{way} {:.3}{}", advice.ratings[way as usize], proof.unwrap_or_default())
    });
    let (depth, rollouts) = (advice.depth, output::count(advice.rollouts));
    format!("{}: depth {depth}, {rollouts} rollouts", rated.join(", "))
}
