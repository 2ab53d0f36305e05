//! The request that a bot would be sent in one of an arena's own games.

use super::USUAL_TIMEOUT;
use crate::arena::{Mode, Position, Rules, Snake};
use serde_json::{Value, json};

/// Each seat has one of `names` as its id. `you` is null if that snake is out.
pub fn compose(
    rules: &Rules,
    id: &str,
    position: &Position,
    names: &[String],
    you: usize,
) -> Value {
    let snake = |seat: usize| {
        let (Snake { body, health }, name) = (&position.snakes[seat], &names[seat]);
        let (head, length) = (body.first()?, body.len());
        Some(json!({
            "id": name, "name": name, "health": health, "body": body, "head": head,
            "length": length, "latency": "0", "shout": "",
        }))
    };
    let mode = match (rules.wrapped, rules.constrictor) {
        (true, true) => Mode::WrappedConstrictor,
        (true, false) => Mode::Wrapped,
        (false, true) => Mode::Constrictor,
        (false, false) if rules.survivors() == 0 => Mode::Solo,
        (false, false) if rules.royale => Mode::Royale,
        (false, false) => Mode::Standard,
    };
    let settings = json!({
        "foodSpawnChance": rules.food_spawn_chance,
        "minimumFood": rules.minimum_food,
        "hazardDamagePerTurn": rules.hazard_damage,
        "royale": {"shrinkEveryNTurns": rules.shrink_every},
    });
    json!({
        "game": {
            "id": id,
            "ruleset": {"name": mode, "version": "viperpit", "settings": settings},
            "map": super::map::name(rules),
            "timeout": USUAL_TIMEOUT,
            "source": "custom",
        },
        "turn": position.turn,
        "board": {
            "width": rules.width,
            "height": rules.height,
            "snakes": Vec::from_iter((0..rules.snakes).filter_map(snake)),
            "food": position.food,
            "hazards": position.hazards,
        },
        "you": snake(you),
    })
}
