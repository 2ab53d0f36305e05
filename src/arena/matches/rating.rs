//! Elo ratings, by the Bradley–Terry model, from who has outlasted whom.

use crate::runtime::statistics::Z_95;
use serde::Serialize;

const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// A player's strength. The mean of a match's players is 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// A player who is 400 above another outlasts it ten times as often as the other way round.
    pub elo: f64,
    /// Half the width of its 95% confidence interval.
    pub margin: f64,
}

/// `points[a][b]` is what `a` has scored against `b`. Every pair is given one drawn game more, so
/// that a player who never loses has a rating too.
pub fn ratings(points: &[Vec<f64>]) -> Vec<Rating> {
    let count = points.len();
    let others = |a: usize| (0..count).filter(move |&b| b != a);
    let games = |a: usize, b: usize| points[a][b] + points[b][a] + 1.0;
    let mut strengths = vec![1.0; count];
    // Newman's form of Zermelo's iteration, which settles within tens of rounds.
    for a in (0..count).cycle().take(1000 * count).filter(|_| count > 1) {
        let weight = |b: usize| 1.0 / (strengths[a] + strengths[b]);
        let won: f64 = others(a).map(|b| (points[a][b] + 0.5) * strengths[b] * weight(b)).sum();
        let lost: f64 = others(a).map(|b| (points[b][a] + 0.5) * weight(b)).sum();
        strengths[a] = won / lost;
    }
    let mean = strengths.iter().map(|it: &f64| it.ln()).sum::<f64>() / count as f64;
    let rating = |a: usize| {
        let chance = |b: usize| strengths[a] / (strengths[a] + strengths[b]);
        let information: f64 = others(a).map(|b| games(a, b) * chance(b) * (1.0 - chance(b))).sum();
        // The mean moves with the player, and takes this much of any error with it.
        let kept = (count - 1) as f64 / count as f64;
        let margin = if count > 1 { Z_95 * kept / information.sqrt() } else { 0.0 };
        Rating { elo: ELO * (strengths[a].ln() - mean), margin: ELO * margin }
    };
    (0..count).map(rating).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_of_ten_to_one_are_400_points_and_four_times_the_games_halve_the_margin() {
        let of = |games: f64| ratings(&[vec![0.0, 10.0 * games - 0.5], vec![games - 0.5, 0.0]]);
        let (few, many) = (of(10.0), of(40.0));
        assert!((few[0].elo - 200.0).abs() < 1e-6 && (few[1].elo + 200.0).abs() < 1e-6);
        assert!((few[0].margin - 56.46).abs() < 0.01, "{few:?}");
        assert!((few[0].margin - 2.0 * many[0].margin).abs() < 1e-6);
    }
}
