//! The policies, across lanes: the twin of `shaders/policies/`.

use super::block::{Block, Cells};
use super::brief::Brief;
use super::single::Single;
use super::span::Span;
use crate::game::{Cell, Direction};
use crate::lanes::chunk::{CHUNK, Numbers, Set, by_slot};
use crate::lanes::*;
use crate::policy::{Closure, Policy};
use crate::random::{GOLDEN, Key, STIR};
use crate::reference::{Tour, View};
use bytemuck::Zeroable;

/// Chooses the actions of a chunk's games.
pub(super) struct Chooser<'a> {
    policy: &'a Policy,
    tour: Tour,
    /// The halves of each game's key, which are kept because `random` draws at every step.
    lows: Numbers,
    highs: Numbers,
}

impl<'a> Chooser<'a> {
    pub fn new(brief: &Brief, policy: &'a Policy, chunk: &mut Span) -> Self {
        let (tour, zeros) = (policy.tour(&brief.setup.rules), Numbers::zeroed());
        let mut chooser = Self { policy, tour, lows: zeros, highs: zeros };
        if let Policy::Random = policy {
            for (slot, index) in chunk.range.clone().enumerate() {
                chooser.set_key(slot, brief.key(index, chunk.game(slot).header().episode));
            }
        }
        chooser
    }

    #[inline(always)]
    pub fn set_key(&mut self, slot: usize, key: Key) {
        by_slot(&mut self.lows)[slot % CHUNK] = key.low;
        by_slot(&mut self.highs)[slot % CHUNK] = key.high;
    }

    /// Writes an action for each of the `moving` games, or returns one that is out of range.
    pub fn choose(
        &self,
        brief: &Brief,
        chunk: &mut Span,
        moving: Set,
        actions: &mut Numbers,
    ) -> Result<(), u32> {
        let count = u32::from(brief.setup.rules.action_count());
        macro_rules! across_lanes {
            (|$block:ident, $number:pat_param| $action:expr) => {
                vectorized!(brief.level, simd, chunk => {
                    for (stored, line) in chunk.blocks().zip(actions) {
                        if moving.in_block(stored.number) != 0 {
                            let $block = Block::load(simd, brief, stored.header, stored.board);
                            let $number = stored.number;
                            line.store($action);
                        }
                    }
                })
            };
        }
        match self.policy {
            Policy::Random => across_lanes!(|block, number| {
                block.random_action(&self.lows[number], &self.highs[number], count)
            }),
            Policy::Greedy => across_lanes!(|block, _| block.greedy_action(count)),
            Policy::Rust(closure) => {
                let mut highest = 0;
                moving.for_each(|slot| {
                    let action = ask(closure, brief, &chunk.game(slot)).into();
                    by_slot(actions)[slot] = action;
                    highest = highest.max(action);
                });
                return if highest < count { Ok(()) } else { Err(highest) };
            }
            Policy::Cycle | Policy::Shortcut => {
                across_lanes!(|block, _| block.tour_action(self.tour, count))
            }
            Policy::Wgsl(_) => unreachable!("a batch gives shaders only to the gpu backend"),
        }
        Ok(())
    }
}

/// The action of lowest cost so far, with the cost in the bits above it.
struct Cheapest<S: Simd>(Lanes<S>);

impl<S: Simd> Cheapest<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self(Lanes::splat(simd, !3))
    }

    #[inline(always)]
    fn offer(&mut self, action: u32, cost: Lanes<S>, is_ruled_out: Mask<S>) {
        self.0 = self.0.min(cost << 2 | action | is_ruled_out.to_vector().cast_unsigned());
    }

    #[inline(always)]
    fn action(self) -> Lanes<S> {
        self.0 & 3
    }
}

impl<S: Simd> Block<'_, S> {
    /// The twin of `Key::draw` for slot 0, and of `below` for a count under 2¹⁶.
    #[inline(always)]
    fn random_action(&self, low: &Line, high: &Line, count: u32) -> Lanes<S> {
        let mut x = low.load(self.simd) + self.game.steps * GOLDEN;
        x = (x ^ x >> 16) * STIR[0] + high.load(self.simd);
        x = (x ^ x >> 15) * STIR[1];
        x ^= x >> 16;
        ((x >> 16) * count + (((x & 0xffff) * count) >> 16)) >> 16
    }

    #[inline(always)]
    fn greedy_action(&self, count: u32) -> Lanes<S> {
        let mut cheapest = Cheapest::new(self.simd);
        for action in 0..count {
            let (cells, kills) = self.probe(self.direction(self.all(action)));
            let distance = self.apart(cells.row, self.game.food_row, self.terms.height)
                + self.apart(cells.column, self.game.food_column, self.terms.width);
            cheapest.offer(action, distance.only(!self.lacks_food()), kills);
        }
        cheapest.action()
    }

    #[inline(always)]
    fn apart(&self, a: Lanes<S>, b: Lanes<S>, side: u32) -> Lanes<S> {
        let direct = (a - b).min(b - a);
        direct.min((self.all(side) - direct) | self.terms.walls)
    }

    #[inline(always)]
    fn tour_action(&self, tour: Tour, count: u32) -> Lanes<S> {
        let (area, length) = (self.all(self.terms.area()), self.game.length);
        let origin = self.station(tour, self.head());
        let (neck, is_walled) = self.neighbor(self.head(), self.game.heading ^ 2);
        let neck = self.onward(origin, self.station(tour, neck)).only(!is_walled);
        let tail = self.onward(origin, self.station(tour, self.tail()));
        let backward =
            neck.is_below(length.is_below(3).select(self.onward(neck, self.all(0)), tail));

        let mut longest = self.all(1);
        if tour.cut_below > 0 {
            let food = self.ahead(origin, self.station(tour, self.food()), backward);
            let room =
                self.ahead(self.all(0), tail, backward).max(tour.margin + 1) - (tour.margin + 1);
            let cuts = length.is_below(tour.cut_below) & !length.is_below(3) & !self.lacks_food();
            let pays = length.is_below(food + tour.leeway);
            longest = longest.max(food.min(room).only(cuts & pays));
        }
        let mut cheapest = Cheapest::new(self.simd);
        for action in 0..count {
            let direction = self.direction(self.all(action));
            let (cells, hits_wall) = self.neighbor(self.head(), direction);
            let stride = self.ahead(origin, self.station(tour, cells), backward);
            let is_out =
                hits_wall | stride.is(0) | longest.is_below(stride) | self.turns_by(direction, 2);
            cheapest.offer(action, area - stride, is_out);
        }
        cheapest.action()
    }

    /// How far a cell is along the cycle.
    #[inline(always)]
    fn station(&self, tour: Tour, cells: Cells<S>) -> Lanes<S> {
        let (row, column, width) = match tour.transposed {
            false => (cells.row, cells.column, self.terms.width),
            true => (cells.column, cells.row, self.terms.height),
        };
        let swept = row * (width - 1) + (row & 1).is(0).select(column, self.all(width) - column);
        column.is(0).select(self.onward(row, self.all(0)), swept)
    }

    #[inline(always)]
    fn onward(&self, from: Lanes<S>, to: Lanes<S>) -> Lanes<S> {
        (to - from).min(to - from + self.terms.area())
    }

    #[inline(always)]
    fn ahead(&self, from: Lanes<S>, to: Lanes<S>, backward: Mask<S>) -> Lanes<S> {
        let flip = backward.to_vector().cast_unsigned();
        self.onward(from ^ flip, to ^ flip)
    }
}

fn ask(closure: &Closure, brief: &Brief, single: &Single) -> u8 {
    let (rules, index, game) = (&*brief.setup.rules, single.index, single.header());
    let head = Cell::new(game.head_row, game.head_column);
    closure.0(&View {
        rules,
        index,
        head,
        tail: Cell::new(game.tail_row, game.tail_column),
        heading: Direction::from_bits(game.heading),
        food: Some(Cell::new(game.food_row, game.food_column)).filter(|&cell| rules.contains(cell)),
        length: game.length,
        steps: game.steps,
        owes_growth: game.owes_growth != 0,
        is_body: &|cell| cell == head || single.code(rules.index(cell)) != 0,
        key: brief.key(index, game.episode),
        draws: 0.into(),
    })
}
