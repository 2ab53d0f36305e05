//! What must be done to a policy's text before naga can parse it. naga keeps its lexer private.

use super::Objection;
use wgpu::naga::Span;

/// The most operator signs that may lie one within another. A chain such as a sum lies so.
const MAX_DEPTH: usize = 16_384;
/// What an `else` counts for, as drivers recurse over branches too.
const ELSE_DEPTH: usize = 8;
/// The built-in types that `given.wgsl` needs.
const GIVEN_TYPES: [&str; 5] = ["bool", "f32", "i32", "u32", "vec2"];

/// The words, numbers and single signs outside comments, each with its offset.
fn tokens(source: &str) -> Vec<(usize, &str)> {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}');
    let is_line_end = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let is_letter = |c: char| c == '_' || !(c.is_ascii_punctuation() || is_blank(c));
    let (mut tokens, mut rest, mut comments) = (Vec::new(), source, 0);
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with("/*") {
            comments += 1;
            2
        } else if comments > 0 && rest.starts_with("*/") {
            comments -= 1;
            2
        } else if comments > 0 || is_blank(first) {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(is_line_end).unwrap_or(rest.len())
        } else {
            let ends = |c| !(is_letter(c) || c == '.' && first.is_ascii_digit());
            let length = rest.find(ends).unwrap_or(rest.len()).max(1);
            tokens.push((source.len() - rest.len(), &rest[..length]));
            length
        };
        rest = &rest[length..];
    }
    tokens
}

/// What has been read since a bracket opened.
#[derive(Default)]
struct Bracket {
    /// The depth of the deepest item or statement.
    deepest: usize,
    /// In the current one: its own signs, and the depth of its deepest bracket.
    signs: usize,
    inner: usize,
    /// Commas to come that belong to `array<T, N>`, and so end no item.
    array_commas: usize,
}

/// A bound on how deep naga will recurse over expressions and branches, for which it has no limit.
pub(super) fn depth(source: &str) -> Result<usize, Objection> {
    let tokens = tokens(source);
    let (mut open, mut outer) = (Bracket::default(), Vec::new());
    for (index, &(offset, token)) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map_or("", |&(_, next)| next);
        match token {
            "(" | "[" | "{" => outer.push(std::mem::take(&mut open)),
            ")" | "]" | "}" => {
                let closed = std::mem::replace(&mut open, outer.pop().unwrap_or_default());
                open.inner = open.inner.max(closed.deepest);
                open.signs += usize::from(token == "]");
            }
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "~" | "!" | "<" | ">" | "=" | "." => {
                open.signs += 1;
            }
            "else" => open.signs += ELSE_DEPTH,
            "array" if next == "<" => open.array_commas += 1,
            _ => {}
        }
        open.deepest = open.deepest.max(open.signs + open.inner);
        if open.deepest > MAX_DEPTH {
            let message = format!(
                "this statement has more than {MAX_DEPTH} operators, with each `else` counting \
                 {ELSE_DEPTH}: split it up, or use a loop"
            );
            return Err(Objection(Span::from(offset..offset + token.len()), message));
        }
        if token == "," && open.array_commas > 0 {
            open.array_commas -= 1;
        } else if matches!(token, "," | ";") || token == "}" && next != "else" {
            open = Bracket { deepest: open.deepest, ..Bracket::default() };
        }
    }
    Ok(outer.iter().fold(open.deepest, |deepest, unclosed| deepest.max(unclosed.deepest)))
}

/// Respells those of [`GIVEN_TYPES`] that the policy declares for itself. No offset changes.
pub(super) fn spare_types(source: &str) -> String {
    let (tokens, mut spared) = (tokens(source), source.to_owned());
    let (mut declared, mut braces) = (Vec::new(), 0);
    for pair in tokens.windows(2) {
        let ((offset, before), (_, token)) = (pair[0], pair[1]);
        braces += i32::from(before == "{") - i32::from(before == "}");
        let ends_space = before == ">" && source[..offset].trim_end().ends_with("private");
        let declares = ends_space || ["alias", "const", "fn", "struct"].contains(&before);
        declared.extend((braces == 0 && declares).then_some(token));
    }
    for name in GIVEN_TYPES.into_iter().filter(|name| declared.contains(name)) {
        let mut spellings = ('A'..='Z').map(|initial| format!("{initial}{}", &name[1..]));
        let free = spellings.find(|spelling| !spared.contains(spelling)).unwrap_or(name.into());
        for &(offset, _) in tokens.iter().filter(|&&(_, token)| token == name) {
            spared.replace_range(offset..offset + name.len(), &free);
        }
    }
    spared
}
