//! One-way streets, on which nothing but its own tail can trap a snake.
//!
//! The board is cut into *quads* of 2×2 cells. A cell has two *exits*: clockwise round its quad,
//! or left into the next one. So it lies between two *faces*, its quad and the corner where four
//! quads meet, and each exit keeps one face and comes to a new one:
//!
//! ```text
//! ┌──→──┬──→──┬──→──┐
//! ↑quad ↓     ↑quad ↓
//! ├──←──┼──←──┼──←──┤
//! ↑     ↓ cor ↑     ↓
//! ├──→──┼──→──┼──→──┤
//! ↑quad ↓     ↑quad ↓
//! └──←──┴──←──┴──←──┘
//! ```
//!
//! Two cells that share an exit share both, so the body can have taken only one of the head's.
//! And a move cuts free cells off only if the body already touches the face that it comes to.

use super::map::{Map, NOWHERE, Spot, Table};
use crate::snake::game::Direction;
use crate::snake::game::Direction::{Down, Left, Right, Up};

/// A quad or a corner. All the corners along one wall are one face. The body never touches face 0.
pub(super) type Face = u16;

/// How the streets meet one spot. What is missing is [`NOWHERE`], and comes second.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Junction {
    pub exits: [Spot; 2],
    /// The face that each exit comes to, or 0 if that does not matter.
    pub comes_to: [Face; 2],
    pub entries: [Spot; 2],
    /// Its corner and its quad.
    pub faces: [Face; 2],
}

/// The way round a quad. The one is the other's mirror image, across the diagonal.
#[derive(Clone, Copy)]
pub(super) enum Spin {
    Clockwise,
    Anticlockwise,
}

pub(super) struct Streets {
    pub junctions: Table<Junction>,
    pub face_count: usize,
}

impl Streets {
    /// Streets that lead from every open spot to every other, if the walls allow any.
    pub fn lay(map: &Map, spin: Spin) -> Option<Self> {
        [(0, 0), (1, 1), (0, 1), (1, 0)].into_iter().find_map(|(top, left)| {
            let mut streets = Self::of_quads(map, spin, top, left);
            streets.take_in_the_rest(map);
            streets.finish(map);
            (streets.reach(map) == map.open.len()).then_some(streets)
        })
    }

    /// No streets at all.
    pub fn none(map: &Map) -> Self {
        Self { junctions: map.table(Junction::default()), face_count: 2 }
    }

    /// The streets of the quads that have no wall, with the first quad at `top` and `left`.
    fn of_quads(map: &Map, spin: Spin, top: u32, left: u32) -> Self {
        let (rows, columns) = (map.height / 2 + 1, map.width / 2 + 1);
        let face_count = 1 + 2 * (rows * columns) as usize;
        let mut junctions = map.table(Junction::default());
        let mut outward = Vec::new();
        for &first in &map.open {
            let cell = map.cell(first);
            let fits = cell.row + 1 < map.height && cell.column + 1 < map.width;
            let (right, below) = (map.neighbor(first, Right), map.neighbor(first, Down));
            let ring = [first, right, map.neighbor(right, Down), below];
            if !fits || (cell.row % 2, cell.column % 2) != (top, left) || ring.contains(&NOWHERE) {
                continue;
            }
            let quad = cell.row / 2 * columns + cell.column / 2;
            let corners = [quad, quad + 1, quad + columns + 1, quad + columns];
            // The streets do not wrap: what is said of faces above holds only on a plane.
            let is_inland = [
                cell.row > 0,
                cell.column + 2 < map.width,
                cell.row + 2 < map.height,
                cell.column > 0,
            ];
            for side in 0..4 {
                let (next, direction) = match spin {
                    Spin::Clockwise => (side + 1, [Up, Right, Down, Left][side]),
                    Spin::Anticlockwise => (side + 3, [Left, Up, Right, Down][side]),
                };
                let junction = &mut junctions[ring[side]];
                junction.exits[0] = ring[next % 4];
                junction.faces = [2 * corners[side] + 1, 2 * quad + 2].map(|face| face as Face);
                outward.extend(is_inland[direction as usize].then_some((ring[side], direction)));
            }
        }
        let mut streets = Self { junctions, face_count };
        for (spot, direction) in outward {
            let next = map.neighbor(spot, direction);
            if streets.has(next) {
                streets.junctions[spot].exits[1] = next;
            }
        }
        streets.join_corners(map);
        streets
    }

    /// Makes one face of the corners along each wall, where the streets have one exit.
    fn join_corners(&mut self, map: &Map) {
        let mut leaders = Table(Vec::from_iter(0..self.face_count as Face));
        let leader = |leaders: &mut Table<Face>, mut face| {
            while leaders[face] != face {
                leaders[face] = leaders[leaders[face]];
                face = leaders[face];
            }
            face
        };
        for &spot in &map.open {
            if let Some(next) = self.only_exit(spot) {
                let [a, b] =
                    [spot, next].map(|it| leader(&mut leaders, self.junctions[it].faces[0]));
                leaders[a] = b;
            }
        }
        for junction in &mut self.junctions.0 {
            junction.faces[0] = leader(&mut leaders, junction.faces[0]);
        }
    }

    /// Bends the streets through spots that are in no quad, such as the last row of an odd board.
    ///
    /// A bend takes in two. For an odd one out it goes round the board, if that wraps. Failing
    /// that, the spot becomes the twin of another: a lap goes through either.
    fn take_in_the_rest(&mut self, map: &Map) {
        let anywhere = |streets: &mut Self, change: &dyn Fn(&mut Self, Spot) -> Option<()>| {
            map.open.iter().find_map(|&spot| change(streets, spot))
        };
        if map.open.len() % 2 == 1 {
            anywhere(self, &|streets, spot| streets.bend(map, spot, |length| length % 2 == 1));
        }
        let mut unbent = map.open.clone();
        while let Some(spot) = unbent.pop() {
            if self.bend(map, spot, |length| length == 2).is_some() {
                let next = self.junctions[spot].exits[0];
                unbent.extend([spot, next, self.junctions[next].exits[0]]);
            }
        }
        anywhere(self, &|streets, spot| streets.add_twin(map, spot));
    }

    /// Replaces the only exit of `spot` by a straight run of unused spots beside it.
    fn bend(&mut self, map: &Map, spot: Spot, suits: impl Fn(usize) -> bool) -> Option<()> {
        let next = self.only_exit(spot)?;
        let run = |side, along: Direction| {
            let (mut run, last) = (vec![map.neighbor(spot, side)], map.neighbor(next, side));
            while let Some(&at) = run.last().filter(|&&at| self.is_unused(at)) {
                if at == last {
                    return suits(run.len()).then_some(run);
                }
                run.push(Some(map.neighbor(at, along)).filter(|&it| it != run[0])?);
            }
            None
        };
        let sides = Direction::ALL.into_iter().filter(|&it| self.is_unused(map.neighbor(spot, it)));
        let run =
            sides.flat_map(|side| Direction::ALL.map(|along| run(side, along))).flatten().next()?;
        let mut from = spot;
        for to in run {
            self.junctions[to] = self.junctions[from];
            self.junctions[from].exits[0] = to;
            from = to;
        }
        Some(())
    }

    /// Gives `spot` a second exit, to an unused spot that leads where its first exit does.
    fn add_twin(&mut self, map: &Map, spot: Spot) -> Option<()> {
        let next = self.only_exit(spot)?;
        let after = self.only_exit(next)?;
        let is_twin = |&it: &Spot| self.is_unused(it) && map.neighbors[it].contains(&after);
        let twin = map.neighbors[spot].into_iter().find(is_twin)?;
        self.junctions[twin] = self.junctions[next];
        self.junctions[spot].exits[1] = twin;
        Some(())
    }

    /// Works out the rest of each junction from the exits and the faces.
    fn finish(&mut self, map: &Map) {
        for &spot in &map.open {
            let Junction { exits, faces, .. } = self.junctions[spot];
            let beyond = exits.map(|exit| self.junctions[exit].faces);
            // Only a fork between quads can cut anything off. One between twins cannot.
            if exits[1] != NOWHERE && beyond[1] != faces {
                self.junctions[spot].comes_to = [beyond[0][0], beyond[1][1]];
            }
            for exit in exits.into_iter().filter(|&exit| exit != NOWHERE) {
                let entries = &mut self.junctions[exit].entries;
                entries[usize::from(entries[0] != NOWHERE)] = spot;
            }
        }
    }

    /// How many spots the streets lead to from the first.
    fn reach(&self, map: &Map) -> usize {
        let (mut is_seen, mut ahead) =
            (map.table(false), Vec::from_iter(map.open.first().copied()));
        while let Some(spot) = ahead.pop() {
            if self.has(spot) && !std::mem::replace(&mut is_seen[spot], true) {
                ahead.extend(self.junctions[spot].exits);
            }
        }
        is_seen.0.into_iter().filter(|&is_seen| is_seen).count()
    }

    fn has(&self, spot: Spot) -> bool {
        self.junctions[spot].exits[0] != NOWHERE
    }

    fn is_unused(&self, spot: Spot) -> bool {
        spot != NOWHERE && !self.has(spot)
    }

    fn only_exit(&self, spot: Spot) -> Option<Spot> {
        let [first, second] = self.junctions[spot].exits;
        (first != NOWHERE && second == NOWHERE).then_some(first)
    }
}
