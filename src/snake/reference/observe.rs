//! The observations, plainly.

use super::Snake;
use crate::snake::game::{Direction, Element, Observation, Rules, Turn};

impl Snake {
    /// Writes an observation of this game over `out`, in native byte order.
    pub fn observe(&self, rules: &Rules, observation: Observation, out: &mut [u8]) {
        let values = match observation {
            Observation::Grid => self.game.grid().cells,
            Observation::Planes => {
                let bits = |(part, whole)| (part as f32 / whole as f32).to_bits() as i32;
                let used = |cell: [_; 6]| cell.into_iter().take(rules.planes());
                self.planes(rules).into_iter().flat_map(used).map(bits).collect()
            }
            Observation::PlaneBytes => {
                let cells = self.planes(rules);
                let plane = |plane| cells.iter().map(move |cell: &[(u64, u64); 6]| cell[plane]);
                (0..rules.planes())
                    .flat_map(plane)
                    .map(|(part, whole): (u64, u64)| (255 * part / whole) as i32)
                    .collect()
            }
            Observation::Window(side) => self.window(rules, side),
            Observation::Features => self.features(rules),
            Observation::ActionMask => self.view(rules, |view| {
                (0..rules.action_count()).map(|action| view.survives(action).into()).collect()
            }),
            Observation::Positions => self.positions(),
        };
        let element = observation.element(rules);
        for (bytes, value) in out.chunks_exact_mut(element.bytes()).zip(values) {
            match element {
                Element::U8 | Element::I8 => bytes[0] = value as u8,
                Element::I16 => bytes.copy_from_slice(&(value as i16).to_ne_bytes()),
                Element::I32 | Element::F32 => bytes.copy_from_slice(&value.to_ne_bytes()),
            }
        }
    }

    /// Each cell's body, head, tail, food, order and wall, as fractions.
    fn planes(&self, rules: &Rules) -> Vec<[(u64, u64); 6]> {
        let length = u64::from(self.game.length());
        let flag = |is_set: bool| (is_set.into(), 1);
        let planes = |(index, number): (u32, i32)| {
            let number = number.max(0) as u64;
            let food = self.game.food.contains(&rules.cell(index));
            [
                flag(number > 0),
                flag(number == length),
                flag(number == 1),
                flag(food),
                (number, length),
                flag(self.game.walls.has(index)),
            ]
        };
        (0..).zip(self.game.grid().cells).map(planes).collect()
    }

    fn window(&self, rules: &Rules, side: u32) -> Vec<i32> {
        let (reach, heading) = (i64::from(side / 2), self.game.heading);
        let look = |behind: i64, right: i64| {
            let level = rules.away(self.game.head(), heading, -behind);
            match level.and_then(|cell| rules.away(cell, heading.turned(Turn::Right), right)) {
                None => 2,
                Some(cell) if self.game.is_wall(cell) => 2,
                Some(cell) if self.covered.contains(&cell) => 1,
                Some(cell) if self.game.food.contains(&cell) => -1,
                Some(_) => 0,
            }
        };
        let row = |behind| (-reach..=reach).map(move |right| look(behind, right));
        (-reach..=reach).flat_map(row).collect()
    }

    fn positions(&self) -> Vec<i32> {
        let game = &self.game;
        let cells = [Some(game.head()), Some(game.tail()), game.target];
        let cells = cells.map(|cell| cell.map_or([-1; 2], |it| [it.row as i32, it.column as i32]));
        cells.into_iter().flatten().chain([game.heading as i32, game.length() as i32]).collect()
    }

    fn features(&self, rules: &Rules) -> Vec<i32> {
        let (head, heading) = (self.game.head(), self.game.heading);
        let dangers =
            self.view(rules, |view| Turn::ALL.map(|turn| !view.can_go(heading.turned(turn))));
        let headings = Direction::ALL.map(|direction| direction == heading);
        let food = self.game.target.unwrap_or(head);
        let sides = [
            food.row < head.row,
            food.column > head.column,
            food.row > head.row,
            food.column < head.column,
        ];
        dangers.into_iter().chain(headings).chain(sides).map(i32::from).collect()
    }
}
