//! One dispatch of a kernel, and its report: the twin of `shaders/common/dispatch.wgsl`.

use super::{Bindings, Channel, Common, Params, Pipeline, Work};
use crate::runtime::{Error, Result, pieces};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// The sums of 64 bits in a report. Their meaning is the kernel's.
pub(crate) const SUMS: usize = 9;

/// What every kernel tells the host, at the start of its globals.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Report {
    /// The workgroups that reached their end.
    pub finished: u32,
    /// 1 if some game has work left for another dispatch.
    pub unfinished: u32,
    /// 1 if the driver ended a loop early.
    pub cut_short: u32,
    /// An action out of range that the policy chose, or 0.
    pub bad_action: u32,
    /// 1 if a user's loops took too many turns in one step.
    pub out_of_turns: u32,
    /// The episodes in the log.
    pub logged: u32,
    /// A score above an inverted lane. `worst` has the score inverted too.
    pub best: u32,
    pub worst: u32,
    pub sums: [[u32; 2]; SUMS],
}

pub(crate) const REPORT_BYTES: usize = size_of::<Report>();
/// After the report come so many counts of 64 bits, which no dispatch clears, and then the tables.
pub(crate) const COUNTERS: usize = 18;
pub(crate) const TABLES_AT: usize = REPORT_BYTES + size_of::<[u64; COUNTERS]>();

impl Report {
    /// The report at the start of `bytes`, if it proves that all `workgroups` ran to their end.
    pub fn check(bytes: &[u8], workgroups: u32) -> Result<Self> {
        let report: Self = bytemuck::pod_read_unaligned(&bytes[..REPORT_BYTES]);
        if report.cut_short != 0 {
            return Err(Error::Device(
                "the driver cut a shader's loops short, as lavapipe in old Mesa does after 65,535 \
                 turns: use fewer steps per dispatch or a policy with shorter loops, or upgrade Mesa"
                    .into(),
            ));
        }
        if report.finished != workgroups {
            return Err(Error::Device(format!(
                "a dispatch did not finish ({} of {workgroups} workgroups did), as when the \
                 system's watchdog stops it: use fewer steps per dispatch, or the cpu backend",
                report.finished
            )));
        }
        Ok(report)
    }

    pub fn sums(&self) -> [u64; SUMS] {
        self.sums.map(|[low, high]| u64::from(high) << 32 | u64::from(low))
    }
}

/// A kernel with its buffers and its parameters.
#[derive(Clone, Copy)]
pub(crate) struct Dispatch<'a, S, K> {
    pub pipeline: &'a Pipeline,
    pub bindings: Bindings<'a>,
    pub workgroups: u32,
    pub common: Common,
    /// What the game tells all its kernels of a shard, and what it tells this kernel alone.
    pub shard: S,
    pub kernel: K,
}

impl<S: Params, K: Params> Dispatch<'_, S, K> {
    /// Adds it to `work`. Its report adds to what the globals have.
    pub fn add_to(self, work: &mut Work) {
        work.dispatch(self.pipeline, self.bindings, self.workgroups, |bytes| {
            self.common.write(bytes);
            self.shard.write(bytes);
            self.kernel.write(bytes);
        });
    }

    /// Adds it to `work`, after zeroing the report, which it then adds to the results.
    pub fn record(self, work: &mut Work) {
        work.clear(self.bindings.globals, 0..REPORT_BYTES);
        self.add_to(work);
        work.download(self.bindings.globals, 0..REPORT_BYTES);
    }

    /// Runs it after `work`, and again for as long as it reports unfinished work.
    pub fn complete(mut self, channel: &mut Channel, mut work: Work) -> Result<Report> {
        loop {
            self.record(&mut work);
            let report = channel.run(&work, |bytes| Report::check(bytes, self.workgroups))?;
            if report.unfinished == 0 {
                return Ok(report);
            }
            (work, self.common.resumes) = (Work::default(), 1);
        }
    }
}

/// The parts of `range` that lie in each shard, in pieces of at most `size` games.
pub(crate) fn parts<S: AsRef<Range<usize>>>(
    shards: &[S],
    range: Range<usize>,
    size: usize,
) -> impl Iterator<Item = (&S, Range<usize>)> {
    shards.iter().flat_map(move |shard| {
        let games = shard.as_ref();
        let overlap = range.start.max(games.start)..range.end.min(games.end);
        pieces(overlap, size.max(1)).map(move |piece| (shard, piece))
    })
}
