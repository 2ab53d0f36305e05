//! `viperpit run`: plays a policy and reports how it did.

mod checkpointer;
mod histogram;
mod progress;
mod report;
mod session;
mod watch_command;

use super::files;
use super::flags::{self, BackendFlags, GameFlags, LengthFlags, PolicyFlags, RuleFlags};
use super::interrupt::{Interrupt, Interrupted};
use super::output::{self, bad_input};
use super::rule_flags::flags_for;
use crate::formats::episode_log::EpisodeLog;
use crate::formats::out_file::OutFile;
use crate::formats::snapshot::Snapshot;
use crate::runtime::Backend;
use crate::snake::batch::Batch;
use crate::snake::engine::Length;
use crate::snake::game::Rules;
use crate::snake::policy::Policy;
use anyhow::Result;
use checkpointer::Checkpointer;
use progress::Progress;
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
pub struct RunCommand {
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

impl RunCommand {
    pub fn run(self) -> Result<()> {
        let [csv, save] = self.files()?;
        let is_resumable = save.as_ref().is_some_and(|file| !file.is_stream());
        let saves_to_stdout = save.as_ref().is_some_and(OutFile::is_standard_output);
        let (mut batch, progress) = match &self.resume {
            Some(path) => self.resumed(path)?,
            None => self.started()?,
        };
        let log = csv.map(|file| EpisodeLog::new(file, batch.len())).transpose()?;
        let (start, earlier_steps) = (Instant::now(), progress.totals.steps);
        let interrupt = Interrupt::catch_after(|| {
            // Playing no steps compiles it.
            if let shader @ Policy::Wgsl(_) = progress.policy.policy()? {
                batch.run(&shader, Length::Steps(0))?;
            }
            Ok(())
        })?;
        if matches!(self.backend.backend, None | Some(Backend::Auto)) {
            output::note(format_args!("backend: auto picked {}", output::whereabouts(&batch)));
        }

        let checkpointer = Checkpointer::new(log, (self.save.as_deref(), save), self.save_every);
        let mut session = Session { batch, progress, checkpointer, interrupt };
        let complete = session.play()?;
        let speed = (session.progress.totals.steps - earlier_steps, start.elapsed());

        let Session { mut batch, progress, checkpointer, .. } = session;
        let [saved, logged] = checkpointer.finish(&mut batch, &progress);
        let report = Printout::new(&mut batch, &progress, &self.backend, complete, speed);
        let printed = report.and_then(|report| {
            let text = if self.json { serde_json::to_string(&report)? } else { report.to_string() };
            // A snapshot with a report after it would not load.
            if saves_to_stdout {
                output::note(text)
            } else {
                output::print(text)?
            }
            Ok(())
        });
        files::all_written([saved, logged, printed])?;
        if complete {
            return Ok(());
        }
        if let Some(path) = self.save.filter(|_| is_resumable) {
            let path = output::quoted(&path.to_string_lossy());
            output::note(format_args!("to go on: viperpit run --resume {path} --save {path}"));
        }
        Err(Interrupted.into())
    }

    /// The files of `--csv` and `--save`. Only the second may be the snapshot that is resumed.
    fn files(&self) -> Result<[Option<OutFile>; 2]> {
        let outputs = [("--csv", self.csv.as_deref()), ("--save", self.save.as_deref())];
        files::check_apart(("--resume", self.resume.as_deref()), outputs[0])?;
        let inputs = [("--policy", self.policy.file()), ("--levels", self.rules.levels())];
        let [csv, save] = files::create(&inputs, outputs)?;
        for path in
            [&csv, &save].into_iter().flatten().filter(|it| !it.is_stream()).map(OutFile::path)
        {
            let is_resumed = self.resume.as_ref().is_some_and(|it| files::is_same(it, path));
            if !is_resumed && Progress::is_unfinished_in(path) {
                let path = output::quoted(&path.to_string_lossy());
                return Err(bad_input(format!(
                    "{path} holds a run that is not finished: go on with `viperpit run --resume \
                     {path} --save {path}`, or to start again, delete it or give another name"
                )));
            }
        }
        if let (Some(csv), Some(_)) = (&csv, &self.resume)
            && !csv.is_stream()
            && csv.path().exists()
        {
            return Err(bad_input(format!(
                "{} exists, and a resumed run writes only the episodes that are left: give --csv \
                 a new name, to keep the earlier rows",
                csv.path().display()
            )));
        }
        if self.save_every.is_some() && save.as_ref().is_some_and(OutFile::is_stream) {
            return Err(bad_input("a pipe or a device takes one snapshot: leave out --save-every"));
        }
        Ok([csv, save])
    }

    fn started(&self) -> Result<(Batch, Progress)> {
        let rules = self.length.limited(self.rules.rules()?);
        let progress = Progress::new(self.policy.choice(Policy::Random)?, self.length.length());
        let levels = self.rules.levels().map(|file| file.to_string_lossy().into());
        let progress = Progress { levels, ..progress };
        let policy = progress.policy.policy()?;
        policy.validate(&rules)?;
        let games = default_games(&rules);
        let builder = self.games.apply(Batch::builder(rules), games);
        Ok((self.backend.apply(builder).for_policy(&policy).build()?, progress))
    }

    fn resumed(&self, path: &Path) -> Result<(Batch, Progress)> {
        let snapshot = Snapshot::open(path)?;
        let progress = Progress::resumed(snapshot.note(), &self.policy, self.length.length())?;
        let policy = progress.policy.policy()?;
        let batch = snapshot.at(self.backend.place().for_policy(&policy)).load()?;
        self.check_agrees_with(&batch)?;

        if self.csv.is_some() && progress.totals.episodes() > 0 {
            let earlier = output::count(progress.totals.episodes());
            output::note(format_args!("note: --csv leaves out the {earlier} earlier episodes"));
        }
        Ok((batch, progress))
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
                return Err(progress::contradiction(flag, format_args!("{flag} {saved}")));
            }
        }
        if let Some([rule, ..]) = self.rules.over(batch.rules().clone())?.difference(batch.rules())
        {
            let levels = if batch.rules().has_levels() { " and its own levels" } else { "" };
            let saved = flags_for(batch.rules()).join(" ") + levels;
            return Err(progress::contradiction(&format!("the rule `{rule}`"), saved));
        }
        Ok(())
    }
}

/// 100,000, or a lower power of ten where boards are large and episodes long.
fn default_games(rules: &Rules) -> usize {
    const CELLS: u32 = 20_000_000;
    10usize.pow((CELLS / rules.area()).clamp(1, 100_000).ilog10())
}
