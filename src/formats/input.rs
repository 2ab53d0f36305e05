//! What every reader of users' files needs.

use crate::error::{Error, Result};
use std::io::Read;
use std::path::Path;

/// Reads a file, or standard input for `-`, and refuses one of more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || -> std::io::Result<Vec<u8>> {
        let input: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(std::io::stdin()),
            _ => Box::new(std::fs::File::open(path)?),
        };
        let mut bytes = Vec::new();
        input.take(limit + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let name = path.display();
    match read() {
        Err(error) => Err(Error::Input(format!("cannot read {name}: {error}"))),
        Ok(bytes) if bytes.len() as u64 > limit => {
            Err(Error::Input(format!("{name} is larger than the limit of {} MiB", limit >> 20)))
        }
        Ok(bytes) => Ok(bytes),
    }
}

/// Text with plain line ends, and without the typography and markup that pages and editors add.
pub fn plain(bytes: &[u8]) -> String {
    let simple = |character| match character {
        '\r' => '\n',
        '\u{a0}' | '\u{200b}' | '\u{feff}' => ' ',
        '\'' | '‘' | '’' | '“' | '”' => '"',
        '−' | '–' => '-',
        other => other,
    };
    let text: String =
        encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").chars().map(simple).collect();
    let is_markup = |line: &str| ["```", "//"].iter().any(|mark| line.trim().starts_with(mark));
    text.split_inclusive('\n').map(|line| if is_markup(line) { "\n" } else { line }).collect()
}

/// The start of something that was in a file, fit to show in a message.
pub fn excerpt(value: impl std::fmt::Display) -> String {
    format!("{:.40}", value.to_string()).replace(char::is_control, "?")
}
