//! Steps, policies and observations.

use super::Arena;
use crate::arena::engine::Policies;
use crate::arena::game::{Move, Observation, Outcome, Policy};
use crate::runtime::{Error, Restart, Result, require};

impl Arena {
    /// Plays a turn of every game, and tells what it did to each seat.
    ///
    /// `moves` has a byte for each seat: a [`Move`], or [`Move::NONE`]. A game that is over does
    /// not move, and restarts as [`restart`](Self::restart) says.
    pub fn step(&mut self, moves: &[u8]) -> Result<&[Outcome]> {
        self.step_and_restart(moves, self.restart())
    }

    pub(crate) fn step_and_restart(
        &mut self,
        moves: &[u8],
        restart: Restart,
    ) -> Result<&[Outcome]> {
        self.check_seats(moves.len(), 1, "moves")?;
        // The first pass has no branch, and so is done across lanes.
        if moves.iter().fold(0, |most, &way| most.max(way)) > Move::NONE {
            let at = moves.iter().take_while(|&&way| way <= Move::NONE).count();
            return Err(no_such_move(self.rules().snakes, moves[at].into(), at));
        }
        self.engine.call(|engine| engine.step(moves, restart, &mut self.outcomes))?;
        Ok(&self.outcomes)
    }

    /// Fills `moves` with what the policies would play now: one policy, or one for each seat.
    pub fn choose(&mut self, policies: &[Policy], moves: &mut [u8]) -> Result<()> {
        let policies = self.seated(policies)?;
        self.check_seats(moves.len(), 1, "moves")?;
        self.engine.call(|engine| engine.choose(&policies, moves))
    }

    /// Plays each game on until it is over, but for at most `turns`, and counts the turns played.
    ///
    /// The moves are those of [`choose`](Self::choose). No game restarts, so that
    /// [`scores`](Self::scores) and [`totals`](Self::totals) then tell how each went. Some games
    /// never end, so `u32::MAX` stands for [`Rules::most_turns`](super::Rules::most_turns).
    pub fn run(&mut self, policies: &[Policy], turns: u32) -> Result<u64> {
        let turns = if turns == u32::MAX { self.rules().most_turns() } else { turns };
        let policies = self.seated(policies)?;
        self.engine.call(|engine| engine.run(&policies, turns))
    }

    /// Fills `out` with what each seat sees, [`Observation::values`] bytes for each.
    pub fn observe(&mut self, observation: Observation, out: &mut [u8]) -> Result<()> {
        observation.validate()?;
        self.check_seats(out.len(), observation.values(self.rules()), "values")?;
        self.engine.call(|engine| engine.observe(observation, out))
    }

    fn check_seats(&self, given: usize, each: usize, what: &str) -> Result<()> {
        let (games, snakes) = (self.len(), self.rules().snakes);
        let wanted = (games * snakes).saturating_mul(each);
        require!(
            given == wanted,
            "got {given} {what} for {games} games of {snakes} snakes: give {wanted}"
        );
        Ok(())
    }

    fn seated(&self, policies: &[Policy]) -> Result<Policies> {
        let (given, snakes) = (policies.len(), self.rules().snakes);
        require!(
            given == 1 || given == snakes,
            "got {given} policies for {snakes} snakes: give one for all, or one for each"
        );
        Ok(std::array::from_fn(|seat| policies[seat % given]))
    }
}

/// The error for the move at an index of all games' moves.
pub(crate) fn no_such_move(seats: usize, way: i64, at: usize) -> Error {
    let (game, seat) = (at / seats, at % seats);
    Error::Input(format!(
        "move {way} for snake {seat} of game {game} is out of range: give 0 (up), 1 (down), 2 \
         (left), 3 (right) or 4 (none)"
    ))
}
