//! Chooses between two exits, by rehearsing the way to the food through each.

use super::map::{Map, NOWHERE, Spot};
use super::search::{Search, Steps};
use super::streets::Streets;
use super::trail::Trail;

/// A move that closes a loop must leave the head this many free spots, unless the loop opens before
/// it can eat. Otherwise a few foods in a row could grow the head into the tail.
const ROOM: usize = 16;

/// Working memory, which carries nothing from one choice to the next.
pub(super) struct Router {
    search: Search,
    rehearsal: Trail,
}

/// What comes of taking an exit. Lower is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outlook {
    /// A rehearsal got to the food, and left the body with this sprawl, in the way of the next.
    Rehearsed {
        steps: Steps,
        sprawl: i32,
    },
    /// The steps that the search hoped for, though the rehearsal lost its way.
    Hoped(Steps),
    Unknown,
}

impl Router {
    pub fn new(map: &Map, trail: &Trail) -> Self {
        Self { search: Search::new(map), rehearsal: trail.clone() }
    }

    /// The exit to take. If both are shut, it is the one that opens first.
    pub fn choose(
        &mut self,
        map: &Map,
        streets: &Streets,
        trail: &Trail,
        food: Option<Spot>,
    ) -> Spot {
        let exits = streets.junctions[trail.head].exits;
        let food = match (only_exit(map, streets, trail, food), food) {
            (None, Some(food)) => food,
            (only, _) => return only.unwrap_or(exits[0]),
        };
        // The slower exit gets a search of its own only if the quicker is not as quick as hoped.
        let (mut unknown, mut outlooks) = (exits, [Outlook::Unknown; 2]);
        while let Some(hoped) = self.search.forward(map, streets, trail, unknown, food) {
            self.search.back(streets, trail, food);
            for way in 0..2 {
                if self.search.latest[unknown[way]] > 0 {
                    let rehearsed = self.rehearse(map, streets, trail, exits[way], food);
                    outlooks[way] = rehearsed.unwrap_or(Outlook::Hoped(hoped));
                    unknown[way] = NOWHERE;
                }
            }
            let is_quick =
                |outlook| matches!(outlook, Outlook::Rehearsed { steps, .. } if steps <= hoped);
            if outlooks.into_iter().any(is_quick) || unknown == [NOWHERE; 2] {
                break;
            }
        }
        exits[usize::from(outlooks[1] < outlooks[0])]
    }

    /// Drives a copy of the snake to the food, hugging the body where there is time to. Gives up if
    /// it comes too late to a choice.
    fn rehearse(
        &mut self,
        map: &Map,
        streets: &Streets,
        start: &Trail,
        mut exit: Spot,
        food: Spot,
    ) -> Option<Outlook> {
        let (latest, trail) = (&self.search.latest, &mut self.rehearsal);
        trail.copy(start);
        for steps in 1..2 * map.open.len() as Steps {
            (trail.covers_for(exit) <= 0).then(|| trail.drive(streets, exit))?;
            if exit == food {
                trail.length += 1;
                return Some(Outlook::Rehearsed { steps, sprawl: trail.sprawl() });
            }
            let [first, second] = streets.junctions[exit].exits;
            exit = match only_exit(map, streets, trail, Some(food)) {
                Some(only) => only,
                None => match (latest[first] > steps, latest[second] > steps) {
                    (false, false) => return None,
                    (true, true)
                        if snugness(streets, trail, first) > snugness(streets, trail, second) =>
                    {
                        first
                    }
                    (true, false) => first,
                    (_, true) => second,
                },
            };
        }
        None
    }
}

/// The exit that the head has to take, if it has no choice.
#[inline(always)]
fn only_exit(map: &Map, streets: &Streets, trail: &Trail, food: Option<Spot>) -> Option<Spot> {
    let junction = &streets.junctions[trail.head];
    let delays = trail.delays(junction);
    if delays[0].max(delays[1]) > 0 {
        return Some(junction.exits[usize::from(delays[1] < delays[0])]);
    }
    let is_cramped = |&way: &usize| {
        let closed_for = trail.touches_for(junction.comes_to[way]);
        closed_for > 0
            && food.is_none_or(|food| closed_for >= map.distance_to(food)(trail.head).into())
            && !has_room(streets, trail, junction.exits[way])
    };
    (0..2).find(is_cramped).map(|way| junction.exits[1 - way])
}

/// Whether the streets lead from `spot` to [`ROOM`] free spots, with it.
fn has_room(streets: &Streets, trail: &Trail, spot: Spot) -> bool {
    let (mut found, mut count, mut done) = ([spot; ROOM + 1], 1, 0);
    while done < count && count < ROOM {
        for exit in streets.junctions[found[done]].exits {
            found[count] = exit;
            count += usize::from(trail.covers_for(exit) <= 0 && !found[..count].contains(&exit));
        }
        done += 1;
    }
    count >= ROOM
}

/// How near the exits of `spot` are to the body or a wall.
fn snugness(streets: &Streets, trail: &Trail, spot: Spot) -> u8 {
    let junction = &streets.junctions[spot];
    let of = |way: usize| match trail.covers_for(junction.exits[way]) > 0 {
        true => 2,
        false => u8::from(trail.touches_for(junction.comes_to[way]) > 0),
    };
    of(0) + of(1)
}
