//! A run as the command and Python both offer it: its defaults, and what it reports.

use super::{Backend, Batch};
use crate::runtime::{Result, memory};
use crate::snake::engine::{Hooks, Length};
use crate::snake::game::{Extreme, Rules, Totals};
use crate::snake::policy::Policy;
use serde::{Deserialize, Serialize};

impl Length {
    /// `rules`, with a limit that ends every episode unless the steps are counted.
    pub(crate) fn limited(self, rules: Rules) -> Rules {
        if self.counts_steps() { rules } else { rules.with_default_hunger() }
    }
}

/// What one batch adds to a run. It is all integers, and so passes through JSON unharmed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Portion {
    pub backend: Backend,
    pub seed: u64,
    pub games: u64,
    pub totals: Totals,
    pub checksum: u64,
    /// The sum of scores and the episodes of each group of parameters, if there are several.
    pub groups: Vec<[u64; 2]>,
}

impl Batch {
    /// The portion of a run that has come to these totals.
    pub(crate) fn portion(&mut self, totals: Totals) -> Result<Portion> {
        let (backend, seed, games) = (self.backend, self.seed, self.len() as u64);
        Ok(Portion { backend, seed, games, totals, checksum: self.checksum()?, groups: Vec::new() })
    }

    /// Plays a run, and scores each group of a shader's parameters apart.
    #[cfg_attr(not(feature = "python"), allow(dead_code, reason = "only Python has groups"))]
    pub(crate) fn run_portion(
        &mut self,
        policy: &Policy,
        length: Length,
        hooks: Hooks,
    ) -> Result<Portion> {
        let (games, first_game) = (self.len(), self.first_game());
        let count = if let Policy::Wgsl(shader) = policy { shader.groups.min(games) } else { 1 };
        let mut groups: Vec<[u64; 2]> = memory::zeroed(if count > 1 { count } else { 0 })?;
        let hooks = match count {
            0 | 1 => hooks,
            _ => hooks.on_episode(|episode| {
                let group = &mut groups[(episode.game - first_game) as usize / (games / count)];
                *group = [group[0] + u64::from(episode.score), group[1] + 1];
            }),
        };
        let totals = self.run_with(policy, length, hooks)?;
        Ok(Portion { groups, ..self.portion(totals)? })
    }
}

/// The result of a run. `docs/running.md` describes the fields.
#[derive(Serialize)]
pub(crate) struct Summary {
    pub backend: Backend,
    pub seed: u64,
    pub games: u64,
    pub steps: u64,
    pub episodes: u64,
    pub wins: u64,
    pub deaths: u64,
    pub wall_deaths: u64,
    pub self_deaths: u64,
    pub truncations: u64,
    pub win_rate: Option<f64>,
    pub win_rate_interval: Option<[f64; 2]>,
    pub mean_score: Option<f64>,
    pub score_margin: Option<f64>,
    pub mean_episode_steps: Option<f64>,
    pub mean_win_steps: Option<f64>,
    /// The best and the worst, to which each front end adds what it knows.
    #[serde(skip)]
    pub extremes: [Option<Extreme>; 2],
    pub histogram: Vec<Bin>,
    pub checksum: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub group_scores: Vec<f64>,
}

/// The episodes whose score lies in a range, both ends included.
#[derive(Serialize)]
pub(crate) struct Bin {
    pub from: u32,
    pub to: u32,
    pub episodes: u64,
}

impl Summary {
    /// Adds up the portions of a run, which are in the order of their games.
    pub fn of(first: &Portion, others: &[Portion]) -> Self {
        let portions = || [first].into_iter().chain(others);
        let mut totals = Totals::default();
        portions().for_each(|portion| totals.merge(&portion.totals));
        let checksum = portions().fold(0u64, |sum, portion| sum.wrapping_add(portion.checksum));
        let bins = (totals.histogram()).map(|(scores, episodes)| Bin {
            from: *scores.start(),
            to: *scores.end(),
            episodes,
        });
        let groups = portions().flat_map(|portion| &portion.groups);
        Self {
            backend: first.backend,
            seed: first.seed,
            games: portions().map(|portion| portion.games).sum(),
            steps: totals.steps,
            episodes: totals.episodes(),
            wins: totals.wins,
            deaths: totals.deaths(),
            wall_deaths: totals.wall_deaths,
            self_deaths: totals.self_deaths,
            truncations: totals.truncations,
            win_rate: totals.win_rate(),
            win_rate_interval: totals.win_rate_interval(),
            mean_score: totals.mean_score(),
            score_margin: totals.score_margin(),
            mean_episode_steps: totals.mean_episode_steps(),
            mean_win_steps: totals.mean_win_steps(),
            extremes: [totals.best, totals.worst],
            histogram: bins.collect(),
            checksum: format!("{checksum:016x}"),
            group_scores: groups.map(|&[sum, episodes]| sum as f64 / episodes as f64).collect(),
        }
    }
}
