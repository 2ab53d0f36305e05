//! Strategies that choose actions where the games are, with no trip to the caller.

mod shader;
mod view;

pub use shader::Shader;
pub use view::View;

use crate::{Actions, Edges, Error, Result, Rules, Tail};
use std::sync::Arc;

/// Chooses an action for every game at every step of a [`run`](crate::Batch::run).
///
/// The built-in policies give the same games on every backend, and parse from their names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Policy {
    /// Any action, with equal chance.
    Random,
    /// The safe move that ends nearest to the food.
    Greedy,
    /// Follows a fixed cycle through every cell, and so wins. The exception is a snake that starts
    /// across the cycle with a tail that blocks.
    Cycle,
    /// Follows the cycle, but cuts across it where that is safe.
    Shortcut,
    /// Your own WGSL function, on the `gpu` backend.
    Wgsl(Shader),
    /// Your own closure, on the `cpu` and `reference` backends. See [`Policy::from_fn`].
    Rust(Closure),
}

/// The closure of a [`Policy::Rust`].
#[derive(Clone)]
pub struct Closure(pub(crate) Arc<dyn Fn(&View) -> u8 + Send + Sync>);

impl std::fmt::Debug for Closure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Closure")
    }
}

impl Policy {
    /// A policy that calls `choose` for each game and step, from several threads.
    ///
    /// ```
    /// use viperpit::Policy;
    ///
    /// let first_safe_action =
    ///     Policy::from_fn(|view| (0..4).find(|&action| view.survives(action)).unwrap_or(0));
    /// ```
    pub fn from_fn(choose: impl Fn(&View) -> u8 + Send + Sync + 'static) -> Self {
        Self::Rust(Closure(Arc::new(choose)))
    }

    /// Checks that this policy can play under `rules`. A run does this too.
    pub fn validate(&self, rules: &Rules) -> Result<()> {
        let Rules { width, height, .. } = *rules;
        let has_cycle = rules.edges == Edges::Wrap
            || (width.min(height) > 1 && rules.area().is_multiple_of(2))
            || (rules.area() == 2 && rules.actions == Actions::Absolute);
        if matches!(self, Self::Cycle | Self::Shortcut) && !has_cycle {
            return Err(Error::Policy(format!(
                "a {width}x{height} board with walls has no cycle through every cell, which \
                 `{self}` needs: use an even side and no side of 1, or wrapping edges"
            )));
        }
        Ok(())
    }

    pub(crate) fn out_of_range(rules: &Rules, action: u32) -> Error {
        Error::Policy(format!(
            "the policy chose action {action}, but {} actions are 0 to {}",
            rules.actions,
            rules.action_count() - 1
        ))
    }
}

impl std::fmt::Display for Policy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Cycle => "cycle",
            Self::Shortcut => "shortcut",
            Self::Wgsl(shader) => &shader.name,
            Self::Rust(_) => "a closure",
        })
    }
}

impl std::str::FromStr for Policy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        [Self::Random, Self::Greedy, Self::Cycle, Self::Shortcut]
            .into_iter()
            .find(|policy| policy.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                Error::Policy(format!(
                    "there is no policy `{name}`: use random, greedy, cycle, shortcut or a \
                     WGSL file"
                ))
            })
    }
}

/// The shape of the cycle and the limits on cutting across it, the same for every backend.
///
/// The cycle sweeps the rows to and fro, and returns along column 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tour {
    /// Rows and columns swap roles, because walls need an even number of sweeps.
    pub transposed: bool,
    /// Only a snake shorter than this cuts across.
    pub cut_below: u32,
    /// It does so only while the food is further ahead than its length less this. The gaps that
    /// a cut leaves cost more the longer the snake is, so the cut has to save more.
    pub leeway: u32,
    /// A cut leaves the tail more than this many cells ahead of the head.
    pub margin: u32,
}

impl Tour {
    pub fn new(rules: &Rules, policy: &Policy) -> Self {
        let area = rules.area();
        // A cut leaves gaps in the body, and the head meets the tail if it eats on every free cell
        // ahead before they close. That is harmless if the tail vacates. If it blocks, it must take
        // `margin` such meals in quick succession: a chance below 10⁻¹⁴ with one random food.
        let (margin, is_safe) = match rules.tail {
            Tail::Vacates => (1, rules.food.is_random()),
            Tail::Blocks => {
                (if area < 500 { 32 } else { 10 }, rules.food == crate::Food::Random(1))
            }
        };
        let cuts = is_safe && matches!(policy, Policy::Shortcut);
        Self {
            transposed: rules.edges == Edges::Walls && rules.height % 2 == 1,
            cut_below: if cuts { area / 5 * 3 } else { 0 },
            leeway: area / 4,
            margin,
        }
    }
}
