//! `viperpit run`: plays a policy and reports how it did.

mod assignment;
mod histogram;
mod report;
mod session;
mod watch_command;

use super::flags::{self, BackendFlags, GameFlags, LengthFlags, PolicyFlags, RuleFlags};
use super::interrupt::{Interrupt, Interrupted};
use super::output::{self, bad_input};
use super::rule_flags::flags_for;
use crate::batch::{Backend, Batch};
use crate::engine::Length;
use crate::formats::episode_log::EpisodeLog;
use crate::formats::out_file::{OutFile, check_apart};
use crate::formats::snapshot::Snapshot;
use crate::game::Rules;
use crate::policy::Policy;
use anyhow::Result;
use assignment::Assignment;
use report::Printout;
use session::Session;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const AFTER_HELP: &str = "\
By default the random policy plays one episode of 100,000 games, or of fewer on a large board, and
--max-hunger is ten times the board's area.

Examples:
  viperpit run --policy greedy --games 1M
  viperpit run --policy shortcut --size 30x30 --save long.snapshot --save-every 60
  viperpit run --resume long.snapshot";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Run {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for each episode
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save a snapshot at the end, and on Ctrl-C
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Also save this often
    #[arg(long, value_name = "SECONDS", requires = "save", value_parser = flags::seconds)]
    save_every: Option<Duration>,
    /// Complete a saved run or, with --steps or --episodes, play that many more
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    policy: PolicyFlags,
    #[command(flatten)]
    games: GameFlags,
    #[command(flatten)]
    length: LengthFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Run {
    pub fn run(self) -> Result<()> {
        self.check_files()?;
        let csv = self.csv.as_deref().map(OutFile::create).transpose()?;
        let (batch, assignment) = match &self.resume {
            Some(path) => self.resumed(path)?,
            None => self.started()?,
        };
        let log = csv.map(|file| EpisodeLog::new(file, batch.len())).transpose()?;
        let interrupt = Interrupt::catch()?;
        if matches!(self.backend.backend, None | Some(Backend::Auto)) {
            output::note(format_args!("backend: auto picked {}", output::whereabouts(&batch)));
        }

        let (start, earlier_steps) = (Instant::now(), assignment.totals.steps);
        let (save, save_every) = (self.save.as_deref(), self.save_every);
        let mut session = Session { batch, assignment, log, save, save_every, interrupt };
        let complete = session.play()?;
        let speed = (session.assignment.totals.steps - earlier_steps, start.elapsed());

        // The report is printed even if a file fails, and the files are written even if nobody
        // reads the report.
        let saved = session.save();
        let Session { mut batch, assignment, log, .. } = session;
        let logged = log.map_or(Ok(()), EpisodeLog::finish);
        let report = Printout::new(&mut batch, &assignment, &self.backend, complete, speed)?;
        let printed = if self.json { output::print_json(&report) } else { output::print(&report) };
        saved.and(logged.map_err(Into::into)).and(printed.map_err(Into::into))?;
        if complete {
            return Ok(());
        }
        if let Some(path) = save {
            let path = output::quoted(&path.to_string_lossy());
            output::note(format_args!("to go on: viperpit run --resume {path} --save {path}"));
        }
        Err(Interrupted.into())
    }

    fn check_files(&self) -> Result<()> {
        let csv = ("--csv", self.csv.as_deref());
        check_apart([csv, ("--save", self.save.as_deref())])?;
        check_apart([csv, ("--resume", self.resume.as_deref())])?;
        if let (Some(csv), Some(_)) = (&self.csv, &self.resume)
            && csv.is_file()
        {
            return Err(bad_input(format!(
                "{} exists, and a resumed run writes only the episodes that are left: give --csv \
                 a new name, to keep the earlier rows",
                csv.display()
            )));
        }
        Ok(self.save.as_deref().map(OutFile::create).transpose().map(drop)?)
    }

    fn started(&self) -> Result<(Batch, Assignment)> {
        let rules = self.length.limited(self.rules.rules()?);
        let assignment = Assignment::new(self.policy.choice(Policy::Random)?, self.length.length());
        let policy = assignment.policy.policy()?;
        policy.validate(&rules)?;
        let games = default_games(&rules);
        let builder = self.games.apply(Batch::builder(rules), games);
        Ok((self.backend.for_policy(&policy).apply(builder).build()?, assignment))
    }

    fn resumed(&self, path: &Path) -> Result<(Batch, Assignment)> {
        let snapshot = Snapshot::open(path)?;
        let assignment = Assignment::resumed(snapshot.note(), &self.policy, self.length.length())?;
        let policy = assignment.policy.policy()?;
        let backend = self.backend.for_policy(&policy);
        let snapshot = snapshot.backend(backend.backend.unwrap_or(Backend::Auto));
        let snapshot = backend.adapter.iter().fold(snapshot, Snapshot::adapter);
        let batch = snapshot.tuning(backend.tuning()).load()?;
        self.check_agrees_with(&batch)?;

        let Rules { max_steps, max_hunger, .. } = batch.rules();
        if matches!(assignment.left, Length::Episodes(1..)) && max_steps.or(*max_hunger).is_none() {
            output::note("note: the saved rules limit no episode, so one may last for ever");
        }
        if self.csv.is_some() && assignment.totals.episodes() > 0 {
            let earlier = output::count(assignment.totals.episodes());
            output::note(format_args!("note: --csv leaves out the {earlier} earlier episodes"));
        }
        Ok((batch, assignment))
    }

    /// Flags may repeat what a snapshot says, but cannot change it.
    fn check_agrees_with(&self, batch: &Batch) -> Result<()> {
        let numbers = [
            ("--games", self.games.games.map(|games| games as u64), batch.len() as u64),
            ("--seed", self.games.seed, batch.seed()),
            ("--first-game", self.games.first_game, batch.first_game()),
        ];
        for (flag, given, saved) in numbers {
            if given.is_some_and(|given| given != saved) {
                return Err(assignment::contradiction(flag, format_args!("{flag} {saved}")));
            }
        }
        if self.rules.over(batch.rules().clone())? != *batch.rules() {
            let saved = flags_for(batch.rules()).join(" ");
            return Err(assignment::contradiction("a rule", saved));
        }
        Ok(())
    }
}

/// 100,000, or a lower power of ten where boards are large and episodes long.
fn default_games(rules: &Rules) -> usize {
    const CELLS: u32 = 20_000_000;
    10usize.pow((CELLS / rules.area()).clamp(1, 100_000).ilog10())
}
