//! The requests that we make, with every field that the platform sends.

use super::player::Look;
use crate::arena::game::{Mode, Point, Position, Rules};
use serde_json::{Value, json};
use std::time::Duration;

pub const USUAL_TIMEOUT: Duration = Duration::from_millis(500);

/// What a request says of a seat, beside its snake's body and health.
#[derive(Clone, Default)]
pub struct Entrant {
    pub id: String,
    pub name: String,
    /// Of its last answer.
    pub latency: Duration,
    pub shout: String,
    pub look: Look,
    /// Where it lay when it went out, for a `you` that is no longer on the board.
    pub remains: Vec<Point>,
}

/// All that the requests of one game have beside the position.
pub struct Setting<'a> {
    pub rules: &'a Rules,
    pub id: String,
    pub timeout: Duration,
    pub entrants: Vec<Entrant>,
}

impl Setting<'_> {
    /// A request's `game`.
    pub fn game(&self) -> Value {
        let rules = self.rules;
        let mode = match (rules.wrapped, rules.constrictor) {
            (true, true) => Mode::WrappedConstrictor,
            (true, false) => Mode::Wrapped,
            (false, true) => Mode::Constrictor,
            (false, false) if rules.survivors() == 0 => Mode::Solo,
            (false, false) if rules.royale => Mode::Royale,
            (false, false) => Mode::Standard,
        };
        let map = match (rules.snail, rules.royale) {
            (true, _) => "snail_mode",
            (false, true) => "royale",
            (false, false) => "standard",
        };
        let settings = json!({
            "foodSpawnChance": rules.food_spawn_chance,
            "minimumFood": rules.minimum_food,
            "hazardDamagePerTurn": rules.hazard_damage,
            "hazardMap": "",
            "hazardMapAuthor": "",
            "royale": {"shrinkEveryNTurns": rules.shrink_every},
            "squad": {
                "allowBodyCollisions": false, "sharedElimination": false,
                "sharedHealth": false, "sharedLength": false,
            },
        });
        json!({
            "id": self.id,
            "ruleset": {"name": mode, "version": "viperpit", "settings": settings},
            "map": map,
            "timeout": self.timeout.as_millis() as u64,
            "source": "custom",
        })
    }

    /// `you` is null if that snake is out and has no remains.
    pub fn request(&self, position: &Position, you: usize) -> Value {
        let living = (0..position.snakes.len()).filter(|&it| !position.snakes[it].body.is_empty());
        json!({
            "game": self.game(),
            "turn": position.turn,
            "board": {
                "width": self.rules.width,
                "height": self.rules.height,
                "snakes": Vec::from_iter(living.map(|seat| self.snake(position, seat))),
                "food": position.food,
                "hazards": position.hazards,
            },
            "you": self.snake(position, you),
        })
    }

    fn snake(&self, position: &Position, seat: usize) -> Option<Value> {
        let Entrant { id, name, latency, shout, look, remains } = self.entrants.get(seat)?;
        let snake = &position.snakes[seat];
        let body = if snake.body.is_empty() { remains } else { &snake.body };
        Some(json!({
            "id": id, "name": name, "health": snake.health, "body": body, "head": body.first()?,
            "length": body.len(), "latency": latency.as_millis().to_string(), "shout": shout,
            "squad": "", "customizations": look,
        }))
    }
}
