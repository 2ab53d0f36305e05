//! LeetCode cases: a list of calls, then one of their arguments, among any other text.

use super::input::{excerpt, plain};
use super::scanner::{LIST, Scanner};
use crate::snake::game::{Direction, Food, Rules};
use crate::snake::leetcode::judge::LeetCase;
use anyhow::{Context, Result, bail, ensure};

const EXAMPLE: &str = r#"["SnakeGame","move"] and then [[3,2,[[1,2],[0,1]]],["R"]]"#;

pub fn parse(bytes: &[u8]) -> Result<Vec<LeetCase>> {
    let text = plain(bytes);
    let (mut scanner, mut cases) = (Scanner::new(&text), Vec::new());
    loop {
        match case(&mut scanner) {
            Ok(Some(case)) => cases.push(case),
            Ok(None) if cases.is_empty() => bail!("there is no case: give {EXAMPLE}"),
            Ok(None) => return Ok(cases),
            Err(error) => bail!("case {}, line {}: {error:#}", cases.len() + 1, scanner.line()),
        }
    }
}

/// The two lists of a case.
#[derive(PartialEq)]
enum Half {
    Calls,
    Arguments,
}

/// Goes to the next list that starts as half a case does. Any other bracket belongs to the text
/// around the cases: a link, an expected answer or an explanation.
fn find(scanner: &mut Scanner, wanted: Half) -> Option<Half> {
    loop {
        scanner.until(|next| next == '[');
        let mut inside = *scanner;
        inside.take('[').then_some(())?;
        let (mut label, mut first, mut board) = (inside, inside, inside);
        label.until(|next| LIST.contains(&next));
        let name = first.word().unwrap_or_default();
        let is_call = ["SnakeGame", "move"].iter().any(|call| name.eq_ignore_ascii_case(call));
        if is_call
            && !label.rest().starts_with("](")
            && (inside.peek() == Some('"') || first.take(','))
        {
            return Some(Half::Calls);
        }
        // Where arguments are due, a slip in their start is theirs to report.
        let is_due = wanted == Half::Arguments && inside.peek() == Some('[');
        if is_due || (board.two_numbers().is_some() && board.take('[')) {
            return Some(Half::Arguments);
        }
        *scanner = inside;
    }
}

fn case(scanner: &mut Scanner) -> Result<Option<LeetCase>> {
    let Some(half) = find(scanner, Half::Calls) else { return Ok(None) };
    ensure!(half == Half::Calls, "this list has no list of calls before it: give {EXAMPLE}");
    let calls = items(scanner, "calls", |scanner, item| {
        let (call, expected) = (scanner.word()?, ["SnakeGame", "move"][item.min(1)]);
        ensure!(call.eq_ignore_ascii_case(expected), "`{}` should be `{expected}`", excerpt(&call));
        Ok(())
    })?;
    ensure!(
        find(scanner, Half::Arguments) == Some(Half::Arguments),
        "the calls have no arguments after them: give {EXAMPLE}"
    );
    let mut case = LeetCase { width: 0, height: 0, food: Vec::new(), moves: Vec::new() };
    let arguments = items(scanner, "arguments", |scanner, item| {
        match item {
            0 => case = board(scanner)?,
            _ => case.moves.push(direction(scanner)?),
        }
        Ok(())
    })?;
    ensure!(
        calls == arguments,
        "there are {calls} calls and {arguments} lists of arguments, so item {} has no partner: \
         make them equally long",
        calls.min(arguments) + 1
    );
    Ok(Some(case))
}

/// Reads a list, and names the item at fault.
fn items(
    scanner: &mut Scanner,
    name: &str,
    mut read: impl FnMut(&mut Scanner, usize) -> Result<()>,
) -> Result<usize> {
    scanner.list(LIST, |scanner, index| {
        let item = || format!("item {} of the {name}", index + 1);
        read(scanner, index).with_context(item)?;
        let goes_on = matches!(scanner.peek(), Some(',' | ']'));
        ensure!(goes_on, "{} is not followed by `,` or `]`", item());
        Ok(())
    })
}

fn board(scanner: &mut Scanner) -> Result<LeetCase> {
    const SHAPE: &str = "give a width, a height and food, such as [3,2,[[1,2]]]";
    let sides = scanner.two_numbers().map(|sides| sides.map(u32::try_from));
    let Some([Ok(width), Ok(height)]) = sides.filter(|_| scanner.peek() == Some('[')) else {
        bail!(SHAPE)
    };
    let food = scanner.food()?;
    ensure!(scanner.take(']'), SHAPE);
    Rules { food: Food::List(food.clone()), ..Rules::leetcode().with_size(width, height) }
        .validate()?;
    Ok(LeetCase { width, height, food, moves: Vec::new() })
}

fn direction(scanner: &mut Scanner) -> Result<Direction> {
    const SHAPE: &str = r#"give one move, such as ["R"]"#;
    ensure!(scanner.take('[') && scanner.peek() == Some('"'), SHAPE);
    let name = scanner.word()?;
    ensure!(scanner.take(']'), SHAPE);
    let by_initial = ["U", "R", "D", "L"].iter().position(|it| it.eq_ignore_ascii_case(&name));
    (by_initial.map(|action| Direction::ALL[action]).or_else(|| name.parse().ok()))
        .with_context(|| format!("`{}` is not a move: use U, D, L or R", excerpt(&name)))
}
