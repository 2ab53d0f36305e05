//! Plays the same arena on a backend and on the reference, and compares all that can be seen.

use crate::arena::{Arena, Mode, Move, Observation, Point, Policy, Rewards, Rules};
use crate::runtime::random::{Key, below};
use crate::runtime::verify::{Comparison, Stop, compare_tensors};
use crate::runtime::{Restart, Result};

/// Enough to fill two tiles and start a third.
pub(crate) const GAMES: usize = 67;
const STEPS: u32 = 24;

pub(crate) type Case = (Rules, Restart);

/// Every mode and every way to restart. A size with its seats costs a compile, so there are few.
pub(crate) fn cases() -> Vec<Case> {
    let on =
        |mode, width, height, snakes| Rules::new(mode).with_size(width, height).with_snakes(snakes);
    let shrinking = |rules| Rules { royale: true, shrink_every: 3, ..rules };
    let healing = |rules| Rules { hazard_damage: -3, max_turns: Some(40), ..rules };
    let fed = |minimum_food, rules| Rules { minimum_food, food_spawn_chance: 60, ..rules };
    let snail = |rules| Rules { snail: true, ..rules };
    let brief = |rules| Rules { max_turns: Some(12), ..rules };
    vec![
        (Rules::new(Mode::Standard), Restart::SameStep),
        (shrinking(Rules::new(Mode::Royale)), Restart::NextStep),
        (Rules::new(Mode::WrappedConstrictor), Restart::Manual),
        (fed(20, on(Mode::Solo, 4, 5, 3)), Restart::SameStep),
        (healing(shrinking(on(Mode::Wrapped, 4, 5, 3))), Restart::SameStep),
        (on(Mode::Constrictor, 4, 5, 3), Restart::NextStep),
        (fed(3, on(Mode::Standard, 25, 25, 8)), Restart::SameStep),
        (snail(Rules::new(Mode::Standard)), Restart::NextStep),
        (healing(snail(on(Mode::Wrapped, 4, 5, 3))), Restart::Manual),
        (brief(snail(on(Mode::Wrapped, 25, 25, 8))), Restart::SameStep),
    ]
}

pub(crate) fn compare(subject: Arena, reference: Arena) -> Comparison {
    let mut pair = Pair { arenas: [subject, reference], turns: 0 };
    let checksum = pair.play().and_then(|()| Ok(pair.arenas[1].checksum()?));
    let played = checksum.and_then(|checksum| pair.learn().map(|()| (pair.turns, checksum)));
    played
        .map_err(|stop| stop.placed(|what| format!("in an arena under {:?}, {what}", pair.rules())))
}

struct Pair {
    arenas: [Arena; 2],
    turns: u64,
}

impl Pair {
    fn rules(&self) -> Rules {
        self.arenas[1].rules().clone()
    }

    fn play(&mut self) -> Result<(), Stop> {
        let games = self.arenas[1].len();
        let (thirds, backwards) =
            (Vec::from_iter((0..games).step_by(3)), Vec::from_iter((0..games).rev()));
        self.both("the start", |_| Ok(Vec::new()))?;
        self.steps()?;
        self.flood()?;
        self.run(&self.policies(30), 30)?;
        self.observe()?;
        self.change("a reset of some games", |arena| arena.reset_games(&thirds))?;
        self.change("a copy", |arena| arena.copy_games(&thirds, &backwards[..thirds.len()], None))?;
        self.add_hazards()?;
        self.flood()?;
        self.steps()?;
        self.observe()?;
        self.both("the totals", |arena| Ok(format!("{:?}", arena.totals()?).into()))?;
        self.change("a reset", Arena::reset)?;
        self.run(&self.policies(120), 120)
    }

    fn learn(&mut self) -> Result<(), Stop> {
        let rewards = Rewards { draw: 0.25, food: 0.1, step: -0.01, ..Rewards::default() };
        for arena in &mut self.arenas {
            arena.ask_for(&[Observation::Planes, Observation::ActionMask], rewards, true)?;
        }
        let [subject, reference] = &mut self.arenas;
        compare_tensors(subject, reference)
    }

    /// Steps by the policies, with a few moves at random and a few that are not valid.
    fn steps(&mut self) -> Result<(), Stop> {
        let (seats, key) = (self.arenas[1].len() * self.rules().snakes, Key::new(self.turns, 0));
        for step in 0..STEPS {
            let policies = self.policies(step);
            let mut moves = self.both(&format!("the moves of step {step}"), |arena| {
                let mut moves = vec![0; seats];
                arena.choose(&policies, &mut moves).map(|()| moves)
            })?;
            for (slot, way) in (0..).zip(&mut moves) {
                let other = below(key.draw(step, slot), 100) as u8;
                *way = if other <= Move::NONE { other } else { *way };
            }
            self.both(&format!("step {step}"), |arena| {
                Ok(bytemuck::cast_slice(arena.step(&moves)?).to_vec())
            })?;
            self.turns += self.arenas[1].len() as u64;
        }
        Ok(())
    }

    fn policies(&self, round: u32) -> Vec<Policy> {
        let policy = |seat: usize| match (seat + round as usize) % 16 {
            15 => Policy::Random,
            turn if turn % 2 == 0 => Policy::Greedy,
            _ => Policy::Safe,
        };
        (0..self.rules().snakes).map(policy).collect()
    }

    /// It has kernels of its own, and takes the reference long, so it plays only a few turns.
    fn flood(&mut self) -> Result<(), Stop> {
        let (seats, mut policies) = (self.arenas[1].len() * self.rules().snakes, self.policies(0));
        // A run chooses by the same code, so larger boards are spared this compile.
        if self.rules().area() <= 32 {
            self.both("the moves of flood", |arena| {
                let mut moves = vec![0; seats];
                arena.choose(&[Policy::Flood], &mut moves).map(|()| moves)
            })?;
        }
        policies.iter_mut().step_by(2).for_each(|policy| *policy = Policy::Flood);
        self.run(&policies, 3)
    }

    fn run(&mut self, policies: &[Policy], turns: u32) -> Result<(), Stop> {
        let mut played = Vec::new();
        self.change("a run", |arena| arena.run(policies, turns).map(|it| played.push(it)))?;
        if played[0] != played[1] {
            return Err(Stop::Differs(format!(
                "a run played {} turns for {}",
                played[0], played[1]
            )));
        }
        self.turns += played[1];
        Ok(())
    }

    fn observe(&mut self) -> Result<(), Stop> {
        let (rules, games) = (self.rules(), self.arenas[1].len());
        for observation in [Observation::Planes, Observation::Window(9), Observation::ActionMask] {
            self.both(&format!("{observation:?}"), |arena| {
                let mut out = vec![0xaa; games * rules.snakes * observation.values(&rules)];
                arena.observe(observation, &mut out).map(|()| out)
            })?;
        }
        Ok(())
    }

    /// Loads the games' own positions, with hazards that stack, in Snail Mode as deep as may be.
    fn add_hazards(&mut self) -> Result<(), Stop> {
        let (rules, games) = (self.rules(), self.arenas[1].games(..)?);
        let mut positions = Vec::from_iter(games.into_iter().map(|game| game.position));
        for (game, position) in (0..).zip(&mut positions) {
            let key = Key::new(game, 0);
            let cell = |entry| {
                let along = |slot, side| below(key.draw(entry, slot), side) as i32;
                Point::new(along(0, rules.width), along(1, rules.height))
            };
            position.hazards.extend((0..rules.width * rules.height / 2).map(cell));
            if rules.snail {
                let tail = position.snakes.iter().find_map(|snake| snake.body.last().copied());
                let deep = tail.unwrap_or_default();
                position.hazards.retain(|&cell| cell != deep);
                position.hazards.extend(vec![deep; rules.most_entries() - 2 * game as usize % 9]);
            }
        }
        self.change("loading positions", |arena| arena.set_positions(0, &positions))
    }

    fn change(
        &mut self,
        what: &str,
        mut call: impl FnMut(&mut Arena) -> Result<()>,
    ) -> Result<(), Stop> {
        self.both(what, |arena| call(arena).map(|()| Vec::new())).map(drop)
    }

    /// Makes a call on both, and compares the games after it and the bytes that it gives.
    fn both(
        &mut self,
        what: &str,
        mut call: impl FnMut(&mut Arena) -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>, Stop> {
        let [subject, reference] = &mut self.arenas;
        let (found, expected) = (call(subject)?, call(reference)?);
        let wrong_byte = found.iter().zip(&expected).position(|(a, b)| a != b);
        if wrong_byte.is_none() && subject.checksum()? == reference.checksum()? {
            return Ok(expected);
        }
        let (games, each) =
            ([subject.games(..)?, reference.games(..)?], found.len().div_ceil(subject.len()));
        let wrong_game = games[0].iter().zip(&games[1]).position(|(a, b)| a != b);
        let Some(game) = wrong_byte.map(|at| at / each).or(wrong_game) else {
            return Err(Stop::Differs(format!("the checksum differs after {what}")));
        };
        let byte = wrong_byte.map_or(String::new(), |at| {
            format!(": its byte {} is {} for {}", at % each, found[at], expected[at])
        });
        Err(Stop::Differs(format!(
            "game {} differs in {what}{byte}\nfound    {:?}\nexpected {:?}",
            reference.first_game() + game as u64,
            games[0][game],
            games[1][game]
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_that_only_loaded_hazards_show_is_found_and_its_game_named() {
        let rules = Rules::new(Mode::Standard).with_size(7, 7);
        let build = |hazard_damage| {
            let builder = Arena::builder(Rules { hazard_damage, ..rules.clone() });
            builder.games(3).first_game(1000).seed(0).build().unwrap()
        };
        assert!(compare(build(14), build(14)).is_ok());
        let mismatch = compare(build(13), build(14)).unwrap_err().to_string();
        assert!(
            mismatch.contains("game 100") && mismatch.contains("differs in a run"),
            "{mismatch}"
        );
    }
}
