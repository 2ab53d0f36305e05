//! What a run prints: the same facts as JSON for scripts and as text for people.

use super::histogram::{self, Bin};
use super::job::Job;
use super::watch_command::watch_command;
use crate::batch::{Backend, Batch};
use crate::cli::flags::BackendFlags;
use crate::cli::output::count;
use crate::engine::Length;
use crate::game::{Extreme, Rules};
use anyhow::Result;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

#[derive(Serialize)]
pub struct Report {
    backend: Backend,
    adapter: Option<String>,
    policy: String,
    rules: Rules,
    seed: u64,
    first_game: u64,
    games: u64,
    complete: bool,
    steps: u64,
    episodes: u64,
    wins: u64,
    deaths: u64,
    wall_deaths: u64,
    self_deaths: u64,
    truncations: u64,
    mean_score: Option<f64>,
    score_margin: Option<f64>,
    mean_episode_steps: Option<f64>,
    best: Option<Notable>,
    worst: Option<Notable>,
    histogram: Vec<Bin>,
    seconds: f64,
    steps_per_second: f64,
    checksum: String,
    #[serde(skip)]
    counts_steps: bool,
}

#[derive(Serialize)]
struct Notable {
    game: u64,
    score: u32,
    watch: Option<String>,
}

impl Report {
    /// The speed is that of this process: the steps that it played, and the time that they took.
    pub fn new(
        batch: &mut Batch,
        job: &Job,
        backend: &BackendFlags,
        complete: bool,
        (steps, time): (u64, Duration),
    ) -> Result<Self> {
        let (totals, checksum) = (&job.totals, batch.checksum()?);
        let notable = |extreme: Extreme| -> Result<Notable> {
            let watch = watch_command(batch, job, backend, extreme)?;
            Ok(Notable { game: extreme.game, score: extreme.score, watch })
        };
        let bins = totals.histogram().map(|(scores, episodes)| Bin {
            from: *scores.start(),
            to: *scores.end(),
            episodes,
        });
        Ok(Self {
            backend: batch.backend(),
            adapter: batch.adapter().map(ToString::to_string),
            policy: job.policy.name.clone(),
            rules: batch.rules().clone(),
            seed: batch.seed(),
            first_game: batch.first_game(),
            games: batch.len() as u64,
            complete,
            steps: totals.steps,
            episodes: totals.episodes(),
            wins: totals.wins,
            deaths: totals.deaths(),
            wall_deaths: totals.wall_deaths,
            self_deaths: totals.self_deaths,
            truncations: totals.truncations,
            mean_score: totals.mean_score(),
            score_margin: totals.score_margin(),
            mean_episode_steps: totals.mean_episode_steps(),
            best: totals.best.map(notable).transpose()?,
            worst: totals.worst.map(notable).transpose()?,
            histogram: bins.collect(),
            seconds: time.as_secs_f64(),
            steps_per_second: steps as f64 / time.as_secs_f64().max(1e-9),
            checksum: format!("{checksum:016x}"),
            counts_steps: matches!(job.left, Length::Steps(_)),
        })
    }

    fn write_episodes(&self, f: &mut Formatter) -> fmt::Result {
        let (Some(score), Some(steps)) = (self.mean_score, self.mean_episode_steps) else {
            return line(f, "episodes", "none has ended");
        };
        let score = match self.score_margin {
            Some(margin) if margin > 0.0 => {
                // Two digits of the margin, and the mean to match.
                let digits = (1.0 - margin.log10().floor()).max(0.0) as usize;
                format!("{score:.digits$} ± {margin:.digits$} (95% confidence)")
            }
            _ => score.to_string(),
        };
        line(f, "mean score", score)?;
        line(
            f,
            "episodes",
            format_args!("{}, of {steps:.1} steps on average", count(self.episodes)),
        )?;
        let limits = self.limits();
        let ends = [
            ("  won", self.wins, ""),
            ("  hit a wall", self.wall_deaths, ""),
            ("  hit itself", self.self_deaths, ""),
            ("  truncated", self.truncations, if self.truncations > 0 { &limits } else { "" }),
        ];
        let width = count(self.episodes).len();
        for (end, episodes, cause) in ends {
            let share = 100.0 * episodes as f64 / self.episodes as f64;
            line(f, end, format_args!("{:>width$}  {share:5.1}%{cause}", count(episodes)))?;
        }
        if self.counts_steps || !self.complete {
            line(f, "", "Episodes still going are left out, which favours short ones.")?;
        }
        histogram::draw(&self.histogram).map_or(Ok(()), |bars| writeln!(f, "\n{bars}"))
    }

    /// The limits that can have truncated an episode.
    fn limits(&self) -> String {
        let Rules { max_steps, max_hunger, .. } = self.rules;
        let max_hunger = max_hunger.filter(|&hunger| max_steps.is_none_or(|steps| hunger < steps));
        let limits = [
            max_steps.map(|steps| format!("{} steps (--max-steps)", count(steps.into()))),
            max_hunger.map(|n| format!("{} steps without food (--max-hunger)", count(n.into()))),
        ];
        let limits: Vec<String> = limits.into_iter().flatten().collect();
        if limits.is_empty() { String::new() } else { format!("  after {}", limits.join(" or ")) }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Rules { width, height, .. } = self.rules;
        let plural = if self.games == 1 { "" } else { "s" };
        write!(f, "{} on {width}x{height}, {} game{plural}", self.policy, count(self.games))?;
        if self.first_game > 0 {
            write!(f, " from number {}", self.first_game)?;
        }
        writeln!(f, "{}\n", if self.complete { "" } else { ": interrupted, results so far" })?;
        self.write_episodes(f)?;
        writeln!(f)?;
        for (label, notable) in [("best", &self.best), ("worst", &self.worst)] {
            let Some(Notable { game, score, watch }) = notable else { continue };
            line(f, label, format_args!("score {score} in game {game}"))?;
            watch.as_ref().map_or(Ok(()), |command| line(f, "", command))?;
        }
        let speed = count(self.steps_per_second as u64);
        let place = self.adapter.clone().unwrap_or_else(|| self.backend.to_string());
        line(f, "steps", count(self.steps))?;
        line(f, "speed", format_args!("{speed} steps/s for {:.2} s on {place}", self.seconds))?;
        line(f, "seed", self.seed)?;
        write!(f, "{:LABEL$}{}", "checksum", self.checksum)
    }
}

const LABEL: usize = 14;

fn line(f: &mut Formatter, label: &str, text: impl Display) -> fmt::Result {
    writeln!(f, "{label:LABEL$}{text}")
}
