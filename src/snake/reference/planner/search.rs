//! When the head could be on each spot, on its quickest way along the streets to the food.
//!
//! The searches know when the tail will have moved out of the way. They are hopeful: the head may
//! waste laps anywhere to wait for that, and is never in its own way.

use super::map::{Map, NOWHERE, Spot, Table};
use super::streets::Streets;
use super::trail::Trail;

/// Every lap of the streets is a multiple of this, so that is how time can be wasted.
const LAP: i32 = 4;

/// Steps from now. The most is about twice the area.
pub(super) type Steps = u16;

/// Working memory, which carries nothing from one search to the next.
pub(super) struct Search {
    /// The first step on which the head could be on each spot.
    earliest: Table<Steps>,
    /// The last on which it could be there and still be on time for the food, or 0.
    pub latest: Table<Steps>,
    agenda: Agenda,
    queue: Vec<Spot>,
}

impl Search {
    pub fn new(map: &Map) -> Self {
        let longest = 2 * map.open.len() + (map.width + map.height) as usize + 2 * LAP as usize;
        let agenda = Agenda { tops: vec![0; longest], items: Vec::new() };
        Self { earliest: map.table(0), latest: map.table(0), agenda, queue: Vec::new() }
    }

    /// The fewest steps to the food by way of one of `exits`, by A*.
    pub fn forward(
        &mut self,
        map: &Map,
        streets: &Streets,
        trail: &Trail,
        exits: [Spot; 2],
        food: Spot,
    ) -> Option<Steps> {
        let Self { earliest, agenda, .. } = self;
        earliest.0.fill(Steps::MAX);
        earliest[NOWHERE] = 0;
        agenda.clear();
        let to_food = map.distance_to(food);
        let arrive = |earliest: &mut Table<Steps>, agenda: &mut Agenda, spot, step: i32| {
            if step < earliest[spot].into() {
                earliest[spot] = step as Steps;
                agenda.push(usize::from(step as Steps + to_food(spot)), spot);
            }
        };
        exits.into_iter().for_each(|exit| arrive(earliest, agenda, exit, 1));

        // Each bound is seen through, so that every quickest way is found.
        let mut bound = 0;
        while bound < earliest[food].into() {
            bound = agenda.lowest(bound)?;
            while let Some(spot) = agenda.pop(bound) {
                let (junction, step) = (&streets.junctions[spot], i32::from(earliest[spot]));
                for (exit, delay) in junction.exits.into_iter().zip(trail.delays(junction)) {
                    let wait = (delay - step).max(0);
                    if wait == 0 || step > 1 {
                        arrive(earliest, agenda, exit, step + 1 + ((wait + LAP - 1) & -LAP));
                    }
                }
            }
        }
        Some(earliest[food])
    }

    /// Fills `latest` for the ways that [`forward`](Self::forward) has just found.
    pub fn back(&mut self, streets: &Streets, trail: &Trail, food: Spot) {
        let Self { earliest, latest, queue, .. } = self;
        latest.0.fill(0);
        latest[food] = earliest[food];
        queue.clear();
        queue.push(food);
        let mut done = 0;
        while let Some(&spot) = queue.get(done) {
            let step = latest[spot] - 1;
            for entry in streets.junctions[spot].entries {
                if entry != NOWHERE && latest[entry] == 0 && earliest[entry] <= step {
                    let junction = &streets.junctions[entry];
                    if trail.delays(junction)[usize::from(junction.exits[1] == spot)] <= step.into()
                    {
                        latest[entry] = step;
                        queue.push(entry);
                    }
                }
            }
            done += 1;
        }
    }
}

/// A stack of spots for each bound on the steps to the food.
struct Agenda {
    /// Where each stack's top is in `items`, counted from 1.
    tops: Vec<u16>,
    /// Each spot, and where the one under it is.
    items: Vec<(Spot, u16)>,
}

impl Agenda {
    fn clear(&mut self) {
        self.tops.fill(0);
        self.items.clear();
    }

    fn push(&mut self, bound: usize, spot: Spot) {
        self.items.push((spot, self.tops[bound]));
        self.tops[bound] = self.items.len() as u16;
    }

    fn pop(&mut self, bound: usize) -> Option<Spot> {
        let (spot, under) = self.items[usize::from(self.tops[bound].checked_sub(1)?)];
        self.tops[bound] = under;
        Some(spot)
    }

    fn lowest(&self, from: usize) -> Option<usize> {
        (from..self.tops.len()).find(|&bound| self.tops[bound] != 0)
    }
}
