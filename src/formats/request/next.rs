//! The request that follows a turn.

use super::Request;
use crate::arena::{Game, Point, Snake};
use serde_json::{Value, json};

impl Request<'_> {
    /// Whether no turn follows the one that led to `game`.
    pub fn is_over(&self, game: &Game) -> bool {
        let living = game.standings.iter().filter(|standing| standing.is_alive());
        living.count() <= usize::from(!self.is_solo)
    }

    /// The request for `game`, with `eliminated` and `over`. Fields that no rule reads are kept.
    pub fn next(&self, game: &Game) -> Value {
        let mut old: Value = serde_json::from_str(&self.text).expect("it was read before");
        let (mut board, mut you, position) =
            (old["board"].take(), old["you"].take(), &game.position);
        let (mut snakes, mut eliminated) = (Vec::new(), Vec::new());
        for (seat, player) in self.players.iter().enumerate() {
            let mut snake = board["snakes"][seat].take();
            match game.standings[seat].elimination {
                Some(end) => {
                    let by = end.by.map(|by| &self.players[by].id);
                    eliminated.push(json!({"id": player.id, "cause": end.cause, "by": by}));
                    snake["health"] = json!(0);
                }
                None => {
                    let Snake { body, health } = &position.snakes[seat];
                    (snake["body"], snake["head"]) = (json!(body), json!(body[0]));
                    (snake["health"], snake["length"]) = (json!(health), json!(body.len()));
                    snakes.push(snake.clone());
                }
            }
            if self.you.as_ref() == Some(&player.id) {
                you = snake;
            }
        }
        board["snakes"] = snakes.into();
        board["food"] = json!(self.oldest_first(&position.food));
        board["hazards"] = json!(if self.rules.royale || self.rules.snail {
            &position.hazards
        } else {
            &self.position.hazards
        });
        json!({
            "game": old["game"],
            "turn": position.turn,
            "board": board,
            "you": you,
            "eliminated": eliminated,
            "over": self.is_over(game),
        })
    }

    /// Food in the order that this request has, with new food at the end.
    fn oldest_first(&self, food: &[Point]) -> Vec<Point> {
        let age = |cell: &Point| self.position.food.iter().position(|old| old == cell);
        let mut food = food.to_vec();
        food.sort_by_cached_key(|cell| age(cell).unwrap_or(usize::MAX));
        food
    }
}
