//! The observations, cell by cell.

use super::State;
use crate::arena::game::{Move, Observation, PLANES, Plane, Point, Rules};

impl State {
    /// Fills `out` with what one seat sees.
    pub fn observe(&self, rules: &Rules, observation: Observation, seat: usize, out: &mut [u8]) {
        out.fill(0);
        let points = match (observation, self.snakes[seat].body.first()) {
            (Observation::ActionMask, _) => {
                let safe = self.safe_moves(rules, seat);
                return out.copy_from_slice(&Move::ALL.map(|way| safe.contains(&way).into()));
            }
            (_, None) => return,
            (Observation::Planes, _) => rules.cells().collect(),
            (Observation::Window(side), Some(&head)) => window(rules, head, side as i32 / 2),
        };
        for (index, &point) in points.iter().enumerate().filter(|it| rules.contains(*it.1)) {
            for (plane, value) in self.look(rules, seat, point).into_iter().enumerate() {
                out[plane * points.len() + index] = value.min(255) as u8;
            }
        }
    }

    /// The value of each plane in a cell.
    fn look(&self, rules: &Rules, seat: usize, cell: Point) -> [usize; PLANES] {
        let mut values = [0; PLANES];
        for (owner, snake) in self.living() {
            let Some(segment) = snake.body.iter().position(|&it| it == cell) else { continue };
            let is_long = snake.body.len() >= self.snakes[seat].body.len();
            let (body, head) = Plane::of_snake(owner == seat, is_long);
            values[body as usize] = snake.body.len() - segment;
            values[head as usize] = if segment == 0 { snake.health as usize } else { 0 };
        }
        values[Plane::Food as usize] = self.food.contains(&cell).into();
        values[Plane::Hazards as usize] = self.entries(rules, cell);
        values[Plane::Board as usize] = 1;
        values
    }
}

fn window(rules: &Rules, head: Point, reach: i32) -> Vec<Point> {
    let along = |at: i32, side: u32| if rules.wrapped { at.rem_euclid(side as i32) } else { at };
    let point = |x, y| Point::new(along(head.x + x, rules.width), along(head.y + y, rules.height));
    (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| point(x, y))).collect()
}
