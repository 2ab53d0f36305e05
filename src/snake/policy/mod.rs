//! Strategies that choose actions where the games are, with no trip to the caller.

mod shader;

pub use shader::Shader;

use crate::runtime::{Error, Result};
use crate::snake::game::{Actions, Edges, Rules};
use crate::snake::reference;
use crate::snake::reference::{Planner, Snake, Tour, View};
use std::sync::Arc;
use strum::IntoEnumIterator;

/// Chooses an action for every game at every step of a [`run`](crate::Batch::run).
///
/// The built-in policies give the same games wherever they run, and parse from their names.
#[derive(Clone, Debug, strum::EnumIter)]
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
    #[strum(disabled)]
    Wgsl(Shader),
    /// Your own closure, on the `cpu` and `reference` backends. See [`Policy::from_fn`].
    #[strum(disabled)]
    Rust(Closure),
    /// Searches for a quick way to each food that leaves the snake a way on. It fills the board in
    /// the fewest steps, and can take over any game. It runs on the `cpu` and `reference` backends.
    Planner,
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
        let tours = matches!(self, Self::Cycle | Self::Shortcut);
        if tours && rules.has_levels() {
            return Err(Error::Policy(format!(
                "`{self}` follows a cycle through every cell, so it cannot play on levels: use \
                 `planner` or `greedy`"
            )));
        }
        if tours && !has_cycle(rules) {
            return Err(Error::Policy(format!(
                "a {width}x{height} board with walls has no cycle through every cell, which \
                 `{self}` needs: use an even side and no side of 1, or wrapping edges"
            )));
        }
        Ok(())
    }

    /// The limit on hunger that a run needs if this policy could play one episode for ever.
    pub(crate) fn max_hunger(&self, rules: &Rules) -> Option<u32> {
        let ends_by_chance = matches!(self, Self::Random) && rules.food.is_random();
        let is_limited = rules.max_steps.or(rules.max_hunger).is_some();
        (!ends_by_chance && !is_limited).then(|| rules.default_hunger())
    }

    /// The built-in policies that every backend has.
    pub(crate) fn portable() -> impl Iterator<Item = Self> {
        Self::iter().filter(|policy| !matches!(policy, Self::Planner))
    }

    /// The policy that plays for this one. Only the planner has a stand-in, on large boards.
    pub(crate) fn stand_in(&self, rules: &Rules) -> &Self {
        match self {
            Self::Planner
                if rules.area() > Planner::MOST_CELLS
                    && has_cycle(rules)
                    && !rules.has_levels() =>
            {
                &Self::Shortcut
            }
            Self::Planner if rules.area() > Planner::MOST_CELLS => &Self::Greedy,
            policy => policy,
        }
    }

    /// Tells the action that this policy takes in any game, by the specification.
    pub(crate) fn player<'a>(&'a self, rules: &'a Rules) -> impl FnMut(&Snake) -> u8 + 'a {
        let (policy, mut planner) = (self.stand_in(rules), None);
        move |snake| {
            snake.view(rules, |view| match policy {
                Self::Random => reference::random(view),
                Self::Greedy => reference::greedy(view),
                Self::Cycle | Self::Shortcut => reference::follow(view, policy.tour(rules)),
                Self::Planner => {
                    let planner = planner.get_or_insert_with(|| Planner::new(rules));
                    planner.take_over(&snake.game);
                    planner.choose(&snake.game, view)
                }
                Self::Rust(closure) => closure.0(view),
                Self::Wgsl(_) => unreachable!("a batch gives shaders only to the gpu backend"),
            })
        }
    }

    pub(crate) fn tour(&self, rules: &Rules) -> Tour {
        Tour::new(rules, matches!(self, Self::Shortcut))
    }

    pub(crate) fn out_of_range(rules: &Rules, action: u32) -> Error {
        Error::Policy(format!(
            "the policy chose action {action}, but {} actions are 0 to {}",
            rules.actions,
            rules.action_count() - 1
        ))
    }
}

fn has_cycle(rules: &Rules) -> bool {
    rules.edges == Edges::Wrap
        || (rules.width.min(rules.height) > 1 && rules.area().is_multiple_of(2))
        || (rules.area() == 2 && rules.actions == Actions::Absolute)
}

impl std::fmt::Display for Policy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Cycle => "cycle",
            Self::Shortcut => "shortcut",
            Self::Planner => "planner",
            Self::Wgsl(shader) => &shader.name,
            Self::Rust(_) => "a closure",
        })
    }
}

impl std::str::FromStr for Policy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::iter().find(|policy| policy.to_string().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Vec::from_iter(Self::iter().map(|policy| policy.to_string())).join(", ");
            Error::Policy(format!("there is no policy `{name}`: use {names} or a WGSL file"))
        })
    }
}
