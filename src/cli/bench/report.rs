//! Prints measurements.

use super::measure::Measurement;
use crate::cli::output::{count, print, print_json, table};
use crate::runtime::Tuning;
use crate::runtime::gpu::AdapterKind;
use crate::snake::game::Rules;
use crate::snake::policy::Policy;
use std::io::Result;

/// Below this much state, a batch may sit in a cache, and a share of bandwidth says little.
const CACHED_BYTES: usize = 100_000_000;

pub fn json(rules: &Rules, policy: &Policy, results: &[Measurement]) -> Result<()> {
    print_json(
        &serde_json::json!({ "rules": rules, "policy": policy.to_string(), "results": results }),
    )
}

pub fn text(rules: &Rules, policy: &Policy, results: &[Measurement]) -> Result<()> {
    let Rules { width, height, edges, actions, .. } = rules;
    print(format!("{width}x{height}, {edges}, {actions} actions, rollouts under `{policy}`"))?;
    if let Some(Measurement { adapter: Some(name), driver: Some(driver), adapter_kind, .. }) =
        results.iter().find(|result| result.adapter.is_some())
    {
        let is_software = *adapter_kind == Some(AdapterKind::Software);
        print(format!("gpu is {name} ({driver})"))?;
        if is_software {
            print(
                "This is a software adapter: it runs the shaders on the CPU, and says little about a real GPU.",
            )?;
        }
    }
    let mut header =
        vec!["backend", "mode", "games", "steps/s", "spread", "ms/step", "bytes/game", "of copy"];
    if results.iter().any(|result| !describe(&result.tuning).is_empty()) {
        header.push("tuning");
    }
    let rows = results.iter().map(|result| row(result)[..header.len()].to_vec());
    print(format!("\n{}", table(&header, rows.collect(), 2)))?;
    if results.iter().any(|result| result.bandwidth_share.is_some() && is_cached(result)) {
        print(
            "\n* The batch may fit in a cache, where this share of copy bandwidth says little. Try --games 10M.",
        )?;
    }
    Ok(())
}

fn is_cached(result: &Measurement) -> bool {
    result.games * result.bytes_per_game < CACHED_BYTES
}

fn row(result: &Measurement) -> [String; 9] {
    let software =
        if result.adapter_kind == Some(AdapterKind::Software) { " (software)" } else { "" };
    let star = if is_cached(result) { "*" } else { "" };
    let speed = match result.steps_per_second {
        speed @ 1e9.. => format!("{:.2} billion", speed / 1e9),
        speed @ 1e6.. => format!("{:.1} million", speed / 1e6),
        speed => count(speed as u64),
    };
    [
        format!("{}{software}", result.backend),
        result.mode.to_string(),
        count(result.games as u64),
        speed,
        format!("±{:.0}%", 100.0 * result.spread),
        format!("{:.3}", result.ms_per_step),
        count(result.bytes_per_game as u64),
        result
            .bandwidth_share
            .map_or(String::new(), |share| format!("{:.0}%{star}", 100.0 * share)),
        describe(&result.tuning),
    ]
}

/// The flags that ask for a tuning.
fn describe(tuning: &Tuning) -> String {
    let flags = [
        tuning.instructions.map(|instructions| format!("--instructions {instructions}")),
        tuning.storage.map(|storage| format!("--storage {storage}")),
        tuning.workgroup_size.map(|size| format!("--workgroup-size {size}")),
        tuning.steps_per_dispatch.map(|steps| format!("--steps-per-dispatch {steps}")),
    ];
    flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
