//! The rules by name and kind. The flags and Python's keywords are made from this, so a new rule of
//! a known kind needs no code in either.

use super::{Cell, Food, Preset, Rules};
use crate::snake::game::Grid;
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
    Limit(&'a mut Option<u32>),
    Start(&'a mut Option<Cell>),
    Food(&'a mut Food),
    Levels(&'a mut Vec<Grid>),
}

impl<'a> Knob<'a> {
    pub(super) fn named(self, name: &'static str, help: &'static str) -> Setting<'a> {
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
