//! Runs under a policy, a part of a shard at a time, in dispatches that are sized by the clock.

use super::GpuEngine;
use super::job::{self, Dispatch, Job, REPORT_BYTES, Report};
use super::pace::Pace;
use super::plan::FUEL;
use super::shard::{Part, filled, parts};
use super::source::Kernel;
use crate::device::{Bindings, Buffer, Channel, Work};
use crate::engine::{Length, Run};
use crate::error::Result;
use crate::game::{Episode, Outcome, Rules, Status};
use crate::policy::Policy;
use std::time::Instant;

/// A logged episode: its lane above its status, its number, its score and its steps.
type Entry = [u32; 4];

impl GpuEngine {
    pub(super) fn roll_out(&mut self, run: &mut Run) -> Result<()> {
        let kernel = Kernel::Rollout(run.policy);
        let pipeline = &self.pipeline(kernel)?;
        let Self { channel, shards, plan, setup, kernels, steps_per_dispatch, .. } = self;
        let pace = kernels.paces.entry(kernel.key());
        let pace = pace.or_insert_with(|| Pace::new(&channel.device.adapter, run.policy));
        let (bins, largest) = (4 * plan.bins(), shards[0].games.len());
        let log_bytes = bins + largest * (4 + size_of::<Entry>());
        let with_log = run.logs().then(|| channel.device.storage(log_bytes)).transpose()?;
        let size = Pace::games(&channel.device.adapter);
        for ref part @ (shard, ref indices) in parts(shards, 0..setup.games, size) {
            let (games, workgroups) = (indices.len(), plan.workgroups(indices.len()));
            let first = setup.number(indices.start);
            let mut job = Job {
                restart: run.restart as u32,
                unit: match run.length {
                    Length::Steps(_) => job::STEPS,
                    Length::Episodes(_) => job::EPISODES,
                    Length::TotalEpisodes(_) => job::TOTAL_EPISODES,
                },
                amount: run.length.left(0),
                logs: run.logs().into(),
                max_hunger: run.max_hunger.unwrap_or(0),
                ..shard.job(setup, indices)
            };
            let input = &policy_input(channel, part, run.policy, setup.games, &mut job)?;
            let output = with_log.as_ref().unwrap_or(&shard.output);
            let bindings = Bindings { output, input, ..shard.bindings() };
            loop {
                // The histogram's 32-bit bins must hold one dispatch's episodes.
                let most = (u32::MAX / job.games).min(FUEL as u32);
                job.steps = steps_per_dispatch.unwrap_or(pace.steps(job.games)).min(most);
                let (mut work, started) = (Work::default(), Instant::now());
                work.clear(output, 0..bins);
                Dispatch { pipeline, bindings, job, workgroups }.record(&mut work);
                work.download(output, 0..bins);
                let (report, totals) = channel.run(&work, |bytes| {
                    let report = check_report(bytes, workgroups, run.policy)?;
                    let bins = bytemuck::cast_slice(&bytes[REPORT_BYTES..]);
                    Ok((report, report.totals(bins, first, plan.lane_bits())))
                })?;
                pace.learn(job.games, job.steps, totals.steps, started.elapsed());
                run.totals.merge(&totals);
                let log_at = bins + 4 * games;
                let log = log_at..log_at + report.logged as usize * size_of::<Entry>();
                channel.read(output, log, |entries| tell(run, first, entries))?;
                if report.bad_action != 0 || run.is_stopped() {
                    // No game may be left in the middle of a chore.
                    let job = Job { amount: 0, resumes: 0, ..job };
                    Dispatch { pipeline, bindings, job, workgroups }
                        .complete(channel, Work::default())?;
                    return check_actions(&report, run.policy, &setup.rules);
                }
                if report.unfinished == 0 {
                    break;
                }
                job.resumes = 1;
            }
        }
        Ok(())
    }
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

/// Uploads the parameters of the groups that a part has games of, and tells the job about them.
pub(super) fn policy_input(
    channel: &mut Channel,
    (shard, indices): &Part,
    policy: &Policy,
    games: usize,
    job: &mut Job,
) -> Result<Buffer> {
    let Policy::Wgsl(shader) = policy else { return Ok(shard.input.clone()) };
    let (size, each) = (games / shader.groups, shader.parameters.len() / shader.groups);
    let groups = indices.start / size..indices.end.div_ceil(size);
    // A group larger than any shard behaves like one that just fits in 32 bits.
    let capped = size.min(1 << 30);
    job.group_games = capped as u32;
    job.into_group = (capped - capped.min(size - indices.start % size)) as u32;
    job.group_parameters = each as u32;
    let parameters = &shader.parameters[groups.start * each..groups.end * each];
    filled(channel, 0, bytemuck::cast_slice(parameters), "the list of parameters")
}
