//! Plays two sets of weights against each other.

use super::super::network::Networks;
use super::super::{Budget, Goal, Question};
use super::MAX_TURNS;
use crate::arena::game::{Outcome, Rules};
use crate::arena::reference::State;
use rayon::prelude::*;

/// The games that each side wins. They have every other seat, and swap on the same start.
pub fn wins(sides: [&Networks; 2], rules: &Rules, games: u64, rollouts: u64) -> [usize; 2] {
    let winner = |number: u64| {
        let side = |seat: usize| (seat + number as usize) % 2;
        let mut game = State::start(rules, number / 2, 0);
        while game.turn < MAX_TURNS {
            let position = &game.to_game(rules).position;
            let (mut moves, mut lives) = (vec![0; rules.snakes], [false; 2]);
            for seat in (0..rules.snakes).filter(|&seat| !position.snakes[seat].body.is_empty()) {
                let (question, never) = (Question { rules, position, seat }, &mut || false);
                let budget = Budget::of_rollouts(rollouts, never);
                moves[seat] = question.search(sides[side(seat)], budget, Goal::Move, 0).best;
                lives[side(seat)] = true;
            }
            if lives != [true; 2] {
                return lives.iter().position(|&lives| lives);
            }
            game.play(rules, &moves, &mut vec![Outcome::default(); rules.snakes]);
        }
        None
    };
    let winners: Vec<_> = (0..games).into_par_iter().filter_map(winner).collect();
    [0, 1].map(|side| winners.iter().filter(|&&it| it == side).count())
}
