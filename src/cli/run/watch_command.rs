//! Writes the `watch` command that shows one episode of a run.

use super::progress::Progress;
use crate::cli::flags::BackendFlags;
use crate::cli::output::quoted;
use crate::cli::rule_flags::flags_for;
use crate::snake::batch::Batch;
use crate::snake::engine::{Hooks, Length};
use crate::snake::game::{Episode, Extreme};
use anyhow::Result;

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
    const STEPS_AS_POWERS_OF_TWO: std::ops::Range<u32> = 8..22;
    let policy = progress.policy.policy()?;
    let builder = Batch::builder(batch.rules().clone()).seed(batch.seed()).first_game(extreme.game);
    let mut alone = backend.for_few_games(&policy).apply(builder).for_policy(&policy).build()?;
    let mut found = None;
    for power in STEPS_AS_POWERS_OF_TWO {
        let hooks = Hooks::new().on_episode(|episode| {
            found = found.or((episode.score == extreme.score).then_some(episode));
        });
        alone.run_with(&policy, Length::Steps(1 << power), hooks)?;
        if found.is_some() {
            break;
        }
    }
    Ok(found)
}
