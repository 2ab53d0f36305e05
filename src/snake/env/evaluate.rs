//! A fair score for a function from observations to actions.

use super::{Env, Rewards, Sight};
use crate::runtime::{Restart, Result, memory};
use crate::snake::batch::{Batch, Builder};
use crate::snake::game::{Episode, Observation, Totals, Value};

/// What [`evaluate`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// What [`Batch::run`] would return for a policy that chose the same actions.
    pub totals: Totals,
    /// Game 0's score in each of its episodes, then game 1's, and so on.
    pub scores: Vec<u32>,
}

/// Scores a function, which is shown an observation of every game and writes an action for each.
///
/// Every game plays the same number of episodes, so short ones are not counted more often. One that
/// has played them all keeps its place in the arrays, and its action is ignored. Rules with no limit
/// on hunger get [the default one](crate::Rules::with_default_hunger), which ends a snake that
/// circles. The observations and the backend are those of an [`Env`].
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
    mut function: impl FnMut(&[T], &mut [u8]),
) -> Result<Evaluation> {
    observation.validate()?;
    let builder = builder.with_default_hunger().restart(Restart::SameStep);
    let mut env = Env::new(builder, Rewards::default())?;
    let (games, each) = (env.batch.len(), observation.values(env.batch.rules()));
    let mut trial = Trial::new(games, episodes)?;
    let (mut values, mut actions) =
        (memory::zeroed(games.saturating_mul(each))?, memory::zeroed(games)?);
    while !trial.is_over() {
        env.observe(&mut [Sight::new(observation, &mut values)])?;
        function(&values, &mut actions);
        trial.step(&mut env.batch, &actions)?;
    }
    Ok(trial.evaluation)
}

/// An evaluation under way, of a new batch with same-step restarts.
pub(crate) struct Trial {
    pub evaluation: Evaluation,
    episodes: u32,
    /// The indices of the games with episodes left to play.
    playing: Vec<usize>,
    /// Each game's episode, and its steps in that.
    progress: Vec<[u32; 2]>,
}

impl Trial {
    pub fn new(games: usize, episodes: u32) -> Result<Self> {
        let scores = memory::zeroed(games.saturating_mul(episodes as usize))?;
        let mut playing = memory::reserved(games)?;
        playing.extend((0..games).filter(|_| episodes > 0));
        let evaluation = Evaluation { totals: Totals::default(), scores };
        Ok(Self { evaluation, episodes, playing, progress: memory::zeroed(games)? })
    }

    pub fn is_over(&self) -> bool {
        self.playing.is_empty()
    }

    /// Moves the games that still play. `actions` has one for every game.
    pub fn step(&mut self, batch: &mut Batch, actions: &[u8]) -> Result<()> {
        let Self { evaluation: Evaluation { totals, scores }, episodes, playing, progress } = self;
        batch.check_one_each(actions.len(), "actions")?;
        let actions = Vec::from_iter(playing.iter().map(|&index| actions[index]));
        let outcomes = batch.step_games(&actions, playing)?;
        totals.steps += playing.len() as u64;
        for (&index, outcome) in playing.iter().zip(outcomes) {
            progress[index][1] += 1;
            let ([episode, steps], status) = (progress[index], outcome.status());
            if status.is_end() {
                let (game, score) = (batch.setup().number(index), outcome.score());
                totals.add(Episode { game, episode, status, score, steps });
                scores[index * *episodes as usize + episode as usize] = score;
                progress[index] = [episode + 1, 0];
            }
        }
        playing.retain(|&index| progress[index][0] < *episodes);
        Ok(())
    }
}
