//! Rates the moves of one snake by playing many futures of each.

use super::game::{Move, Observation, Policy, Position, Rules, Score, Standing};
use super::{Arena, Builder};
use crate::runtime::{Restart, Result, require};
use serde::{Serialize, Serializer};
use serde_json::json;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// The games played at once. Any number of moves shares them evenly.
const GAMES: usize = 384;
/// Further on, a future says more about chance than about its first move.
const DEPTH: u32 = 24;
/// Greedy futures show who gets the food, and safe ones who has room.
const POLICIES: [Policy; 2] = [Policy::Greedy, Policy::Safe];
/// What a draw is worth. It is little, since most heads that could meet need not.
const DRAW: f64 = 0.2;
/// What a loss on the last turn of a future is worth. A later loss leaves more room for luck.
const LATE_LOSS: f64 = 0.1;
/// The segments by which a snake must be longer to be e times as likely to win.
const SEGMENTS: f64 = 3.0;
/// With less health than this, a snake's chances fall in proportion.
const HUNGRY: u32 = 30;

/// How long [`advise`] thinks. It plays one round of 768 rollouts at least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// It begins no round that it expects to end later than this after the call.
    Time(Duration),
    /// It plays at least so many, and a seed gives the same advice on every backend.
    Rollouts(u64),
}

/// What [`advise`] has found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move with the highest rating.
    pub best: Move,
    /// For each of [`Move::ALL`], from 0 for a sure loss to 1 for a sure win. A move into a wall or
    /// a body has 0.
    pub ratings: [f64; 4],
    /// The futures that were played.
    pub rollouts: u64,
}

/// Rates each move of the snake in `seat`. Of `builder`, the rules, seed and backend count.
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
    advise_until(builder, position, seat, effort, || false)
}

/// As [`advise`], but it plays no further round once `is_stopped`.
pub(crate) fn advise_until(
    builder: Builder,
    position: &Position,
    seat: usize,
    effort: Effort,
    mut is_stopped: impl FnMut() -> bool,
) -> Result<Advice> {
    let start = Instant::now();
    require!(
        position.snakes.get(seat).is_some_and(|snake| !snake.body.is_empty()),
        "there is no snake in seat {seat} to advise: give the seat of a living one"
    );
    let mut arena = builder.games(GAMES).restart(Restart::Manual).build()?;
    arena.fill(position)?;
    let open = open_moves(&mut arena, seat)?;
    let (mut tallies, mut rollouts) = ([Tally::default(); 4], 0);
    loop {
        let round = Instant::now();
        for policy in POLICIES {
            // Another episode has other random draws.
            arena.reset()?;
            arena.fill(position)?;
            let moves = play(&mut arena, policy, seat, &open)?;
            for (score, moves) in arena.scores(..)?.iter().zip(moves.chunks(arena.rules().snakes)) {
                tallies[usize::from(moves[seat])].add(moves, worth(score, seat, position));
            }
            rollouts += GAMES as u64;
        }
        let is_enough = match effort {
            Effort::Time(limit) => start.elapsed() + round.elapsed() >= limit,
            Effort::Rollouts(count) => rollouts >= count,
        };
        if is_enough || open.len() == 1 || is_stopped() {
            break;
        }
    }
    let ratings = tallies.map(|tally| tally.rating());
    let better = |best: Move, &way: &Move| match ratings[way as usize] > ratings[best as usize] {
        true => way,
        false => best,
    };
    Ok(Advice { best: open.iter().fold(open[0], better), ratings, rollouts })
}

/// The futures of one move: their summed worth and their count, by each seat's first move.
#[derive(Clone, Copy, Default)]
struct Tally([[(f64, f64); 4]; Rules::MAX_SNAKES]);

impl Tally {
    fn add(&mut self, moves: &[u8], worth: f64) {
        for (by_move, &way) in self.0.iter_mut().zip(moves) {
            let (sum, count) = &mut by_move[usize::from(way)];
            (*sum, *count) = (*sum + worth, *count + 1.0);
        }
    }

    /// Halfway from the mean to that after the worst reply, which a real rival may well find.
    fn rating(&self) -> f64 {
        let replies = self.0.as_flattened().iter().filter(|(_, count)| *count > 0.0);
        let Some(worst) = replies.map(|(sum, count)| sum / count).reduce(f64::min) else {
            return 0.0;
        };
        let (sum, count) =
            self.0[0].iter().fold((0.0, 0.0), |all, it| (all.0 + it.0, all.1 + it.1));
        (sum / count + worst) / 2.0
    }
}

/// The moves that meet no wall and no body, or all four if there is none.
fn open_moves(arena: &mut Arena, seat: usize) -> Result<Vec<Move>> {
    let mut masks = vec![0; GAMES * arena.rules().snakes * Move::ALL.len()];
    arena.observe(Observation::ActionMask, &mut masks)?;
    let mask = &masks[seat * Move::ALL.len()..];
    Ok(Move::ALL.into_iter().filter(|&way| mask[way as usize] != 0).collect())
}

/// Plays a future in each game. The snake in `seat` begins them with each of `open` in turn.
/// Returns the first moves of all seats.
fn play(arena: &mut Arena, policy: Policy, seat: usize, open: &[Move]) -> Result<Vec<u8>> {
    let seats = arena.rules().snakes;
    let mut moves = vec![0; GAMES * seats];
    arena.choose(&[policy], &mut moves)?;
    for (moves, &way) in moves.chunks_mut(seats).zip(open.iter().cycle()) {
        moves[seat] = way as u8;
    }
    arena.step(&moves)?;
    arena.run(&[policy], DEPTH - 1)?;
    Ok(moves)
}

/// A guess, from 0 to 1, at how well a future of `position` ends for `seat`.
fn worth(score: &Score, seat: usize, position: &Position) -> f64 {
    let (standings, own) = (score.standings(), score.standings()[seat]);
    let has_rivals = position.snakes.iter().filter(|snake| !snake.body.is_empty()).count() > 1;
    let living = || standings.iter().filter(|standing| standing.is_alive());
    let strength = |standing: &Standing| {
        let lead = (f64::from(standing.length) - f64::from(own.length)) / SEGMENTS;
        lead.exp() * f64::from(standing.health.min(HUNGRY)) / f64::from(HUNGRY)
    };
    match own.elimination {
        Some(end) if has_rivals && living().count() == 0 && end.turn == score.turn => DRAW,
        Some(end) => LATE_LOSS * f64::from(end.turn - position.turn - 1) / f64::from(DEPTH),
        None => {
            let all = if has_rivals { living().map(strength).sum() } else { 1.0 };
            LATE_LOSS + (1.0 - LATE_LOSS) * strength(&own) / all
        }
    }
}

/// As a bot's answer, `{"move": "up"}`, with `ratings` by move and `rollouts`.
impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rated = Move::ALL.map(|way| (way.to_string(), self.ratings[way as usize]));
        let ratings = BTreeMap::from(rated);
        json!({"move": self.best, "ratings": ratings, "rollouts": self.rollouts})
            .serialize(serializer)
    }
}
