//! Writes the `watch` command that shows one episode of a run.

use super::progress::Progress;
use crate::cli::flags::BackendFlags;
use crate::cli::output::quoted;
use crate::cli::rule_flags::flags_for;
use crate::playback::skipped_to;
use crate::runtime::Restart;
use crate::snake::batch::Batch;
use crate::snake::engine::{Hooks, Length};
use crate::snake::game::{Episode, Extreme};
use anyhow::Result;
use std::cell::OnceCell;
use std::ops::ControlFlow;

/// The episode that scored `extreme` and the command for it, if the seed alone leads to it.
pub fn watch_command(
    batch: &Batch,
    progress: &Progress,
    backend: &BackendFlags,
    extreme: Extreme,
) -> Result<Option<(u32, String)>> {
    if !progress.from_seed {
        return Ok(None);
    }
    let mut rules = batch.rules().clone();
    let hunger = rules.max_hunger.take();
    if hunger != rules.clone().with_default_hunger().max_hunger {
        rules.max_hunger = hunger;
    }
    let mut words = vec![format!("viperpit watch --policy {}", quoted(&progress.policy.name))];
    if !progress.policy.parameters.is_empty() {
        let numbers: Vec<String> = progress.policy.parameters.iter().map(f32::to_string).collect();
        words.push(format!("--parameters {}", numbers.join(",")));
    }
    words.extend(flags_for(&rules).into_iter().filter(|flag| flag != "--preset classic"));
    words.extend(progress.levels.iter().map(|file| format!("--levels {}", quoted(file))));
    words.push(format!("--seed {} --game {}", batch.seed(), extreme.game));
    let mut episode = extreme.episode.unwrap_or(0);
    if progress.left != Length::TotalEpisodes(1) {
        let mut steps = None;
        if hunger.is_none() || extreme.episode.is_none() {
            let Some(found) = find_episode(batch, progress, backend, extreme)? else {
                return Ok(None);
            };
            // Counting steps turns off the default limit, as it did in the run.
            (episode, steps) = (found.episode, hunger.is_none().then_some(found.steps));
        }
        words.push(format!("--episode {episode}"));
        words.extend(steps.map(|steps| format!("--steps {steps}")));
    }
    Ok(Some((episode, words.join(" "))))
}

/// Plays that one game again, within a budget, for what the totals do not say of the episode.
fn find_episode(
    batch: &Batch,
    progress: &Progress,
    backend: &BackendFlags,
    extreme: Extreme,
) -> Result<Option<Episode>> {
    const MOST_STEPS: u64 = 1 << 22;
    let policy = progress.policy.policy()?;
    let builder = Batch::builder(batch.rules().clone()).seed(batch.seed()).first_game(extreme.game);
    let builder = backend.for_few_games(&policy).apply(builder).for_policy(&policy);
    let mut alone = match extreme.episode {
        Some(episode) => skipped_to(episode, &builder.restart(Restart::Manual))?,
        None => builder.build()?,
    };
    let found = OnceCell::new();
    let hooks = Hooks::new().on_episode(|episode| {
        if episode.score == extreme.score {
            _ = found.set(episode);
        }
    });
    let hooks = hooks.on_progress(|_| match found.get() {
        Some(_) => ControlFlow::Break(()),
        None => ControlFlow::Continue(()),
    });
    // One that only the run's own limit ended would circle for ever.
    let steps = progress.totals.steps.min(MOST_STEPS) as u32;
    alone.run_with(&policy, Length::Steps(steps), hooks)?;
    Ok(found.into_inner())
}
