//! What the kernels know of a batch, worked out once.

use crate::engine::Setup;
use crate::game::{Actions, Cell, Edges, Reverse, Rules, Tail};
use crate::packed::start_tail_offset;
use crate::random::Key;
use fearless_simd::Level;

pub(super) struct Brief {
    pub setup: Setup,
    pub level: Level,
    pub terms: Terms,
    /// The top left of the cells on which the head may start, and their rows and columns.
    pub start_corner: Cell,
    pub start_span: Cell,
    pub start_tail_offset: Cell,
}

/// The rules as numbers to compute with, so that a move has no branch.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub width: u32,
    pub height: u32,
    /// All ones if the rule holds, or else 0.
    pub walls: u32,
    pub relative: u32,
    pub tail_blocks: u32,
    /// What a direction differs by from a heading that it reverses, if the rule holds, or else a
    /// number that no two directions differ by.
    pub reverse_ignored: u32,
    pub reverse_fatal: u32,
    /// 1 if the rules count steps without food, or else 0.
    pub hunger_per_step: u32,
    /// Each is out of reach if the rules have no such end.
    pub max_hunger: u32,
    pub max_steps: u32,
    pub winning_length: u32,
}

impl Brief {
    pub fn new(setup: Setup, level: Level) -> Self {
        let rules = &*setup.rules;
        let (rows, columns) = rules.start_region();
        Self {
            level,
            terms: Terms::new(rules),
            start_corner: Cell::new(rows.start, columns.start),
            start_span: Cell::new(rows.len() as u32, columns.len() as u32),
            start_tail_offset: start_tail_offset(rules),
            setup,
        }
    }

    #[inline(always)]
    pub fn key(&self, index: usize, episode: u32) -> Key {
        Key::new(self.setup.streams.get(index), episode)
    }
}

impl Terms {
    fn new(rules: &Rules) -> Self {
        let Rules {
            width,
            height,
            edges,
            actions,
            tail,
            reverse,
            ref food,
            max_hunger,
            max_steps: _,
            start: _,
            heading: _,
            length: _,
        } = *rules;
        let ones = |holds: bool| if holds { u32::MAX } else { 0 };
        let reverse = |rule| if reverse == rule { 2 } else { 4 };
        Self {
            width,
            height,
            walls: ones(edges == Edges::Walls),
            relative: ones(actions == Actions::Relative),
            tail_blocks: ones(tail == Tail::Blocks),
            reverse_ignored: reverse(Reverse::Ignore),
            reverse_fatal: reverse(Reverse::Fatal),
            hunger_per_step: max_hunger.is_some().into(),
            max_hunger: max_hunger.unwrap_or(u32::MAX),
            max_steps: rules.step_limit(),
            winning_length: if food.is_random() { rules.area() } else { 0 },
        }
    }

    #[inline(always)]
    pub fn wraps(&self) -> bool {
        self.walls == 0
    }

    #[inline(always)]
    pub fn area(&self) -> u32 {
        self.width * self.height
    }
}
