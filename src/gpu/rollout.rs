//! Runs under a policy, a shard at a time, in dispatches that are sized by the clock.

use super::GpuEngine;
use super::job::{self, Job, REPORT_BYTES, Report};
use super::link::{Bindings, Link};
use super::plan::FUEL;
use super::shard::Shard;
use super::source::Kernel;
use crate::device::AdapterKind;
use crate::engine::{Length, Run};
use crate::error::Result;
use crate::game::{Episode, Status};
use crate::policy::{Policy, Shader};
use std::time::{Duration, Instant};

/// A logged episode's status, number, score and steps.
type Entry = [u32; 4];

/// Chooses how many steps a dispatch plays.
pub(super) struct Pace {
    steps: u32,
    most: u32,
    /// How long a dispatch should take, unless the caller has fixed its steps.
    target: Option<Duration>,
}

impl Pace {
    fn new(engine: &GpuEngine, policy: &Policy) -> Self {
        let (adapter, games) = (&engine.device.adapter, engine.shards[0].games.len() as u32);
        // The histogram's 32-bit bins must hold one dispatch's episodes.
        let mut most = (u32::MAX / games).min(FUEL as u32);
        if let Some(steps) = engine.steps_per_dispatch {
            return Self { steps: steps.min(most), most, target: None };
        }
        let is_own = matches!(policy, Policy::Wgsl(_));
        if is_own && adapter.name.starts_with("llvmpipe") {
            // Fuel does not count a user's loops, so leave each step 4,000 turns of Mesa's budget.
            most = 16;
        }
        // Software has no watchdog, and need only stay responsive.
        let milliseconds = if adapter.kind == AdapterKind::Software { 250 } else { 30 };
        let steps = (if is_own { 1 << 20 } else { 1 << 24 } / games).clamp(1, most.min(64));
        Self { steps, most, target: Some(Duration::from_millis(milliseconds)) }
    }

    /// Learns from a dispatch. Only one that was not over early says that there is time for more.
    fn adapt(&mut self, took: Duration, was_full: bool) {
        let Some(target) = self.target else { return };
        let factor = target.div_duration_f64(took).min(if was_full { 4.0 } else { 1.0 });
        self.steps = ((f64::from(self.steps) * factor) as u32).clamp(1, self.most);
    }
}

impl GpuEngine {
    pub(super) fn roll_out(&mut self, run: &mut Run) -> Result<()> {
        let kernel = Kernel::Rollout(run.policy);
        let pipeline = self.pipeline(kernel)?;
        let fresh = Pace::new(self, run.policy);
        let Self { device, link, shards, plan, setup, paces, .. } = self;
        let pace = paces.entry(kernel.key()).or_insert(fresh);
        let (bins, logs) = (plan.bins(), run.logs());
        for shard in &*shards {
            let (games, workgroups) = (shard.games.len(), plan.workgroups(shard.games.len()));
            let log_at = REPORT_BYTES + 4 * (bins + games);
            let mut job = Job {
                restart: run.restart as u32,
                order: match run.length {
                    Length::Steps(_) => job::STEPS,
                    Length::Episodes(_) => job::EPISODES,
                    Length::TotalEpisodes(_) => job::TOTAL_EPISODES,
                },
                amount: run.length.left(0),
                logs: logs.into(),
                ..shard.job(setup, &shard.games)
            };
            let (output, bindings) = device.guard(|| {
                let output = if logs {
                    device.storage(log_at + games * size_of::<Entry>())?
                } else {
                    shard.output.clone()
                };
                let input = match run.policy {
                    Policy::Wgsl(shader) => parameters(link, shard, shader, setup.games, &mut job)?,
                    _ => shard.input.clone(),
                };
                let bindings =
                    link.bind(Bindings { output: &output, input: &input, ..shard.bindings() });
                Ok((output, bindings))
            })?;
            loop {
                job.steps = pace.steps;
                let started = Instant::now();
                let (report, totals) = device.guard(|| {
                    link.clear(&output, 4 * bins);
                    link.dispatch(&pipeline, &bindings, job, workgroups)?;
                    let ticket = link.send_for(&output, 0, REPORT_BYTES + 4 * bins)?;
                    link.open(ticket, |bytes| {
                        let report = Report::check(bytes, workgroups)?;
                        let bins = bytemuck::cast_slice(&bytes[REPORT_BYTES..]);
                        Ok((
                            report,
                            report.totals(bins, setup.number(shard.games.start), plan.lane_bits()),
                        ))
                    })
                })?;
                pace.adapt(
                    started.elapsed(),
                    totals.steps >= u64::from(job.steps) * games as u64 / 2,
                );
                run.totals.merge(&totals);
                if logs && totals.episodes() > 0 {
                    let entries: Vec<Entry> = device.guard(|| {
                        let ticket = link.send_for(&output, log_at, games * size_of::<Entry>())?;
                        link.open(ticket, |bytes| Ok(bytemuck::pod_collect_to_vec(bytes)))
                    })?;
                    for (index, [status, episode, score, steps]) in shard.games.clone().zip(entries)
                    {
                        let (game, status) = (setup.number(index), Status::from_bits(status));
                        if status.is_end() {
                            run.log(Episode { game, episode, status, score, steps });
                        }
                    }
                }
                if report.bad_action != 0 || run.is_stopped() {
                    // No game may be left in the middle of a chore.
                    device.guard(|| {
                        let idle = Job { amount: 0, resumes: 0, ..job };
                        let bindings = Bindings { output: &output, ..shard.bindings() };
                        link.complete(&pipeline, bindings, idle, workgroups)
                    })?;
                    return match report.bad_action {
                        0 => Ok(()),
                        action => Err(Policy::out_of_range(&setup.rules, action)),
                    };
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

/// Uploads the parameters of the groups that a shard has games of, and tells the job about them.
fn parameters(
    link: &mut Link,
    shard: &Shard,
    shader: &Shader,
    games: usize,
    job: &mut Job,
) -> Result<wgpu::Buffer> {
    let (size, each) = (games / shader.groups, shader.parameters.len() / shader.groups);
    let groups = shard.games.start / size..shard.games.end.div_ceil(size);
    // A group larger than any shard behaves like one that just fits in 32 bits.
    let capped = size.min(1 << 30);
    job.group_games = capped as u32;
    job.into_group = (capped - capped.min(size - shard.games.start % size)) as u32;
    job.group_parameters = each as u32;
    let parameters = &shader.parameters[groups.start * each..groups.end * each];
    link.filled(bytemuck::cast_slice(parameters), "the list of parameters")
}
