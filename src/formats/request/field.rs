//! A place in a request, which an error names by its path and its line.

use crate::formats::input::excerpt;
use crate::runtime::Error;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

/// A value, which is null if it is missing.
pub struct Field<'a> {
    value: &'a Value,
    /// Such as `board.snakes[1].body`.
    path: String,
}

impl<'a> Field<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, path: String::new() }
    }

    pub fn named(value: &'a Value, path: &str) -> Self {
        Self { value, path: path.into() }
    }

    /// A member of this object. All those of a missing one are missing.
    pub fn get(&self, key: &str) -> Result<Self, Fault> {
        self.or((), |field| field.object().map(drop))?;
        let dot = if self.path.is_empty() { "" } else { "." };
        Ok(Self { value: &self.value[key], path: format!("{}{dot}{key}", self.path) })
    }

    /// What `read` makes of it, unless it is missing.
    pub fn or<T>(
        &self,
        usual: T,
        read: impl FnOnce(&Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.value.is_null() { Ok(usual) } else { read(self) }
    }

    pub fn object(&self) -> Result<&'a Map<String, Value>, Fault> {
        self.value.as_object().ok_or_else(|| self.is_not("an object"))
    }

    pub fn items(&self) -> Result<Vec<Self>, Fault> {
        let items = self.value.as_array().ok_or_else(|| self.is_not("a list"))?;
        let item = |(index, value)| Self { value, path: format!("{}[{index}]", self.path) };
        Ok(items.iter().enumerate().map(item).collect())
    }

    pub fn text(&self) -> Result<&'a str, Fault> {
        self.value.as_str().ok_or_else(|| self.is_not("a string"))
    }

    /// A whole number, which may be written as a float.
    pub fn whole<T>(&self, range: RangeInclusive<T>) -> Result<T, Fault>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let number = self.value.as_f64().filter(|number| number.fract() == 0.0);
        let whole = number.and_then(|number| T::try_from(number as i64).ok());
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| match number {
            Some(_) => self.is_not(format!("from {} to {}", range.start(), range.end())),
            None => self.is_not("a whole number"),
        })
    }

    /// The same, which may also be written in a string.
    pub fn whole_or_text<T>(&self, range: RangeInclusive<T>) -> Result<T, Fault>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let number = self.value.as_str().and_then(|text| text.trim().parse::<Value>().ok());
        Field::named(number.as_ref().unwrap_or(self.value), &self.path).whole(range)
    }

    fn is_not(&self, wanted: impl Display) -> Fault {
        match self.value {
            Value::Null => self.fault(format!("is missing: give {wanted}")),
            value => self.fault(format!("must be {wanted}, not {}", excerpt(&value.to_string()))),
        }
    }

    pub fn fault(&self, why: impl Display) -> Fault {
        Fault::at(&self.path, why)
    }

    /// From a message that begins with a path within this field and a colon.
    pub fn fault_within(&self, message: &str) -> Fault {
        match message.split_once(": ") {
            Some((path, why)) => Fault::at(&format!("{}.{path}", self.path), why),
            None => self.fault(message),
        }
    }
}

pub struct Fault {
    path: String,
    why: String,
}

impl Fault {
    pub fn at(path: &str, why: impl Display) -> Self {
        Self { path: path.into(), why: why.to_string() }
    }

    /// The error, for a request whose `text` begins on `first_line`.
    pub fn located(self, text: &str, first_line: usize) -> Error {
        let Self { path, why } = self;
        let steps = Vec::from_iter(path.split(['.', '[', ']']).filter(|step| !step.is_empty()));
        // A field that is missing has the line of the nearest one around it.
        let line = (1..=steps.len()).rev().find_map(|depth| {
            let mut parser = serde_json::Deserializer::from_str(text);
            Seeker(&steps[..depth]).deserialize(&mut parser).err().map(|stop| stop.line())
        });
        Error::Input(format!("line {}: {path}: {why}", first_line + line.unwrap_or(1).max(1) - 1))
    }
}

/// Follows a path and fails at its end, since serde_json tells a place only in an error.
#[derive(Clone, Copy)]
struct Seeker<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Seeker<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        // Nothing here is a boolean, and the parser refuses an object or a list at its bracket.
        if self.0.is_empty() { parser.deserialize_bool(self) } else { parser.deserialize_any(self) }
    }
}

impl<'de> Visitor<'de> for Seeker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key::<String>()? {
            match key == self.0[0] {
                true => members.next_value_seed(Self(&self.0[1..]))?,
                false => _ = members.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for _ in 0..self.0[0].parse().unwrap_or(0) {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(Self(&self.0[1..])).map(drop)
    }
}
