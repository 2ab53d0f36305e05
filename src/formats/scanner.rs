//! Reads lists in brackets one item at a time, so that memory follows what is kept and an error can
//! name its item. JSON, Python and NumPy all write these, with and without commas and quotes.

use super::input::{excerpt, whole};
use crate::snake::game::Cell;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use std::borrow::Cow;

/// A copy looks ahead without moving the original.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn line(&self) -> usize {
        self.text[..self.at].matches('\n').count() + 1
    }

    /// Passes over the text before the first character that `stops`, and returns it.
    pub fn until(&mut self, stops: impl Fn(char) -> bool) -> &'a str {
        let passed = self.rest().split(stops).next().unwrap_or_default();
        self.at += passed.len();
        passed
    }

    /// Passes over spaces, and returns what comes next.
    pub fn peek(&mut self) -> Option<char> {
        self.until(|next| !next.is_whitespace());
        self.rest().chars().next()
    }

    /// Passes over spaces, and then over `mark` if it comes next.
    pub fn take(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(mark);
        self.at += if is_next { mark.len_utf8() } else { 0 };
        is_next
    }

    /// A string or a bare word. It is empty before a bracket or a separator.
    pub fn word(&mut self) -> Result<Cow<'a, str>> {
        Ok(match self.peek() {
            Some('"') => self.json::<String>()?.trim().to_string().into(),
            _ => self.until(|next| next.is_whitespace() || ",:[]{}".contains(next)).into(),
        })
    }

    /// Passes over any value.
    pub fn skip(&mut self) -> Result<()> {
        match self.peek() {
            Some('[' | '{') => self.json::<IgnoredAny>().map(drop),
            _ => self.word().map(drop),
        }
    }

    /// Calls `read` at each item of a list or entry of an object, and returns their number.
    pub fn list(
        &mut self,
        [open, close]: [char; 2],
        mut read: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<usize> {
        ensure!(self.take(open), "`{open}` should come before `{}`", self.excerpt());
        let mut items = 0;
        while !self.take(close) {
            ensure!(self.peek().is_some(), "this is not valid JSON: it ends before its `{close}`");
            read(self, items)?;
            self.take(',');
            items += 1;
        }
        Ok(items)
    }

    /// A list of pairs of row and column.
    pub fn food(&mut self) -> Result<Vec<Cell>> {
        let mut food = Vec::new();
        self.list(LIST, |scanner, index| {
            let number = index + 1;
            let Some([row, column]) = scanner.pair() else {
                bail!("food {number} should be a row and a column, such as [1,2]")
            };
            let cell = row.try_into().ok().zip(column.try_into().ok()).map(Cell::from);
            let off = || format!("food {number} at [{row},{column}] is off the board");
            cell.with_context(off).map(|cell| food.push(cell))
        })?;
        Ok(food)
    }

    /// The two whole numbers with which a list starts.
    pub fn two_numbers(&mut self) -> Option<[i32; 2]> {
        self.take('[').then_some(())?;
        let mut number = || {
            let number = whole(&self.word().ok()?);
            self.take(',');
            number
        };
        Some([number()?, number()?])
    }

    /// What comes next on this line, for a message.
    pub fn excerpt(mut self) -> String {
        excerpt(self.until(|next| next == '\n'))
    }

    fn pair(&mut self) -> Option<[i32; 2]> {
        self.two_numbers().filter(|_| self.take(']'))
    }

    fn json<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut values = serde_json::Deserializer::from_str(self.rest()).into_iter();
        let value = values.next().context("the file ends here")?.map_err(|error| {
            // Its line and column count from the item, and not from the top of the file.
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |cut| cut.0);
            anyhow!("this is not valid JSON: {cause:.100}")
        })?;
        self.at += values.byte_offset();
        Ok(value)
    }
}

pub const LIST: [char; 2] = ['[', ']'];
pub const OBJECT: [char; 2] = ['{', '}'];
