//! What every reader of users' files needs.

use crate::runtime::{Error, Result, memory};
use std::io::Read;
use std::path::Path;

/// The most that a file of grids or of cases may hold.
pub const MAX_BYTES: u64 = 64 << 20;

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
        // Decoding text makes copies of it, and what is read from it can be larger than it is.
        Ok(bytes) => {
            memory::check_bytes(8 * bytes.len() as u128, &format!("reading {name}")).map(|()| bytes)
        }
    }
}

/// The text of any file that is read: UTF-8, or what its byte-order mark says.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into()
}

/// Text with plain line ends, and without the typography and markup that pages and editors add.
pub fn plain(bytes: &[u8]) -> String {
    // Python's `csv` ends a line with the first of these on Windows.
    let text = decode(bytes).replace("\r\r\n", "\n").replace("\r\n", "\n");
    let is_apostrophe = |at: usize, mark: char| {
        text[..at].ends_with(char::is_alphanumeric)
            && text[at + mark.len_utf8()..].starts_with(char::is_alphabetic)
    };
    let simple = |(at, character)| match character {
        '\r' => '\n',
        '\u{a0}' | '\u{200b}' | '\u{feff}' => ' ',
        '\'' | '‘' | '’' | '“' | '”' if !is_apostrophe(at, character) => '"',
        '−' | '–' => '-',
        other => other,
    };
    let text: String = text.char_indices().map(simple).collect();
    text.split_inclusive('\n').map(|line| if is_markup(line) { "\n" } else { line }).collect()
}

/// Whether a line is a fence or a comment.
pub fn is_markup(line: &str) -> bool {
    ["```", "//"].iter().any(|mark| line.trim().starts_with(mark))
}

/// A number in text, with a decimal point or a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok()
}

/// A whole number in text. NumPy and spreadsheets write those as floats.
pub fn whole(text: &str) -> Option<i32> {
    number(text).and_then(exact)
}

pub fn exact(number: f64) -> Option<i32> {
    (f64::from(number as i32) == number).then_some(number as i32)
}

/// The start of something that was in a file, fit to show in a message.
pub fn excerpt(text: &str) -> String {
    format!("{text:.40}").replace(steers_terminal, "?")
}

/// Whether a character is a control, breaks the line or turns the direction of what follows.
pub fn steers_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
