//! What the kernels know of a batch, worked out once.

use crate::runtime::random::Key;
use crate::snake::engine::Setup;
use crate::snake::game::{Actions, Cell, Edges, Reverse, Rules, Tail};
use crate::snake::packed::{LevelTable, start_tail_offset};

pub(super) struct Context<V> {
    pub simd: V,
    pub setup: Setup,
    pub constants: Constants,
    pub levels: LevelTable,
}

/// The rules as the kernels use them. A branch on one costs little, since a whole block shares it.
#[derive(Clone, Copy)]
pub(super) struct Constants {
    pub width: u32,
    pub height: u32,
    /// Of two, which makes wrapping cheap.
    pub sides_are_powers: bool,
    pub edges: Edges,
    pub actions: Actions,
    pub tail: Tail,
    pub reverse: Reverse,
    pub max_hunger: Option<u32>,
    pub max_steps: u32,
    pub winning_length: Option<u32>,
    /// The top left of the cells on which the head may start, and their rows and columns.
    pub start_corner: Cell,
    pub start_span: Cell,
    pub start_tail_offset: Cell,
}

impl<V> Context<V> {
    #[inline(always)]
    pub fn key(&self, index: usize, episode: u32) -> Key {
        Key::new(self.setup.streams.get(index), episode)
    }
}

impl Constants {
    pub fn new(rules: &Rules) -> Self {
        let Rules {
            width,
            height,
            edges,
            actions,
            tail,
            reverse,
            ref food,
            max_hunger,
            // The rules' own methods read these.
            max_steps: _,
            start: _,
            heading: _,
            length: _,
            levels: _,
        } = *rules;
        let (start_rows, start_columns) = rules.start_region();
        Self {
            width,
            height,
            sides_are_powers: width.is_power_of_two() && height.is_power_of_two(),
            edges,
            actions,
            tail,
            reverse,
            max_hunger,
            max_steps: rules.step_limit(),
            winning_length: food.is_random().then(|| rules.area()),
            start_corner: Cell::new(start_rows.start, start_columns.start),
            start_span: Cell::new(start_rows.len() as u32, start_columns.len() as u32),
            start_tail_offset: start_tail_offset(rules),
        }
    }

    #[inline(always)]
    pub fn wraps(&self) -> bool {
        match self.edges {
            Edges::Walls => false,
            Edges::Wrap => true,
        }
    }

    #[inline(always)]
    pub fn area(&self) -> u32 {
        self.width * self.height
    }
}
