//! Reads keyword arguments, which have the names and values of the command's flags.

use super::arrays::Object;
use super::levels::levels;
use crate::arena::{self, Mode};
use crate::formats::snapshot::Snapshot;
use crate::runtime::{self, Backend, Place, Restart, Result, Tuning};
use crate::settings::{Choice, Knob, Setting, arena_rules};
use crate::snake::batch::{Batch, Builder};
use crate::snake::engine::Length;
use crate::snake::game::{Cell, Food, Rules};
use crate::snake::policy::Policy;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};
use std::fmt::Display;
use std::io::{Read, Seek};

/// Keyword arguments. Whichever are not asked for are refused by [`finish`](Self::finish).
pub struct Options<'py> {
    given: Bound<'py, PyDict>,
    known: Vec<&'static str>,
}

impl<'py> Options<'py> {
    pub fn new(given: Bound<'py, PyDict>) -> Self {
        Self { given, known: Vec::new() }
    }

    /// The option's value, unless it is missing or `None`.
    pub fn get<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&str, &Object<'py>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        self.known.push(name);
        let value = self.given.get_item(name)?.filter(|value| !value.is_none());
        value.map(|value| read(name, &value)).transpose()
    }

    pub fn finish(self) -> PyResult<()> {
        let mut names = self.given.keys().into_iter().map(|name| name.to_string());
        match names.find(|name| !self.known.contains(&name.as_str())) {
            None => Ok(()),
            // TorchRL tries again without a keyword only if it finds Python's own words here.
            Some(name) => Err(PyTypeError::new_err(format!(
                "got an unexpected keyword argument '{name}': a batch has no option `{name}`, \
                 only {}",
                self.known.join(", ")
            ))),
        }
    }

    /// The batch that all the options describe.
    pub fn builder(mut self) -> PyResult<Builder> {
        let rules = self.rules()?;
        self.builder_under(rules)
    }

    /// The games that all the other options describe.
    pub fn builder_under<R>(mut self, rules: R) -> PyResult<runtime::Builder<R>> {
        let builder = runtime::Builder {
            games: self.get("games", whole)?,
            seed: self.get("seed", whole)?,
            first_game: self.get("first_game", whole)?.unwrap_or(0),
            restart: self.get("restart", named)?.unwrap_or(Restart::SameStep),
            place: self.place()?,
            rules,
        };
        self.finish().map(|()| builder)
    }

    /// The place that all the other options describe.
    pub fn only_place(mut self) -> PyResult<Place> {
        let place = self.place()?;
        self.finish().map(|()| place)
    }

    /// The games of a snapshot, at the place that all the options describe.
    pub fn load<R: Read + Seek>(
        self,
        open: impl FnOnce() -> Result<Snapshot<R>> + Send,
    ) -> PyResult<Batch> {
        let (py, place) = (self.given.py(), self.only_place()?);
        Ok(py.detach(|| open()?.at(place).load())?)
    }

    fn place(&mut self) -> PyResult<Place> {
        Ok(Place {
            backend: self.get("backend", named)?.unwrap_or(Backend::Auto),
            adapter: self.get("adapter", |_, adapter| Ok(adapter.to_string()))?,
            tuning: Tuning { threads: self.get("threads", whole)?, ..Tuning::default() },
        })
    }

    pub fn rules(&mut self) -> PyResult<Rules> {
        let preset = self.get("preset", named)?;
        let hunger = self.given.get_item("max_hunger")?;
        let is_auto = hunger.is_some_and(|hunger| is_word(&hunger, "auto"));
        let is_given =
            |name| matches!(self.given.get_item(name), Ok(Some(value)) if !value.is_none());
        let is_sized = ["size", "width", "height"].into_iter().any(is_given);
        let rules = Rules::classic().changed(preset, is_sized, |setting| self.read(setting))?;
        let rules = if is_auto { rules.with_default_hunger() } else { rules };
        rules.validate()?;
        Ok(rules)
    }

    pub fn arena_rules(&mut self) -> PyResult<arena::Rules> {
        let mode = self.get("mode", named)?.unwrap_or(Mode::Standard);
        arena_rules(mode, |setting| self.read(setting))
    }

    fn read(&mut self, Setting { name, knob, .. }: Setting) -> PyResult<()> {
        match knob {
            Knob::Size(width, height) => (*width, *height) = self.sides((*width, *height))?,
            Knob::Choice(choice) => _ = self.get(name, |name, to| choose(choice, name, to))?,
            Knob::Count(count) => *count = self.get(name, whole)?.unwrap_or(*count),
            Knob::Integer(old) => {
                *old = self.get(name, extracted("an integer of 32 bits"))?.unwrap_or(*old)
            }
            Knob::Switch(old) => *old = self.get(name, extracted("True or False"))?.unwrap_or(*old),
            Knob::Limit(limit) if self.given.contains(name)? => {
                let read = |name: &str, value: &_| match name {
                    "max_hunger" => word_or("auto", whole)(name, value),
                    _ => whole(name, value).map(Some),
                };
                *limit = self.get(name, read)?.flatten();
            }
            Knob::Limit(_) => self.known.push(name),
            Knob::Start(at) => *at = self.get(name, word_or("random", cell))?.unwrap_or(*at),
            Knob::Food(old) => self.get(name, food)?.into_iter().for_each(|new| *old = new),
            Knob::Levels(old) => *old = self.get(name, levels)?.unwrap_or_default(),
        }
        Ok(())
    }

    fn sides(&mut self, (width, height): (u32, u32)) -> PyResult<(u32, u32)> {
        match (self.get("size", size)?, self.get("width", whole)?, self.get("height", whole)?) {
            (Some(size), None, None) => Ok(size),
            (Some(_), ..) => Err(PyTypeError::new_err("give size, or width and height, not both")),
            (None, columns, rows) => Ok((columns.unwrap_or(width), rows.unwrap_or(height))),
        }
    }

    /// The same options, with every rule and the backend settled as the `run` command would.
    pub fn for_run(mut self, policy: &Policy, length: Length) -> PyResult<Bound<'py, PyDict>> {
        let (rules, settled) = (self.rules()?, self.given.copy()?);
        let rules = if settled.contains("max_hunger")? { rules } else { length.limited(rules) };
        self.known.iter().for_each(|name| _ = settled.del_item(name));
        settled.update(describe(settled.py(), rules)?.as_mapping())?;
        settled.set_item("backend", self.place()?.for_policy(policy).backend.to_string())?;
        Ok(settled)
    }
}

/// The options that give these rules.
pub fn describe(py: Python, mut rules: Rules) -> PyResult<Bound<PyDict>> {
    let pairs = |cells: &Vec<Cell>| cells.iter().map(|&cell| cell.into()).collect::<Vec<(_, _)>>();
    let options = PyDict::new(py);
    for Setting { name, knob, .. } in rules.settings() {
        match knob {
            Knob::Size(width, height) => {
                options.set_item("width", *width).and(options.set_item("height", *height))
            }
            Knob::Choice(choice) => options.set_item(name, choice.to_string()),
            Knob::Count(count) | Knob::Food(Food::Random(count)) => options.set_item(name, *count),
            Knob::Integer(number) => options.set_item(name, *number),
            Knob::Switch(is_on) => options.set_item(name, *is_on),
            Knob::Limit(limit) => options.set_item(name, *limit),
            Knob::Start(Some(cell)) => options.set_item(name, (cell.row, cell.column)),
            Knob::Start(None) => options.set_item(name, "random"),
            Knob::Food(Food::List(list)) => options.set_item(name, pairs(list)),
            Knob::Food(Food::Lists(lists)) => {
                options.set_item(name, Vec::from_iter(lists.iter().map(pairs)))
            }
            Knob::Levels(levels) if levels.is_empty() => Ok(()),
            Knob::Levels(levels) => options.set_item(
                name,
                Vec::from_iter(levels.iter().map(|grid| Vec::from_iter(grid.rows()))),
            ),
        }?;
    }
    Ok(options)
}

/// The message for a `value` that is not what `name` must be.
pub fn must_be(name: &str, what: impl Display, value: &Object) -> String {
    format!("{name} must be {what}, not {:.80}", format!("{value:?}"))
}

/// One of an option's values, by its name.
pub fn named<T: strum::VariantArray + Choice + Copy>(name: &str, value: &Object) -> PyResult<T> {
    let mut choice = T::VARIANTS[0];
    choose(&mut choice, name, value).map(|()| choice)
}

fn choose(choice: &mut dyn Choice, name: &str, value: &Object) -> PyResult<()> {
    choice.choose(&value.to_string().replace('_', "-")).ok_or_else(|| {
        let values = format!("one of '{}'", choice.names().join("', '"));
        PyValueError::new_err(must_be(name, values, value))
    })
}

/// A Python or NumPy integer that fits the unsigned `T`.
pub fn whole<T: TryFrom<u64>>(name: &str, value: &Object) -> PyResult<T> {
    let out_of_range = || {
        let range = format!("from 0 to 2**{} - 1", 8 * size_of::<T>());
        PyValueError::new_err(must_be(name, range, value))
    };
    match value.extract::<u64>() {
        Ok(number) if !value.is_instance_of::<PyBool>() => {
            T::try_from(number).map_err(|_| out_of_range())
        }
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => Err(out_of_range()),
        _ => Err(PyTypeError::new_err(must_be(name, "an integer", value))),
    }
}

fn extracted<T: for<'a, 'py> FromPyObject<'a, 'py>>(
    what: &str,
) -> impl Fn(&str, &Object) -> PyResult<T> {
    move |name, value| value.extract().map_err(|_| PyTypeError::new_err(must_be(name, what, value)))
}

/// Reads `word` as `None`, and anything else with `read`.
fn word_or<T>(
    word: &str,
    read: fn(&str, &Object) -> PyResult<T>,
) -> impl Fn(&str, &Object) -> PyResult<Option<T>> {
    move |name, value| match is_word(value, word) {
        true => Ok(None),
        false => read(&format!("{name}, unless it is '{word}',"), value).map(Some),
    }
}

fn is_word(value: &Object, word: &str) -> bool {
    value.cast::<PyString>().is_ok_and(|text| text == word)
}

fn size(name: &str, value: &Object) -> PyResult<(u32, u32)> {
    let from_text = || {
        let text = value.extract::<String>().ok()?;
        let (width, height) = text.split_once(['x', 'X'])?;
        width.parse().ok().zip(height.parse().ok())
    };
    let square = || whole(name, value).ok().map(|side| (side, side));
    (pair(value).or_else(from_text).or_else(square))
        .ok_or_else(|| PyValueError::new_err(must_be(name, "8, (20, 10) or '20x10'", value)))
}

/// Two whole numbers. A file read by NumPy gives them as floats.
fn pair(value: &Object) -> Option<(u32, u32)> {
    let whole = |number: f64| Some(number as u32).filter(|&whole| f64::from(whole) == number);
    let [first, second] = value.extract().ok()?;
    whole(first).zip(whole(second))
}

fn cell(name: &str, value: &Object) -> PyResult<Cell> {
    let (row, column) = pair(value).ok_or_else(|| {
        PyValueError::new_err(must_be(name, "a (row, column) counted from 0", value))
    })?;
    Ok(Cell::new(row, column))
}

pub fn cells(name: &str, value: &Object) -> PyResult<Vec<Cell>> {
    let no_list = |_| PyTypeError::new_err(must_be(name, "a list of (row, column)", value));
    value.try_iter().map_err(no_list)?.map(|item| cell("each food", &item?)).collect()
}

fn food(name: &str, value: &Object) -> PyResult<Food> {
    // As reports and recordings have it.
    if let Ok(named) = value.cast::<PyDict>() {
        let read = serde_json::from_str(
            &value.py().import("json")?.call_method1("dumps", (named,))?.to_string(),
        );
        return read.map_err(|error| PyValueError::new_err(format!("{name}: {error}")));
    }
    let Ok(items) = value.extract::<Vec<Object>>() else {
        return whole("food, unless it is a list,", value).map(Food::Random);
    };
    let is_cell = |item: &Object| item.get_item(0).is_ok_and(|row| row.len().is_err());
    match items.first() {
        Some(first) if first.len().is_ok() && !is_cell(first) => {
            items.iter().map(|list| cells(name, list)).collect::<PyResult<_>>().map(Food::Lists)
        }
        _ => cells(name, value).map(Food::List),
    }
}
