//! `viperpit verify`

use super::adapters::has_adapter;
use super::flags::{BackendFlags, GameFlags, RuleFlags};
use super::output::{count, print, print_json, progress};
use crate::runtime::Backend;
use crate::verify::{Verdict, Verification};
use anyhow::{Result, bail};
use serde_json::json;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  viperpit verify\n  viperpit verify --backend cpu --size 30x30 --edges wrap"
)]
pub struct Verify {
    /// Print JSON, with all that a bug report needs
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    games: GameFlags,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let (bar, seed) = (progress(1), self.games.seed.unwrap_or(0));
        let verdict = self.verification(seed)?.run(|done, cases| {
            bar.set_length(cases as u64);
            bar.set_position(done as u64);
        });
        drop(bar);
        if self.json {
            print_json(&report(&verdict, seed))?;
        }
        let Verdict { backend, adapter, cases, steps, checksum, mismatch } = verdict?;
        let subject =
            adapter.map_or(backend.to_string(), |adapter| format!("{backend}: {adapter}"));
        if let Some(mismatch) = mismatch {
            bail!(
                "{subject} disagrees with the reference: {mismatch}\nPlease report this, with the output of `viperpit verify --json`."
            );
        }
        if !self.json {
            print(format!("ok: {subject} equals the reference"))?;
            print(format!(
                "sets of rules {cases}, steps {}, checksum {checksum:016x}",
                count(steps)
            ))?;
        }
        Ok(())
    }

    fn verification(&self, seed: u64) -> Result<Verification> {
        let BackendFlags { backend, adapter, .. } = &self.backend;
        let backend = match backend {
            None | Some(Backend::Auto)
                if adapter.is_none() && !has_adapter("this checks the cpu backend")? =>
            {
                Backend::Cpu
            }
            None | Some(Backend::Auto) => Backend::Gpu,
            Some(named) => *named,
        };
        let mut verification = Verification::new(backend)
            .seed(seed)
            .first_game(self.games.first_game.unwrap_or(0))
            .tuning(self.backend.tuning());
        if self.rules != RuleFlags::default() {
            verification = verification.rules(self.rules.rules()?);
        }
        verification = self.games.games.into_iter().fold(verification, Verification::games);
        Ok(adapter.iter().fold(verification, Verification::adapter))
    }
}

fn report(verdict: &crate::runtime::Result<Verdict>, seed: u64) -> serde_json::Value {
    let found = verdict.as_ref().ok();
    json!({
        "ok": found.is_some_and(|verdict| verdict.mismatch.is_none()),
        "backend": found.map(|verdict| verdict.backend),
        "adapter": found.map(|verdict| &verdict.adapter),
        "cases": found.map(|verdict| verdict.cases),
        "steps": found.map(|verdict| verdict.steps),
        "checksum": found.map(|verdict| format!("{:016x}", verdict.checksum)),
        "mismatch": found.map(|verdict| &verdict.mismatch),
        "error": verdict.as_ref().err().map(ToString::to_string),
        "seed": seed,
        "version": env!("CARGO_PKG_VERSION"),
        "os": std::env::consts::OS,
        "arch": std::env::consts::ARCH,
        "adapters": crate::runtime::gpu::adapters(),
    })
}
