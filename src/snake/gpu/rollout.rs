//! Runs under a policy, a part of a shard at a time, in dispatches that are sized by the clock.

use super::GpuEngine;
use super::params::{self, PolicyParams, RolloutParams};
use super::plan::Plan;
use super::shard::{Shard, filled};
use super::source::Kernel;
use crate::runtime::Result;
use crate::runtime::gpu::{
    Adapter, Buffer, Channel, FUEL, Pace, REPORT_BYTES, Report, SUMS, Work, parts,
};
use crate::snake::engine::{Length, Run};
use crate::snake::game::{Episode, Extreme, Outcome, Rules, Status, Totals};
use crate::snake::policy::Policy;
use std::ops::Range;
use std::time::Instant;

/// The sums of a [`Report`], in order. A checksum uses the first.
pub(super) const SUM_NAMES: [&str; SUMS] = [
    "STEPS",
    "WALL_DEATHS",
    "SELF_DEATHS",
    "WINS",
    "TRUNCATIONS",
    "SCORES",
    "SQUARES",
    "EPISODE_STEPS",
    "WIN_STEPS",
];

/// The most policies whose paces are remembered.
const KEPT_PACES: usize = 64;

/// A logged episode: its lane above its status, its number, its score and its steps.
type Entry = [u32; 4];

impl GpuEngine {
    pub(super) fn roll_out(&mut self, run: &mut Run) -> Result<()> {
        let kernel = Kernel::Rollout(run.policy, run.max_hunger.is_some());
        let pipeline = &self.pipeline(kernel)?;
        let Self { channel, shards, plan, setup, paces, steps_per_dispatch, .. } = self;
        if paces.len() > KEPT_PACES {
            paces.clear();
        }
        let pace = paces
            .entry(kernel.key())
            .or_insert_with(|| first_pace(&channel.device.adapter, run.policy));
        let (bins, largest) = (4 * plan.bins(), shards[0].games.len());
        let log_bytes = plan.tally_bytes(largest) + largest * (4 + size_of::<Entry>());
        let with_log = run.logs().then(|| channel.device.storage(log_bytes)).transpose()?;
        let size = Pace::games(&channel.device.adapter);
        for (shard, indices) in parts(shards, 0..setup.games, size) {
            let (games, first) = (indices.len() as u32, setup.number(indices.start));
            let tally = plan.tally_bytes(indices.len());
            let (policy, input) = policy_input(channel, shard, &indices, run.policy, setup.games)?;
            let params = RolloutParams {
                policy,
                amount: run.length.left(0),
                unit: match run.length {
                    Length::Steps(_) => params::STEPS,
                    Length::Episodes(_) => params::EPISODES,
                    Length::TotalEpisodes(_) => params::TOTAL_EPISODES,
                },
                steps: 0,
                logs: run.logs().into(),
                max_hunger: run.max_hunger.unwrap_or(0),
            };
            let mut rollout = shard.dispatch(pipeline, plan, setup, &indices, params);
            let output = with_log.as_ref().unwrap_or(&shard.output);
            (rollout.bindings.output, rollout.bindings.input) = (output, &input);
            rollout.shard.restart = run.restart as u32;
            loop {
                // The histogram's 32-bit bins must hold one dispatch's episodes.
                let most = (u32::MAX / games).min(FUEL as u32);
                rollout.kernel.steps = steps_per_dispatch.unwrap_or(pace.steps(games)).min(most);
                let (mut work, started) = (Work::default(), Instant::now());
                work.clear(output, 0..bins);
                rollout.record(&mut work);
                work.download(output, 0..tally);
                let (report, totals) = channel.run(&work, |bytes| {
                    let report = check_report(bytes, rollout.workgroups, run.policy)?;
                    let tally = bytemuck::cast_slice(&bytes[REPORT_BYTES..]);
                    Ok((report, totals(&report, tally, first, plan)))
                })?;
                pace.learn(games, rollout.kernel.steps, totals.steps, started.elapsed());
                run.totals.merge(&totals);
                let log_at = tally + 4 * indices.len();
                let log = log_at..log_at + report.logged as usize * size_of::<Entry>();
                channel.read(output, log, |entries| tell(run, first, entries))?;
                if report.bad_action != 0 || run.is_stopped() {
                    // No game may be left half respawned.
                    (rollout.kernel.amount, rollout.common.resumes) = (0, 0);
                    rollout.complete(channel, Work::default())?;
                    return check_actions(&report, run.policy, &setup.rules);
                }
                if report.unfinished == 0 {
                    break;
                }
                rollout.common.resumes = 1;
            }
        }
        Ok(())
    }
}

fn first_pace(adapter: &Adapter, policy: &Policy) -> Pace {
    let is_own = matches!(policy, Policy::Wgsl(_));
    let mut pace = Pace::new(adapter, if is_own { 1 << 20 } else { 1 << 24 });
    // Fuel does not count a user's loops, so leave each step 4,000 turns of Mesa's budget.
    if is_own && adapter.name.starts_with("llvmpipe") {
        pace.most = 16;
    }
    pace
}

/// The totals of a rollout whose lane 0 played game number `first`.
fn totals(report: &Report, tally: &[u32], first: u64, plan: &Plan) -> Totals {
    let ((bins, episodes), lane_bits) = (tally.split_at(plan.bins()), plan.lane_bits());
    let [
        steps,
        wall_deaths,
        self_deaths,
        wins,
        truncations,
        score_sum,
        squares,
        episode_steps,
        win_steps,
    ] = report.sums();
    let mut totals = Totals {
        steps,
        wall_deaths,
        self_deaths,
        wins,
        truncations,
        score_sum,
        score_squares: squares.into(),
        episode_steps,
        win_steps,
        timed_wins: wins,
        best: None,
        worst: None,
        bins: Vec::new(),
    };
    bins.iter().enumerate().for_each(|(bin, &episodes)| totals.count(bin, episodes.into()));
    if totals.episodes() > 0 {
        let extremes = [(report.best, report.best), (report.worst, !report.worst)];
        for (which, (key, score)) in extremes.into_iter().enumerate() {
            let lane = !key & !(u32::MAX << lane_bits);
            let episode = Some(episodes[2 * (lane / plan.workgroup) as usize + which]);
            let (game, score) = (first + u64::from(lane), score >> lane_bits);
            totals.rank(Extreme { game, episode, score });
        }
    }
    totals
}

/// As [`Report::check`]. Fuel bounds our own loops, so it is a user's that are cut short.
pub(super) fn check_report(bytes: &[u8], workgroups: u32, policy: &Policy) -> Result<Report> {
    let report: Report = bytemuck::pod_read_unaligned(&bytes[..REPORT_BYTES]);
    match policy {
        Policy::Wgsl(shader) if report.cut_short != 0 => Err(super::user::cut_short(shader)),
        _ => Report::check(bytes, workgroups),
    }
}

/// Fails if the report says that the policy gave no action in some game.
pub(super) fn check_actions(report: &Report, policy: &Policy, rules: &Rules) -> Result<()> {
    match (policy, report.bad_action) {
        (_, 0) => Ok(()),
        (Policy::Wgsl(shader), _) if report.out_of_turns == 1 => {
            Err(super::user::out_of_turns(shader))
        }
        (_, action) => Err(Policy::out_of_range(rules, action)),
    }
}

/// Passes on the episodes in a part of the log, whose lane 0 played game number `first`.
fn tell(run: &mut Run, first: u64, log: &[u8]) {
    let mut entries: Vec<Entry> = bytemuck::pod_collect_to_vec(log);
    entries.sort_unstable_by_key(|&[lane, ..]| lane);
    for [both, episode, score, steps] in entries {
        let game = first + u64::from(both >> Outcome::SCORE_SHIFT);
        run.log(Episode { game, episode, status: Status::from_bits(both), score, steps });
    }
}

/// Uploads the parameters of the groups that some games of a shard belong to.
pub(super) fn policy_input(
    channel: &mut Channel,
    shard: &Shard,
    indices: &Range<usize>,
    policy: &Policy,
    games: usize,
) -> Result<(PolicyParams, Buffer)> {
    let Policy::Wgsl(shader) = policy else { return Ok((Default::default(), shard.input.clone())) };
    let (size, each) = (games / shader.groups, shader.parameters.len() / shader.groups);
    let groups = indices.start / size..indices.end.div_ceil(size);
    // A group larger than any shard behaves like one that just fits in 32 bits.
    let capped = size.min(1 << 30);
    let params = PolicyParams {
        into_group: (capped - capped.min(size - indices.start % size)) as u32,
        group_games: capped as u32,
        group_parameters: each as u32,
    };
    let parameters = &shader.parameters[groups.start * each..groups.end * each];
    Ok((params, filled(channel, 0, bytemuck::cast_slice(parameters), "the list of parameters")?))
}
