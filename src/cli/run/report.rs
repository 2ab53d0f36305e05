//! What a run prints: the same facts as JSON for scripts and as text for people.

use super::histogram;
use super::progress::Progress;
use super::watch_command::watch_command;
use crate::cli::flags::BackendFlags;
use crate::cli::output::count;
use crate::snake::batch::Batch;
use crate::snake::batch::summary::Summary;
use crate::snake::engine::Length;
use crate::snake::game::{Extreme, Rules};
use anyhow::Result;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

#[derive(Serialize)]
pub struct Printout {
    adapter: Option<String>,
    policy: String,
    rules: Rules,
    first_game: u64,
    complete: bool,
    #[serde(flatten)]
    summary: Summary,
    best: Option<Notable>,
    worst: Option<Notable>,
    seconds: f64,
    steps_per_second: f64,
    #[serde(skip)]
    counts_steps: bool,
}

#[derive(Serialize)]
struct Notable {
    game: u64,
    episode: Option<u32>,
    score: u32,
    watch: Option<String>,
}

impl Printout {
    /// The speed is that of this process: the steps that it played, and the time that they took.
    pub fn new(
        batch: &mut Batch,
        progress: &Progress,
        backend: &BackendFlags,
        complete: bool,
        (steps, time): (u64, Duration),
    ) -> Result<Self> {
        let summary = Summary::of(&batch.portion(progress.totals.clone())?, &[]);
        let [best, worst] = summary.extremes;
        let notable = |extreme: Extreme| -> Result<Notable> {
            let (episode, watch) = watch_command(batch, progress, backend, extreme)?.unzip();
            let episode = extreme.episode.or(episode);
            Ok(Notable { game: extreme.game, episode, score: extreme.score, watch })
        };
        Ok(Self {
            adapter: batch.adapter().map(ToString::to_string),
            policy: progress.policy.name.clone(),
            rules: batch.rules().clone(),
            first_game: batch.first_game(),
            complete,
            summary,
            best: best.map(notable).transpose()?,
            worst: worst.map(notable).transpose()?,
            seconds: time.as_secs_f64(),
            steps_per_second: steps as f64 / time.as_secs_f64().max(1e-9),
            counts_steps: matches!(progress.left, Length::Steps(_)),
        })
    }

    fn write_episodes(&self, f: &mut Formatter) -> fmt::Result {
        let run = &self.summary;
        let (Some(score), Some(steps)) = (run.mean_score, run.mean_episode_steps) else {
            return line(f, "episodes", "none has ended");
        };
        let score = match run.score_margin {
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
            format_args!("{}, of {steps:.1} steps on average", count(run.episodes)),
        )?;
        let limits = self.limits();
        let to_win = run.mean_win_steps.map(|steps| format!("  in {steps:.1} steps on average"));
        let ends = [
            ("  won", run.wins, to_win.as_deref().unwrap_or_default()),
            ("  hit a wall", run.wall_deaths, ""),
            ("  hit itself", run.self_deaths, ""),
            ("  truncated", run.truncations, if run.truncations > 0 { &limits } else { "" }),
        ];
        let width = count(run.episodes).len();
        for (end, episodes, cause) in ends {
            let share = 100.0 * episodes as f64 / run.episodes as f64;
            line(f, end, format_args!("{:>width$}  {share:5.1}%{cause}", count(episodes)))?;
        }
        if self.counts_steps || !self.complete {
            line(f, "", "Episodes still going are left out, which favours short ones.")?;
        }
        histogram::draw(&run.histogram).map_or(Ok(()), |bars| writeln!(f, "\n{bars}"))
    }

    /// The limits that can have truncated an episode.
    fn limits(&self) -> String {
        let Rules { max_steps, max_hunger, .. } = self.rules;
        // Under rules with no limit, it was the run's own.
        let max_hunger = max_hunger.or(max_steps.is_none().then(|| self.rules.default_hunger()));
        let max_hunger = max_hunger.filter(|&hunger| max_steps.is_none_or(|steps| hunger < steps));
        let limits = [
            max_steps.map(|steps| format!("{} steps (--max-steps)", count(steps.into()))),
            max_hunger.map(|n| format!("{} steps without food (--max-hunger)", count(n.into()))),
        ];
        let limits: Vec<String> = limits.into_iter().flatten().collect();
        format!("  after {}", limits.join(" or "))
    }
}

impl Display for Printout {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (Rules { width, height, .. }, run) = (&self.rules, &self.summary);
        let plural = if run.games == 1 { "" } else { "s" };
        write!(f, "{} on {width}x{height}, {} game{plural}", self.policy, count(run.games))?;
        if self.first_game > 0 {
            write!(f, " from number {}", self.first_game)?;
        }
        writeln!(f, "{}\n", if self.complete { "" } else { ": interrupted, results so far" })?;
        self.write_episodes(f)?;
        writeln!(f)?;
        for (label, notable) in [("best", &self.best), ("worst", &self.worst)] {
            let Some(Notable { game, score, watch, .. }) = notable else { continue };
            line(f, label, format_args!("score {score} in game {game}"))?;
            watch.as_ref().map_or(Ok(()), |command| line(f, "", command))?;
        }
        let speed = count(self.steps_per_second as u64);
        let host = self.adapter.clone().unwrap_or_else(|| run.backend.to_string());
        line(f, "steps", count(run.steps))?;
        line(f, "speed", format_args!("{speed} steps/s for {:.2} s on {host}", self.seconds))?;
        line(f, "seed", run.seed)?;
        write!(f, "{:LABEL$}{}", "checksum", run.checksum)
    }
}

const LABEL: usize = 14;

fn line(f: &mut Formatter, label: &str, text: impl Display) -> fmt::Result {
    writeln!(f, "{label:LABEL$}{text}")
}
