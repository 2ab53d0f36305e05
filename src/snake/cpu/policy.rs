//! The built-in policies, across lanes: the twin of `shaders/snake/policies/`.

use super::block::{Block, Cells};
use crate::runtime::random::{GOLDEN, STIR};
use crate::runtime::simd::{Lanes, Mask, Parts, Vectors, Wide};
use crate::snake::reference::Tour;

/// The first action of the lowest cost so far.
struct Cheapest<V: Vectors> {
    action: Lanes<V>,
    cost: Lanes<V>,
}

impl<V: Vectors> Cheapest<V> {
    #[inline(always)]
    fn new(simd: V) -> Self {
        Self { action: Lanes::all(simd, 0), cost: Lanes::all(simd, u32::MAX) }
    }

    #[inline(always)]
    fn offer(&mut self, action: u32, cost: Lanes<V>, is_ruled_out: Mask<V>) {
        let cost = cost.but(is_ruled_out, u32::MAX).min(self.cost);
        (self.action, self.cost) = (self.action.but(!cost.is(self.cost), action), cost);
    }
}

impl<V: Vectors> Block<'_, V> {
    /// The twin of `Key::draw` for slot 0, and of `below` for a count under 2¹⁶. `lows` and `highs`
    /// are the halves of the games' keys.
    #[inline(always)]
    pub fn random_action(&self, lows: &[u32], highs: &[u32], count: u32) -> Lanes<V> {
        let wide = Wide(self.simd.token());
        let mut parts = Parts::of(self.digits(Self::AT.steps));
        for (part, steps) in parts.0.iter_mut().enumerate().take(V::DIGITS) {
            let x = Lanes::load(wide, lows, part) + *steps * GOLDEN;
            let x = (x ^ x >> 16) * STIR[0] + Lanes::load(wide, highs, part);
            let x = (x ^ x >> 15) * STIR[1];
            let x = x ^ x >> 16;
            *steps = ((x >> 16) * count + (((x & 0xffff) * count) >> 16)) >> 16;
        }
        parts.to_lanes()
    }

    #[inline(always)]
    pub fn greedy_action(&self, count: u32) -> Lanes<V> {
        let mut cheapest = Cheapest::new(self.simd);
        for action in 0..count {
            let (cells, kills) = self.probe(self.direction(self.all(action)));
            let distance = self.apart(cells.row, self.food().row, self.constants.height)
                + self.apart(cells.column, self.food().column, self.constants.width);
            cheapest.offer(action, distance.only(!self.lacks_food()), kills);
        }
        cheapest.action
    }

    #[inline(always)]
    fn apart(&self, a: Lanes<V>, b: Lanes<V>, side: u32) -> Lanes<V> {
        let direct = (a - b).min(b - a);
        if self.constants.wraps() { direct.min(self.all(side) - direct) } else { direct }
    }

    #[inline(always)]
    pub fn tour_action(&self, tour: Tour, count: u32) -> Lanes<V> {
        let (zero, is_short) = (self.all(0), self.behind().is_below(2));
        let origin = self.station(tour, self.head());
        let (neck, is_walled) = self.neighbor(self.head(), self.heading() ^ 2);
        let neck = self.onward(origin, self.station(tour, neck)).only(!is_walled);
        let tail = self.onward(origin, self.station(tour, self.tail()));
        let backward = neck.is_below(tail.but(is_short, self.onward(neck, zero)));

        let mut longest = self.all(1);
        if tour.cut_below > 0 {
            let food = self.ahead(origin, self.station(tour, self.food_or_head()), backward);
            let room = self.ahead(zero, tail, backward).max(tour.margin + 1) - (tour.margin + 1);
            let cuts = self.behind().is_below(tour.cut_below - 1) & !is_short & !self.lacks_food();
            let pays = (self.behind() + 1).is_below(food.saturating_add(tour.leeway));
            longest = longest.max(food.min(room).only(cuts & pays));
        }
        let mut cheapest = Cheapest::new(self.simd);
        for action in 0..count {
            let direction = self.direction(self.all(action));
            let (cells, hits_wall) = self.neighbor(self.head(), direction);
            let stride = self.ahead(origin, self.station(tour, cells), backward);
            let is_out = hits_wall | longest.is_below(stride) | self.reverses(direction);
            // The longest stride is the cheapest, and one of 0 is as bad as any that is ruled out.
            cheapest.offer(action, stride ^ u32::MAX, is_out);
        }
        cheapest.action
    }

    /// How far a cell is along the cycle.
    #[inline(always)]
    fn station(&self, tour: Tour, cells: Cells<V>) -> Lanes<V> {
        let (row, column, width) = match tour.transposed {
            false => (cells.row, cells.column, self.constants.width),
            true => (cells.column, cells.row, self.constants.height),
        };
        let swept = row.times(width - 1) + column.but(row.has(1), self.all(width) - column);
        swept.but(column.is(0), self.onward(row, self.all(0)))
    }

    #[inline(always)]
    fn onward(&self, from: Lanes<V>, to: Lanes<V>) -> Lanes<V> {
        to - from + self.all(self.constants.area()).only(to.is_below(from))
    }

    #[inline(always)]
    fn ahead(&self, from: Lanes<V>, to: Lanes<V>, backward: Mask<V>) -> Lanes<V> {
        let flip = self.all(u32::MAX).only(backward);
        self.onward(from ^ flip, to ^ flip)
    }
}
