//! Tunes the evaluation by self-play: temporal-difference learning on the search's own scores.

mod fit;
mod play;
pub(super) mod trial;

use super::network::{Kind, Networks, TUNED};
use crate::arena::game::{Mode, Rules};
use crate::runtime::random::stream;
use fit::Learner;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// The games from one fitting to the next.
const ROUND: u64 = 128;
const MAX_TURNS: u32 = 1000;

/// A run of the tuner of [`advise`](crate::arena::advise).
#[derive(Clone, Debug)]
pub struct SelfPlay {
    /// The games to play.
    pub games: u64,
    /// The search's work for each move.
    pub rollouts: u64,
    /// How many games in a hundred are standard duels. The others have other rules or more snakes.
    pub duels: u32,
    /// Adam's first step size, which falls to a twentieth.
    pub rate: f32,
    /// Whether it starts from random weights, and not from those that are built in.
    pub is_fresh: bool,
    /// The same seed tunes the same weights.
    pub seed: u64,
}

impl SelfPlay {
    /// Returns the text of `weights.json`. After each round, `report` gets the games so far and the
    /// mean squared error of each network on that round's positions, before it has seen them.
    pub fn run(&self, report: impl FnMut(u64, [f32; 3])) -> String {
        let networks = self.networks(report).map(|mut network| {
            network.weights().iter_mut().for_each(|it| *it = (*it * 1000.0).round() / 1000.0);
            network
        });
        let text = serde_json::to_string(&networks).expect("it has only lists of numbers");
        text.replace("]],[[", "]],\n[[").replace("},{", "},\n{") + "\n"
    }

    /// Plays `weights` against those that are built in, and returns the games that each has won.
    pub fn trial(
        &self,
        weights: &str,
        snakes: usize,
        games: u64,
    ) -> serde_json::Result<[usize; 2]> {
        let rules = Rules::new(Mode::Standard).with_snakes(snakes);
        Ok(trial::wins([&serde_json::from_str(weights)?, &TUNED], &rules, games, self.rollouts))
    }

    fn networks(&self, mut report: impl FnMut(u64, [f32; 3])) -> Networks {
        let mut random = Random::seed_from_u64(self.seed);
        let mut learners =
            [Kind::Duel, Kind::Variant, Kind::Melee].map(|kind| match self.is_fresh {
                true => Learner::new(fit::random_network(&mut random)),
                false => Learner::new(TUNED[kind as usize].clone()),
            });
        for first in (0..self.games).step_by(ROUND as usize) {
            let (networks, end) = (Learner::networks(&learners), self.games.min(first + ROUND));
            let play = |game| {
                let mut random = Random::seed_from_u64(stream(self.seed, game));
                play::samples(&self.rules(&mut random), &networks, self.rollouts, &mut random)
            };
            let games: Vec<_> = (first..end).into_par_iter().map(play).collect();
            let rate = self.rate * (1.0 - 0.95 * first as f32 / self.games as f32);
            let errors = std::array::from_fn(|kind| {
                let own = games.iter().flatten().filter(|(it, _)| *it as usize == kind);
                learners[kind].learn(own.map(|(_, sample)| sample), rate, &mut random)
            });
            report(end, errors);
        }
        Learner::networks(&learners)
    }

    /// Rules in about the mix in which people play them.
    fn rules(&self, random: &mut Random) -> Rules {
        if random.random_range(0..100) < self.duels {
            return Rules::new(Mode::Standard).with_snakes(2);
        }
        let mut pick = |options: &[u32]| options[random.random_range(..options.len())];
        if pick(&[0, 0, 1, 1, 1]) == 0 {
            return Rules::new(Mode::Standard);
        }
        let side = pick(&[7, 7, 11, 11, 11, 11, 11, 11, 11, 11, 11, 19]);
        let snakes = pick(&[2, 2, 2, 2, 2, 2, 2, 3, 4, 4, 4, 6]) as usize;
        let mut rules = Rules::new(Mode::Standard).with_size(side, side).with_snakes(snakes);
        rules.wrapped = pick(&[0, 0, 1]) == 1;
        match pick(&[0, 1, 1, 2, 2, 3]) {
            1 => rules.royale = true,
            2 => rules.constrictor = true,
            3 => rules.snail = true,
            _ => {}
        }
        rules
    }
}
