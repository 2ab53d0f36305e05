//! The `reference` backend.

use crate::arena::engine::{Engine, Policies, Reset, Setup};
use crate::arena::game::{Observation, Outcome, Rules, Totals};
use crate::arena::reference::State;
use crate::runtime::{Held, Restart, Result, memory};

/// About what a game takes on the heap.
const BYTES_PER_GAME: usize = 2048;

pub(crate) struct PlainEngine {
    setup: Setup,
    games: Vec<State>,
    restarted: Totals,
}

impl PlainEngine {
    pub fn new(setup: Setup) -> Result<Self> {
        memory::check(setup.games, BYTES_PER_GAME)?;
        Ok(Self { games: vec![State::default(); setup.games], restarted: Totals::default(), setup })
    }
}

fn restart(rules: &Rules, game: &mut State, restarted: &mut Totals) {
    if game.score(rules).status.is_over() {
        restarted.count(&game.score(rules));
    }
    *game = State::start(rules, game.stream, game.episode.wrapping_add(1));
}

fn choose(rules: &Rules, game: &State, policies: &Policies, moves: &mut [u8]) {
    for (seat, way) in moves.iter_mut().enumerate() {
        *way = game.choose(rules, policies[seat], seat) as u8;
    }
}

impl Held for PlainEngine {}

impl Engine for PlainEngine {
    fn reset(&mut self, reset: Reset) -> Result<()> {
        let rules = &self.setup.packing.rules;
        for (index, game) in self.games.iter_mut().enumerate() {
            match reset {
                Reset::Streams(first) => {
                    *game = State::start(rules, first.wrapping_add(index as u64), 0)
                }
                Reset::Marked(marks) if marks[index] == 0 => {}
                Reset::All | Reset::Marked(_) => restart(rules, game, &mut self.restarted),
            }
        }
        Ok(())
    }

    fn step(&mut self, moves: &[u8], when: Restart, outcomes: &mut [Outcome]) -> Result<()> {
        let rules = &self.setup.packing.rules;
        let seats = moves.chunks(rules.snakes).zip(outcomes.chunks_mut(rules.snakes));
        for (game, (moves, outcomes)) in self.games.iter_mut().zip(seats) {
            if when == Restart::NextStep && game.score(rules).status.is_over() {
                outcomes.fill(Outcome::default());
                restart(rules, game, &mut self.restarted);
                continue;
            }
            game.play(rules, moves, outcomes);
            if when == Restart::SameStep && game.score(rules).status.is_over() {
                restart(rules, game, &mut self.restarted);
            }
        }
        Ok(())
    }

    fn choose(&mut self, policies: &Policies, moves: &mut [u8]) -> Result<()> {
        let rules = &self.setup.packing.rules;
        for (game, moves) in self.games.iter().zip(moves.chunks_mut(rules.snakes)) {
            choose(rules, game, policies, moves);
        }
        Ok(())
    }

    fn run(&mut self, policies: &Policies, turns: u32) -> Result<u64> {
        let (rules, mut played) = (&self.setup.packing.rules, 0);
        let (mut moves, mut outcomes) = (vec![0; rules.snakes], vec![Outcome(0); rules.snakes]);
        for game in &mut self.games {
            for _ in 0..turns {
                if game.score(rules).status.is_over() {
                    break;
                }
                choose(rules, game, policies, &mut moves);
                game.play(rules, &moves, &mut outcomes);
                played += 1;
            }
        }
        Ok(played)
    }

    fn observe(&mut self, observation: Observation, out: &mut [u8]) -> Result<()> {
        let rules = &self.setup.packing.rules;
        for (view, out) in out.chunks_mut(observation.values(rules)).enumerate() {
            self.games[view / rules.snakes].observe(rules, observation, view % rules.snakes, out);
        }
        Ok(())
    }

    fn take_restarted(&mut self) -> Result<Totals> {
        Ok(std::mem::take(&mut self.restarted))
    }

    fn read(&mut self, indices: &[usize], words: &mut [u32]) -> Result<()> {
        let packing = &self.setup.packing;
        for (&index, words) in indices.iter().zip(words.chunks_mut(packing.words)) {
            packing.pack(&self.games[index], words);
        }
        Ok(())
    }

    fn write(&mut self, indices: &[usize], words: &[u32]) -> Result<()> {
        let packing = &self.setup.packing;
        for (&index, words) in indices.iter().zip(words.chunks(packing.words)) {
            self.games[index] = packing.unpack(words);
        }
        Ok(())
    }
}
