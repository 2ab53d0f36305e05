//! Both games' rules by name and kind. The flags and Python's keywords are made from this, so a new
//! rule of a known kind needs no code in either.

use crate::arena::{self, Mode};
use crate::snake::game::{Cell, Food, Grid, Preset, Rules};
use std::fmt::Display;
use std::str::FromStr;

/// One rule, open to be read or changed.
pub(crate) struct Setting<'a> {
    /// Python's keyword and, with hyphens, the flag.
    pub name: &'static str,
    pub help: &'static str,
    pub knob: Knob<'a>,
}

/// A rule's value, by the way in which users write it.
pub(crate) enum Knob<'a> {
    /// The width and the height.
    Size(&'a mut u32, &'a mut u32),
    Choice(&'a mut dyn Choice),
    Count(&'a mut u32),
    Integer(&'a mut i32),
    Switch(&'a mut bool),
    Limit(&'a mut Option<u32>),
    Start(&'a mut Option<Cell>),
    Food(&'a mut Food),
    Levels(&'a mut Vec<Grid>),
}

impl<'a> Knob<'a> {
    fn named(self, name: &'static str, help: &'static str) -> Setting<'a> {
        Setting { name, help, knob: self }
    }
}

/// An option whose values have names.
pub(crate) trait Choice: Display {
    fn names(&self) -> Vec<String>;

    /// Takes the value of this name, if there is one.
    fn choose(&mut self, name: &str) -> Option<()>;
}

impl<T: strum::VariantArray + Display + FromStr> Choice for T {
    fn names(&self) -> Vec<String> {
        T::VARIANTS.iter().map(T::to_string).collect()
    }

    fn choose(&mut self, name: &str) -> Option<()> {
        name.parse().ok().map(|value| *self = value)
    }
}

impl Rules {
    /// Every rule, as the flags and Python's keywords offer it.
    pub(crate) fn settings(&mut self) -> Vec<Setting<'_>> {
        use Knob::{Choice, Count, Food, Levels, Limit, Size, Start};
        #[rustfmt::skip]
        let Self {
            width, height, edges, actions, tail, reverse, start, heading, length, food, max_steps,
            max_hunger, levels,
        } = self;
        vec![
            Size(width, height).named("size", "The board, as width x height: 5x3 has 3 rows"),
            Choice(edges).named("edges", "Whether an edge kills or leads to the other side"),
            Choice(actions).named("actions", "Whether actions are directions or turns"),
            Choice(tail).named("tail", "Whether the tail's cell is safe to enter"),
            Choice(reverse).named("reverse", "What turning round does"),
            Start(start).named("start", "The head's first cell, or `random`"),
            Choice(heading).named("heading", "The first heading"),
            Count(length).named("length", "The first length"),
            Food(food).named("food", "A number of random foods, or cells such as '[[1,2],[0,1]]'"),
            Limit(max_steps).named("max_steps", "Truncate an episode after this many steps"),
            Limit(max_hunger).named("max_hunger", "Truncate after this many steps without food"),
            Levels(levels).named("levels", "Grids to start episodes on, in which -2 is a wall"),
        ]
    }

    /// These rules or a preset's, after `change` has been offered each. They are not yet validated.
    ///
    /// The levels stay, and so does a limit unless the preset has one of its own. Levels give the
    /// board their size, unless the change `is_sized`.
    pub(crate) fn changed<E>(
        mut self,
        preset: Option<Preset>,
        is_sized: bool,
        mut change: impl FnMut(Setting) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut rules = preset.map_or_else(|| self.clone(), Self::from);
        rules.levels = std::mem::take(&mut self.levels);
        for (mut new, old) in rules.settings().into_iter().zip(self.settings()) {
            if let (Knob::Limit(new), Knob::Limit(old)) = (&mut new.knob, old.knob) {
                **new = new.or(*old);
            }
            change(new)?;
        }
        let levels = std::mem::take(&mut rules.levels);
        Ok(if is_sized { Self { levels, ..rules } } else { rules.with_levels(levels) })
    }
}

/// The maps that an arena's options can name, as Battlesnake does.
#[derive(Clone, Copy, PartialEq, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
enum Map {
    Standard,
    Royale,
    #[strum(to_string = "snail_mode", serialize = "snail-mode")]
    SnailMode,
}

/// An arena's rules in a mode, after `change` has been offered each. They are not yet validated.
pub(crate) fn arena_rules<E>(
    mode: Mode,
    change: impl FnMut(Setting) -> Result<(), E>,
) -> Result<arena::Rules, E> {
    use Knob::{Choice, Count, Integer, Limit, Size, Switch};
    let mut rules = arena::Rules::new(mode);
    let (mut snakes, mut map) = (rules.snakes as u32, Map::Standard);
    #[rustfmt::skip]
    let arena::Rules {
        width, height, snakes: _, solo, wrapped, constrictor, royale, snail, food_spawn_chance,
        minimum_food, hazard_damage, shrink_every, max_turns,
    } = &mut rules;
    let settings = [
        Count(&mut snakes).named("snakes", "Snakes in a game, 1 to 8 [default: 4, or 1 in solo]"),
        Size(width, height).named("size", "A side, or width x height, up to 25 [default: 11]"),
        Choice(&mut map)
            .named("map", "Under any mode, royale shrinks and snail_mode leaves trails"),
        Count(food_spawn_chance).named(
            "food_spawn_chance",
            "Food comes up on a turn with a chance of one less than this in 100 [default: 15]",
        ),
        Count(minimum_food).named("minimum_food", "Food is topped up to this many [default: 1]"),
        Integer(hazard_damage).named(
            "hazard_damage",
            "The health that a hazard takes, or gives if it is negative [default: 14]",
        ),
        Count(shrink_every).named(
            "shrink_every",
            "The turns from one shrinking in royale to the next [default: 25]",
        ),
        Limit(max_turns).named("max_turns", "Truncate a game at this turn"),
        Switch(solo).named("solo", "Play on until no snake is left"),
        Switch(wrapped).named("wrapped", "Join opposite edges"),
        Switch(constrictor).named("constrictor", "Grow on every turn"),
        Switch(royale).named("royale", "Shrink the safe rectangle"),
        Switch(snail).named("snail", "Leave trails of hazards"),
    ];
    settings.into_iter().try_for_each(change)?;
    Ok(arena::Rules {
        snakes: snakes as usize,
        royale: rules.royale || map == Map::Royale,
        snail: rules.snail || map == Map::SnailMode,
        ..rules
    })
}

/// The rules of a match. Unless they `have_snakes` of their own, each player has a seat, or in
/// `solo` a game to itself.
pub(crate) fn seated(rules: arena::Rules, have_snakes: bool, players: usize) -> arena::Rules {
    let snakes = if have_snakes || rules.solo { rules.snakes } else { players };
    rules.with_snakes(snakes)
}
