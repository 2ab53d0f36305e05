//! Writes the `watch` command that shows one episode of a run.

use super::job::Job;
use crate::batch::Batch;
use crate::cli::flags::BackendFlags;
use crate::cli::show::MAX_EPISODE;
use crate::engine::{Hooks, Length};
use crate::game::{Cell, Episode, Extreme, Food, Preset, Rules};
use anyhow::Result;
use strum::VariantArray;

/// The command for the episode that scored `extreme`, if the seed alone leads to it.
pub fn watch_command(
    batch: &Batch,
    job: &Job,
    backend: &BackendFlags,
    extreme: Extreme,
) -> Result<Option<String>> {
    if !job.from_seed {
        return Ok(None);
    }
    let mut rules = batch.rules().clone();
    let hunger = rules.max_hunger.take();
    if hunger != rules.clone().with_default_hunger().max_hunger {
        rules.max_hunger = hunger;
    }
    let mut words = vec![format!("viperpit watch --policy {}", quoted(&job.policy.name))];
    if !job.policy.parameters.is_empty() {
        let numbers: Vec<String> = job.policy.parameters.iter().map(f32::to_string).collect();
        words.push(format!("--parameters {}", numbers.join(",")));
    }
    words.extend(rule_flags(&rules).into_iter().filter(|flag| flag != "--preset classic"));
    words.push(format!("--seed {} --game {}", batch.seed(), extreme.game));
    if job.left != Length::TotalEpisodes(1) {
        let Some(found) = find_episode(batch, job, backend, extreme)? else { return Ok(None) };
        words.push(format!("--episode {}", found.episode));
        // Counting steps turns off the default limit, as it did in the run.
        words.extend(hunger.is_none().then(|| format!("--steps {}", found.steps)));
    }
    Ok(Some(words.join(" ")))
}

/// Totals name the game and not the episode, so this plays that one game again, within a budget.
fn find_episode(
    batch: &Batch,
    job: &Job,
    backend: &BackendFlags,
    extreme: Extreme,
) -> Result<Option<Episode>> {
    const STEPS_AS_POWERS_OF_TWO: std::ops::Range<u32> = 8..22;
    let policy = job.policy.policy()?;
    let builder = Batch::builder(batch.rules().clone()).seed(batch.seed()).first_game(extreme.game);
    let mut alone = backend.for_few_games(&policy).apply(builder).build()?;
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
    Ok(found.filter(|found| found.episode <= MAX_EPISODE))
}

/// The fewest flags that give these rules, starting with a preset.
pub fn rule_flags(rules: &Rules) -> Vec<String> {
    let from = |&preset: &Preset| {
        let pairs = all_flags(rules).into_iter().zip(all_flags(&preset.into()));
        let changes = pairs.filter_map(|(ours, theirs)| (ours != theirs).then_some(ours));
        [format!("--preset {preset}")].into_iter().chain(changes).collect::<Vec<_>>()
    };
    Preset::VARIANTS.iter().map(from).min_by_key(Vec::len).unwrap_or_default()
}

fn all_flags(rules: &Rules) -> [String; 11] {
    let cell = |cell: &Cell| format!("{},{}", cell.row, cell.column);
    let food = match &rules.food {
        Food::Random(count) => count.to_string(),
        Food::List(list) => {
            let cells: Vec<String> = list.iter().map(|food| format!("[{}]", cell(food))).collect();
            quoted(&format!("[{}]", cells.join(",")))
        }
        Food::Lists(_) => "<a list for each game>".into(),
    };
    let limit = |flag, limit: Option<u32>| limit.map_or(String::new(), |n| format!("{flag} {n}"));
    [
        format!("--size {}x{}", rules.width, rules.height),
        format!("--edges {}", rules.edges),
        format!("--actions {}", rules.actions),
        format!("--tail {}", rules.tail),
        format!("--reverse {}", rules.reverse),
        format!("--start {}", rules.start.as_ref().map_or("random".into(), cell)),
        format!("--heading {}", rules.heading),
        format!("--length {}", rules.length),
        format!("--food {food}"),
        limit("--max-steps", rules.max_steps),
        limit("--max-hunger", rules.max_hunger),
    ]
}

/// One word for a shell.
pub fn quoted(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "._-/:".contains(c)) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
