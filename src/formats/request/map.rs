//! A request's map, which may move hazards and food by rules of its own.

use super::Request;
use super::field::{Fault, Field};
use crate::arena::{Advice, Rules};
use crate::formats::input::excerpt;
use crate::runtime::Result;
use serde_json::{Value, json};

/// A map that the arena does not play, and the field that names it.
pub struct Unplayed {
    path: &'static str,
    /// In quotes, with any reason that is not the map's own.
    name: String,
}

/// Changes `rules` as the map of `game` does, and returns that map if no rules can stand for it.
pub fn apply(game: &Field, rules: &mut Rules) -> Result<Option<Unplayed>, Fault> {
    // The second is where maps were named before they had a field of their own.
    let fields = [
        ("game.map", game.get("map")?),
        (
            "game.ruleset.settings.hazardMap",
            game.get("ruleset")?.get("settings")?.get("hazardMap")?,
        ),
    ];
    let (mut unplayed, mut snail) = (None, None);
    for (path, field) in fields {
        let name = field.or("", Field::text)?.trim();
        match &*name.to_lowercase() {
            "" | "standard" => {}
            "royale" => rules.royale = true,
            "snail_mode" => snail = Some(path),
            "empty" => (rules.food_spawn_chance, rules.minimum_food) = (0, 0),
            _ => {
                _ = unplayed.get_or_insert(Unplayed { path, name: format!("`{}`", excerpt(name)) })
            }
        }
    }
    rules.snail = snail.is_some() && !rules.royale;
    let clash = snail.filter(|_| rules.royale);
    Ok(unplayed.or(clash.map(|path| Unplayed { path, name: "`snail_mode` in royale".into() })))
}

impl Request<'_> {
    pub fn check_map(&self) -> Result<()> {
        let Some(Unplayed { path, name }) = &self.unplayed else { return Ok(()) };
        let why = format!(
            "viperpit does not play the map {name}, only standard, royale, snail_mode and empty: \
             write `standard` there to play on with hazards that stay where they are"
        );
        Err(Fault::at(path, why).located(&self.text, self.line))
    }

    /// What advice takes for granted on a map that is not played.
    pub fn assumption(&self) -> Option<String> {
        self.unplayed.as_ref().map(|Unplayed { name, .. }| {
            format!(
                "viperpit does not play the map {name}, so it assumed that hazards stay where \
                 they are and that food comes up as on the standard map"
            )
        })
    }

    /// A bot's answer, with what was `assumed` if anything was, and its place in a saved game.
    pub fn answer(&self, advice: &Advice) -> Value {
        let mut answer = json!(advice);
        if let Some(assumed) = self.assumption() {
            answer["assumed"] = assumed.into();
        }
        if self.is_saved {
            answer["turn"] = self.position.turn.into();
            answer["you"] = json!(self.you);
        }
        answer
    }
}
