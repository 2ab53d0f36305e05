//! Checks a backend against the reference, step by step.

mod arena;
mod cases;
mod lockstep;
mod tensors;

#[cfg(test)]
pub(crate) use cases::rules;

use crate::arena::Arena;
use crate::batch::{Backend, Batch, Builder};
use crate::device::Adapter;
use crate::engine::Tuning;
use crate::error::{Result, require};
use crate::game::Rules;
use cases::Case;
use serde::Serialize;

/// The steps played and the last checksum, or else the first difference.
type Comparison = Result<(u64, u64), String>;

/// A check of one backend against the reference, as `viperpit verify` runs it.
///
/// It plays the same games on both, and compares every outcome and every game after every step.
/// It does the same for resets, copies, observations, tensors, policies, totals and checksums, with short
/// snakes and on boards that fill up. The sweep ends with an [`Arena`] in each mode.
#[derive(Clone, Debug)]
#[must_use]
pub struct Verification {
    backend: Backend,
    adapter: Option<String>,
    tuning: Tuning,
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
        let tuning = Tuning::default();
        Self { backend, adapter: None, tuning, seed: 0, first_game: 0, games: None, rules: None }
    }

    /// Checks these rules instead of the sweep.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// The number of games in each case.
    pub fn games(self, games: usize) -> Self {
        Self { games: Some(games), ..self }
    }

    /// As [`Builder::seed`].
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// As [`Builder::first_game`].
    pub fn first_game(self, first_game: u64) -> Self {
        Self { first_game, ..self }
    }

    /// As [`Builder::adapter`].
    pub fn adapter(self, adapter: impl Into<String>) -> Self {
        Self { adapter: Some(adapter.into()), ..self }
    }

    /// As [`Builder::tuning`].
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// Runs the check. Before each case, `progress` is told how many are done and of how many.
    pub fn run(&self, mut progress: impl FnMut(usize, usize)) -> Result<Verdict> {
        require!(
            self.backend != Backend::Reference,
            "the reference is what the others are checked against: verify the gpu or the cpu backend"
        );
        let cases = self.rules.clone().map_or_else(cases::sweep, |rules| vec![Case::new(rules)]);
        let arenas = if self.rules.is_none() { arena::cases() } else { Vec::new() };
        let mut verdict = Verdict {
            backend: self.backend,
            adapter: None,
            cases: 0,
            steps: 0,
            checksum: 0,
            mismatch: None,
        };
        for index in 0..cases.len() + arenas.len() {
            progress(index, cases.len() + arenas.len());
            let comparison = match cases.get(index) {
                Some(case) => self.compare_batches(case, &mut verdict)?,
                None => self.compare_arenas(&arenas[index - cases.len()], &verdict)?,
            };
            match comparison {
                Ok((steps, checksum)) => {
                    verdict.cases += 1;
                    verdict.steps += steps;
                    verdict.checksum = verdict.checksum.wrapping_add(checksum);
                }
                Err(mismatch) => return Ok(Verdict { mismatch: Some(mismatch), ..verdict }),
            }
        }
        Ok(verdict)
    }

    fn compare_batches(&self, case: &Case, verdict: &mut Verdict) -> Result<Comparison> {
        let builder = self.builder(case);
        let reference = builder.clone().backend(Backend::Reference).build()?;
        let games_per_shard = self.tuning.games_per_shard.or(case.games_per_shard);
        let builder =
            builder.backend(self.backend).tuning(Tuning { games_per_shard, ..self.tuning.clone() });
        let subject = self.adapter.iter().fold(builder, Builder::adapter).build()?;
        (verdict.backend, verdict.adapter) = (subject.backend(), subject.adapter().cloned());
        lockstep::compare(subject, reference, case)
    }

    /// On the backend that the batches were checked on.
    fn compare_arenas(
        &self,
        (rules, restart): &arena::Case,
        verdict: &Verdict,
    ) -> Result<Comparison> {
        let builder = Arena::builder(rules.clone()).games(self.games.unwrap_or(arena::GAMES));
        let builder = builder.restart(*restart).seed(self.seed).first_game(self.first_game);
        let reference = builder.clone().backend(Backend::Reference).build()?;
        let builder = builder.backend(verdict.backend).tuning(self.tuning.clone());
        arena::compare(
            self.adapter.iter().fold(builder, |it, name| it.adapter(name)).build()?,
            reference,
        )
    }

    fn builder(&self, case: &Case) -> Builder {
        let games = match &case.rules.food {
            crate::game::Food::Lists(lists) => lists.len(),
            _ => self.games.unwrap_or(case.games),
        };
        let builder = Batch::builder(case.rules.clone()).games(games).restart(case.restart);
        builder.seed(self.seed).first_game(self.first_game)
    }
}
