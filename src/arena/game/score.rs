//! Who is left, and how the others went.

use super::{Cause, Rules};
use strum::VariantArray;

/// How a snake went out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Elimination {
    /// Why.
    pub cause: Cause,
    /// The seat that gets the credit for a collision, which may be its own.
    pub by: Option<usize>,
    /// The first turn without it.
    pub turn: u32,
}

/// How one seat has fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// 0 once the snake is out.
    pub health: u32,
    /// Its segments, now or when it went out.
    pub length: u32,
    /// `None` if it lives, or if the seat was empty from the start.
    pub elimination: Option<Elimination>,
}

impl Standing {
    /// Whether the snake is on the board.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }
}

/// Whether a game goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It does.
    Playing,
    /// Only the snake in this seat is left.
    Won(usize),
    /// No snake is left, which is how every `solo` game ends.
    Drawn,
    /// It has reached [`Rules::max_turns`].
    Truncated,
}

impl Status {
    /// Whether the game has ended.
    pub fn is_over(self) -> bool {
        self != Self::Playing
    }

    /// That of a game with a bit in `living` for each seat whose snake lives.
    #[inline]
    pub(crate) fn of(rules: &Rules, living: u32, turn: u32) -> Self {
        match living.count_ones() as usize {
            0 => Self::Drawn,
            count if count <= rules.survivors() => Self::Won(living.trailing_zeros() as usize),
            _ if turn >= rules.last_turn() => Self::Truncated,
            _ => Self::Playing,
        }
    }
}

/// A game without its board, which is cheap to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The turns played so far.
    pub turn: u32,
    /// Whether it goes on.
    pub status: Status,
    seats: usize,
    standings: [Standing; Rules::MAX_SNAKES],
}

impl Score {
    pub(crate) fn new(rules: &Rules, turn: u32, standing: impl Fn(usize) -> Standing) -> Self {
        let (mut standings, mut living) = ([Standing::default(); Rules::MAX_SNAKES], 0);
        for (seat, own) in standings[..rules.snakes].iter_mut().enumerate() {
            *own = standing(seat);
            living |= u32::from(own.is_alive()) << seat;
        }
        Self { turn, status: Status::of(rules, living, turn), seats: rules.snakes, standings }
    }

    /// How each seat has fared.
    pub fn standings(&self) -> &[Standing] {
        &self.standings[..self.seats]
    }
}

/// Sums over games.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// The games counted.
    pub games: u64,
    /// The sum of their turns.
    pub turns: u64,
    /// The games won, by seat.
    pub wins: Vec<u64>,
    /// The games with no snake left.
    pub draws: u64,
    /// The games that go on, or were cut short.
    pub unfinished: u64,
    pub(crate) eliminations: [u64; Cause::VARIANTS.len()],
}

impl Totals {
    /// The snakes that went out by `cause`.
    pub fn eliminations(&self, cause: Cause) -> u64 {
        self.eliminations[cause as usize]
    }

    /// Adds the totals of other games.
    pub fn merge(&mut self, other: &Self) {
        let Self { games, turns, wins, draws, unfinished, eliminations } = other;
        self.games += games;
        self.turns += turns;
        self.draws += draws;
        self.unfinished += unfinished;
        self.wins.resize(self.wins.len().max(wins.len()), 0);
        let counts = self.wins.iter_mut().zip(wins);
        counts.chain(self.eliminations.iter_mut().zip(eliminations)).for_each(|(a, b)| *a += b);
    }

    /// Whether games of so many seats can have these totals, and more be added to them.
    pub(crate) fn can_be(&self, seats: usize) -> bool {
        let Self { games, turns, wins, draws, unfinished, eliminations } = self;
        let mut counts =
            [games, turns, draws, unfinished].into_iter().chain(wins).chain(eliminations);
        wins.len() <= seats && counts.all(|&count| count < u64::MAX / 2)
    }

    pub(crate) fn count(&mut self, score: &Score) {
        let causes = score.standings().iter().map(|it| it.elimination.map(|how| how.cause));
        self.count_game(score.status, score.turn, causes);
    }

    /// Counts a game by what has put each of its seats out.
    #[inline]
    pub(crate) fn count_game(
        &mut self,
        status: Status,
        turn: u32,
        causes: impl ExactSizeIterator<Item = Option<Cause>>,
    ) {
        self.games += 1;
        self.turns += u64::from(turn);
        self.wins.resize(causes.len(), 0);
        match status {
            Status::Won(seat) => self.wins[seat] += 1,
            Status::Drawn => self.draws += 1,
            Status::Playing | Status::Truncated => self.unfinished += 1,
        }
        causes.flatten().for_each(|cause| self.eliminations[cause as usize] += 1);
    }
}
