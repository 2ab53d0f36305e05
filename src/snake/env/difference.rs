//! How much better one player did than another, episode by episode.

use super::Evaluation;
use crate::runtime::statistics::Z_95;
use crate::runtime::{Error, Result, require};
use crate::snake::game::{Episode, Status};

/// A mean, and how far off it may be.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Half the width of its 95% confidence interval. It needs two episodes.
    pub margin: Option<f64>,
}

/// One player's figures less another's. Each is `None` if it has no episodes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// In score.
    pub score: Option<Estimate>,
    /// In the share of episodes that were won.
    pub win_rate: Option<Estimate>,
    /// In steps, over the episodes that both won.
    pub win_steps: Option<Estimate>,
}

impl Evaluation {
    /// This evaluation less `baseline`, which must be of the same games. Each episode is paired
    /// with its twin, so the luck that both players had does not widen the intervals.
    pub fn difference(&self, baseline: &Self) -> Result<Difference> {
        const FIX: &str = "score both players with one `Evaluator`";
        if let Some([rule, ours, theirs]) = self.rules.difference(&baseline.rules) {
            return Err(Error::Input(format!(
                "`{rule}` is {ours} in one evaluation and {theirs} in the other: {FIX}"
            )));
        }
        let games = |of: &Self| (of.seed, of.first_game, of.shape);
        require!(
            games(self) == games(baseline),
            "the evaluations differ in their seed, games or episodes: {FIX}"
        );
        let pairs = || self.episodes().zip(baseline.episodes());
        let won = |episode: &Episode| episode.status == Status::Won;
        let less = |ours: u32, theirs: u32| f64::from(ours) - f64::from(theirs);
        let wins = || pairs().map(|(a, b)| less(won(&a).into(), won(&b).into()));
        let both_won = || pairs().filter(|(a, b)| won(a) && won(b));
        Ok(Difference {
            score: estimate(|| pairs().map(|(a, b)| less(a.score, b.score))),
            win_rate: estimate(wins).map(|Estimate { mean, margin }| Estimate {
                mean,
                margin: margin.map(|_| rate_margin(wins())),
            }),
            win_steps: estimate(|| both_won().map(|(a, b)| less(a.steps, b.steps))),
        })
    }
}

/// By the normal approximation.
fn estimate<I: Iterator<Item = f64>>(values: impl Fn() -> I) -> Option<Estimate> {
    let count = Some(values().count()).filter(|&count| count > 0)? as f64;
    let mean = values().sum::<f64>() / count;
    let squares: f64 = values().map(|value| (value - mean).powi(2)).sum();
    let margin = (count > 1.0).then(|| Z_95 * (squares / (count - 1.0) / count).sqrt());
    Some(Estimate { mean, margin })
}

/// For differences of −1, 0 and 1. Half a pair of each of the four kinds is added, or two players
/// that won every game would seem to be known exactly.
fn rate_margin(differences: impl Iterator<Item = f64>) -> f64 {
    let add = |[count, sum, unlike]: [f64; 3], it: f64| [count + 1.0, sum + it, unlike + it.abs()];
    let [count, sum, unlike] = differences.fold([2.0, 0.0, 1.0], add);
    Z_95 * (unlike - sum * sum / count).sqrt() / count
}
