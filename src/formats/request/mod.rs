//! Battlesnake's requests: `{game, turn, board, you}`, as a bot is sent them.

mod field;
mod file;
mod frames;
mod map;
mod next;
mod play;
mod saved;

pub use file::{parse, parse_on_any_map};
pub use play::play;
pub use saved::{Review, SavedGame, select};

use super::input::excerpt;
use crate::arena::{Match, Mode, Move, Point, Position, Rules, Snake, USUAL_TIMEOUT};
use crate::runtime::Error;
use field::{Fault, Field};
use std::borrow::Cow;
use std::time::Duration;
use strum::VariantArray;

/// What is left of `game.timeout` for the answer's way back, unless that is over half of it.
const LATENCY: Duration = Duration::from_millis(150);

pub struct Request<'a> {
    /// It is kept for the fields that are only passed on, and takes far less memory than a tree.
    text: Cow<'a, str>,
    /// The line of the file on which it begins.
    pub line: usize,
    /// A last snake plays on under these, as in `solo`.
    pub rules: Rules,
    is_solo: bool,
    unplayed: Option<map::Unplayed>,
    pub position: Position,
    /// By seat.
    pub players: Vec<Player>,
    you: Option<String>,
    timeout: Duration,
    /// The keys of `moves` that are no snake's id.
    pub strays: Vec<String>,
    /// The id of its game.
    game: String,
    /// Whether it is a turn of a saved game, whose `you` may be dead.
    pub is_saved: bool,
    /// The ids and heads of the dead snakes that it shows.
    fallen: Vec<(String, Point)>,
}

pub struct Player {
    pub id: String,
    name: String,
    /// Its name or else its id, fit for a terminal.
    pub label: String,
    /// Its entry in `moves`, if that is a valid move.
    pub way: Option<Move>,
}

impl<'a> Request<'a> {
    fn read(text: Cow<'a, str>, line: usize, root: &Field) -> Result<Self, Fault> {
        let (board, game, moves) = (root.get("board")?, root.get("game")?, root.get("moves")?);
        board.object()?;
        let listed = board.get("snakes")?;
        let snakes = listed.items()?;
        let mut rules = rules(&game, &board)?.with_snakes(snakes.len().max(1));
        let unplayed = map::apply(&game, &mut rules)?;
        rules.validate().map_err(|error| listed.fault(error))?;
        let points = |key| board.get(key)?.or(Vec::new(), points);
        let position = Position {
            turn: root.get("turn")?.or(0, |turn| turn.whole(0..=i32::MAX as u32))?,
            snakes: snakes.iter().map(snake).collect::<Result<_, _>>()?,
            food: points("food")?,
            hazards: points("hazards")?,
        };
        position.validate(&rules).map_err(|error| board.fault_within(&error.to_string()))?;

        let mut players: Vec<Player> = Vec::new();
        for snake in &snakes {
            let (key, name) = (snake.get("id")?, snake.get("name")?);
            let id = key.text()?;
            if players.iter().any(|player| player.id == id) {
                return Err(key.fault(format!("`{}` is taken: give each its own", excerpt(id))));
            }
            let name = name.text().ok().filter(|name| !name.is_empty());
            let way = moves.get(id)?.text().ok().and_then(|way| way.trim().parse().ok());
            let name = name.unwrap_or(id);
            players.push(Player { id: id.into(), name: name.into(), label: excerpt(name), way });
        }
        let is_stray = |id: &&String| players.iter().all(|player| player.id != **id);
        let strays = |moves: &Field| Ok(moves.object()?.keys().filter(is_stray).cloned().collect());
        let ms = |it: &Field| Ok(Duration::from_millis(it.whole(0..=u32::MAX)?.into()));
        let head = |snake: &Field| {
            let head = self::points(&snake.get("body").ok()?).ok()?.first().copied()?;
            Some((snake.get("id").ok()?.text().ok()?.into(), head))
        };
        let mut others = root.get("fallen")?.items().unwrap_or_default();
        others.push(root.get("you")?);
        Ok(Self {
            text,
            line,
            is_solo: rules.solo,
            unplayed,
            rules: solo_if(snakes.len() < 2, rules),
            position,
            you: root.get("you")?.or(None, |you| Ok(Some(you.get("id")?.text()?.into())))?,
            timeout: game.get("timeout")?.or(USUAL_TIMEOUT, ms)?.min(Match::MAX_TIMEOUT),
            strays: moves.or(Vec::new(), strays)?,
            players,
            game: game.get("id")?.text().unwrap_or_default().into(),
            is_saved: false,
            fallen: others.iter().filter_map(head).collect(),
        })
    }

    pub fn seat(&self, id: &str) -> Option<usize> {
        self.players.iter().position(|player| player.id == id)
    }

    /// The head of a snake, alive or dead, if this request shows it.
    fn head(&self, id: &str) -> Option<Point> {
        let fallen = || self.fallen.iter().find(|it| it.0 == id).map(|it| it.1);
        self.seat(id).map(|seat| self.position.snakes[seat].body[0]).or_else(fallen)
    }

    /// The seat of `you`.
    pub fn own_seat(&self) -> Result<usize, Error> {
        let fault = match &self.you {
            Some(id) => Fault::at("you.id", format!("`{}` is not in board.snakes", excerpt(id))),
            None => Fault::at("you", "is missing: give the snake to advise"),
        };
        let seat = self.you.as_ref().and_then(|id| self.seat(id));
        seat.ok_or_else(|| fault.located(&self.text, self.line))
    }

    /// Refuses an arena under whose `rules` this position would be another game.
    #[cfg(feature = "python")]
    pub fn check_suits(&self, rules: &Rules) -> Result<(), Error> {
        let (own, Rules { width, height, .. }) = (&self.rules, rules);
        let modes = [
            ("wrapped", own.wrapped, rules.wrapped),
            ("constrictor", own.constrictor, rules.constrictor),
            ("royale", own.royale, rules.royale),
            ("snail_mode", own.snail, rules.snail),
        ];
        let fault = if (own.width, own.height) != (*width, *height) {
            Fault::at("board", format!("it is not {width}x{height}, as this arena's boards are"))
        } else if let Some((mode, ..)) = modes.iter().find(|&&(_, asked, has)| asked && !has) {
            Fault::at("game", format!("it is {mode}, and this arena is not: use `from_request`"))
        } else {
            return Ok(());
        };
        Err(fault.located(&self.text, self.line))
    }

    /// How long a bot can think and still answer in time.
    pub fn thinking_time(&self) -> Duration {
        self.timeout - LATENCY.min(self.timeout / 2)
    }
}

/// Leaves out the turns of a saved game on which `you` is dead. Any other such request is refused.
pub fn with_living_you(mut requests: Vec<Request>) -> Result<Vec<Request>, Error> {
    if requests.iter().any(|request| request.own_seat().is_ok()) {
        requests.retain(|request| !request.is_saved || request.own_seat().is_ok());
    }
    requests.iter().try_for_each(|request| request.own_seat().map(drop))?;
    Ok(requests)
}

fn solo_if(is_alone: bool, mut rules: Rules) -> Rules {
    rules.solo |= is_alone;
    rules
}

/// A setting that is left out has its usual value.
fn rules(game: &Field, board: &Field) -> Result<Rules, Fault> {
    let ruleset = game.get("ruleset")?;
    let mut rules = Rules::new(ruleset.get("name")?.or(Mode::Standard, mode)?);
    let side = |key| board.get(key)?.whole(if rules.wrapped { 3 } else { 1 }..=Rules::MAX_SIDE);
    (rules.width, rules.height) = (side("width")?, side("height")?);

    let settings = ruleset.get("settings")?;
    let counts = [
        (settings.get("foodSpawnChance")?, &mut rules.food_spawn_chance),
        (settings.get("minimumFood")?, &mut rules.minimum_food),
        (settings.get("royale")?.get("shrinkEveryNTurns")?, &mut rules.shrink_every),
    ];
    for (field, count) in counts {
        *count = field.or(*count, |field| field.whole(0..=u32::MAX))?;
    }
    let damage = settings.get("hazardDamagePerTurn")?;
    rules.hazard_damage = damage.or(rules.hazard_damage, |it| it.whole(i32::MIN..=i32::MAX))?;
    Ok(rules)
}

fn mode(name: &Field) -> Result<Mode, Fault> {
    let text = name.text()?;
    text.trim().parse().map_err(|_| {
        let known = Vec::from_iter(Mode::VARIANTS.iter().map(Mode::to_string)).join(", ");
        name.fault(format!("there is no ruleset `{}`: use one of {known}", excerpt(text)))
    })
}

fn snake(snake: &Field) -> Result<Snake, Fault> {
    snake.object()?;
    let segments = snake.get("body")?;
    let body = points(&segments)?;
    if body.is_empty() {
        return Err(segments.fault("is empty: leave out a snake that is dead"));
    }
    Ok(Snake { body, health: snake.get("health")?.whole(1..=100)? })
}

fn points(list: &Field) -> Result<Vec<Point>, Fault> {
    let point = |item: &Field| {
        let along = |axis| item.get(axis)?.whole(i32::MIN..=i32::MAX);
        Ok(Point::new(along("x")?, along("y")?))
    };
    list.items()?.iter().map(point).collect()
}
