//! The built-in policies.

use super::State;
use crate::arena::game::{Move, Point, Policy, Rules};
use crate::arena::slots;

impl State {
    /// The move of a seat under a policy. It is up for a snake that will not move.
    pub fn choose(&self, rules: &Rules, policy: Policy, seat: usize) -> Move {
        let head = self.snakes[seat].body.first().filter(|_| !self.score(rules).status.is_over());
        let Some(&head) = head else { return Move::Up };
        let moves = match policy {
            Policy::Random => Move::ALL.to_vec(),
            Policy::Safe => self.safe_moves(rules, seat),
            Policy::Greedy => {
                narrowed(self.safe_moves(rules, seat), |way| self.nears_food(rules, head, way))
            }
            Policy::Flood => self.roomiest_moves(rules, seat),
        };
        let bits = self.draw(slots::POLICY + seat as u32 / 2) >> (seat % 2 * 16) & 0xffff;
        moves[(bits as usize * moves.len()) >> 16]
    }

    /// Whether a move comes closer to the nearest food, of which the first in order counts.
    pub(super) fn nears_food(&self, rules: &Rules, head: Point, way: Move) -> bool {
        let nearest = self.food.iter().min_by_key(|&&food| distance(rules, head, food));
        nearest.is_some_and(|&food| {
            distance(rules, rules.neighbor(head, way), food) < distance(rules, head, food)
        })
    }

    /// The moves that meet no wall and no segment that stays, or all if there are none.
    pub fn safe_moves(&self, rules: &Rules, seat: usize) -> Vec<Move> {
        let is_free = |cell| {
            let is_blocked = |body: &[Point]| body[..body.len() - 1].contains(&cell);
            rules.contains(cell) && !self.living().any(|(_, snake)| is_blocked(&snake.body))
        };
        let head = self.snakes[seat].body.first();
        narrowed(Move::ALL.to_vec(), |way| head.is_some_and(|&it| is_free(rules.neighbor(it, way))))
    }
}

/// The moves that are `wanted`, or all of them if none is.
fn narrowed(moves: Vec<Move>, wanted: impl Fn(Move) -> bool) -> Vec<Move> {
    let kept = Vec::from_iter(moves.iter().copied().filter(|&way| wanted(way)));
    if kept.is_empty() { moves } else { kept }
}

/// The moves from one point to another on an empty board.
fn distance(rules: &Rules, from: Point, to: Point) -> u32 {
    let along = |apart: u32, side: u32| if rules.wrapped { apart.min(side - apart) } else { apart };
    along(from.x.abs_diff(to.x), rules.width) + along(from.y.abs_diff(to.y), rules.height)
}
