//! A file of requests, one a line or each on as many lines as it likes, or a saved game.

use super::Request;
use super::field::Field;
use super::frames::{self, Download};
use super::saved::infer_moves;
use crate::formats::input::{excerpt, is_markup};
use crate::runtime::{Error, Result, require};
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

/// A full board of the largest size, with deep indents, takes a tenth of this.
const MAX_REQUEST_BYTES: usize = 4 << 20;
const SHAPE: &str = r#"give {"game": …, "turn": …, "board": …, "you": …}, one a line"#;

/// Requests that can be played exactly.
pub fn parse(text: &str) -> Result<Vec<Request<'_>>> {
    let requests = parse_on_any_map(text)?;
    requests.iter().try_for_each(Request::check_map)?;
    Ok(requests)
}

pub fn parse_on_any_map(text: &str) -> Result<Vec<Request<'_>>> {
    let (mut rest, mut line, mut file) = (text, 1, File::default());
    while let Some(first_line) = rest.split_inclusive('\n').next() {
        let blank = first_line.len() - first_line.trim_start().len();
        let length = match blank {
            0 if is_markup(first_line) => first_line.len(),
            0 => {
                let length = extent(rest, line)?;
                file.add(&rest[..length], line)?;
                length
            }
            _ => blank,
        };
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    file.requests()
}

#[derive(Default)]
struct File<'a> {
    requests: Vec<Request<'a>>,
    download: Download,
    /// Whether it has the first or the last line of the official command's output.
    is_saved: bool,
}

impl<'a> File<'a> {
    fn add(&mut self, text: &'a str, line: usize) -> Result<()> {
        require!(
            text.len() <= MAX_REQUEST_BYTES || text.contains(r#""Snakes""#),
            "line {line}: the request is larger than the limit of {} MiB",
            MAX_REQUEST_BYTES >> 20
        );
        let tree: Value = serde_json::from_str(text).map_err(|error| not_json(&error, line))?;
        let has = |keys: &[&str]| keys.iter().any(|key| tree.get(key).is_some());
        if !has(&["board", "turn", "you"]) && has(&["ruleset", "isDraw", "winnerId", "winnerName"])
        {
            self.is_saved = true;
        } else if !has(&["board"]) && frames::is_part(&tree) {
            self.download.add(tree, line);
        } else {
            let request = Request::read(text.into(), line, &Field::root(&tree));
            self.requests.push(request.map_err(|fault| fault.located(text, line))?);
        }
        Ok(())
    }

    fn requests(self) -> Result<Vec<Request<'a>>> {
        let Self { mut requests, download, is_saved } = self;
        requests.iter_mut().for_each(|request| request.is_saved = is_saved);
        let frames = download.requests().map_err(|(fault, line)| fault.located("", line))?;
        let you = frames.first().and_then(|(tree, _)| tree["you"]["id"].as_str()).map(String::from);
        for (tree, line) in frames {
            let request = Request::read(tree.to_string().into(), line, &Field::root(&tree));
            let request = request.map_err(|fault| {
                Error::Input(format!("turn {}, from {}", tree["turn"], fault.located("", line)))
            })?;
            requests.push(Request { is_saved: true, you: you.clone(), ..request });
        }
        require!(!requests.is_empty(), "there is no request: {SHAPE}");
        if requests.iter().all(|request| request.is_saved) {
            infer_moves(&mut requests);
        }
        Ok(requests)
    }
}

/// The bytes of the object with which `text` begins.
fn extent(text: &str, line: usize) -> Result<usize> {
    let (first_line, others) = text.split_once('\n').unwrap_or((text, ""));
    require!(
        text.starts_with('{') || text.starts_with('[') && text.contains(r#""Snakes""#),
        "line {line}: `{}` is no request: {SHAPE}",
        excerpt(first_line)
    );
    let mut values = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    if let Some(Err(error)) = values.next() {
        // A line that is cut short must not put the blame on the next.
        let is_whole =
            others.trim().is_empty() || others.trim_start_matches(['\r', '\n']).starts_with('{');
        let own = serde_json::from_str::<IgnoredAny>(first_line).err().filter(|_| is_whole);
        return Err(not_json(&own.unwrap_or(error), line));
    }
    Ok(values.byte_offset())
}

fn not_json(error: &serde_json::Error, first_line: usize) -> Error {
    let (line, column, text) = (first_line + error.line() - 1, error.column(), error.to_string());
    let why = if error.is_eof() {
        "it is cut short"
    } else {
        text.split(" at line").next().unwrap_or("")
    };
    Error::Input(format!("line {line}, column {column}: this is not JSON: {why}"))
}
