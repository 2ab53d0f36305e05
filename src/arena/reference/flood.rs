//! The policy `flood`. Its twins are `cpu/flood.rs` and `shaders/arena/flood/fill.wgsl`.

use super::State;
use crate::arena::game::flood::{APPETITE, HUNGER, LEAD, REACH, ROOMY, low_health};
use crate::arena::game::{FULL_HEALTH, Move, Point, Rules};
use std::collections::VecDeque;

const NEVER: u32 = u32::MAX;

impl State {
    /// The moves of a living snake that are worth the most.
    pub(super) fn roomiest_moves(&self, rules: &Rules, seat: usize) -> Vec<Move> {
        let (own, passable) = (&self.snakes[seat], self.passable(rules));
        let (head, length) = (own.body[0], own.body.len() as u32);
        let rivals = self.living().filter(|&(other, _)| other != seat).map(|(_, it)| &it.body);
        let rivals = Vec::from_iter(rivals.map(|body| (body[0], body.len() as u32)));
        // A shorter rival loses where both arrive at once, so it sets out a move late.
        let starts = rivals.iter().map(|&(head, other)| (head, u32::from(other < length)));
        let theirs = arrivals(rules, starts.collect(), |cell, _| passable[cell]);
        let is_first = |cell: usize, moves| passable[cell] && moves < theirs[cell];

        let longest = rivals.iter().map(|&(_, length)| length).max().unwrap_or(0);
        let appetite = match own.health <= low_health(rules) {
            true => HUNGER,
            false => APPETITE * u32::from(length < longest + LEAD),
        };
        let worth = Move::ALL.map(|way| {
            let next = rules.neighbor(head, way);
            if !rules.contains(next) || !passable[rules.index(next)] {
                return 0;
            }
            let damage = self.damage(rules, next);
            if !self.food.contains(&next) && i64::from(own.health) - 1 <= damage {
                return 0;
            }
            if !is_first(rules.index(next), 1) {
                return 1;
            }
            let mine = arrivals(rules, vec![(next, 1)], is_first);
            let room = Vec::from_iter(rules.cells().filter(|&it| mine[rules.index(it)] != NEVER));
            if room.len() < length.min(REACH) as usize {
                return 1 + room.len() as u32;
            }
            let harmless = room.iter().filter(|&&cell| self.damage(rules, cell) <= 0).count();
            let food = appetite * u32::from(self.nears_food(rules, head, way));
            ROOMY + harmless as u32 + food - damage.max(0) as u32
        });
        Move::ALL
            .into_iter()
            .filter(|&way| worth.iter().all(|&it| it <= worth[way as usize]))
            .collect()
    }

    /// By index, whether a cell has no segment that stays, and no hazard that kills any snake.
    fn passable(&self, rules: &Rules) -> Vec<bool> {
        let spares = |cell| self.damage(rules, cell) < FULL_HEALTH.into();
        let mut passable = Vec::from_iter(rules.cells().map(spares));
        for (_, snake) in self.living() {
            for &cell in &snake.body[..snake.body.len() - 1] {
                passable[rules.index(cell)] = false;
            }
        }
        passable
    }

    /// What hazards take from a head that enters a cell.
    fn damage(&self, rules: &Rules, cell: Point) -> i64 {
        match self.entries(rules, cell) {
            entries @ 1.. if !self.food.contains(&cell) => {
                entries as i64 * i64::from(rules.hazard_damage)
            }
            _ => 0,
        }
    }
}

/// By index, after how many moves a cell is reached, up to `REACH`. Each start has its own number.
fn arrivals(
    rules: &Rules,
    mut starts: Vec<(Point, u32)>,
    can_enter: impl Fn(usize, u32) -> bool,
) -> Vec<u32> {
    let mut arrivals = vec![NEVER; rules.area()];
    starts.sort_by_key(|&(_, moves)| moves);
    starts.iter().for_each(|&(cell, moves)| arrivals[rules.index(cell)] = moves);
    let mut queue = VecDeque::from(starts);
    while let Some((cell, moves)) = queue.pop_front().filter(|&(_, moves)| moves < REACH) {
        for next in Move::ALL.map(|way| rules.neighbor(cell, way)) {
            let index = rules.contains(next).then(|| rules.index(next));
            if let Some(index) =
                index.filter(|&it| arrivals[it] == NEVER && can_enter(it, moves + 1))
            {
                arrivals[index] = moves + 1;
                queue.push_back((next, moves + 1));
            }
        }
    }
    arrivals
}
