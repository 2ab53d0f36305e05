//! The body as times, which tell when each spot and each face will be clear of it.

use super::map::{Map, NOWHERE, Spot, Table};
use super::streets::{Face, Junction, Streets};

/// The body is the spots that the head came to in the last `length` steps. Older times are left
/// lying, and nothing may tell them apart: a trail that has followed a game must lead to the same
/// choices as one laid afresh.
#[derive(Clone, Debug)]
pub(super) struct Trail {
    pub head: Spot,
    pub length: i32,
    /// A move may close a loop in the body if the loop opens again within this many steps.
    pub tolerance: i32,
    now: i32,
    /// When the head last came to each spot, and to each face.
    visited: Table<i32>,
    touched: Table<i32>,
    /// When it last came to a spot that it left by no exit.
    strayed: i32,
}

/// A time that is never reached, and can still be added to.
const NEVER: i32 = 1 << 30;

impl Trail {
    pub fn new(map: &Map, streets: &Streets) -> Self {
        let (mut visited, touched) = (map.table(0), Table(vec![0; streets.face_count]));
        visited[NOWHERE] = NEVER;
        Self { head: NOWHERE, length: 0, tolerance: 0, now: 0, visited, touched, strayed: 0 }
    }

    /// Starts over with a body, tail first.
    pub fn lay(&mut self, streets: &Streets, body: impl Iterator<Item = Spot>) {
        self.visited.0[1..].fill(0);
        self.touched.0.fill(0);
        (self.head, self.now) = (NOWHERE, 0);
        body.for_each(|spot| self.follow(streets, spot));
        self.length = self.now;
    }

    /// Whether the times have grown so large that the trail must be laid again.
    pub fn is_worn(&self) -> bool {
        self.now > NEVER / 2
    }

    /// Becomes a copy of `other`, without allocating.
    pub fn copy(&mut self, other: &Self) {
        let Self { head, length, tolerance, now, strayed, ref visited, ref touched } = *other;
        (self.head, self.length, self.tolerance) = (head, length, tolerance);
        (self.now, self.strayed) = (now, strayed);
        self.visited.0.copy_from_slice(&visited.0);
        self.touched.0.copy_from_slice(&touched.0);
    }

    /// Moves the head to any spot next to it.
    pub fn follow(&mut self, streets: &Streets, spot: Spot) {
        if !streets.junctions[self.head].exits.contains(&spot) {
            self.strayed = self.now;
        }
        self.drive(streets, spot);
    }

    /// Moves the head through one of its exits.
    pub fn drive(&mut self, streets: &Streets, spot: Spot) {
        self.now += 1;
        (self.head, self.visited[spot]) = (spot, self.now);
        for face in streets.junctions[spot].faces {
            self.touched[face] = self.now;
        }
    }

    pub fn keeps_to_streets(&self) -> bool {
        self.left_of(self.strayed) <= 0
    }

    /// For how many more steps without food the body covers `spot`: 1 for the tail, and 0 or less
    /// if it is free.
    pub fn covers_for(&self, spot: Spot) -> i32 {
        self.left_of(self.visited[spot])
    }

    /// The same for touching a face.
    pub fn touches_for(&self, face: Face) -> i32 {
        self.left_of(self.touched[face])
    }

    fn left_of(&self, time: i32) -> i32 {
        time - (self.now - self.length)
    }

    /// After how many more steps the head may leave by each exit of a junction.
    #[inline(always)]
    pub fn delays(&self, junction: &Junction) -> [i32; 2] {
        let delay = |covered: i32, other: i32, face| {
            // An exit closes no loop if the body has just taken the other: it is the way back.
            let is_way_back = other > covered.max(0);
            let looped = covered.max(self.touches_for(face) - self.tolerance);
            if is_way_back { covered } else { looped }
        };
        let (first, second) =
            (self.covers_for(junction.exits[0]), self.covers_for(junction.exits[1]));
        [delay(first, second, junction.comes_to[0]), delay(second, first, junction.comes_to[1])]
    }

    /// How much of the board the body is in the way of, and for how long.
    pub fn sprawl(&self) -> i32 {
        self.touched.0.iter().map(|&time| self.left_of(time).max(0)).sum()
    }
}
