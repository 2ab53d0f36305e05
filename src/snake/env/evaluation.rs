//! How a player did in each episode.

use crate::runtime::random::stream;
use crate::runtime::{Backend, Result, memory};
use crate::snake::batch::Builder;
use crate::snake::game::{Episode, Rules, Status, Totals};
use crate::snake::reference::drawn_level;
use std::cmp::Reverse;

/// What an [`Evaluator`](crate::Evaluator) found.
///
/// Each list has the first game's episodes in order, then the next game's, and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// What [`Batch::run`](crate::Batch::run) would return for a policy that chose the same actions.
    pub totals: Totals,
    /// Each episode's score.
    pub scores: Vec<u32>,
    /// How each ended.
    pub statuses: Vec<Status>,
    /// The moves of each.
    pub episode_steps: Vec<u32>,
    /// The index of the level that each had. It is empty under rules with no levels.
    pub levels: Vec<u32>,
    /// The seed that was given, or else the one that was drawn.
    pub seed: u64,
    /// The [checksum](crate::Batch::checksum) of the games as they ended.
    pub checksum: u64,
    pub(crate) backend: Backend,
    pub(crate) rules: Rules,
    pub(crate) first_game: u64,
    /// The games, and the episodes of each.
    pub(crate) shape: [usize; 2],
}

impl Evaluation {
    pub(super) fn empty(builder: &Builder, seed: u64, games: usize, episodes: u32) -> Result<Self> {
        let Builder { ref rules, first_game, .. } = *builder;
        let count = games.saturating_mul(episodes as usize);
        memory::check(count, 3 * size_of::<u32>() + size_of::<Status>())?;
        let mut statuses = memory::reserved(count)?;
        statuses.resize(count, Status::Alive);
        let mut levels = Vec::new();
        if rules.has_levels() {
            levels = memory::reserved(count)?;
            for stream in (0..games as u64).map(|index| stream(seed, first_game + index)) {
                levels.extend((0..episodes).map(|episode| drawn_level(rules, stream, episode)));
            }
        }
        Ok(Self {
            totals: Totals::default(),
            scores: memory::zeroed(count)?,
            statuses,
            episode_steps: memory::zeroed(count)?,
            levels,
            seed,
            checksum: 0,
            backend: builder.place.backend,
            rules: rules.clone(),
            first_game,
            shape: [games, episodes as usize],
        })
    }

    pub(super) fn put(&mut self, Episode { game, episode, status, score, steps }: Episode) {
        let at = (game - self.first_game) as usize * self.shape[1] + episode as usize;
        (self.statuses[at], self.scores[at], self.episode_steps[at]) = (status, score, steps);
    }

    /// Every episode, in the order of the lists.
    pub fn episodes(&self) -> impl Iterator<Item = Episode> + '_ {
        let each = self.statuses.iter().zip(&self.scores).zip(&self.episode_steps).enumerate();
        each.map(|(at, ((&status, &score), &steps))| Episode {
            game: self.first_game + (at / self.shape[1]) as u64,
            episode: (at % self.shape[1]) as u32,
            status,
            score,
            steps,
        })
    }

    /// The first episode with the highest score.
    pub fn best(&self) -> Option<Episode> {
        self.episodes().min_by_key(|episode| Reverse(episode.score))
    }

    /// The first episode with the lowest score.
    pub fn worst(&self) -> Option<Episode> {
        self.episodes().min_by_key(|episode| episode.score)
    }

    /// The mean length in steps of the episodes that were won, if any was.
    pub fn mean_win_steps(&self) -> Option<f64> {
        self.totals.mean_win_steps()
    }
}
