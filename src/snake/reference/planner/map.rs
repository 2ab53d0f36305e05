//! The board as a graph of small numbers, with the walls taken out.

use crate::snake::game::{Cell, Direction, Edges, Rules};
use std::ops::{Index, IndexMut};

/// A cell's number: 1 more than its index, so that 0 can be [`NOWHERE`].
pub(super) type Spot = u16;

/// Where a move into a wall leads. The body covers it for ever, so a search needs no test for it.
pub(super) const NOWHERE: Spot = 0;

/// A vector indexed by 16 bits, which keep a board's tables in the nearest cache.
#[derive(Clone, Debug, Default)]
pub(super) struct Table<T>(pub Vec<T>);

impl<T> Index<u16> for Table<T> {
    type Output = T;

    fn index(&self, index: u16) -> &T {
        &self.0[usize::from(index)]
    }
}

impl<T> IndexMut<u16> for Table<T> {
    fn index_mut(&mut self, index: u16) -> &mut T {
        &mut self.0[usize::from(index)]
    }
}

pub(super) struct Map {
    pub width: u32,
    pub height: u32,
    /// The spots that are not walls.
    pub open: Vec<Spot>,
    /// In the order of [`Direction::ALL`].
    pub neighbors: Table<[Spot; 4]>,
    /// The row and the column of each spot.
    places: Table<[u16; 2]>,
    /// How far it is round the board, down and across. With walls, too far to matter.
    girths: [u16; 2],
}

impl Map {
    pub fn new(rules: &Rules, is_wall: impl Fn(Cell) -> bool) -> Self {
        let Rules { width, height, .. } = *rules;
        let neighbors = Table(vec![[NOWHERE; 4]; rules.area() as usize + 1]);
        let cells = (0..rules.area()).map(|index| rules.cell(index));
        let places = cells.clone().map(|cell| [cell.row as u16, cell.column as u16]);
        let places = Table([[0; 2]].into_iter().chain(places).collect());
        let girths = match rules.edges {
            Edges::Walls => [u16::MAX; 2],
            Edges::Wrap => [height as u16, width as u16],
        };
        let mut map = Self { width, height, open: Vec::new(), neighbors, places, girths };
        for cell in cells.filter(|&cell| !is_wall(cell)) {
            let spot = map.spot(cell);
            let next =
                Direction::ALL.map(|way| rules.neighbor(cell, way).filter(|&it| !is_wall(it)));
            map.neighbors[spot] = next.map(|next| next.map_or(NOWHERE, |next| map.spot(next)));
            map.open.push(spot);
        }
        map
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        (cell.row * self.width + cell.column + 1) as Spot
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        let [row, column] = self.places[spot];
        Cell::new(row.into(), column.into())
    }

    /// The steps from any spot to `goal`, with nothing in the way.
    pub fn distance_to(&self, goal: Spot) -> impl Fn(Spot) -> u16 {
        let (goal, girths) = (self.places[goal], self.girths);
        move |spot| {
            let along = |axis: usize| {
                let apart = self.places[spot][axis].abs_diff(goal[axis]);
                apart.min(girths[axis] - apart)
            };
            along(0) + along(1)
        }
    }

    pub fn neighbor(&self, spot: Spot, direction: Direction) -> Spot {
        self.neighbors[spot][direction as usize]
    }

    /// A table with `value` for every spot.
    pub fn table<T: Clone>(&self, value: T) -> Table<T> {
        Table(vec![value; self.neighbors.0.len()])
    }
}
