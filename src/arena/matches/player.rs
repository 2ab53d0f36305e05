//! Who can take a seat, and what a bot's answer must be.

use crate::arena::game::{Move, Policy};
use crate::runtime::{Error, Result};
use serde::Serialize;
use serde_json::Value;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;
use strum::VariantArray;

/// The characters of a shout that are passed on, as on the platform.
const MAX_SHOUT: usize = 256;

/// Whoever plays a snake in a [`Match`](super::Match).
///
/// It parses from a policy's name, from `advise`, or with the feature `http` from a URL.
#[derive(Clone)]
#[non_exhaustive]
pub enum Player {
    /// A built-in policy.
    Policy(Policy),
    /// The search of [`advise`](crate::arena::advise).
    Advise,
    /// Code that is sent Battlesnake's requests.
    Bot(Arc<dyn Bot>),
}

/// The calls of Battlesnake's API. Several games may make them at once.
pub trait Bot: Send + Sync {
    /// Its move. One that comes after `timeout` counts as none.
    fn choose(&self, request: &Value, timeout: Duration) -> Result<Answer, Fault>;

    /// How it looks, or why it cannot play.
    fn greet(&self, _timeout: Duration) -> Result<Look, String> {
        Ok(Look::default())
    }

    /// A game begins.
    fn start(&self, _request: &Value, _timeout: Duration) {}

    /// A game has ended.
    fn end(&self, _request: &Value, _timeout: Duration) {}

    /// Whether it can think while other players do. If not, those of its kind take turns.
    fn is_concurrent(&self) -> bool {
        true
    }
}

/// A snake's `customizations`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Look {
    /// As `#888888`.
    pub color: String,
    /// The name of its head's picture.
    pub head: String,
    /// The name of its tail's.
    pub tail: String,
}

/// A valid answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Where the snake goes.
    pub way: Move,
    /// What all snakes see in the next request.
    pub shout: String,
}

/// Why a bot has made no move, so that its snake repeats its last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It took longer than the timeout.
    Late,
    /// It failed, or answered nonsense.
    Bad(String),
}

impl Default for Look {
    fn default() -> Self {
        Self { color: "#888888".into(), head: "default".into(), tail: "default".into() }
    }
}

impl From<Move> for Answer {
    fn from(way: Move) -> Self {
        Self { way, shout: String::new() }
    }
}

impl Answer {
    /// Reads `{"move": "up"}` as strictly as the official engine does.
    pub fn read(answer: &Value) -> Result<Self, Fault> {
        let bad = |why| Fault::Bad(format!("{:.80} {why}", answer.to_string()));
        let is_named = |way: &Move| member(answer, "move").as_str() == Some(&way.to_string());
        let way = Move::ALL.into_iter().find(is_named);
        let way = way.ok_or_else(|| bad(r#"has no "move" that is up, down, left or right"#))?;
        match member(answer, "shout") {
            Value::Null => Ok(way.into()),
            Value::String(shout) => {
                Ok(Self { way, shout: shout.chars().take(MAX_SHOUT).collect() })
            }
            _ => Err(bad(r#"has a "shout" that is no string"#)),
        }
    }
}

/// The official engine finds a key in any letter case.
pub(super) fn member<'a>(object: &'a Value, key: &str) -> &'a Value {
    let mut members = object.as_object().into_iter().flatten();
    members.rfind(|(name, _)| name.eq_ignore_ascii_case(key)).map_or(&Value::Null, |(_, it)| it)
}

impl Player {
    pub(super) fn bot(&self) -> Option<&dyn Bot> {
        match self {
            Self::Bot(bot) => Some(&**bot),
            Self::Policy(_) | Self::Advise => None,
        }
    }

    /// Players written as `NAME=PLAYER`, or as `PLAYER` alone, which then names itself.
    pub fn named<'a>(texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<(String, Self)>> {
        let mut players = Vec::new();
        for text in texts {
            players.push(Self::parse_named(text, &players)?);
        }
        Ok(players)
    }

    pub(crate) fn parse_named(text: &str, others: &[(String, Self)]) -> Result<(String, Self)> {
        // A URL may have `=` in its query.
        if let Some((name, player)) = text.split_once('=').filter(|it| !it.0.contains("://")) {
            return Ok((name.trim().into(), player.parse()?));
        }
        let name = text.trim().split_once("://").map_or(text.trim().to_lowercase(), |(_, rest)| {
            // Neither a password nor a query, which may hold a key, is shown to the others.
            let address = rest.split(['?', '#']).next().unwrap_or(rest);
            address.rsplit('@').next().unwrap_or(address).trim_end_matches('/').into()
        });
        Ok((Self::free_name(&name, others), text.parse()?))
    }

    /// `name`, with a number after it if it is taken.
    pub(crate) fn free_name(name: &str, others: &[(String, Self)]) -> String {
        let mut names =
            [name.into()].into_iter().chain((2..).map(|count| format!("{name}-{count}")));
        names.find(|name| others.iter().all(|other| other.0 != *name)).unwrap_or_default()
    }
}

impl FromStr for Player {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        #[cfg(feature = "http")]
        if text.contains("://") {
            return Ok(Self::Bot(Arc::new(super::remote::Remote::new(text)?)));
        }
        if text.eq_ignore_ascii_case("advise") {
            return Ok(Self::Advise);
        }
        text.parse().map(Self::Policy).map_err(|_| {
            let policies =
                Vec::from_iter(Policy::VARIANTS.iter().map(Policy::to_string)).join(", ");
            Error::Input(format!(
                "there is no player {:?}: give a URL such as http://127.0.0.1:8000, or {policies} \
                 or advise",
                format!("{text:.80}")
            ))
        })
    }
}
