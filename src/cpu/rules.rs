//! The rules, across lanes: the twin of `shaders/rules.wgsl`.

use super::block::Block;
use crate::game::Status;
use crate::lanes::*;
use crate::packed::STRAIGHT;

impl<S: Simd> Block<'_, S> {
    /// One move of the `moving` games, which are alive. Returns those that ate, and so need food.
    #[inline(always)]
    pub fn advance(&mut self, moving: Mask<S>, action: Lanes<S>) -> Mask<S> {
        let direction = self.direction(action);
        let (to, hits_wall) = self.neighbor(self.head(), direction);
        let (head, tail, cell) = (self.index(self.head()), self.index(self.tail()), self.index(to));
        let [code, tail_code] = self.board.get([cell, tail]);
        let dies = hits_wall | self.bites(direction, cell, code);
        let lives = moving & !dies;

        let eats = lives & self.is_food(to, cell);
        // Food on the cell that the tail is leaving has no room to grow into until the next move.
        let is_owed = self.game.owes_growth.is(1);
        let grows_later = eats & (is_owed | cell.is(tail));
        let grows = lives & (is_owed | (eats & !grows_later));
        self.game.owes_growth.set(lives, self.all(1).only(grows_later));
        self.game.length.count(grows);

        // Only a short snake can turn round, which no code stands for. It lies straight instead.
        let is_dot = lives & self.game.length.is(1);
        let is_short = lives & self.game.length.is_below(3);
        let turn =
            is_short.select(self.all(STRAIGHT), (direction - self.game.heading + STRAIGHT) & 3);
        let shrinks = lives & !grows;
        self.board.flip([(tail, tail_code.only(shrinks)), (head, turn.only(lives & !is_dot))]);
        let mut tail = self.walk();
        tail.follow(self, shrinks, tail_code);
        tail.cells.set(is_dot, to);

        let (game, terms) = (&mut self.game, self.terms);
        (game.tail_row, game.tail_column) = (tail.cells.row, tail.cells.column);
        game.tail_heading = is_short.select(direction, tail.heading);
        game.head_row.set(lives, to.row);
        game.head_column.set(lives, to.column);
        game.heading.set(lives, direction);
        game.steps.count(moving);
        game.score.count(eats);
        game.hunger.set(lives, (game.hunger + terms.hunger_per_step).only(!eats));

        let mut status = Lanes::splat(self.simd, Status::Truncated as u32)
            .only(game.steps.is(terms.max_steps) | game.hunger.is(terms.max_hunger));
        status.set(game.length.is(terms.winning_length), Status::Won as u32);
        status.set(dies, Status::HitSelf as u32);
        status.set(hits_wall, Status::HitWall as u32);
        game.status.set(moving, status);
        eats
    }
}
