//! `viperpit arena run`: plays whole games, and reports how they went.

use super::flags::{ArenaRules, Seats};
use crate::arena::{Arena, Cause, Mode, Policy, Rules, Totals};
use crate::cli::flags::{BackendFlags, GameFlags};
use crate::cli::output;
use crate::cli::output::{bad_input, count};
use crate::runtime::Backend;
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::time::{Duration, Instant};
use strum::VariantArray;

const GAMES: usize = 100_000;
/// The most games in memory at once, which is enough to fill a card.
const AT_ONCE: usize = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = "By default, 100,000 games are played.

Examples:
  viperpit arena run --games 1M
  viperpit arena run --mode royale --snakes 2 --policy greedy,safe --json")]
pub struct Run {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    games: GameFlags,
    #[command(flatten)]
    seats: Seats,
    #[command(flatten)]
    rules: ArenaRules,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Run {
    pub fn run(mut self) -> Result<()> {
        let (rules, seed, policies) =
            (self.rules.rules()?, self.games.seed(), &self.seats.policies);
        let (games, first_game) =
            (self.games.games.unwrap_or(GAMES), self.games.first_game.unwrap_or(0));
        if games == 0 || first_game.checked_add(games as u64 - 1).is_none() {
            return Err(bad_input("give at least 1 game, with numbers that fit in 64 bits"));
        }
        let (mut totals, mut checksum, mut time) = (Totals::default(), 0u64, Duration::ZERO);
        let (mut adapter, mut bytes_per_game) = (None, 0);
        let progress = output::progress(games as u64);
        for done in (0..games).step_by(AT_ONCE) {
            let builder = Arena::builder(rules.clone()).seed(seed).games(AT_ONCE.min(games - done));
            let mut arena =
                self.backend.apply(builder.first_game(first_game + done as u64)).build()?;
            // This compiles the shader, which is no part of the speed.
            arena.run(policies, 0)?;
            let start = Instant::now();
            arena.run(policies, self.seats.turns(&rules))?;
            time += start.elapsed();
            totals.merge(&arena.totals()?);
            checksum = checksum.wrapping_add(arena.checksum()?);
            self.backend.backend = Some(arena.backend());
            (adapter, bytes_per_game) =
                (arena.adapter().map(ToString::to_string), arena.bytes_per_game());
            progress.set_position(totals.games);
        }
        drop(progress);
        let deaths = |&cause: &Cause| (cause.to_string(), totals.eliminations(cause));
        let report = Report {
            mode: self.rules.mode,
            policies: policies.iter().copied().cycle().take(rules.snakes).collect(),
            rules,
            backend: self.backend.backend.unwrap_or(Backend::Auto),
            adapter,
            seed,
            first_game,
            games: totals.games,
            causes: Cause::VARIANTS.iter().map(deaths).collect(),
            wins: totals.wins,
            draws: totals.draws,
            unfinished: totals.unfinished,
            turns: totals.turns,
            seconds: time.as_secs_f64(),
            turns_per_second: totals.turns as f64 / time.as_secs_f64().max(1e-9),
            bytes_per_game,
            checksum: format!("{checksum:016x}"),
        };
        Ok(if self.json { output::print_json(&report) } else { output::print(report) }?)
    }
}

#[derive(Serialize)]
struct Report {
    mode: Mode,
    rules: Rules,
    policies: Vec<Policy>,
    backend: Backend,
    adapter: Option<String>,
    seed: u64,
    first_game: u64,
    games: u64,
    wins: Vec<u64>,
    draws: u64,
    unfinished: u64,
    causes: BTreeMap<String, u64>,
    turns: u64,
    seconds: f64,
    turns_per_second: f64,
    bytes_per_game: usize,
    checksum: String,
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { mode, rules: Rules { width, height, .. }, games, .. } = self;
        let plural = if *games == 1 { "" } else { "s" };
        writeln!(f, "{mode} on {width}x{height}, {} game{plural}\n", count(*games))?;

        let is_contest = self.rules.survivors() > 0;
        let seats = self.policies.iter().zip(&self.wins).zip('A'..).filter(|_| is_contest);
        let wins = seats.map(|((policy, &wins), seat)| (format!("{seat} wins ({policy})"), wins));
        let draws = (if is_contest { "draws" } else { "no snake left" }.into(), self.draws);
        let unfinished = (self.unfinished > 0).then(|| ("unfinished".into(), self.unfinished));
        writeln!(
            f,
            "{}\n",
            shares(["end", "games"], wins.chain([draws]).chain(unfinished).collect())
        )?;
        let deaths = self.causes.clone().into_iter().filter(|&(_, snakes)| snakes > 0);
        writeln!(f, "{}\n", shares(["cause of death", "snakes"], deaths.collect()))?;

        let (mean, speed) =
            (self.turns as f64 / *games as f64, count(self.turns_per_second as u64));
        let host = self.adapter.clone().unwrap_or_else(|| self.backend.to_string());
        writeln!(f, "turns     {}, or {mean:.1} a game", count(self.turns))?;
        writeln!(f, "speed     {speed} turns/s for {:.2} s on {host}", self.seconds)?;
        write!(f, "seed      {}\nchecksum  {}", self.seed, self.checksum)
    }
}

/// A table of counts, each with its share of their sum.
fn shares([kind, unit]: [&str; 2], counts: Vec<(String, u64)>) -> String {
    let all: u64 = counts.iter().map(|(_, part)| part).sum();
    let row =
        |(name, part)| vec![name, count(part), format!("{:.1}%", 100.0 * part as f64 / all as f64)];
    output::table(&[kind, unit, "share"], counts.into_iter().map(row).collect(), 1)
}
