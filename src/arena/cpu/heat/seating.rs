//! A game's way into a lane of a heat, and back.

use super::{Cells, Heat, MOVES_PER_WORD, cells, set_cells};
use crate::arena::cpu::tile::Seat;
use crate::arena::packed::{
    BOARD, BODY, EPISODE, FEWEST_WORDS, FOOD, HEADING, HEALTH, LAYERS, LINK_HIGH, LINK_LOW, STACK,
    TILE, TURN,
};
use crate::random::Key;

impl Heat<'_> {
    /// Gives a lane to a game, unless that has no turn to play.
    pub(super) fn seat(&mut self, lane: usize, game: usize, turns: u32) {
        let (lane, rows, slot) = (lane % TILE, &mut *self.rows, self.task.slot(game));
        let (rules, turn) = (slot.rules(), slot[TURN]);
        if turns == 0 || slot.status().is_over() {
            return;
        }
        let Key { low, high } = Key::new(slot.stream(), slot[EPISODE]);
        (rows.keys[0].0[lane], rows.keys[1].0[lane], rows.turn.0[lane]) = (low, high, turn);
        rows.last_turn.0[lane] = turn.saturating_add(turns).min(rules.last_turn());
        let layer = |layer: usize| {
            let words = (0..FEWEST_WORDS).rev().map(|word| slot[BOARD + word * LAYERS + layer]);
            words.fold(0, |cells, word| cells << 32 | Cells::from(word))
        };
        let mut free = Cells::MAX >> (Cells::BITS as usize - rules.area()) & !layer(BODY);
        for (seat, snakes) in rows.snakes.iter_mut().enumerate().take(self.seats) {
            let words = slot.seat(seat);
            snakes.alive.0[lane] = u32::from(words.is_alive()).wrapping_neg();
            if !words.is_alive() {
                continue;
            }
            let (head, mut cell) =
                (rules.index(words.head()) as u32, rules.index(words.tail()) as u32);
            (snakes.head.0[lane], snakes.column.0[lane]) = (head, words.head().x as u32);
            (snakes.tail.0[lane], snakes.links.0[lane]) = (cell, words.links());
            snakes.stack.0[lane] = STACK.get(words.ends);
            snakes.starves_at.0[lane] = turn.wrapping_add(HEALTH.get(words.vitals));
            for age in (0..words.links()).rev() {
                let way = slot.link(cell as usize);
                let word = &mut snakes.history[(age / MOVES_PER_WORD) as usize].0[lane];
                *word = *word << 2 | way as u32;
                cell = cell.wrapping_add(self.steps[way as usize]);
            }
            self.depth = self.depth.max(words.length().div_ceil(MOVES_PER_WORD) as usize);
            free &= !(1 << head);
        }
        set_cells(&mut rows.free, lane, free);
        let food = layer(FOOD);
        self.set_food(lane, food);
        (self.seated[lane], self.busy) = (game, self.busy | 1 << lane);
    }

    /// Stores a lane's game. The snakes that went out were stored as they did.
    pub(super) fn unseat(&mut self, lane: usize) {
        let (lane, rows, terms) = (lane % TILE, &*self.rows, self.terms);
        let (mut slot, turn) = (self.task.slot(self.seated[lane]), rows.turn.0[lane]);
        let mut layers: [Cells; LAYERS] = [0; LAYERS];
        layers[FOOD] = cells(&rows.food, lane);
        for (seat, snakes) in rows.snakes.iter().enumerate().take(self.seats) {
            if !snakes.is_alive(lane) {
                continue;
            }
            let mut heading = 0;
            for (cell, way) in snakes.walk(lane, self.steps) {
                for (layer, bit) in [(BODY, 1), (LINK_LOW, way & 1), (LINK_HIGH, way >> 1)] {
                    layers[layer] |= Cells::from(bit) << cell;
                }
                heading = way;
            }
            let [head, tail] =
                [&snakes.head, &snakes.tail].map(|row| terms.cells[row.0[lane] as usize]);
            let health = snakes.starves_at.0[lane].wrapping_sub(turn);
            let mut words = Seat::alive(head, tail, health, snakes.length(lane));
            words.ends |= HEADING.put(heading) | STACK.put(snakes.stack.0[lane]);
            slot.set_seat(seat, words);
        }
        for at in 0..FEWEST_WORDS * LAYERS {
            slot[BOARD + at] = (layers[at % LAYERS] >> (at / LAYERS * 32)) as u32;
        }
        slot[TURN] = turn;
        self.busy &= !(1 << lane);
    }
}
