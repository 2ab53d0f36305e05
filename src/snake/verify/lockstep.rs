//! Makes the same calls on a backend and on the reference, and finds the first difference.

use super::cases::Case;
use crate::runtime::random::{below, stir};
use crate::runtime::verify::{Comparison, Stop, compare_tensors};
use crate::runtime::{Backend, Error, Result};
use crate::snake::batch::{Batch, Copies};
use crate::snake::engine::{Hooks, Length};
use crate::snake::env::{Env, Rewards};
use crate::snake::game::{Element, Food, Game, Grid, Observation, Rules, Value};
use crate::snake::policy::Policy;
use crate::snake::reference::Snake;
use std::fmt::Debug;

const STEPS_PER_STAGE: u32 = 40;

pub(crate) fn compare(subject: Batch, reference: Batch, case: &Case) -> Comparison {
    let mut pair = Pair { subject, reference, case, step: 0, steps: 0 };
    let played = pair.exercise().map(|checksum| (pair.steps, checksum));
    let rules = serde_json::json!(case.rules).to_string();
    let place = |what| format!("{what}\nRules: {rules:.600}\nRestart: {}", case.restart);
    played.and_then(|played| pair.learn().map(|()| played)).map_err(|stop| stop.placed(place))
}

struct Pair<'a> {
    subject: Batch,
    reference: Batch,
    case: &'a Case,
    step: u32,
    steps: u64,
}

impl Pair<'_> {
    fn exercise(&mut self) -> Result<u64, Stop> {
        let (case, games) = (self.case, self.reference.len());
        self.compare_games("at the start")?;
        self.steer(&Policy::Greedy, 4)?;
        self.call("a reset", |batch| batch.reset_games(&Vec::from_iter((0..games).step_by(3))))?;
        self.run_policies(Length::Steps(300))?;
        self.call("a reset", Batch::reset)?;

        // Random play keeps snakes short, so start near the end and play until the board is full.
        if Policy::Cycle.validate(&case.rules).is_ok() {
            let grids = (0..games as u32).map(|game| nearly_full(&case.rules, game));
            let grids = grids.collect::<Result<Vec<_>>>()?;
            self.call("setting grids", |batch| batch.set_grids(0, &grids, None))?;
            self.steer(&Policy::Cycle, 100)?;
            self.call("setting grids", |batch| batch.set_grids(0, &grids, None))?;
            self.run_policies(Length::Steps(30))?;
        }
        if case.rules.has_levels() {
            // Each game takes the walls of another, and goes on while the levels change.
            let mut grids = self.reference.grids(..)?;
            grids.rotate_left(1);
            if !matches!(case.rules.food, Food::Lists(_)) {
                self.call("setting grids", |batch| batch.set_grids(0, &grids, None))?;
            }
            self.steer(&Policy::Greedy, 4)?;
            let levels = Vec::from_iter(case.rules.levels.iter().rev().take(3).cloned());
            self.call("setting levels", |batch| batch.set_levels(levels.clone()))?;
            self.steer(&Policy::Greedy, 4)?;
        }
        if case.rules.max_steps.or(case.rules.max_hunger).is_some_and(|limit| limit <= 100) {
            self.run_policies(Length::Episodes(2))?;
            self.call("giving own seeds", |batch| {
                batch.reseed_games(&[(0, 5), (games - 1, u64::MAX)])
            })?;
            self.steer(&Policy::Greedy, 4)?;
        }
        let checksum = self.call("the checksum", Batch::checksum)?;
        if case.searches {
            self.search()?;
        }
        // This comes after the checksum, which must not depend on the backend.
        if self.subject.backend() != Backend::Gpu {
            let length = Length::Steps(STEPS_PER_STAGE);
            self.call("a run of `planner`", |batch| batch.run(&Policy::Planner, length))?;
        }
        Ok(checksum)
    }

    /// A learner's steps: through the host with an observation, and with tensors.
    fn learn(mut self) -> Result<(), Stop> {
        let (case, games) = (self.case, self.reference.len());
        if !case.searches {
            return Ok(());
        }
        let observation = case.observations[0];
        for step in 0..STEPS_PER_STAGE / 4 {
            let actions =
                Vec::from_iter((0..games as u32).map(|game| stir(game << 8 | step) as u8 % 3));
            self.call(&format!("a step with {observation:?}"), |batch| {
                let bytes = games * observation.bytes(&case.rules);
                let mut words = vec![7u32; bytes.div_ceil(size_of::<u32>())];
                let out = &mut bytemuck::cast_slice_mut(&mut words)[..bytes];
                Ok((batch.step_and_observe(&actions, &mut [(observation, out)])?.to_vec(), words))
            })?;
        }
        // None of these is exact in binary, so the returns show any wrong rounding.
        let rewards = Rewards { food: 0.7, death: -1.0 / 3.0, win: 1e9 / 7.0, step: -0.013 };
        let [subject, reference] = [self.subject, self.reference].map(|batch| {
            let mut env = Env::resume(batch, rewards)?;
            env.ask_for(&[observation, Observation::ActionMask]).map(|()| env)
        });
        compare_tensors(&mut subject?, &mut reference?)
    }

    /// Copies games in each way, and shows by playing on that they have the right streams.
    fn search(&mut self) -> Result<(), Stop> {
        let (case, games) = (self.case, self.reference.len());
        // A game can take the place only of one with the same list of food.
        let has_lists = matches!(case.rules.food, Food::Lists(_));
        let any = |game: usize| below(stir(!game as u32), games as u32) as usize;
        let sources = Vec::from_iter((0..games).map(|it| if has_lists { it } else { any(it) }));
        let some = Vec::from_iter((0..games).rev().step_by(2));
        let of_some = Vec::from_iter(some.iter().map(|&game| sources[game]));
        let policy = case.policies.iter().rfind(|policy| policy.validate(&case.rules).is_ok());
        for round in 0..3 {
            self.call("a reset", |batch| batch.reset_games(&some))?;
            let script =
                |game: u32| (0..game % 12).map(move |step| stir(game << 8 | step) as u8 % 3);
            let scripts = Vec::from_iter((round..).map(script).map(Vec::from_iter).take(games));
            self.call("playing scripts", |batch| batch.play(&scripts))?;
            if let Some(policy) = policy {
                let what = format!("the choice of `{policy}`");
                let actions = self.call(&what, |batch| batch.choose(policy))?;
                let actions = Vec::from_iter(some.iter().map(|&game| actions[game]));
                self.call("a step of some games", |batch| batch.step_games(&actions, &some))?;
            }
            self.call("a copy", |batch| match round {
                0 => batch.copy_games(Copies::new(&sources)),
                1 => batch.copy_games(Copies::new(&of_some).targets(&some).seed(7)),
                _ => batch.copy_games(Copies::new(&sources).seed(8)),
            })?;
        }
        self.call("a reset", Batch::reset)
    }

    /// Steps with the actions of `policy`, and one time in `odds` with a random action.
    fn steer(&mut self, policy: &Policy, odds: u32) -> Result<(), Stop> {
        let rules = &self.case.rules;
        let mut player = policy.player(rules);
        for step in 0..STEPS_PER_STAGE {
            self.step += 1;
            let choose = |(index, game): (usize, Game)| {
                let draw = stir(stir(self.step) ^ index as u32);
                match draw % odds {
                    0 => below(draw, rules.action_count().into()) as u8,
                    _ => player(&Snake::resume(game, index, 0)),
                }
            };
            let actions: Vec<u8> =
                self.reference.games(..)?.into_iter().enumerate().map(choose).collect();
            let (found, expected) =
                (self.subject.step(&actions)?.to_vec(), self.reference.step(&actions)?.to_vec());
            self.steps += actions.len() as u64;
            self.compare_games(&format!("at step {}", self.step))?;
            self.compare_each("the outcome", &found, &expected)?;
            if step % 13 == 0 {
                self.case
                    .observations
                    .iter()
                    .try_for_each(|&observation| self.observe(observation))?;
            }
        }
        Ok(())
    }

    fn run_policies(&mut self, length: Length) -> Result<(), Stop> {
        let case = self.case;
        for policy in case.policies.iter().filter(|policy| policy.validate(&case.rules).is_ok()) {
            let what = format!("a run of `{policy}`");
            self.steps += self.call(&what, |batch| batch.run(policy, length))?.steps;
            if let Length::Episodes(_) = length {
                self.call(&what, |batch| {
                    let mut episodes = Vec::new();
                    batch.run_with(
                        policy,
                        length,
                        Hooks::new().on_episode(|episode| episodes.push(episode)),
                    )?;
                    episodes.sort_by_key(|episode| episode.game);
                    Ok(episodes)
                })?;
            }
        }
        Ok(())
    }

    fn observe(&mut self, observation: Observation) -> Result<(), Stop> {
        match observation.element(&self.case.rules) {
            Element::U8 => self.observe_as::<u8>(observation),
            Element::I8 => self.observe_as::<i8>(observation),
            Element::I16 => self.observe_as::<i16>(observation),
            Element::I32 => self.observe_as::<i32>(observation),
            Element::F32 => self.observe_as::<f32>(observation),
        }
    }

    /// Compares all games as the next action finds them, and some as the last step left them.
    fn observe_as<T: Value + PartialEq + Debug>(
        &mut self,
        observation: Observation,
    ) -> Result<(), Stop> {
        let (games, size) = (self.reference.len(), observation.values(&self.case.rules));
        let look = |batch: &mut Batch| {
            // Filled with something, so that a value left unwritten shows.
            let mut all = vec![T::zeroed(); games * size];
            bytemuck::cast_slice_mut(&mut all).fill(7u8);
            batch.observe(observation, .., &mut all)?;
            let mut last = all.clone();
            batch.observe_last(observation, games / 3.., &mut last[games / 3 * size..])?;
            Ok::<_, Error>([all, last])
        };
        for (found, expected) in look(&mut self.subject)?.iter().zip(look(&mut self.reference)?) {
            let (found, expected) =
                (Vec::from_iter(found.chunks(size)), Vec::from_iter(expected.chunks(size)));
            self.compare_each(&format!("the observation {observation:?}"), &found, &expected)?;
        }
        Ok(())
    }

    /// Makes a call on both, and compares the games afterwards and what it returned.
    fn call<T: PartialEq + Debug>(
        &mut self,
        what: &str,
        call: impl Fn(&mut Batch) -> Result<T>,
    ) -> Result<T, Stop> {
        let (found, expected) = (call(&mut self.subject)?, call(&mut self.reference)?);
        self.compare_games(&format!("after {what} at step {}", self.step))?;
        if found != expected {
            return Err(self.differs(
                format!("{what} differs"),
                format!("{found:?}"),
                format!("{expected:?}"),
            ));
        }
        Ok(found)
    }

    fn compare_games(&mut self, when: &str) -> Result<(), Stop> {
        let (found, expected) = (self.subject.last_games(..)?, self.reference.last_games(..)?);
        let Some(index) = found.iter().zip(&expected).position(|(a, b)| a != b) else {
            return Ok(());
        };
        let what = format!("game {} differs {when}", self.reference.first_game() + index as u64);
        Err(self.differs(what, describe(&found[index]), describe(&expected[index])))
    }

    fn compare_each<T: PartialEq + Debug>(
        &self,
        what: &str,
        found: &[T],
        expected: &[T],
    ) -> Result<(), Stop> {
        let Some(index) = found.iter().zip(expected).position(|(a, b)| a != b) else {
            return Ok(());
        };
        let game = self.reference.first_game() + index as u64;
        let what = format!("{what} of game {game} differs at step {}", self.step);
        Err(self.differs(what, format!("{:?}", found[index]), format!("{:?}", expected[index])))
    }

    fn differs(&self, what: String, found: String, expected: String) -> Stop {
        Stop::Differs(format!(
            "{what}\n{}: {found:.8000}\nreference: {expected:.8000}",
            self.subject.backend()
        ))
    }
}

fn describe(game: &Game) -> String {
    let Game { status, heading, score, steps, hunger, episode, owes_growth, target, .. } = game;
    format!(
        "{status}, heading {heading}, score {score}, steps {steps}, hunger {hunger}, episode \
         {episode}, owes growth {owes_growth}, target {target:?}\n{}",
        game.grid()
    )
}

/// A snake along the cycle that leaves a few cells free, at a place that depends on `salt`.
fn nearly_full(rules: &Rules, salt: u32) -> Result<Grid> {
    let (area, tour) = (rules.area(), Policy::Cycle.tour(rules));
    let length = area.saturating_sub(1 + salt % 6).max(1);
    let number = |index| (tour.station(rules, rules.cell(index)) + stir(salt) % area) % area + 1;
    let cells =
        (0..area).map(number).map(|number| if number <= length { number as i32 } else { 0 });
    Grid::new(rules.width, rules.height, cells.collect())
}
