//! Looks back over a game that has been played.

use super::advise::{Advice, Adviser, Effort, Proof};
use super::game::{Move, Position, Rules};
use super::search::Goal;
use crate::runtime::Result;

/// The last turn on which a snake could have saved itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blunder {
    /// The index of the position.
    pub index: usize,
    /// What the snake did there. A fatal move may not be known, since the snake is gone after it.
    pub played: Option<Move>,
    /// Its `best` is the move that would have held: the search finds no forced loss after it.
    pub advice: Advice,
}

/// Searches a game backwards from where the snake in `seat` went out, with `effort` for each turn.
///
/// The positions are those of consecutive turns, with each snake in one seat throughout. It returns
/// `None` if the snake never went out, or if it was lost in all of them.
pub fn find_blunder(
    rules: &Rules,
    positions: &[Position],
    seat: usize,
    effort: Effort,
) -> Result<Option<Blunder>> {
    Adviser { rules, effort, seed: 0 }.find_blunder(positions, seat, || false)
}

impl Adviser<'_> {
    pub(crate) fn find_blunder(
        self,
        positions: &[Position],
        seat: usize,
        mut is_stopped: impl FnMut() -> bool,
    ) -> Result<Option<Blunder>> {
        let head = |position: &Position| position.snakes.get(seat)?.body.first().copied();
        let end = positions.iter().position(|position| head(position).is_none());
        for index in (0..end.unwrap_or(0)).rev() {
            let (before, after) = (&positions[index], &positions[index + 1]);
            let mut advice = self.search(Goal::Every, before, seat, &mut is_stopped)?;
            // The game itself shows that the move which was played loses, however far off that is.
            let played =
                head(before).zip(head(after)).and_then(|(from, to)| self.rules.link(from, to));
            let holds = |way: &Move| {
                Some(*way) != played
                    && !matches!(advice.proofs[*way as usize], Some(Proof::LosesIn(_)))
            };
            let rating = |way: &Move| advice.ratings[*way as usize];
            let ways = Move::ALL.into_iter().chain([advice.best]).filter(holds);
            if let Some(best) = ways.max_by(|a, b| rating(a).total_cmp(&rating(b))) {
                advice.best = best;
                return Ok(Some(Blunder { index, played, advice }));
            }
            if is_stopped() {
                break;
            }
        }
        Ok(None)
    }
}

/// Completes the moves of a valid position, so that just the snakes which are `gone` go out. Of
/// several that do, a snake is given its last move again, or else one that meets no wall or body.
#[cfg(feature = "cli")]
pub(crate) fn fill_in_fatal_moves(
    rules: &Rules,
    position: &Position,
    gone: &[bool],
    moves: &mut [Option<Move>],
) {
    use super::game::Outcome;
    use super::reference::{State, heading};
    /// With more snakes gone at once, there are too many ways in which that could have come about.
    const MOST_UNKNOWN: usize = 4;

    let state = State::new(rules, position);
    let unknown = Vec::from_iter((0..moves.len()).filter(|&it| gone[it] && moves[it].is_none()));
    if unknown.is_empty() || unknown.len() > MOST_UNKNOWN {
        return;
    }
    let likely = |&seat: &usize| {
        let (last, safe) = (heading(rules, &state.snakes[seat]), state.safe_moves(rules, seat));
        let mut ways = Move::ALL;
        ways.sort_by_key(|way| (*way != last, !safe.contains(way)));
        ways
    };
    let options = Vec::from_iter(unknown.iter().map(likely));
    for digits in 0..1usize << (2 * unknown.len()) {
        let mut tried = moves.to_vec();
        for (at, &seat) in unknown.iter().enumerate() {
            tried[seat] = Some(options[at][digits >> (2 * at) & 3]);
        }
        let bytes = Vec::from_iter(tried.iter().map(|way| way.map_or(Move::NONE, |way| way as u8)));
        let mut next = state.clone();
        next.play(rules, &bytes, &mut vec![Outcome::default(); rules.snakes]);
        if next.snakes.iter().zip(gone).all(|(snake, &is_gone)| snake.body.is_empty() == is_gone) {
            return moves.copy_from_slice(&tried);
        }
    }
}
