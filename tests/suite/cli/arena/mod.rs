//! `viperpit arena`.

mod advise;
mod bad_requests;
mod matches;
mod run;
mod saved;
mod server;
mod step;

use super::command::Folder;
use serde_json::{Value, json};

fn points(cells: &[(i32, i32)]) -> Value {
    cells.iter().map(|(x, y)| json!({"x": x, "y": y})).collect()
}

/// A request on 7×7 as the live platform sends it, in which no food comes up. `you` is `a`.
pub fn request(bodies: &[&[(i32, i32)]]) -> Value {
    let snake = |(body, id): (&&[(i32, i32)], char)| {
        json!({
            "id": id, "name": format!("Snake {id}"), "health": 50, "body": points(body),
            "head": points(body)[0], "length": body.len(), "latency": "111", "shout": "", "squad": "",
            "customizations": {"color": "#ff0000", "head": "pixel", "tail": "pixel"},
        })
    };
    let snakes = Vec::from_iter(bodies.iter().zip('a'..).map(snake));
    let settings = json!({
        "foodSpawnChance": 0, "minimumFood": 0, "hazardDamagePerTurn": 14, "hazardMap": "",
        "royale": {"shrinkEveryNTurns": 0}, "squad": {"sharedHealth": false},
    });
    json!({
        "game": {
            "id": "one", "map": "standard", "timeout": 500, "source": "league",
            "ruleset": {"name": "standard", "version": "v1.2.3", "settings": settings},
        },
        "turn": 14,
        "board": {"width": 7, "height": 7, "food": [], "hazards": [], "snakes": snakes},
        "you": snakes.first(),
    })
}

/// `a` is two cells to the left of `b`, which is longer. Both came up from below.
pub fn duel() -> Value {
    request(&[&[(2, 3), (2, 2), (2, 1)], &[(4, 3), (4, 2), (4, 1), (4, 0)]])
}

/// The request with a new value at a JSON pointer.
pub fn with(mut request: Value, pointer: &str, value: Value) -> Value {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match key.parse::<usize>() {
        Ok(index) => request.pointer_mut(parent).unwrap()[index] = value,
        Err(_) => request.pointer_mut(parent).unwrap()[key] = value,
    }
    request
}

/// A folder whose file `in.json` has these requests, one a line.
pub fn holding(requests: &[Value]) -> Folder {
    let folder = Folder::new();
    folder.write("in.json", String::from_iter(requests.iter().map(|it| format!("{it}\n"))));
    folder
}
