//! How many games an adapter has room for, and taking that room.

use super::plan::Plan;
use super::shard::{EXTRA_BYTES, Shard};
use crate::runtime::gpu::{Adapter, Channel, Device};
use crate::runtime::{Error, Result, Tuning, memory};
use crate::snake::engine::Setup;
use crate::snake::game::{Food, Outcome, Rules};

/// How many games of some rules an adapter has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Capacity {
    /// In 10⁹ bytes of the device's memory, with an action and an outcome each.
    pub games_per_gigabyte: u64,
    /// In the memory that is free now. `None` for a card with its own.
    pub games: Option<u64>,
}

impl Adapter {
    /// How many games under `rules` this adapter has room for.
    pub fn capacity(&self, rules: &Rules) -> Result<Capacity> {
        rules.validate()?;
        let plan = Plan::new(rules.clone().into(), &Tuning::default())?;
        Ok(Capacity {
            games_per_gigabyte: 1_000_000_000 / device_bytes_per_game(&plan) as u64,
            games: self
                .shares_host_memory()
                .then(|| memory::usable() / host_bytes_per_game(self, &plan) as u64),
        })
    }
}

fn device_bytes_per_game(plan: &Plan) -> usize {
    plan.bytes_per_game() + EXTRA_BYTES
}

fn host_bytes_per_game(adapter: &Adapter, plan: &Plan) -> usize {
    size_of::<Outcome>() + usize::from(adapter.shares_host_memory()) * device_bytes_per_game(plan)
}

/// As many games as every buffer and every dispatch of a shard can take.
fn games_per_shard(device: &Device, plan: &Plan) -> usize {
    let longest_list = match &plan.rules.food {
        Food::Lists(lists) => lists.iter().map(Vec::len).max().unwrap_or(0),
        Food::Random(_) | Food::List(_) => 0,
    };
    // The largest of: the state, a log of episodes, and an own stream with a food list.
    let bytes = plan.bytes_per_game().max(24).max(16 + 4 * longest_list);
    let games = (device.max_binding() / bytes)
        .min(device.adapter.max_workgroups as usize * plan.workgroup as usize)
        .min(1 << plan.lane_bits());
    // Four games share a word of a table.
    let unit = plan.tile().max(4);
    if games < unit { games.max(1) } else { games / unit * unit }
}

/// The shards of a batch, largest first, or an error that says how many games would fit.
pub(super) fn allocate(
    channel: &mut Channel,
    plan: &Plan,
    setup: &Setup,
    tuning: &Tuning,
) -> Result<Vec<Shard>> {
    let (device, each) = (channel.device.clone(), device_bytes_per_game(plan));
    memory::check(setup.games, host_bytes_per_game(&device.adapter, plan))?;
    let too_many = |free: u64| {
        // A twentieth is left for observations and for the buffers that carry data.
        let what = format!("memory on {}", device.adapter);
        memory::too_many(setup.games, each, &what, free / 20 * 19)
    };
    if let Some(free) =
        device.free_bytes().filter(|&free| free / (each as u64) < setup.games as u64)
    {
        return Err(too_many(free));
    }
    let mut size = games_per_shard(&device, plan).min(tuning.games_per_shard.unwrap_or(usize::MAX));
    let (mut shards, mut first) = (Vec::new(), 0);
    // Where the driver does not tell, ever smaller shards find out how much there is.
    while first < setup.games {
        size = size.min(setup.games - first);
        match Shard::new(channel, plan, setup, first..first + size) {
            Ok(shard) => {
                shards.push(shard);
                first += size;
            }
            Err(Error::Memory(_)) if size > plan.tile() => {
                size = (size / 2).next_multiple_of(plan.tile())
            }
            Err(Error::Memory(_)) if first > 0 => return Err(too_many((first * each) as u64)),
            Err(error) => return Err(error),
        }
    }
    Ok(shards)
}
