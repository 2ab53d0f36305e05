//! The start of a game.

use super::State;
use crate::arena::game::{FULL_HEALTH, Point, Rules, Snake};
use crate::arena::slots;
use crate::runtime::random::below;

impl State {
    pub fn start(rules: &Rules, stream: u64, episode: u32) -> Self {
        let mut state = Self { stream, episode, ends: vec![None; rules.snakes], ..Self::default() };
        state.place_snakes(rules);
        match (rules.constrictor, rules.has_fixed_start()) {
            (true, _) => {}
            (false, true) => state.place_first_food(rules),
            (false, false) => {
                (0..rules.snakes as u32)
                    .for_each(|seat| _ = state.spawn_food(rules, slots::FIRST_FOOD + seat));
            }
        }
        state
    }

    fn place_snakes(&mut self, rules: &Rules) {
        let mut groups = self.starting_points(rules);
        for seat in 0..rules.snakes as u32 {
            // Taking at random, one by one, is a shuffle.
            let point = groups.iter_mut().find_map(|group| self.take(slots::POINT + seat, group));
            let point = point.expect("valid rules leave a point for each seat");
            self.snakes.push(Snake { body: vec![point; 3], health: FULL_HEALTH });
        }
    }

    /// Groups of points, of which one is used up before the next.
    fn starting_points(&self, rules: &Rules) -> Vec<Vec<Point>> {
        if !rules.has_fixed_start() {
            return vec![rules.even_cells().collect()];
        }
        let mut groups = fixed_points(rules).map(Vec::from);
        groups.rotate_left(below(self.draw(slots::COIN), 2) as usize);
        groups.into()
    }

    fn place_first_food(&mut self, rules: &Rules) {
        for seat in 0..rules.snakes {
            let mut cells = first_food_cells(rules, self.snakes[seat].body[0]);
            cells.retain(|cell| !self.food.contains(cell));
            self.food.extend(self.take(slots::FIRST_FOOD + seat as u32, &mut cells));
        }
        self.food.insert(rules.centre());
    }
}

/// The corner points and the side points of a board with a fixed start.
pub(in crate::arena) fn fixed_points(rules: &Rules) -> [[Point; 4]; 2] {
    let (low, middle, high) = (1, rules.centre().x, rules.width as i32 - 2);
    let corners = [(low, low), (high, low), (low, high), (high, high)];
    let sides = [(middle, high), (middle, low), (low, middle), (high, middle)];
    [corners, sides].map(|group| group.map(|(x, y)| Point::new(x, y)))
}

/// Where the first food of a snake on one of those points may lie, which is never the centre.
pub(in crate::arena) fn first_food_cells(rules: &Rules, head: Point) -> Vec<Point> {
    if !rules.has_first_food() {
        return Vec::new();
    }
    let (middle, last) = (rules.centre().x, rules.width as i32 - 1);
    let is_further =
        |food: i32, head: i32| head != middle && food.abs_diff(middle) > head.abs_diff(middle);
    let is_corner = |cell: &Point| cell.x % last == 0 && cell.y % last == 0;
    let diagonals = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
    let cells = diagonals.into_iter().map(|(x, y)| Point::new(head.x + x, head.y + y));
    let outward = cells.filter(|cell| is_further(cell.x, head.x) || is_further(cell.y, head.y));
    outward.filter(|cell| !is_corner(cell)).collect()
}
