//! A turn of a tile.

use super::constants::Constants;
use super::events::ON_BODY;
use super::flood;
use super::part::{Dice, Part, Points, get, key};
use super::policy::Geometry;
use super::tile::{Row, Slot, TurnBuffers};
use crate::arena::engine::Policies;
use crate::arena::game::{Cause, FULL_HEALTH, Move, Outcome, Policy, Rules};
use crate::arena::packed::{
    BODY, EPISODE, FEWEST_WORDS, FOOD, HEAD_X, HEAD_Y, HEADING, HEALTH, LENGTH, LINK_HIGH,
    LINK_LOW, LOST, MOST_WORDS, Packing, STACK, STREAM, TAIL_X, TAIL_Y, TILE, TURN,
};
use crate::arena::slots;
use crate::runtime::Result;
use crate::runtime::random::Key;
use crate::runtime::simd::{
    Instructions, Lanes, Mask, SimdMask, Vectors, Wide, WithSimd, ones, vectorized,
};

/// Plays a turn of a tile, by the policies or else by the buffers' moves.
pub(super) type Kernel = Box<
    dyn Fn(&Constants, &mut [Row], Option<&Policies>, &mut TurnBuffers) -> Played + Send + Sync,
>;

/// A bit for each game that could be played before the turn, and for each that still can.
pub(super) struct Played {
    pub before: u32,
    pub after: u32,
}

pub(super) fn kernel(instructions: Instructions, packing: &Packing) -> Result<Kernel> {
    struct Make<const WORDS: usize>;
    impl<const WORDS: usize> WithSimd for Make<WORDS> {
        type Output = Kernel;

        fn with<S: fearless_simd::Simd>(self, simd: S) -> Kernel {
            Box::new(move |constants, tile, policies, buffers| {
                let simd = Wide(simd);
                if let Some(policies) = policies.filter(|it| it.contains(&Policy::Flood)) {
                    flood::find_best_moves(simd, constants, tile, policies, buffers);
                }
                vectorized!(simd => turn::<_, WORDS>(simd, constants, tile, policies, buffers))
            })
        }
    }
    match packing.layer_words {
        FEWEST_WORDS => instructions.dispatch(Make::<FEWEST_WORDS>),
        _ => instructions.dispatch(Make::<MOST_WORDS>),
    }
}

/// Sets of games of a tile.
#[derive(Default)]
struct Found {
    played: u32,
    in_time: u32,
    /// Some snake may be out.
    troubled: u32,
    wanting_food: u32,
}

#[inline(always)]
fn turn<V: Vectors<Digit = u32>, const WORDS: usize>(
    simd: V,
    constants: &Constants,
    tile: &mut [Row],
    policies: Option<&Policies>,
    buffers: &mut TurnBuffers,
) -> Played {
    let (rules, mut found) = (&constants.packing.rules, Found::default());
    for number in 0..TILE / V::LANES {
        Part::<V, WORDS>::new(simd, constants, tile, number).play(policies, buffers, &mut found);
    }
    let mut after = found.played & found.in_time;
    for lane in ones(found.troubled.into()) {
        let living = Slot { constants, tile, lane }.judge(&mut buffers.outcomes);
        after &= !(u32::from(living <= rules.survivors()) << lane);
    }
    if rules.constrictor {
        for number in 0..TILE / V::LANES {
            let played = Lanes::mask_of(simd, (found.played >> (number * V::LANES)).into());
            Part::<V, WORDS>::new(simd, constants, tile, number).constrict(played);
        }
    }
    let key = |lane: usize| Key { low: buffers.keys[0].0[lane], high: buffers.keys[1].0[lane] };
    for lane in ones(found.wanting_food.into()) {
        Slot { constants, tile, lane }
            .spawn_food::<WORDS>(Part::<V, WORDS>::words(constants), key(lane));
    }
    if rules.royale {
        for lane in ones(found.played.into()) {
            if tile[TURN].0[lane].is_multiple_of(rules.shrink_every) {
                Slot { constants, tile, lane }.shrink(key(lane));
            }
        }
    }
    Played { before: found.played, after }
}

impl<V: Vectors<Digit = u32>, const WORDS: usize> Part<'_, V, WORDS> {
    /// All of a turn up to the collisions, which it only suspects.
    #[inline(always)]
    fn play(mut self, policies: Option<&Policies>, buffers: &mut TurnBuffers, found: &mut Found) {
        let number = self.number;
        let seats = self.seats.len().min(Rules::MAX_SNAKES);
        let (turn, last_turn) = (self.load(&self.header[TURN]), self.load(&buffers.last_turn));
        let plays = self.plays(last_turn);
        if !plays.any_true() {
            for row in &mut buffers.outcomes[..seats] {
                self.all(0).store(&mut row.0, number);
            }
            return;
        }
        let stream = [self.load(&self.header[STREAM]), self.load(&self.header[STREAM + 1])];
        let key = key(stream, self.load(&self.header[EPISODE]));
        key[0].store(&mut buffers.keys[0].0, number);
        key[1].store(&mut buffers.keys[1].0, number);
        let dice = Dice::new(key, turn);

        self.lift(plays);
        if let Some(policies) = policies {
            self.choose_all(&policies[..seats], dice, plays, &mut buffers.moves);
        }
        let (mut eaten, mut troubled) = ([self.all(0); WORDS], self.all(0));
        let mut heads = [self.all(0); Rules::MAX_SNAKES];
        for seat in 0..seats {
            let (outcome, head) =
                self.advance(seat, self.load(&buffers.moves[seat]), plays, &mut eaten);
            outcome.store(&mut buffers.outcomes[seat].0, number);
            troubled = troubled | outcome & (u32::from(Outcome::CAUSE) | ON_BODY);
            for &other in &heads[..seat] {
                troubled = troubled.counting(other.is(head));
            }
            heads[seat] = head;
        }
        let wants_food = self.clear_food(&eaten, dice) & plays;

        let turn = turn.counting(plays);
        turn.store(&mut self.header[TURN].0, number);
        let first = number * V::LANES;
        found.played |= (plays.to_bitmask() as u32) << first;
        found.in_time |= (turn.is_below(last_turn).to_bitmask() as u32) << first;
        found.troubled |= ((!troubled.is(0)).to_bitmask() as u32) << first;
        found.wanting_food |= (wants_food.to_bitmask() as u32) << first;
    }

    /// The games that go on.
    #[inline(always)]
    pub fn plays(&self, last_turn: Lanes<V>) -> Mask<V> {
        let (survivors, mut living) = (self.constants.packing.rules.survivors(), self.all(0));
        for [_, vitals] in &*self.seats {
            living = living + get(self.load(vitals), HEALTH).min(1);
        }
        self.load(&self.header[TURN]).is_below(last_turn)
            & self.all(survivors as u32).is_below(living)
    }

    /// Makes the bodies as they will be whatever the moves: each head's cell joins, and each tail's
    /// leaves unless segments are stacked on it. A second call undoes that.
    #[inline(always)]
    pub fn lift(&mut self, plays: Mask<V>) {
        for seat in 0..self.seats.len() {
            let (ends, vitals) = self.seat(seat);
            let moves = plays & !get(vitals, HEALTH).is(0);
            let head = self.spots(self.index(Points::heads(ends)), moves);
            let tail = self.spots(self.index(Points::tails(ends)), moves & get(ends, STACK).is(0));
            for word in 0..self.board.len() {
                let body = self.layer(word, BODY) ^ head.within(word) ^ tail.within(word);
                self.set_layer(word, BODY, body);
            }
        }
    }

    /// The nearest food to the head of each seat.
    #[inline(always)]
    pub fn nearest_food(&self) -> [Lanes<V>; Rules::MAX_SNAKES] {
        let (zero, seats) = (self.all(0), self.seats.len().min(Rules::MAX_SNAKES));
        let (mut food, mut heads) = ([zero; WORDS], [Points::heads(zero); Rules::MAX_SNAKES]);
        for (food, layers) in food.iter_mut().zip(&*self.board) {
            *food = self.load(&layers[FOOD]);
        }
        for (head, [ends, _]) in heads.iter_mut().zip(&*self.seats) {
            *head = Points::heads(self.load(ends));
        }
        let geometry = Geometry::new(self.simd, &self.constants.packing.rules);
        geometry.find_food(&food[..self.board.len()], &heads[..seats])
    }

    #[inline(always)]
    fn choose_all(&self, policies: &[Policy], dice: Dice<V>, plays: Mask<V>, moves: &mut [Row]) {
        let (geometry, zero) =
            (Geometry::new(self.simd, &self.constants.packing.rules), self.all(0));
        let (mut nearest, mut bits) = ([zero; Rules::MAX_SNAKES], zero);
        if policies.contains(&Policy::Greedy) {
            nearest = self.nearest_food();
        }
        for (seat, &policy) in policies.iter().enumerate() {
            bits = match seat % 2 {
                0 => dice.draw(slots::POLICY + seat as u32 / 2),
                _ => bits >> 16,
            };
            let (ends, vitals) = self.seat(seat);
            let head = Points::heads(ends);
            let (free, best) = (self.free_moves(head, self.index(head)), self.load(&moves[seat]));
            let way = geometry.choose(policy, free, head, nearest[seat], best, bits & 0xffff);
            way.only(plays & !get(vitals, HEALTH).is(0)).store(&mut moves[seat].0, self.number);
        }
    }

    /// Moves, starves, harms and feeds a seat's snake. It gives the outcome so far, and a number
    /// that is the same for heads in the same cell.
    #[inline(always)]
    fn advance(
        &mut self,
        seat: usize,
        given: Lanes<V>,
        plays: Mask<V>,
        eaten: &mut [Lanes<V>; WORDS],
    ) -> (Lanes<V>, Lanes<V>) {
        let (ends, vitals) = self.seat(seat);
        let moves = plays & !get(vitals, HEALTH).is(0);
        let way = given.but(given.is(u32::from(Move::NONE)), get(ends, HEADING));
        let (stack, length) = (get(ends, STACK), get(vitals, LENGTH));
        let (neck, tail) = (Points::heads(ends), Points::tails(ends));
        let trail = self.relink(neck, way, tail, moves, stack.is(0));
        let (head, tail) = (self.moved(neck, way), self.moved(tail, trail));

        let (index, is_inside) = (self.index(head), self.contains(head));
        let spots = self.spots(index, moves & is_inside);
        let (mut food, mut body) = (self.all(0), self.all(0));
        for (word, eaten) in eaten.iter_mut().enumerate().take(self.board.len()) {
            let bit = spots.within(word);
            food = food | self.layer(word, FOOD) & bit;
            body = body | self.layer(word, BODY) & bit;
            *eaten = *eaten | bit;
        }
        let ate = !food.is(0);
        let mut health = (get(vitals, HEALTH) - 1).but(ate, FULL_HEALTH);
        let mut cause = self.all(Cause::WallCollision.code()).only(!is_inside);
        let mut exhaustion = self.all(Cause::OutOfHealth.code());
        if self.constants.packing.rules.royale || !self.hazards.is_empty() {
            let entries = self.entries(head, index).only(is_inside & !ate);
            health = self.damaged(health, entries);
            exhaustion = exhaustion.but(!entries.is(0), Cause::Hazard.code());
        }
        cause = cause.but(health.is(0), exhaustion);

        // A snake of one segment has no neck to show its heading, and grows under its own head.
        let is_single = length.is(1);
        let new_ends = (head.x & HEAD_X.mask()) << HEAD_X.shift
            | (head.y & HEAD_Y.mask()) << HEAD_Y.shift
            | (tail.x & TAIL_X.mask()) << TAIL_X.shift
            | (tail.y & TAIL_Y.mask()) << TAIL_Y.shift
            | way.only(!is_single) << HEADING.shift
            | (stack.max(1) - 1).counting(ate) << STACK.shift;
        let new_vitals = health << HEALTH.shift | length.counting(ate) << LENGTH.shift;
        self.set_seat(seat, ends.but(moves, new_ends), vitals.but(moves, new_vitals));
        let outcome = cause
            | u32::from(Outcome::PLAYED)
            | self.all(Outcome::ATE.into()).only(ate)
            | self.all(ON_BODY).only(!body.is(0) | ate & is_single);
        (outcome.only(moves), self.all(1 << 16 | seat as u32).but(moves, index))
    }

    /// Leaves a move in the old head's cell, and takes the one from the tail's if that is to leave.
    #[inline(always)]
    fn relink(
        &mut self,
        neck: Points<V>,
        way: Lanes<V>,
        tail: Points<V>,
        moves: Mask<V>,
        leaves: Mask<V>,
    ) -> Lanes<V> {
        let neck = self.spots(self.index(neck), moves);
        let tail = self.spots(self.index(tail), moves & leaves);
        let laid = [neck.bit.only(way.has(1)), neck.bit.only(way.has(2))];
        let mut taken = [self.all(0); 2];
        for word in 0..self.board.len() {
            let (has_neck, tail) = (neck.word.is(word as u32), tail.within(word));
            for (half, layer) in [LINK_LOW, LINK_HIGH].into_iter().enumerate() {
                let links = self.layer(word, layer) | laid[half].only(has_neck);
                taken[half] = taken[half] | links & tail;
                self.set_layer(word, layer, links & (tail ^ u32::MAX));
            }
        }
        taken[0].min(1) | taken[1].min(1) << 1 | self.all(Move::NONE.into()).only(!leaves)
    }

    /// The hazard entries under heads that are on the board.
    #[inline(always)]
    pub fn entries(&self, Points { x, y }: Points<V>, index: Lanes<V>) -> Lanes<V> {
        let lost = self.load(&self.header[LOST]);
        let is_outside = (self.all(self.height - 1) - y).is_below(lost & 0xff)
            | y.is_below(lost >> 8 & 0xff)
            | x.is_below(lost >> 16 & 0xff)
            | (self.all(self.width - 1) - x).is_below(lost >> 24);
        let mut listed = self.all(0);
        if !self.hazards.is_empty() {
            let bits = self.constants.packing.entry_bits;
            let start = index << bits.ilog2();
            let (word, first) = ((start >> 5).each(), self.number * V::LANES);
            let row = |lane| self.hazards.get(word(lane) as usize);
            let words =
                Lanes::from_fn(self.simd, |lane| row(lane).map_or(0, |it| it.0[first + lane]));
            listed = words >> (start & 31) & ((1 << bits) - 1);
        }
        listed.counting(is_outside)
    }

    #[inline(always)]
    pub fn damaged(&self, health: Lanes<V>, entries: Lanes<V>) -> Lanes<V> {
        let damage = self.constants.packing.rules.hazard_damage;
        let change = entries * damage.unsigned_abs().min(FULL_HEALTH);
        if damage < 0 { (health + change).min(FULL_HEALTH) } else { health - change.min(health) }
    }

    /// Takes away the food under `heads`, and tells where more is to come up.
    #[inline(always)]
    fn clear_food(&mut self, heads: &[Lanes<V>; WORDS], dice: Dice<V>) -> Mask<V> {
        let Rules { minimum_food, constrictor, .. } = self.constants.packing.rules;
        let mut left = self.all(0);
        for (word, &heads) in heads.iter().enumerate().take(self.board.len()) {
            let food = self.layer(word, FOOD) & (heads ^ u32::MAX);
            self.set_layer(word, FOOD, food);
            left = if minimum_food > 1 { left + food.count_ones() } else { left | food };
        }
        let lacks = left.is_below(if constrictor { 0 } else { minimum_food });
        match self.constants.lucky.filter(|_| !constrictor) {
            Some(lucky) => lacks | !self.all(lucky).is_below(dice.draw(slots::CHANCE)),
            None => lacks,
        }
    }

    #[inline(always)]
    fn constrict(mut self, played: Mask<V>) {
        for word in 0..self.board.len() {
            self.set_layer(word, FOOD, self.layer(word, FOOD).only(!played));
        }
        for seat in 0..self.seats.len() {
            let (ends, vitals) = self.seat(seat);
            let lives = played & !get(vitals, HEALTH).is(0);
            let growth = self.all(1).only(lives & get(ends, STACK).is(0));
            let fed = (get(vitals, LENGTH) + growth) << LENGTH.shift | HEALTH.put(FULL_HEALTH);
            self.set_seat(seat, ends + (growth << STACK.shift), vitals.but(lives, fed));
        }
    }
}
