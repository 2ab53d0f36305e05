//! `viperpit adapters`

use super::flags::RuleFlags;
use super::output::{count, note, print, print_json, table};
use crate::runtime::gpu;
use crate::runtime::gpu::Adapter;
use crate::snake::gpu::Capacity;
use anyhow::Result;
use serde::Serialize;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  viperpit adapters --size 30x30")]
pub struct Adapters {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    adapter: Adapter,
    #[serde(flatten)]
    capacity: Capacity,
}

impl Adapters {
    pub fn run(self) -> Result<()> {
        let rules = self.rules.rules()?;
        let entry = |adapter: Adapter| Ok(Entry { capacity: adapter.capacity(&rules)?, adapter });
        let entries = gpu::adapters().into_iter().map(entry).collect::<Result<Vec<_>>>()?;
        has_adapter("only the cpu and reference backends work")?;
        if self.json {
            return Ok(print_json(&serde_json::json!({ "adapters": entries }))?);
        }
        if !entries.is_empty() {
            let fit = format!("{}x{} games that fit", rules.width, rules.height);
            let header = ["#", "name", "kind", "api", "driver", "largest buffer", &fit];
            print(table(&header, entries.into_iter().map(row).collect(), 5))?;
        }
        Ok(())
    }
}

/// Whether there is an adapter to use by default. A note says what follows if not, and what to do.
pub fn has_adapter(otherwise: &str) -> Result<bool> {
    let has_one = gpu::default_adapter()?.is_some();
    match gpu::advice() {
        Some(advice) if has_one => note(advice),
        Some(advice) => note(format!("No GPU adapter was found, so {otherwise}. {advice}")),
        None => {}
    }
    Ok(has_one)
}

fn row(Entry { adapter, capacity }: Entry) -> Vec<String> {
    vec![
        adapter.index.to_string(),
        adapter.name,
        adapter.kind.to_string(),
        adapter.api,
        adapter.driver,
        format!("{} MiB", adapter.max_buffer_bytes >> 20),
        capacity.games.map_or(format!("{} a GB", count(capacity.games_per_gigabyte)), count),
    ]
}
