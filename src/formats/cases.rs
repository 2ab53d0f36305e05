//! LeetCode cases: a JSON list of calls, then one of their arguments, among any other text.

use super::input::{excerpt, plain};
use crate::game::{Cell, Direction, Food, Rules};
use crate::leetcode::judge::Case;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;

const EXAMPLE: &str = r#"["SnakeGame","move"] and then [[3,2,[[1,2],[0,1]]],["R"]]"#;

pub fn parse(bytes: &[u8]) -> Result<Vec<Case>> {
    let text = &plain(bytes);
    let (mut scanner, mut cases) = (Scanner { text, at: 0 }, Vec::new());
    loop {
        match scanner.case() {
            Ok(Some(case)) => cases.push(case),
            Ok(None) if cases.is_empty() => bail!("there is no case: give {EXAMPLE}"),
            Ok(None) => return Ok(cases),
            Err(error) => bail!("case {}, line {}: {error:#}", cases.len() + 1, scanner.line()),
        }
    }
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    fn case(&mut self) -> Result<Option<Case>> {
        if !self.find_calls()? {
            return Ok(None);
        }
        let calls = self.list("calls", |scanner, item| {
            let (call, expected) = (scanner.json::<String>()?, ["SnakeGame", "move"][item.min(1)]);
            let is_right = call.trim().eq_ignore_ascii_case(expected);
            ensure!(is_right, "`{}` should be `{expected}`", excerpt(call));
            Ok(())
        })?;
        ensure!(self.skip_to_list(), "the calls have no arguments after them: give {EXAMPLE}");
        let mut case = Case { width: 0, height: 0, food: Vec::new(), moves: Vec::new() };
        let arguments = self.list("arguments", |scanner, item| {
            match item {
                0 => case = scanner.board()?,
                _ => case.moves.push(scanner.direction()?),
            }
            Ok(())
        })?;
        ensure!(
            calls == arguments,
            "there are {calls} calls and {arguments} lists of arguments, so item {} has no \
             partner: make them equally long",
            calls.min(arguments) + 1
        );
        Ok(Some(case))
    }

    /// Passes over labels, expected answers and explanations. A list that starts a line is none of
    /// those unless it starts with `null`, and to pass over it would drop a case in silence.
    fn find_calls(&mut self) -> Result<bool> {
        while self.skip_to_list() {
            let inside = self.rest()[1..].trim_start();
            if inside.starts_with('"') || inside.starts_with("SnakeGame") {
                return Ok(true);
            }
            let before = self.text[..self.at].trim_end_matches([' ', '\t']);
            if before.is_empty() || before.ends_with('\n') {
                let first = inside.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
                ensure!(
                    ["null", "None", "\""].iter().any(|start| first.starts_with(start)),
                    "this list has no list of calls before it: give {EXAMPLE}"
                );
                self.at = self.text.len() - first.len();
                if first.starts_with('"') {
                    // Cases may sit in a list of their own: go back to the innermost bracket.
                    self.at = self.text[..self.at].rfind('[').unwrap_or(self.at);
                }
            } else {
                self.at += 1;
            }
        }
        Ok(false)
    }

    fn board(&mut self) -> Result<Case> {
        let (width, height, pairs): (u32, u32, Vec<Vec<i64>>) =
            self.json().context("give a width, a height and food, such as [3,2,[[1,2]]]")?;
        let cell = |(pair, number): (Vec<i64>, usize)| match pair[..] {
            [row, column] => (row.try_into().ok().zip(column.try_into().ok()).map(Cell::from))
                .with_context(|| format!("food {number} at [{row},{column}] is off the board")),
            _ => bail!("food {number} should be a row and a column, such as [1,2]"),
        };
        let food: Vec<Cell> = pairs.into_iter().zip(1..).map(cell).collect::<Result<_>>()?;
        let mut rules = Rules::leetcode().with_size(width, height);
        rules.food = Food::List(food.clone());
        rules.validate()?;
        Ok(Case { width, height, food, moves: Vec::new() })
    }

    fn direction(&mut self) -> Result<Direction> {
        let [name]: [String; 1] = self.json().context(r#"give one move, such as ["R"]"#)?;
        Ok(match name.trim().to_lowercase().as_str() {
            "u" | "up" => Direction::Up,
            "r" | "right" => Direction::Right,
            "d" | "down" => Direction::Down,
            "l" | "left" => Direction::Left,
            _ => bail!("`{}` is not a move: use U, D, L or R", excerpt(name)),
        })
    }

    /// Reads the list that starts here one item at a time, so that an error can name its item.
    fn list(
        &mut self,
        name: &str,
        mut read: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<usize> {
        self.take('[');
        let mut items = 0;
        while !self.take(']') {
            read(self, items).with_context(|| format!("item {} of the {name}", items + 1))?;
            items += 1;
            ensure!(
                self.take(',') || self.rest().starts_with(']'),
                "item {items} of the {name} is not followed by `,` or `]`"
            );
        }
        Ok(items)
    }

    fn json<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut values = serde_json::Deserializer::from_str(self.rest()).into_iter();
        let value = values.next().context("the file ends here")?.map_err(|error| {
            // Its line and column count from the item, and not from the top of the file.
            let message = error.to_string();
            anyhow!("{:.100}", message.rsplit_once(" at line ").map_or(&*message, |cut| cut.0))
        })?;
        self.at += values.byte_offset();
        Ok(value)
    }

    /// Passes over spaces, and then over `mark` if it comes next.
    fn take(&mut self, mark: char) -> bool {
        let rest = self.rest().trim_start();
        self.at = self.text.len() - rest.strip_prefix(mark).unwrap_or(rest).len();
        rest.starts_with(mark)
    }

    fn skip_to_list(&mut self) -> bool {
        self.rest().find('[').inspect(|distance| self.at += distance).is_some()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn line(&self) -> usize {
        self.text[..self.at].matches('\n').count() + 1
    }
}
