//! What goes to a kernel and what comes back: the twins of the structs in `shaders/common/job.wgsl`.

use crate::device::{Bindings, Channel, Pipeline, Work};
use crate::error::{Error, Result};
use crate::game::{Extreme, Totals};
use bytemuck::{Pod, Zeroable};

/// The uniform of one dispatch.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Job {
    /// The stream and the number of lane 0's game, low half first.
    pub stream: [u32; 2],
    pub number: [u32; 2],
    /// The lanes that have a game.
    pub games: u32,
    /// Lane 0's game within its shard, and within the state buffer, which may be a copy of a part.
    pub first: u32,
    pub stored_at: u32,
    /// The restart mode in force.
    pub restart: u32,
    /// 1 if this dispatch carries on with work that the one before left unfinished.
    pub resumes: u32,
    /// The word at which this dispatch's row of the input starts.
    pub input_at: u32,
    /// The word at which the food lists start in the tables.
    pub lists_at: u32,
    /// What a reset does: a `Reset`, or `FROM_INPUT`.
    pub reset: u32,
    /// What `amount` counts: `STEPS`, `EPISODES` or `TOTAL_EPISODES`.
    pub unit: u32,
    /// How long each game plays in a run, or how many copies there are.
    pub amount: u32,
    /// The most steps of a run that a game plays in this dispatch.
    pub steps: u32,
    /// 1 if a run logs its episodes.
    pub logs: u32,
    /// How far lane 0 is into its group, and the size of a group in games and in parameters.
    pub into_group: u32,
    pub group_games: u32,
    pub group_parameters: u32,
    /// Lane 0's game within the output.
    pub output_at: u32,
    /// What `env_step` does, and the games for which each column of its table has room.
    pub order: u32,
    pub capacity: u32,
    /// How far behind a game its spare is stored.
    pub spare_at: u32,
    /// 1 if the games have streams of their own.
    pub own_streams: u32,
    /// Always 2, but the compiler cannot know it.
    pub two: u32,
    /// The word at which the levels start in the tables.
    pub levels_at: u32,
    /// A run's own limit on hunger, or 0.
    pub max_hunger: u32,
    pub padding: u32,
}

/// Orders for a reset.
pub(super) const IF_DUE: u32 = crate::engine::Reset::IfDue as u32;
pub(super) const FROM_INPUT: u32 = 4;

/// Units of a rollout.
pub(super) const STEPS: u32 = 0;
pub(super) const EPISODES: u32 = 1;
pub(super) const TOTAL_EPISODES: u32 = 2;

/// The sums of a [`Report`], in order. A checksum uses the first.
pub(super) const SUMS: [&str; 8] = [
    "STEPS",
    "WALL_DEATHS",
    "SELF_DEATHS",
    "WINS",
    "TRUNCATIONS",
    "SCORES",
    "SQUARES",
    "EPISODE_STEPS",
];

/// What every kernel tells the host, at the start of its notes.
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
    pub sums: [[u32; 2]; SUMS.len()],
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

    pub fn sums(&self) -> [u64; SUMS.len()] {
        self.sums.map(|[low, high]| u64::from(high) << 32 | u64::from(low))
    }

    /// The totals of a rollout whose lane 0 played game number `first`.
    pub fn totals(&self, bins: &[u32], first: u64, lane_bits: u32) -> Totals {
        let [steps, wall_deaths, self_deaths, wins, truncations, score_sum, squares, episode_steps] =
            self.sums();
        let mut totals = Totals {
            steps,
            wall_deaths,
            self_deaths,
            wins,
            truncations,
            score_sum,
            score_squares: squares.into(),
            episode_steps,
            best: None,
            worst: None,
            bins: Vec::new(),
        };
        bins.iter().enumerate().for_each(|(bin, &episodes)| totals.count(bin, episodes.into()));
        if totals.episodes() > 0 {
            let game = |key: u32| first + u64::from(!key & !(u32::MAX << lane_bits));
            totals.rank(Extreme { game: game(self.best), score: self.best >> lane_bits });
            totals.rank(Extreme { game: game(self.worst), score: !self.worst >> lane_bits });
        }
        totals
    }
}

/// A kernel with its buffers and its job.
#[derive(Clone, Copy)]
pub(crate) struct Dispatch<'a> {
    pub pipeline: &'a Pipeline,
    pub bindings: Bindings<'a>,
    pub job: Job,
    pub workgroups: u32,
}

impl<'a> Dispatch<'a> {
    /// Adds it to `work`, after zeroing the report, which it then adds to the results.
    pub fn record(self, work: &mut Work<'a>) {
        work.clear(self.bindings.notes, 0..REPORT_BYTES);
        work.dispatch(self.pipeline, self.bindings, self.job, self.workgroups);
        work.download(self.bindings.notes, 0..REPORT_BYTES);
    }

    /// Runs it after `work`, and again for as long as it reports unfinished chores.
    pub fn complete(mut self, channel: &mut Channel, mut work: Work<'a>) -> Result<Report> {
        loop {
            self.record(&mut work);
            let report = channel.run(&work, |bytes| Report::check(bytes, self.workgroups))?;
            if report.unfinished == 0 {
                return Ok(report);
            }
            (work, self.job.resumes) = (Work::default(), 1);
        }
    }
}

pub(crate) fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}
