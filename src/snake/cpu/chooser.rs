//! Chooses the actions of a chunk's games under any policy.

use super::block::Block;
use super::clock::Clock;
use super::context::Context;
use super::single::Single;
use super::span::Span;
use super::step::Digits;
use crate::runtime::Result;
use crate::runtime::random::Key;
use crate::runtime::simd::{CHUNK, Digit, Set, Vectors, vectorized};
use crate::snake::game::{Cell, Direction};
use crate::snake::policy::{Closure, Policy};
use crate::snake::reference::View;

#[repr(C, align(64))]
pub(super) struct Chooser<'a, V: Vectors> {
    /// The halves of each game's key, which are kept because `random` draws at every step.
    lows: [u32; CHUNK],
    highs: [u32; CHUNK],
    pub actions: Digits<V>,
    policy: &'a Policy,
}

impl<'a, V: Vectors> Chooser<'a, V> {
    pub fn new(context: &Context<V>, policy: &'a Policy, chunk: &mut Span<V>) -> Self {
        let (lows, highs, actions) = ([0; CHUNK], [0; CHUNK], [Digit::of(0); CHUNK]);
        let mut chooser = Self { lows, highs, actions, policy };
        if let Policy::Random = policy {
            for slot in chunk.slots() {
                chooser.set_key(
                    slot,
                    context.key(chunk.index(slot), chunk.game(slot).header().episode),
                );
            }
        }
        chooser
    }

    #[inline(always)]
    pub fn set_key(&mut self, slot: usize, key: Key) {
        (self.lows[slot], self.highs[slot]) = (key.low, key.high);
    }

    /// Chooses for `games`, or for as many as a closure has time for, and returns those.
    pub fn choose(
        &mut self,
        context: &Context<V>,
        chunk: &mut Span<V>,
        games: Set,
        clock: &mut Clock,
    ) -> Result<Set> {
        let rules = &*context.setup.rules;
        let count = u32::from(rules.action_count());
        macro_rules! across_lanes {
            (|$block:ident, $slots:pat_param| $action:expr) => {
                vectorized!(context.simd => {
                    for stored in chunk.blocks() {
                        let number = stored.number;
                        if games.in_block::<V>(number) != 0 {
                            let ($block, $slots) = (Block::new(context, stored), number * V::LANES..(number + 1) * V::LANES);
                            $action.store(&mut self.actions, number);
                        }
                    }
                })
            };
        }
        match self.policy {
            Policy::Random => across_lanes!(|block, slots| {
                block.random_action(&self.lows[slots.clone()], &self.highs[slots], count)
            }),
            Policy::Greedy => across_lanes!(|block, _| block.greedy_action(count)),
            Policy::Cycle | Policy::Shortcut => {
                let tour = self.policy.tour(rules);
                across_lanes!(|block, _| block.tour_action(tour, count));
            }
            Policy::Rust(closure) => {
                let mut highest = 0;
                let asked = games.visit_until(|slot| {
                    let action = ask(closure, context, chunk.index(slot), &chunk.game(slot));
                    (self.actions[slot], highest) = (action.into(), highest.max(action.into()));
                    clock.tick(1)
                });
                return if highest < count {
                    Ok(asked)
                } else {
                    Err(Policy::out_of_range(rules, highest))
                };
            }
            Policy::Planner => unreachable!("the planner plays whole games, not lanes"),
            Policy::Wgsl(_) => unreachable!("a batch gives shaders only to the gpu backend"),
        }
        Ok(games)
    }
}

fn ask<V: Vectors>(
    closure: &Closure,
    context: &Context<V>,
    index: usize,
    single: &Single<V>,
) -> u8 {
    let (rules, game) = (&*context.setup.rules, single.header());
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
        is_wall: &|cell| single.is_wall(rules.index(cell)),
        key: context.key(index, game.episode),
        draws: 0.into(),
    })
}
