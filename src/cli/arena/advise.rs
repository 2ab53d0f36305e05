//! `viperpit arena advise`: rates the moves of `you`.

use crate::arena::{Arena, Effort, Move, advise};
use crate::cli::flags::{BackendFlags, count, positive};
use crate::cli::output;
use crate::formats::request;
use anyhow::Result;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(after_help = "A rating runs from 0 for a sure loss to 1 for a sure win.

Example:
  viperpit arena advise request.json --ms 50")]
pub struct Advise {
    /// Requests, one a line or pretty-printed; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Milliseconds for each request [default: its game.timeout, less 150 for the network]
    #[arg(long, value_name = "N", value_parser = positive, alias = "milliseconds")]
    ms: Option<u32>,
    /// Play this many rollouts instead, so that the advice can be repeated
    #[arg(long, value_name = "N", value_parser = positive, conflicts_with = "ms")]
    rollouts: Option<u32>,
    /// The same seed plays the same rollouts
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
            Ok(requests.iter().try_for_each(|request| request.own_seat().map(drop))?)
        })?;
        for request in requests {
            let time =
                self.ms.map_or(request.thinking_time(), |ms| Duration::from_millis(ms.into()));
            let effort = self.rollouts.map_or(Effort::Time(time), |it| Effort::Rollouts(it.into()));
            let builder = Arena::builder(request.rules.clone()).seed(self.seed);
            let (builder, start) = (self.backend.apply(builder), Instant::now());
            let advice = advise(builder, &request.position, request.own_seat()?, effort)?;
            if let Some(assumed) = request.assumption() {
                output::note(format_args!("note: line {}: {assumed}", request.line));
            }
            if self.json {
                output::print_json(&request.answer(&advice))?;
                continue;
            }
            output::print(advice.best)?;
            let rated = Move::ALL.map(|way| format!("{way} {:.3}", advice.ratings[way as usize]));
            let (rollouts, ms) = (output::count(advice.rollouts), start.elapsed().as_millis());
            output::print(format_args!("  {}: {rollouts} rollouts in {ms} ms", rated.join(", ")))?;
        }
        Ok(())
    }
}
