//! A turn, as a list of stages.

use super::{State, heading};
use crate::arena::game::{Cause, Elimination, FULL_HEALTH, Move, Outcome, Point, Rules, Snake};
use crate::arena::slots;
use crate::runtime::random::below;
use std::cmp::Reverse;

impl State {
    /// Plays a turn, unless the game is over.
    pub fn play(&mut self, rules: &Rules, moves: &[u8], outcomes: &mut [Outcome]) {
        outcomes.fill(Outcome::default());
        if !self.score(rules).status.is_over() {
            let trails = if rules.snail { self.leaving_tails() } else { Vec::new() };
            let mut turn = Turn { rules, game: self, outcomes };
            turn.move_snakes(moves);
            turn.starve();
            turn.damage_in_hazards();
            turn.feed();
            turn.eliminate_the_starved_and_the_lost();
            turn.collide();
            match rules.constrictor {
                true => turn.constrict(),
                false => turn.spawn_food(),
            }
            if rules.royale {
                turn.shrink();
            }
            if rules.snail {
                turn.leave_trails(trails);
            }
            self.turn += 1;
        }
        let ending = Outcome::ending(rules, self.score(rules).status);
        outcomes.iter_mut().for_each(|outcome| outcome.0 |= ending);
    }

    /// Each cell that a tail is about to leave, with the length of its snake.
    fn leaving_tails(&self) -> Vec<(Point, usize)> {
        let leaving = self.living().filter(|(_, snake)| snake.stack() == 0);
        leaving.map(|(_, Snake { body, .. })| (body[body.len() - 1], body.len())).collect()
    }
}

struct Turn<'a> {
    rules: &'a Rules,
    game: &'a mut State,
    outcomes: &'a mut [Outcome],
}

impl Turn<'_> {
    fn move_snakes(&mut self, moves: &[u8]) {
        for seat in self.seats() {
            let snake = &mut self.game.snakes[seat];
            let given = Move::ALL.get(usize::from(moves[seat])).copied();
            let way = given.unwrap_or_else(|| heading(self.rules, snake));
            snake.body.insert(0, self.rules.neighbor(snake.body[0], way));
            snake.body.pop();
            self.outcomes[seat].0 |= Outcome::PLAYED;
        }
    }

    fn starve(&mut self) {
        for seat in self.seats() {
            self.game.snakes[seat].health -= 1;
        }
    }

    fn damage_in_hazards(&mut self) {
        for seat in self.seats() {
            let head = self.game.snakes[seat].body[0];
            if self.game.food.contains(&head) {
                continue;
            }
            for _ in 0..self.game.entries(self.rules, head) {
                let health = &mut self.game.snakes[seat].health;
                let left = i64::from(*health) - i64::from(self.rules.hazard_damage);
                *health = left.clamp(0, FULL_HEALTH.into()) as u32;
                if *health == 0 {
                    self.eliminate(seat, Cause::Hazard, None);
                    break;
                }
            }
        }
    }

    fn feed(&mut self) {
        let food = self.game.food.clone();
        for seat in self.seats() {
            let snake = &mut self.game.snakes[seat];
            if food.contains(&snake.body[0]) {
                snake.health = FULL_HEALTH;
                grow(snake);
                self.game.food.remove(&snake.body[0]);
                self.outcomes[seat].0 |= Outcome::ATE;
            }
        }
    }

    fn eliminate_the_starved_and_the_lost(&mut self) {
        for seat in self.seats() {
            let snake = &self.game.snakes[seat];
            if snake.health == 0 {
                self.eliminate(seat, Cause::OutOfHealth, None);
            } else if !self.rules.contains(snake.body[0]) {
                self.eliminate(seat, Cause::WallCollision, None);
            }
        }
    }

    /// All collisions are judged before any is applied.
    fn collide(&mut self) {
        let judged =
            self.seats().into_iter().filter_map(|seat| Some((seat, self.collision(seat)?)));
        for (seat, (cause, by)) in Vec::from_iter(judged) {
            self.eliminate(seat, cause, Some(by));
        }
    }

    fn collision(&self, seat: usize) -> Option<(Cause, usize)> {
        let own = &self.game.snakes[seat];
        let on_body = |snake: &Snake| snake.body[1..].contains(&own.body[0]);
        let on_head =
            |snake: &Snake| snake.body[0] == own.body[0] && snake.body.len() >= own.body.len();
        // Of equally long snakes, the one in the lowest seat.
        let longest_other = |qualifies: &dyn Fn(&Snake) -> bool| {
            let others = self.game.living().filter(|&(by, snake)| by != seat && qualifies(snake));
            others.min_by_key(|(_, snake)| Reverse(snake.body.len())).map(|(by, _)| by)
        };
        let with_itself = on_body(own).then_some((Cause::SnakeSelfCollision, seat));
        with_itself
            .or_else(|| longest_other(&on_body).map(|by| (Cause::SnakeCollision, by)))
            .or_else(|| longest_other(&on_head).map(|by| (Cause::HeadCollision, by)))
    }

    fn constrict(&mut self) {
        self.game.food.clear();
        for seat in self.seats() {
            let snake = &mut self.game.snakes[seat];
            snake.health = FULL_HEALTH;
            if snake.stack() == 0 {
                grow(snake);
            }
        }
    }

    fn spawn_food(&mut self) {
        let lacking = self.rules.minimum_food.saturating_sub(self.game.food.len() as u32);
        let is_lucky = below(self.game.draw(slots::CHANCE), 100) + 1 < self.rules.food_spawn_chance;
        for food in 0..lacking.max(is_lucky.into()) {
            if !self.game.spawn_food(self.rules, slots::FOOD + food) {
                break;
            }
        }
    }

    fn shrink(&mut self) {
        if (self.game.turn + 1).is_multiple_of(self.rules.shrink_every) {
            let side = below(self.game.draw(slots::SHRINK), 4) as usize;
            // By then nothing is left of any board.
            self.game.lost[side] = Rules::MAX_SIDE.min(self.game.lost[side] + 1);
        }
    }

    fn leave_trails(&mut self, trails: Vec<(Point, usize)>) {
        // The first entry of each cell goes.
        let mut last = None;
        self.game.hazards.retain(|&cell| last.replace(cell) == Some(cell));
        for (cell, length) in trails {
            if self.game.living().all(|(_, snake)| snake.body[0] != cell) {
                let room = self.rules.most_entries() - self.game.entries(self.rules, cell);
                self.game.hazards.extend(vec![cell; length.min(room)]);
                self.game.hazards.sort();
            }
        }
    }

    /// The seats of the snakes that are on the board now.
    fn seats(&self) -> Vec<usize> {
        self.game.living().map(|(seat, _)| seat).collect()
    }

    /// Takes a snake off the board, so that it blocks nobody from here on.
    fn eliminate(&mut self, seat: usize, cause: Cause, by: Option<usize>) {
        let length = std::mem::take(&mut self.game.snakes[seat]).body.len() as u32;
        self.game.ends[seat] = Some((Elimination { cause, by, turn: self.game.turn + 1 }, length));
        self.outcomes[seat].0 |= cause.code() as u8;
    }
}

fn grow(snake: &mut Snake) {
    snake.body.extend(snake.body.last().copied());
}
