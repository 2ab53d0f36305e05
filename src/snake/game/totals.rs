//! What a run reports.

use crate::runtime::statistics::{Z_95, wilson};
use crate::snake::game::Status;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::ops::RangeInclusive;

/// One episode that ended during a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Episode {
    /// The game's number.
    pub game: u64,
    /// The episode's number within that game.
    pub episode: u32,
    /// How it ended.
    pub status: Status,
    /// Its final score.
    pub score: u32,
    /// Its length in steps.
    pub steps: u32,
}

/// The best or the worst episode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Extreme {
    /// The game's number: the lowest one if several tie.
    pub game: u64,
    /// The episode's number: that game's lowest if several tie. Only totals that were stored without
    /// it have none.
    pub episode: Option<u32>,
    /// The score.
    pub score: u32,
}

/// Sums over a run. All but `steps` cover only the episodes that ended.
///
/// They are exact integers, so totals of separate runs [`merge`](Self::merge) in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// The moves of all games.
    pub steps: u64,
    /// Episodes that filled the board.
    pub wins: u64,
    /// Episodes that ended in a wall.
    pub wall_deaths: u64,
    /// Episodes that ended in the snake's own body.
    pub self_deaths: u64,
    /// Episodes that reached a limit on steps.
    pub truncations: u64,
    /// The highest score.
    pub best: Option<Extreme>,
    /// The lowest score.
    pub worst: Option<Extreme>,
    pub(crate) score_sum: u64,
    pub(crate) score_squares: u128,
    pub(crate) episode_steps: u64,
    /// The steps of the wins, and the wins that those cover: not any that were stored without them.
    #[serde(default)]
    pub(crate) win_steps: u64,
    #[serde(default)]
    pub(crate) timed_wins: u64,
    /// Episodes by [`bin`], with no empty bin at the end.
    pub(crate) bins: Vec<u64>,
}

/// A score keeps this many leading bits in the histogram, so scores below 256 are exact.
pub(crate) const BIN_BITS: u32 = 8;

/// The histogram's bin for a score.
pub(crate) fn bin(score: u32) -> usize {
    let dropped = (u32::BITS - score.leading_zeros()).saturating_sub(BIN_BITS);
    ((dropped << (BIN_BITS - 1)) + (score >> dropped)) as usize
}

fn scores_in(bin: u32) -> RangeInclusive<u32> {
    let dropped = (bin >> (BIN_BITS - 1)).saturating_sub(1).min(u32::BITS - BIN_BITS);
    let lowest = (bin - (dropped << (BIN_BITS - 1))) << dropped;
    lowest..=lowest | ((1 << dropped) - 1)
}

impl Totals {
    /// The episodes that ended.
    pub fn episodes(&self) -> u64 {
        self.wins + self.deaths() + self.truncations
    }

    /// The episodes that ended in a wall or in the body.
    pub fn deaths(&self) -> u64 {
        self.wall_deaths + self.self_deaths
    }

    /// The share of the episodes that were won, if any ended.
    pub fn win_rate(&self) -> Option<f64> {
        self.mean(self.wins as f64)
    }

    /// The ends of its 95% confidence interval. This is Wilson's, which holds near 0 and 1 too.
    pub fn win_rate_interval(&self) -> Option<[f64; 2]> {
        wilson(self.wins, self.episodes())
    }

    /// The mean final score, if any episode ended.
    pub fn mean_score(&self) -> Option<f64> {
        self.mean(self.score_sum as f64)
    }

    /// Half the width of the 95% confidence interval of the mean score, by the normal
    /// approximation. It needs two episodes.
    pub fn score_margin(&self) -> Option<f64> {
        let episodes = self.episodes() as f64;
        let spread = self.mean(self.score_squares as f64)? - self.mean_score()?.powi(2);
        (episodes > 1.0).then(|| Z_95 * (spread.max(0.0) / (episodes - 1.0)).sqrt())
    }

    /// The mean length of an episode in steps, if any ended.
    pub fn mean_episode_steps(&self) -> Option<f64> {
        self.mean(self.episode_steps as f64)
    }

    /// The mean length in steps of the episodes that were won, if any was. Totals that were stored
    /// with wins but without their steps have none.
    pub fn mean_win_steps(&self) -> Option<f64> {
        let is_known = self.wins > 0 && self.timed_wins == self.wins;
        is_known.then(|| self.win_steps as f64 / self.wins as f64)
    }

    /// The number of episodes for each range of scores that has any, lowest first.
    /// Below 256 each score has its own range; above, a range is under 1% wide.
    pub fn histogram(&self) -> impl Iterator<Item = (RangeInclusive<u32>, u64)> + '_ {
        let filled = (0..).zip(&self.bins).filter(|&(_, &count)| count > 0);
        filled.map(|(bin, &count)| (scores_in(bin), count))
    }

    /// Adds the totals of another run.
    pub fn merge(&mut self, other: &Self) {
        self.steps += other.steps;
        self.wins += other.wins;
        self.wall_deaths += other.wall_deaths;
        self.self_deaths += other.self_deaths;
        self.truncations += other.truncations;
        self.score_sum += other.score_sum;
        self.score_squares += other.score_squares;
        self.episode_steps += other.episode_steps;
        self.win_steps += other.win_steps;
        self.timed_wins += other.timed_wins;
        other.bins.iter().enumerate().for_each(|(bin, &count)| self.count(bin, count));
        other.best.into_iter().chain(other.worst).for_each(|extreme| self.rank(extreme));
    }

    /// Adds an episode that ended. Its moves are not added to `steps`.
    pub(crate) fn add(&mut self, episode: Episode) {
        *match episode.status {
            Status::HitWall => &mut self.wall_deaths,
            Status::HitSelf => &mut self.self_deaths,
            Status::Won => &mut self.wins,
            Status::Truncated => &mut self.truncations,
            Status::Alive | Status::AlreadyEnded | Status::Restarted => return,
        } += 1;
        self.score_sum += u64::from(episode.score);
        self.score_squares += u128::from(u64::from(episode.score).pow(2));
        self.episode_steps += u64::from(episode.steps);
        if episode.status == Status::Won {
            self.win_steps += u64::from(episode.steps);
            self.timed_wins += 1;
        }
        self.count(bin(episode.score), 1);
        let Episode { game, episode, score, .. } = episode;
        self.rank(Extreme { game, episode: Some(episode), score });
    }

    pub(crate) fn count(&mut self, bin: usize, episodes: u64) {
        if episodes > 0 {
            if self.bins.len() <= bin {
                self.bins.resize(bin + 1, 0);
            }
            self.bins[bin] += episodes;
        }
    }

    pub(crate) fn rank(&mut self, new: Extreme) {
        let from_the_top = |it: Extreme| (Reverse(it.score), it.game, it.episode);
        if self.best.is_none_or(|old| from_the_top(new) < from_the_top(old)) {
            self.best = Some(new);
        }
        let from_the_bottom = |it: Extreme| (it.score, it.game, it.episode);
        if self.worst.is_none_or(|old| from_the_bottom(new) < from_the_bottom(old)) {
            self.worst = Some(new);
        }
    }

    fn mean(&self, sum: f64) -> Option<f64> {
        (self.episodes() > 0).then(|| sum / self.episodes() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_score_lies_in_its_bin_and_small_ones_are_alone_there() {
        for score in (0..5000).chain([99_999_999, u32::MAX]) {
            let scores = scores_in(bin(score) as u32);
            assert!(scores.contains(&score), "{score} is not in {scores:?}");
            assert_eq!(scores.start() == scores.end(), score < 256);
        }
    }
}
