//! A fair score for any player: a policy, or a function from observations to actions.

use super::{Evaluation, fill_empty_masks};
use crate::runtime::{Error, Restart, Result, memory, pieces, require};
use crate::snake::batch::{Batch, Builder};
use crate::snake::engine::{Hooks, Length};
use crate::snake::game::{Episode, Food, Observation, Totals, Value};
use crate::snake::policy::Policy;
use std::ops::{ControlFlow, Range};

/// The games on which players are scored. Each player gets the same ones.
///
/// Every game plays the same number of episodes, so short ones are not counted more often.
///
/// ```
/// use viperpit::{Batch, Evaluator, Policy, Rules};
///
/// let games = Evaluator::new(Batch::builder(Rules::classic()).games(100))?.episodes(2);
/// let (greedy, random) = (games.policy(&Policy::Greedy)?, games.policy(&Policy::Random)?);
/// assert_eq!(greedy.worst().unwrap().score, *greedy.scores.iter().min().unwrap());
/// assert!(greedy.difference(&random)?.score.unwrap().mean > 10.0);
/// # Ok::<(), viperpit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Evaluator {
    builder: Builder,
    games: usize,
    seed: u64,
    episodes: u32,
    batch_size: Option<usize>,
}

/// The games for which a function is to choose actions.
pub(crate) struct Rows<'a> {
    pub batch: &'a mut Batch,
    /// All of the batch, if there are none.
    pub indices: Option<&'a [usize]>,
}

impl Rows<'_> {
    pub fn count(&self) -> usize {
        self.indices.map_or(self.batch.len(), <[_]>::len)
    }

    /// Shows them as an [`Env`](super::Env) would.
    pub fn observe(&mut self, observation: Observation, out: &mut [u8]) -> Result<()> {
        self.batch.observe_bytes(observation, self.indices, false, out)?;
        if observation == Observation::ActionMask {
            fill_empty_masks(out, observation.bytes(self.batch.rules()));
        }
        Ok(())
    }
}

impl Evaluator {
    /// With so many, a win rate is known to within about three points.
    const USUAL_GAMES: usize = 1000;

    /// One episode of each of the builder's games, which are 1,000 unless it says.
    ///
    /// Rules with no limit on hunger get [the default one](crate::Rules::with_default_hunger),
    /// which ends a snake that circles.
    pub fn new(builder: Builder) -> Result<Self> {
        Self::limited(builder.with_default_hunger())
    }

    /// As [`new`](Self::new), but a limit on steps does in place of one on hunger.
    pub(crate) fn limited(builder: Builder) -> Result<Self> {
        let has_limit = builder.rules.max_steps.is_some();
        let builder = if has_limit { builder } else { builder.with_default_hunger() };
        builder.rules.validate()?;
        let (games, seed) = builder.games_or(Self::USUAL_GAMES)?;
        let builder = builder.seed(seed).restart(Restart::SameStep);
        Ok(Self { builder, games, seed, episodes: 1, batch_size: None })
    }

    /// The episodes that each game plays.
    pub fn episodes(self, episodes: u32) -> Self {
        Self { episodes, ..self }
    }

    /// Plays at most so many games at a time, and shows a function only those that go on. No result
    /// changes. A [`Policy`] of your own can tell a game's index, and so plays them all at once.
    pub fn batch_size(self, batch_size: usize) -> Self {
        Self { batch_size: Some(batch_size), ..self }
    }

    /// Scores a policy, where the games are.
    pub fn policy(&self, policy: &Policy) -> Result<Evaluation> {
        self.policy_with(policy, |_| Ok::<_, Error>(()))
    }

    /// Scores a function, which is shown an observation of some games and writes an action for each.
    ///
    /// Without a [`batch_size`](Self::batch_size) those are all the games: one that has played its
    /// episodes keeps its place, and its action is ignored. The observations and the backend are
    /// those of an [`Env`](crate::Env).
    pub fn function<T: Value>(
        &self,
        observation: Observation,
        mut function: impl FnMut(&[T], &mut [u8]),
    ) -> Result<Evaluation> {
        observation.validate()?;
        let (rules, mut values) = (&self.builder.rules, Vec::<T>::new());
        let choose = |mut rows: Rows| {
            let length = rows.count().saturating_mul(observation.values(rules));
            if values.len() < length {
                values = memory::zeroed(length)?;
            }
            let bytes = bytemuck::cast_slice_mut(&mut values[..length]);
            observation.check_buffer(rules, rows.count(), T::ELEMENT, bytes)?;
            rows.observe(observation, bytes)?;
            let mut actions = memory::zeroed(rows.count())?;
            function(&values[..length], &mut actions);
            Ok(actions)
        };
        self.function_with(choose, |_| Ok(()))
    }

    /// `progress` is told the episodes that have ended, and stops the work by failing.
    pub(crate) fn policy_with<E: From<Error>>(
        &self,
        policy: &Policy,
        mut progress: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Evaluation, E> {
        let is_own = matches!(policy, Policy::Wgsl(_) | Policy::Rust(_));
        let size = self.batch_size.filter(|&size| !is_own || size == 0);
        let place = |builder: Builder| builder.for_policy(policy);
        self.in_batches(size, place, |batch, found| {
            let (before, mut outcome) = (found.totals.episodes(), Ok(()));
            let hooks = Hooks::new().on_episode(|episode| found.put(episode));
            let hooks = hooks.on_progress(|totals| {
                if outcome.is_ok() {
                    outcome = progress(before + totals.episodes());
                }
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            let totals = batch.run_with(policy, Length::Episodes(self.episodes), hooks)?;
            outcome?;
            progress(before + totals.episodes()).map(|()| totals)
        })
    }

    /// `choose` returns an action for each row. `progress` is as for a policy.
    pub(crate) fn function_with<E: From<Error>>(
        &self,
        mut choose: impl FnMut(Rows) -> Result<Vec<u8>, E>,
        mut progress: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Evaluation, E> {
        self.in_batches(self.batch_size, Builder::for_the_host, |batch, found| {
            let mut playing = memory::reserved(batch.len())?;
            playing.extend((0..batch.len()).filter(|_| self.episodes > 0));
            // Each game's episode, and its steps in that.
            let mut reached: Vec<[u32; 2]> = memory::zeroed(batch.len())?;
            let mut totals = Totals::default();
            while !playing.is_empty() {
                let is_picked = self.batch_size.is_some() && playing.len() < batch.len();
                let mut actions = choose(Rows { batch, indices: is_picked.then_some(&playing) })?;
                if !is_picked {
                    batch.check_one_each(actions.len(), "actions")?;
                    actions = playing.iter().map(|&index| actions[index]).collect();
                }
                totals.steps += playing.len() as u64;
                for (&index, outcome) in playing.iter().zip(batch.step_games(&actions, &playing)?) {
                    reached[index][1] += 1;
                    let ([episode, steps], status) = (reached[index], outcome.status());
                    if status.is_end() {
                        let (game, score) = (batch.setup().number(index), outcome.score());
                        let ended = Episode { game, episode, status, score, steps };
                        totals.add(ended);
                        found.put(ended);
                        reached[index] = [episode + 1, 0];
                    }
                }
                playing.retain(|&index| reached[index][0] < self.episodes);
                progress(found.totals.episodes() + totals.episodes())?;
            }
            Ok(totals)
        })
    }

    fn in_batches<E: From<Error>>(
        &self,
        size: Option<usize>,
        place: impl Fn(Builder) -> Builder,
        mut play: impl FnMut(&mut Batch, &mut Evaluation) -> Result<Totals, E>,
    ) -> Result<Evaluation, E> {
        let mut found = Evaluation::empty(&self.builder, self.seed, self.games, self.episodes)?;
        for indices in self.parts(size.unwrap_or(self.games))? {
            let mut batch = place(self.part(indices)).build()?;
            let totals = play(&mut batch, &mut found)?;
            found.totals.merge(&totals);
            found.checksum = found.checksum.wrapping_add(batch.checksum()?);
            found.backend = batch.backend();
        }
        Ok(found)
    }

    fn parts(&self, size: usize) -> Result<impl Iterator<Item = Range<usize>> + use<>> {
        require!(size > 0, "a batch_size of 0 holds no game: give at least 1");
        Ok(pieces(0..self.games, size.min(self.games)))
    }

    /// The games at these indices, as a batch of their own.
    fn part(&self, indices: Range<usize>) -> Builder {
        let mut builder = self.builder.clone();
        if let Food::Lists(lists) = &mut builder.rules.food {
            *lists = lists[indices.clone()].into();
        }
        builder.games(indices.len()).first_game(self.builder.first_game + indices.start as u64)
    }
}

#[cfg(feature = "python")]
impl Evaluator {
    pub(crate) fn all_episodes(&self) -> u64 {
        (self.games as u64).saturating_mul(self.episodes.into())
    }

    /// The game with this number as a batch of one, and `policy` with that game's parameters.
    pub(crate) fn alone(
        &self,
        game: Option<u64>,
        mut policy: Option<&mut Policy>,
    ) -> Result<Builder> {
        let (first, games) = (self.builder.first_game, self.games);
        let game = game.unwrap_or(first);
        let index = || {
            let index = game.checked_sub(first).filter(|&index| index < games as u64);
            index.map(|index| index as usize).ok_or_else(|| {
                Error::Input(format!(
                    "game {game} has no list of food or row of parameters: give a game from \
                     {first} to {}",
                    first + (games as u64 - 1)
                ))
            })
        };
        if let Some(Policy::Wgsl(shader)) = &mut policy
            && shader.groups > 1
        {
            shader.validate(games)?;
            let each = shader.parameters.len() / shader.groups;
            let row = &shader.parameters[index()? / (games / shader.groups) * each..][..each];
            *shader = shader.clone().with_parameters(row, 1);
        }
        let builder = match self.builder.rules.food {
            Food::Lists(_) => self.part(index().map(|index| index..index + 1)?),
            Food::Random(_) | Food::List(_) => self.builder.clone().games(1).first_game(game),
        };
        Ok(match policy {
            Some(shader @ Policy::Wgsl(_)) => builder.for_policy(shader),
            Some(_) | None => builder.for_the_host(),
        })
    }
}

/// Scores a function on so many episodes of each game: [`Evaluator::function`] in one call.
///
/// ```
/// use viperpit::{Batch, Observation, Rules};
///
/// let builder = Batch::builder(Rules::classic()).games(100).seed(1);
/// let first_safe_action = |masks: &[u8], actions: &mut [u8]| {
///     for (mask, action) in masks.chunks(4).zip(actions) {
///         *action = mask.iter().position(|&is_safe| is_safe == 1).unwrap() as u8;
///     }
/// };
/// let evaluation = viperpit::evaluate(builder, 2, Observation::ActionMask, first_safe_action)?;
/// assert_eq!((evaluation.totals.episodes(), evaluation.scores.len()), (200, 200));
/// # Ok::<(), viperpit::Error>(())
/// ```
pub fn evaluate<T: Value>(
    builder: Builder,
    episodes: u32,
    observation: Observation,
    function: impl FnMut(&[T], &mut [u8]),
) -> Result<Evaluation> {
    Evaluator::new(builder)?.episodes(episodes).function(observation, function)
}
