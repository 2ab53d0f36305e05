//! What a run is to do and has done so far. A snapshot carries this in its note.

use crate::cli::flags::{PolicyChoice, PolicyFlags};
use crate::cli::output::bad_input;
use crate::formats::snapshot::Snapshot;
use crate::snake::engine::Length;
use crate::snake::game::Totals;
use crate::snake::policy::Policy;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::path::Path;

#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub policy: PolicyChoice,
    /// `Steps` and `Episodes` count down. `TotalEpisodes` stays, since each game keeps that count.
    pub left: Length,
    /// The first of the `Episodes` has begun, and each game that has ended has played it.
    #[serde(default)]
    pub is_mid_round: bool,
    pub totals: Totals,
    /// The policy has played every step, so that the seed alone brings back any game.
    pub from_seed: bool,
    /// The file that the levels came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub levels: Option<String>,
}

impl Progress {
    pub fn new(policy: PolicyChoice, length: Option<Length>) -> Self {
        let left = match length.unwrap_or(Length::Episodes(1)) {
            Length::Episodes(count) => Length::TotalEpisodes(count),
            steps => steps,
        };
        let totals = Totals::default();
        Self { policy, left, is_mid_round: false, totals, from_seed: true, levels: None }
    }

    /// The progress in `note`, made longer by `more`. Under any other note, a new run begins.
    pub fn resumed(note: &str, flags: &PolicyFlags, more: Option<Length>) -> Result<Self> {
        let Ok(saved) = serde_json::from_str::<Self>(note) else {
            let progress = Self::new(flags.choice(Policy::Random)?, None);
            return Ok(Self {
                left: more.unwrap_or(Length::Episodes(1)),
                from_seed: false,
                ..progress
            });
        };
        let policy =
            if flags.is_given() { flags.choice(Policy::Random)? } else { saved.policy.clone() };
        if !policy.plays_as(&saved.policy) {
            let saved = format_args!("--policy {} as it was then", saved.policy.name);
            return Err(contradiction("the policy", saved));
        }
        let left = match (saved.left, more) {
            (Length::TotalEpisodes(total), Some(Length::Episodes(more))) => {
                Length::TotalEpisodes(total.saturating_add(more))
            }
            (left, more) => more.unwrap_or(left),
        };
        Ok(Self { policy, left, is_mid_round: saved.is_mid_round && more.is_none(), ..saved })
    }

    /// Whether the file is the snapshot of a run that has more to play.
    pub fn is_unfinished_in(path: &Path) -> bool {
        let Ok(snapshot) = Snapshot::open(path) else { return false };
        serde_json::from_str(snapshot.note()).is_ok_and(|Self { left, totals, .. }| match left {
            Length::Steps(left) | Length::Episodes(left) => left > 0,
            Length::TotalEpisodes(each) => {
                totals.episodes() < snapshot.games().saturating_mul(each.into())
            }
        })
    }

    pub fn note(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }
}

pub fn contradiction(what: &str, saved: impl Display) -> anyhow::Error {
    bad_input(format!(
        "{what} contradicts the snapshot, which has {saved}: leave it out, or start a new run"
    ))
}
