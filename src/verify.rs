//! Checks a backend against the reference, step by step.

use crate::arena::{Arena, verify as arena};
use crate::runtime::gpu::Adapter;
use crate::runtime::verify::{Comparison, Stop};
use crate::runtime::{Backend, Builder, Place, Result, Tuning, require};
use crate::snake::batch::Batch;
use crate::snake::game::{Food, Rules};
use crate::snake::verify as snake;
use crate::snake::verify::cases::{self, Case};
use serde::Serialize;

/// A check of one backend against the reference, as `viperpit verify` runs it.
///
/// It plays the same games on both, and compares every outcome and every game after every step.
/// It does the same for resets, copies, observations, tensors, policies, totals and checksums, with short
/// snakes and on boards that fill up. The sweep ends with an [`Arena`] in each mode.
#[derive(Clone, Debug)]
#[must_use]
pub struct Verification {
    place: Place,
    seed: u64,
    first_game: u64,
    games: Option<usize>,
    rules: Option<Rules>,
}

/// What a [`Verification`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The backend that was checked.
    pub backend: Backend,
    /// Its adapter, if it has one.
    pub adapter: Option<Adapter>,
    /// The sets of rules that agreed.
    pub cases: usize,
    /// The steps of all games in those cases.
    pub steps: u64,
    /// The sum of those cases' checksums, which is the same on every correct backend and adapter.
    pub checksum: u64,
    /// The first difference, with its rules, game, step and both boards. `None` if all agreed.
    pub mismatch: Option<String>,
}

impl Verification {
    /// A check of `backend` over a built-in sweep of rules and sizes, with seed 0.
    pub fn new(backend: Backend) -> Self {
        Self { place: Place::on(backend), seed: 0, first_game: 0, games: None, rules: None }
    }

    /// Checks these rules instead of the sweep.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// The number of games in each case.
    pub fn games(self, games: usize) -> Self {
        Self { games: Some(games), ..self }
    }

    /// As for a [batch](crate::Builder::seed).
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// As for a [batch](crate::Builder::first_game).
    pub fn first_game(self, first_game: u64) -> Self {
        Self { first_game, ..self }
    }

    /// As for a [batch](crate::Builder::adapter).
    pub fn adapter(self, adapter: impl Into<String>) -> Self {
        Self { place: Place { adapter: Some(adapter.into()), ..self.place }, ..self }
    }

    /// As for a [batch](crate::Builder::tuning).
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { place: Place { tuning, ..self.place }, ..self }
    }

    /// Runs the check. Before each case, `progress` is told how many are done and of how many.
    pub fn run(&self, mut progress: impl FnMut(usize, usize)) -> Result<Verdict> {
        require!(
            self.place.backend != Backend::Reference,
            "the reference is what the others are checked against: verify the gpu or the cpu backend"
        );
        let cases = self.rules.clone().map_or_else(cases::sweep, |rules| vec![Case::new(rules)]);
        let arenas = if self.rules.is_none() { arena::cases() } else { Vec::new() };
        let mut verdict = Verdict {
            backend: self.place.backend,
            adapter: None,
            cases: 0,
            steps: 0,
            checksum: 0,
            mismatch: None,
        };
        for index in 0..cases.len() + arenas.len() {
            progress(index, cases.len() + arenas.len());
            let comparison = match cases.get(index) {
                Some(case) => self.compare_batches(case, &mut verdict),
                None => self.compare_arenas(&arenas[index - cases.len()], verdict.backend),
            };
            match comparison {
                Ok((steps, checksum)) => {
                    verdict.cases += 1;
                    verdict.steps += steps;
                    verdict.checksum = verdict.checksum.wrapping_add(checksum);
                }
                Err(Stop::Differs(what)) => return Ok(Verdict { mismatch: Some(what), ..verdict }),
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
        Ok(verdict)
    }

    fn compare_batches(&self, case: &Case, verdict: &mut Verdict) -> Comparison {
        let games = match &case.rules.food {
            Food::Lists(lists) => lists.len(),
            _ => self.games.unwrap_or(case.games),
        };
        let builder =
            self.numbered(Batch::builder(case.rules.clone()).restart(case.restart), games);
        let reference = builder.clone().backend(Backend::Reference).build()?;
        let mut place = self.place.clone();
        place.tuning.games_per_shard = place.tuning.games_per_shard.or(case.games_per_shard);
        let subject = builder.at(place).build()?;
        (verdict.backend, verdict.adapter) = (subject.backend(), subject.adapter().cloned());
        snake::compare(subject, reference, case)
    }

    /// On the backend that the batches were checked on.
    fn compare_arenas(&self, (rules, restart): &arena::Case, on: Backend) -> Comparison {
        let games = self.games.unwrap_or(arena::GAMES);
        let builder = self.numbered(Arena::builder(rules.clone()).restart(*restart), games);
        let reference = builder.clone().backend(Backend::Reference).build()?;
        arena::compare(builder.at(self.place.clone()).backend(on).build()?, reference)
    }

    fn numbered<R>(&self, builder: Builder<R>, games: usize) -> Builder<R> {
        builder.games(games).seed(self.seed).first_game(self.first_game)
    }
}
