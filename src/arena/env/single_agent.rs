//! One learner in seat 0 of each game, against built-in policies.

use crate::arena::Arena;
use crate::arena::game::{Observation, Outcome, Policy, Rewards, Rules};
use crate::runtime::{Restart, Result, memory, require};

/// Steps an [`Arena`] for a learner in seat 0, while built-in policies play the other seats.
///
/// Its episode ends when its snake goes out, wins or reaches [`Rules::max_turns`]. Its game then
/// restarts as [`Arena::restart`] says, even if others still live. It holds no state of the games.
///
/// ```
/// use viperpit::Restart;
/// use viperpit::arena::{Arena, Mode, Move, Policy, Rewards, Rules, SingleAgent};
///
/// let rules = Rules::new(Mode::Standard);
/// let mut agent = SingleAgent::new(&rules, &[Policy::Flood], &[], Rewards::default())?;
/// let mut arena = Arena::builder(rules).games(2).restart(Restart::SameStep).build()?;
/// agent.step(&mut arena, &[Move::Up as u8; 2])?;
/// let turned_back = agent.step(&mut arena, &[Move::Down as u8; 2])?;
/// assert_eq!((turned_back.rewards, turned_back.restarted), (vec![-1.0; 2], vec![0, 1]));
/// # Ok::<(), viperpit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SingleAgent {
    /// For each seat. What that of seat 0 chooses is not used.
    policies: Vec<Policy>,
    finals: Vec<Observation>,
    rewards: Rewards,
    /// Room for the moves or the observations of all seats.
    all_seats: Vec<u8>,
}

/// What a step did to the learner of each game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// From before any same-step restart. A next-step restart has an empty one.
    pub outcomes: Vec<Outcome>,
    /// [`Rewards::of`] each.
    pub rewards: Vec<f32>,
    /// The indices of the games that this step has restarted.
    pub restarted: Vec<usize>,
    /// For each of the `finals`, what the learners of those games saw last, one after the other.
    /// Only same-step restarts have any.
    pub final_observations: Vec<Vec<u8>>,
}

impl SingleAgent {
    /// `opponents` has one policy for all other seats, or one for each. `finals` are the
    /// observations to keep of a game before its same-step restart.
    pub fn new(
        rules: &Rules,
        opponents: &[Policy],
        finals: &[Observation],
        rewards: Rewards,
    ) -> Result<Self> {
        rules.validate()?;
        let (given, others) = (opponents.len(), rules.snakes - 1);
        require!(
            given == 1 || given == others,
            "got {given} opponents for {others} other snakes: give one for all, or one for each"
        );
        finals.iter().try_for_each(|observation| observation.validate())?;
        rewards.validate()?;
        let opponents = opponents.iter().copied().cycle().take(others);
        Ok(Self {
            policies: [Policy::Random].into_iter().chain(opponents).collect(),
            finals: finals.to_vec(),
            rewards,
            all_seats: Vec::new(),
        })
    }

    /// Plays a turn of every game. `moves` has a byte for each, as for [`Arena::step`].
    pub fn step(&mut self, arena: &mut Arena, moves: &[u8]) -> Result<Transition> {
        let (games, seats, restart) = (arena.len(), arena.rules().snakes, arena.restart());
        let (given, seated) = (moves.len(), self.policies.len());
        require!(given == games, "got {given} moves for {games} games: give one for each");
        require!(seats == seated, "the arena has {seats} snakes: give one with {seated}");
        let finals = if restart == Restart::SameStep { &self.finals[..] } else { &[] };
        // All the room that is needed is made before any game moves.
        let most = finals.iter().map(|it| it.values(arena.rules())).max().unwrap_or(1);
        let all_moves = &mut room(&mut self.all_seats, arena, most)?[..games * seats];
        arena.choose(&self.policies, all_moves)?;
        all_moves.iter_mut().step_by(seats).zip(moves).for_each(|(to, from)| *to = *from);
        let all_outcomes = arena.step_and_restart(all_moves, Restart::Manual)?;
        let mut outcomes = Vec::from_iter(all_outcomes.iter().copied().step_by(seats));

        let is_due = |outcome: Outcome| match restart {
            Restart::SameStep => !outcome.played() || outcome.terminated() || outcome.truncated(),
            Restart::NextStep => !outcome.played(),
            Restart::Manual => false,
        };
        let restarted = Vec::from_iter((0..games).filter(|&game| is_due(outcomes[game])));
        if restart == Restart::NextStep {
            restarted.iter().for_each(|&game| outcomes[game] = Outcome::default());
        }
        let mut final_observations = vec![Vec::new(); finals.len()];
        if !restarted.is_empty() {
            for (&observation, kept) in finals.iter().zip(&mut final_observations) {
                let values = observation.values(arena.rules());
                let views = room(&mut self.all_seats, arena, values)?;
                arena
                    .engine
                    .call(|engine| engine.observe_picked(observation, &restarted, views))?;
                restarted
                    .iter()
                    .for_each(|game| kept.extend(&views[game * seats * values..][..values]));
            }
            arena.reset_games(&restarted)?;
        }
        let rewards = outcomes.iter().map(|&outcome| self.rewards.of(outcome)).collect();
        Ok(Transition { outcomes, rewards, restarted, final_observations })
    }

    /// Fills `out` with what the learner sees, [`Observation::values`] bytes for each game.
    pub fn observe(
        &mut self,
        arena: &mut Arena,
        observation: Observation,
        out: &mut [u8],
    ) -> Result<()> {
        observation.validate()?;
        let (games, seats, values) =
            (arena.len(), arena.rules().snakes, observation.values(arena.rules()));
        let (given, wanted) = (out.len(), games.saturating_mul(values));
        require!(given == wanted, "got {given} values for {games} games: give {wanted}");
        let views = room(&mut self.all_seats, arena, values)?;
        arena.observe(observation, views)?;
        for (out, views) in out.chunks_mut(values).zip(views.chunks(seats * values)) {
            out.copy_from_slice(&views[..values]);
        }
        Ok(())
    }
}

/// So many bytes of `buffer` for each seat of each game.
fn room<'a>(buffer: &'a mut Vec<u8>, arena: &Arena, bytes: usize) -> Result<&'a mut [u8]> {
    let each = arena.rules().snakes * bytes;
    if buffer.len() < arena.len().saturating_mul(each) {
        memory::check(arena.len(), each)?;
        *buffer = memory::zeroed(arena.len() * each)?;
    }
    Ok(&mut buffer[..arena.len() * each])
}
