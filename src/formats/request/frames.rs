//! A game as the platform gives it out: a `Game`, and a frame for each turn.

use super::field::{Fault, Field};
use crate::arena::{Entrant, Look, Mode, Point, Position, Rules, Setting, Snake, USUAL_TIMEOUT};
use serde_json::{Value, json};
use std::time::Duration;

/// The keys under which the platform's answers and its events hold a game or frames.
const WRAPPERS: [&str; 6] = ["Game", "game", "Data", "Frames", "frames", "LastFrame"];

/// The parts of a download, which may come in several values and in any order.
#[derive(Default)]
pub struct Download {
    /// Each with the line of the value that it was in.
    games: Vec<(Value, usize)>,
    frames: Vec<(Value, usize)>,
}

/// Whether a value of a file is a part of a download.
pub fn is_part(value: &Value) -> bool {
    let holds_part = |key: &&str| value.get(key).is_some_and(is_part);
    match value {
        Value::Array(items) => items.first().is_some_and(is_part),
        _ => {
            ["Width", "Snakes", "Frames"].iter().any(|key| value.get(key).is_some())
                || WRAPPERS.iter().any(holds_part)
        }
    }
}

impl Download {
    pub fn add(&mut self, value: Value, line: usize) {
        match value {
            Value::Array(items) => items.into_iter().for_each(|item| self.add(item, line)),
            Value::Object(_) if value.get("Snakes").is_some() => self.frames.push((value, line)),
            Value::Object(mut members) => {
                let inner = Vec::from_iter(WRAPPERS.iter().filter_map(|&key| members.remove(key)));
                inner.into_iter().for_each(|value| self.add(value, line));
                if members.contains_key("Width") {
                    self.games.push((members.into(), line));
                }
            }
            _ => {}
        }
    }

    /// A request for each turn, in order, with its line. It has the dead snakes under `fallen`.
    pub fn requests(mut self) -> Result<Vec<(Value, usize)>, (Fault, usize)> {
        let Some((game, line)) = self.games.last() else {
            let why =
                "is missing: put the game's `Game`, with its Width and Height, in the file too";
            return self
                .frames
                .first()
                .map_or(Ok(Vec::new()), |it| Err((Fault::at("Game", why), it.1)));
        };
        if self.games.iter().any(|(other, _)| other["ID"] != game["ID"]) {
            let why = "is that of a second game: give each download in a file of its own";
            return Err((Fault::at("Game.ID", why), *line));
        }
        let game = Field::named(game, "Game");
        let header = Header::read(&game).map_err(|fault| (fault, *line))?;
        let turn = |(frame, _): &(Value, usize)| frame["Turn"].as_f64().unwrap_or(0.0) as u64;
        self.frames.sort_by_key(turn);
        self.frames.dedup_by(|a, b| turn(a) == turn(b) && a.0["Snakes"] == b.0["Snakes"]);
        let request = |frame: &(Value, usize)| {
            let field = Field::named(&frame.0, &format!("Frames[{}]", turn(frame)));
            header
                .request(&field)
                .map(|request| (request, frame.1))
                .map_err(|fault| (fault, frame.1))
        };
        self.frames.iter().map(request).collect()
    }
}

struct Header {
    rules: Rules,
    id: String,
    timeout: Duration,
    ruleset: String,
    map: String,
}

impl Header {
    fn read(game: &Field) -> Result<Self, Fault> {
        let settings = game.get("Ruleset")?;
        let side = |key| game.get(key)?.whole(1..=Rules::MAX_SIDE);
        let mut rules = Rules::new(Mode::Standard).with_size(side("Width")?, side("Height")?);
        let counts = [
            ("foodSpawnChance", &mut rules.food_spawn_chance),
            ("minimumFood", &mut rules.minimum_food),
            ("shrinkEveryNTurns", &mut rules.shrink_every),
        ];
        for (key, count) in counts {
            *count = settings.get(key)?.or(*count, |it| it.whole_or_text(0..=u32::MAX))?;
        }
        for key in ["hazardDamagePerTurn", "damagePerTurn"] {
            let damage = |field: &Field| field.whole_or_text(i32::MIN..=i32::MAX);
            rules.hazard_damage = settings.get(key)?.or(rules.hazard_damage, damage)?;
        }
        let either = |own: &str, setting: &str| {
            let names = [text(game, own)?, text(&settings, setting)?];
            Ok(names.into_iter().find(|name| !name.is_empty()).unwrap_or("standard".into()))
        };
        let ms = |field: &Field| Ok(Duration::from_millis(field.whole(0..=u32::MAX)?.into()));
        Ok(Self {
            rules,
            id: text(game, "ID")?,
            timeout: game.get("SnakeTimeout")?.or(USUAL_TIMEOUT, ms)?,
            ruleset: either("RulesetName", "name")?,
            map: either("Map", "map")?,
        })
    }

    fn request(&self, frame: &Field) -> Result<Value, Fault> {
        let mut position = Position {
            turn: frame.get("Turn")?.or(0, |turn| turn.whole(0..=i32::MAX as u32))?,
            snakes: Vec::new(),
            food: points(&frame.get("Food")?)?,
            hazards: points(&frame.get("Hazards")?)?,
        };
        let (mut entrants, mut fallen) = (Vec::new(), Vec::new());
        for snake in frame.get("Snakes")?.items()? {
            let (entrant, body) = (entrant(&snake)?, points(&snake.get("Body")?)?);
            if snake.get("Death")?.or(false, |_| Ok(true))? {
                fallen.push(json!({"id": entrant.id, "body": body}));
            } else {
                position.snakes.push(Snake { body, health: snake.get("Health")?.whole(1..=100)? });
                entrants.push(entrant);
            }
        }
        let (rules, id, timeout) = (&self.rules, self.id.clone(), self.timeout);
        let mut request = Setting { rules, id, timeout, entrants }.request(&position, 0);
        request["game"]["ruleset"]["name"] = json!(self.ruleset);
        (request["game"]["map"], request["fallen"]) = (json!(self.map), json!(fallen));
        Ok(request)
    }
}

fn text(object: &Field, key: &str) -> Result<String, Fault> {
    Ok(object.get(key)?.or("", Field::text)?.into())
}

fn entrant(snake: &Field) -> Result<Entrant, Fault> {
    let latency = snake.get("Latency")?.whole_or_text(0..=u32::MAX).unwrap_or(0);
    Ok(Entrant {
        id: snake.get("ID")?.text()?.into(),
        name: text(snake, "Name")?,
        latency: Duration::from_millis(latency.into()),
        shout: text(snake, "Shout")?,
        look: Look {
            color: text(snake, "Color")?,
            head: text(snake, "HeadType")?,
            tail: text(snake, "TailType")?,
        },
        remains: Vec::new(),
    })
}

/// The platform may leave out a list that is empty, and a number that is 0.
fn points(list: &Field) -> Result<Vec<Point>, Fault> {
    let point = |item: &Field| {
        let along = |axis| item.get(axis)?.or(0, |it| it.whole(i32::MIN..=i32::MAX));
        Ok(Point::new(along("X")?, along("Y")?))
    };
    list.or(Vec::new(), Field::items)?.iter().map(point).collect()
}
