//! Staying alive off the streets: how sure the head is of catching up with its own body.

use super::map::{Map, NOWHERE, Spot, Table};
use super::trail::Trail;
use crate::snake::game::{Actions, Game, Reverse, Rules, Tail};

/// How safe a move is. Higher is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Safety {
    /// No way out was found of this many free spots, though a winding one may exist.
    Trapped {
        room: usize,
    },
    /// The head can get to a spot once the body has left it, and from there follow the body for
    /// ever. That is sure if one more food on the way would not spoil it.
    Escapes {
        is_sure: bool,
    },
    Wins,
}

/// What the head could reach after a move, through spots that are free now.
pub(super) struct Survey {
    pub safety: Safety,
    pub steps_to_food: i32,
    /// The free spots next to the head. Keeping them few leaves the rest in one piece.
    pub openness: usize,
}

/// Working memory for surveys, which carries nothing from one to the next.
pub(super) struct Surveyor {
    /// How far the tail has moved when the head gets to each spot, which is less than the steps by
    /// the meals on the way.
    moved: Table<Option<i32>>,
    has_food: Table<bool>,
    queue: Vec<Spot>,
}

impl Surveyor {
    pub fn new(map: &Map) -> Self {
        Self { moved: map.table(None), has_food: map.table(false), queue: Vec::new() }
    }

    /// Surveys the board after a move to `first`.
    pub fn survey(
        &mut self,
        rules: &Rules,
        map: &Map,
        trail: &Trail,
        game: &Game,
        first: Spot,
    ) -> Survey {
        let Self { moved, has_food, queue } = self;
        moved.0.fill(None);
        has_food.0.fill(false);
        game.food.iter().for_each(|&cell| has_food[map.spot(cell)] = true);
        let after_first = 1 - i32::from(has_food[first]) - i32::from(game.owes_growth);
        let may_reverse = rules.reverse == Reverse::Allow && rules.actions == Actions::Absolute;
        moved[first] = Some(after_first);
        queue.clear();
        queue.push(first);

        // The most steps by which the head would come to a spot after the body has left it.
        let (mut slack, mut room) = (i32::MIN, 0);
        while let Some(&spot) = queue.get(room) {
            let here = moved[spot].unwrap_or_default();
            for next in map.neighbors[spot] {
                if next == NOWHERE || (spot, next) == (first, trail.head) && !may_reverse {
                    continue;
                }
                let covered = if next == first { trail.length + 1 } else { trail.covers_for(next) };
                if covered > 0 {
                    slack = slack.max(here + i32::from(rules.tail == Tail::Vacates) - covered);
                } else if moved[next].is_none() {
                    moved[next] = Some(here + i32::from(!has_food[next]));
                    queue.push(next);
                }
            }
            room += 1;
        }
        let fills_board = trail.length as usize + 1 == map.open.len() && has_food[first];
        let safety = match slack {
            _ if fills_board && rules.food.is_random() => Safety::Wins,
            ..0 => Safety::Trapped { room },
            _ => Safety::Escapes { is_sure: slack > 0 || rules.tail == Tail::Vacates },
        };
        let steps_to_food = game.target.and_then(|food| moved[map.spot(food)]).unwrap_or(i32::MAX);
        let is_free = |&&next: &&Spot| trail.covers_for(next) <= 0;
        Survey {
            safety,
            steps_to_food,
            openness: map.neighbors[first].iter().filter(is_free).count(),
        }
    }
}
