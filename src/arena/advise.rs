//! Rates the moves of one snake by a search.

use super::Builder;
use super::game::{Move, Position, Rules};
use super::search::{Budget, Findings, Goal, PROVED, Question, TUNED, WIN, chance};
use crate::runtime::random::stream;
use crate::runtime::{Result, require};
use serde::{Serialize, Serializer};
use serde_json::json;
use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

/// With fewer, a search of four snakes might not see the next turn.
const LEAST_ROLLOUTS: u64 = 768;

/// How long [`advise`] thinks. It stops sooner if there is nothing left to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// It answers within this time.
    Time(Duration),
    /// It follows so many lines of play to their end, or 768 if that is more. A seed then gives the
    /// same advice on every machine.
    Rollouts(u64),
}

/// How a game ends against the best replies, unless new food or a shrinking board changes that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Proof {
    /// The snake is the last one left within so many turns.
    WinsIn(u32),
    /// Its rivals can put it out within so many turns.
    LosesIn(u32),
}

/// What [`advise`] has found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move with the highest rating. If all lose, one that holds out the longest.
    pub best: Move,
    /// For each of [`Move::ALL`], the chance of a win. It is 0 or 1 only if that is proved.
    pub ratings: [f64; 4],
    /// For each move, what is proved of it.
    pub proofs: [Option<Proof>; 4],
    /// The turns that the search has looked ahead. It follows forced lines further.
    pub depth: u32,
    /// The lines of play that it has followed to their end.
    pub rollouts: u64,
}

/// Rates each move of the snake in `seat`, on the caller's thread. Of `builder`, the rules count,
/// and the seed, which picks among moves that rate alike.
///
/// ```
/// use viperpit::arena::{Arena, Effort, Mode, Rules, advise};
///
/// let builder = Arena::builder(Rules::new(Mode::Standard)).seed(1);
/// let position = builder.build()?.games(..)?.remove(0).position;
/// let advice = advise(builder, &position, 0, Effort::Rollouts(1000))?;
/// assert!(advice.ratings[advice.best as usize] > 0.0);
/// # Ok::<(), viperpit::Error>(())
/// ```
pub fn advise(
    builder: Builder,
    position: &Position,
    seat: usize,
    effort: Effort,
) -> Result<Advice> {
    let seed = builder.seed.unwrap_or_else(rand::random);
    Adviser { rules: &builder.rules, effort, seed }.advise(position, seat, || false)
}

/// [`advise`], for callers who must be able to stop it or who want something else of it.
#[derive(Clone, Copy)]
pub(crate) struct Adviser<'a> {
    pub rules: &'a Rules,
    pub effort: Effort,
    pub seed: u64,
}

impl Adviser<'_> {
    pub fn advise(
        self,
        position: &Position,
        seat: usize,
        is_stopped: impl FnMut() -> bool,
    ) -> Result<Advice> {
        self.search(Goal::Advice, position, seat, is_stopped)
    }

    /// The best move alone, which takes no time if it is forced.
    pub(super) fn choose(
        self,
        position: &Position,
        seat: usize,
        is_stopped: impl FnMut() -> bool,
    ) -> Result<Move> {
        Ok(self.search(Goal::Move, position, seat, is_stopped)?.best)
    }

    pub(super) fn search(
        self,
        goal: Goal,
        position: &Position,
        seat: usize,
        mut is_stopped: impl FnMut() -> bool,
    ) -> Result<Advice> {
        let (Self { rules, effort, seed }, start) = (self, Instant::now());
        position.validate(rules)?;
        require!(
            position.snakes.get(seat).is_some_and(|snake| !snake.body.is_empty()),
            "there is no snake in seat {seat} to advise: give the seat of a living one"
        );
        let budget = match effort {
            Effort::Time(time) => Budget::of_time(start, time, &mut is_stopped),
            Effort::Rollouts(count) => {
                Budget::of_rollouts(count.max(LEAST_ROLLOUTS), &mut is_stopped)
            }
        };
        let draw = stream(seed, position.turn.into()) as u32;
        Ok(Question { rules, position, seat }.search(&TUNED, budget, goal, draw).into())
    }
}

impl From<Findings> for Advice {
    fn from(Findings { scores, best, depth, rollouts }: Findings) -> Self {
        let proof = |score: i32| {
            let proof = if score > 0 { Proof::WinsIn } else { Proof::LosesIn };
            (score.abs() >= PROVED).then(|| proof((WIN - score.abs()) as u32))
        };
        // A move that the last pass did not reach has a score from the one before.
        let top = scores[usize::from(best)];
        let rating = |score: i32| (chance(score.min(top)) * 1000.0).round() / 1000.0;
        let (best, ratings) = (Move::ALL[usize::from(best)], scores.map(rating));
        Self { best, ratings, proofs: scores.map(proof), depth, rollouts }
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WinsIn(turns) => write!(f, "wins in {turns}"),
            Self::LosesIn(turns) => write!(f, "loses in {turns}"),
        }
    }
}

/// As a bot's answer, `{"move": "up"}`, with `depth` and `rollouts`, and by move with `ratings`,
/// `wins_in` and `loses_in`.
impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [mut wins_in, mut loses_in] = [BTreeMap::new(), BTreeMap::new()];
        for (way, proof) in Move::ALL.into_iter().zip(self.proofs) {
            match proof {
                Some(Proof::WinsIn(turns)) => wins_in.insert(way.to_string(), turns),
                Some(Proof::LosesIn(turns)) => loses_in.insert(way.to_string(), turns),
                None => None,
            };
        }
        let ratings =
            BTreeMap::from(Move::ALL.map(|it| (it.to_string(), self.ratings[it as usize])));
        json!({
            "move": self.best, "ratings": ratings, "wins_in": wins_in, "loses_in": loses_in,
            "depth": self.depth, "rollouts": self.rollouts,
        })
        .serialize(serializer)
    }
}
