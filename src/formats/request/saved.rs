//! Requests as the turns of one game.

use super::Request;
use crate::arena::{Adviser, Blunder, Effort, Position, Rules, Snake, fill_in_fatal_moves};
use crate::formats::input::excerpt;
use crate::runtime::{Error, Result, require};
use serde_json::{Value, json};

/// Gives each snake with no move the one that it made, where the next request shows that.
pub(super) fn infer_moves(requests: &mut [Request]) {
    for at in 1..requests.len() {
        let Ok([before, after]) = requests.get_disjoint_mut([at - 1, at]) else { continue };
        if before.game != after.game || before.position.turn + 1 != after.position.turn {
            continue;
        }
        let (mut moves, mut gone) = (Vec::new(), Vec::new());
        for (player, snake) in before.players.iter().zip(&before.position.snakes) {
            let head = after.head(&player.id);
            moves.push(player.way.or(head.and_then(|head| before.rules.link(snake.body[0], head))));
            gone.push(after.seat(&player.id).is_none());
        }
        fill_in_fatal_moves(&before.rules, &before.position, &gone, &mut moves);
        before.players.iter_mut().zip(moves).for_each(|(player, way)| player.way = way);
    }
}

/// Keeps the requests of one turn, if `turn` is given, and makes `snake` their `you`.
pub fn select(requests: &mut Vec<Request>, turn: Option<u32>, snake: Option<&str>) -> Result<()> {
    if let Some(snake) = snake {
        // Each game has ids of its own.
        for game in requests.chunk_by_mut(|a, b| a.game == b.game) {
            let id = game[0].players[game[0].find(snake)?].id.clone();
            game.iter_mut().for_each(|request| request.you = Some(id.clone()));
        }
    }
    if let Some(turn) = turn {
        let turns = || requests.iter().map(|request| request.position.turn);
        let (first, last) = (turns().min().unwrap_or(0), turns().max().unwrap_or(0));
        requests.retain(|request| request.position.turn == turn);
        require!(
            !requests.is_empty(),
            "there is no turn {turn}: the turns run from {first} to {last}"
        );
    }
    Ok(())
}

impl Request<'_> {
    /// The seat of the snake with this id, or else with this name.
    fn find(&self, snake: &str) -> Result<usize> {
        let seats = |is_named: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..self.players.len()).filter(|&it| is_named(&self.players[it].name)))
        };
        let mut named = seats(&|name| name == snake);
        if named.is_empty() {
            named = seats(&|name| name.trim().to_lowercase() == snake.trim().to_lowercase());
        }
        let both = |it: &super::Player| format!("`{}` (id `{}`)", it.label, excerpt(&it.id));
        let all = Vec::from_iter(self.players.iter().map(both)).join(", ");
        match (self.seat(snake), &named[..]) {
            (Some(seat), _) | (None, &[seat]) => Ok(seat),
            (None, []) => Err(format!("there is no snake `{}`: give one of {all}", excerpt(snake))),
            (None, _) => {
                Err(format!("several snakes are called `{}`: give an id of {all}", excerpt(snake)))
            }
        }
        .map_err(Error::Input)
    }

    /// The request as the snake with this id was sent it.
    fn sent_to(&self, id: &str) -> Value {
        let mut old: Value = serde_json::from_str(&self.text).expect("it was read before");
        let you = self.seat(id).map(|seat| old["board"]["snakes"][seat].clone());
        json!({"game": old["game"].take(), "turn": self.position.turn, "board": old["board"].take(), "you": you})
    }
}

/// One game, in which each snake keeps the seat that it has in the first request.
pub struct SavedGame<'a> {
    pub rules: Rules,
    pub positions: Vec<Position>,
    /// By seat, fit for a terminal.
    pub labels: Vec<String>,
    requests: Vec<Request<'a>>,
}

/// What the search makes of one snake's game.
pub struct Review {
    pub seat: usize,
    /// The first turn without the snake.
    pub out_on: Option<u32>,
    pub blunder: Option<Blunder>,
}

impl<'a> SavedGame<'a> {
    /// The work for each turn of a review, unless another is asked for.
    pub const EFFORT: Effort = Effort::Rollouts(200_000);

    pub fn new(mut requests: Vec<Request<'a>>) -> Result<Self> {
        // A bot's own log has the first turn twice, from `/start` and `/move`.
        requests.dedup_by(|a, b| a.game == b.game && a.position == b.position);
        let first = &requests[0];
        let (rules, mut positions) = (first.rules.clone(), Vec::<Position>::new());
        for request in &requests {
            let (line, turn) = (request.line, request.position.turn);
            let same_board =
                (request.rules.width, request.rules.height) == (rules.width, rules.height);
            let is_known = |player: &super::Player| first.seat(&player.id).is_some();
            require!(
                request.game == first.game && same_board && request.players.iter().all(is_known),
                "line {line}: another game begins here: give a file with one"
            );
            let next = positions.last().map_or(turn, |last| last.turn + 1);
            require!(
                turn == next,
                "line {line}: this is turn {turn}, and turn {next} should follow: give every turn, in order"
            );
            let snake = |player: &super::Player| {
                request
                    .seat(&player.id)
                    .map_or(Snake::default(), |it| request.position.snakes[it].clone())
            };
            let snakes = first.players.iter().map(snake).collect();
            positions.push(Position { snakes, ..request.position.clone() });
        }
        let labels = first.players.iter().map(|player| player.label.clone()).collect();
        Ok(Self { rules, positions, labels, requests })
    }

    /// What the search takes for granted on a map that is not played.
    pub fn assumption(&self) -> Option<String> {
        self.requests[0].assumption()
    }

    pub fn seat(&self, snake: &str) -> Result<usize> {
        self.requests[0].find(snake)
    }

    pub fn review(
        &self,
        seat: usize,
        effort: Effort,
        is_stopped: impl FnMut() -> bool,
    ) -> Result<Review> {
        let adviser = Adviser { rules: &self.rules, effort, seed: 0 };
        let mut blunder = adviser.find_blunder(&self.positions, seat, is_stopped)?;
        if let Some(Blunder { index, played: played @ None, .. }) = &mut blunder {
            let head = self.requests[*index + 1].head(self.id(seat));
            let from = self.positions[*index].snakes[seat].body[0];
            *played = head.and_then(|head| self.rules.link(from, head));
        }
        let gone = self.positions.iter().find(|position| position.snakes[seat].body.is_empty());
        Ok(Review { seat, out_on: gone.map(|position| position.turn), blunder })
    }

    fn id(&self, seat: usize) -> &str {
        &self.requests[0].players[seat].id
    }

    /// The request on which the snake went wrong.
    pub fn request_of(&self, review: &Review) -> Option<Value> {
        review.blunder.as_ref().map(|it| self.requests[it.index].sent_to(self.id(review.seat)))
    }

    /// What `replay --json` prints.
    pub fn summary(&self, review: Option<&Review>) -> Value {
        let (players, last) =
            (&self.requests[0].players, &self.positions[self.positions.len() - 1]);
        let named = |seat: usize| json!({"id": players[seat].id, "name": players[seat].name});
        let living =
            Vec::from_iter((0..players.len()).filter(|&it| !last.snakes[it].body.is_empty()));
        let has_won = living.len() == 1 && self.rules.survivors() > 0;
        let mut summary = json!({
            "turns": last.turn,
            "snakes": Vec::from_iter((0..players.len()).map(named)),
            "winner": has_won.then(|| named(living[0])),
        });
        if let Some(review) = review {
            let blunder = |Blunder { index, played, advice, .. }: &Blunder| {
                let mut blunder = self.requests[*index].answer(advice);
                blunder["turn"] = json!(self.positions[*index].turn);
                (blunder["played"], blunder["request"]) =
                    (json!(played), json!(self.request_of(review)));
                blunder
            };
            (summary["snake"], summary["out_on"]) = (named(review.seat), json!(review.out_on));
            summary["blunder"] = json!(review.blunder.as_ref().map(blunder));
        }
        summary
    }
}
