//! The flags that the arena's commands share.

use crate::arena::{Effort, Mode, Policy, Rules};
use crate::cli::flags::{count, named, positive};
use crate::cli::rule_flags::{flag, read};
use crate::formats::request::{self, Request};
use crate::settings::{Knob, Setting, arena_rules, seated};
use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgGroup, ArgMatches, Command};
use std::time::Duration;
use strum::VariantArray;

/// A mode, and changes to its rules.
pub struct ArenaRules {
    pub mode: Mode,
    given: ArgMatches,
}

impl ArenaRules {
    pub fn rules(&self) -> Result<Rules> {
        let rules = self.unchecked()?;
        rules.validate()?;
        Ok(rules)
    }

    /// The rules of a match, which checks them itself.
    pub fn rules_for(&self, players: usize) -> Result<Rules> {
        Ok(seated(self.unchecked()?, self.given.contains_id("snakes"), players))
    }

    fn unchecked(&self) -> Result<Rules> {
        arena_rules(self.mode, |Setting { name, knob, .. }| {
            let text = has_flag(&knob).then(|| self.given.get_one::<String>(name)).flatten();
            text.map_or(Ok(()), |text| read(name, knob, text))
        })
    }
}

/// The mode stands for the switches, and `--turns` for the limit.
fn has_flag(knob: &Knob) -> bool {
    !matches!(knob, Knob::Switch(_) | Knob::Limit(_))
}

impl clap::Args for ArenaRules {
    fn augment_args(command: Command) -> Command {
        let ruleset = Arg::new("mode").long("mode").value_name("MODE").help("The ruleset");
        let mut flags =
            vec![ruleset.default_value("standard").ignore_case(true).value_parser(mode())];
        let Ok(_) = arena_rules::<std::convert::Infallible>(Mode::Standard, |setting| {
            flags.extend(has_flag(&setting.knob).then(|| flag(setting)));
            Ok(())
        });
        let group = ArgGroup::new("ArenaRules").multiple(true).args(flags.iter().map(Arg::get_id));
        command.next_help_heading("Rules").args(flags).group(group)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for ArenaRules {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mode = matches.get_one("mode").copied().unwrap_or(Mode::Standard);
        Ok(Self { mode, given: matches.clone() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// A mode by its own name, or with hyphens as other flags have them.
fn mode() -> impl TypedValueParser<Value = Mode> {
    let value = |name: String| PossibleValue::new(&name).alias(name.replace('_', "-"));
    PossibleValuesParser::new(Mode::VARIANTS.iter().map(Mode::to_string).map(value))
        .try_map(|name| name.parse::<Mode>())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub struct Seats {
    /// One policy for all snakes, or one for each seat: greedy,safe
    #[arg(long = "policy", value_name = "NAME,...", default_value = "safe", alias = "policies")]
    #[arg(value_delimiter = ',', ignore_case = true, value_parser = named::<Policy>())]
    pub policies: Vec<Policy>,
    /// Stop each game after this many turns [default: 5000, as the live platform does]
    #[arg(long, value_name = "N", value_parser = count::<u32>, alias = "max-turns")]
    pub turns: Option<u32>,
}

impl Seats {
    pub fn turns(&self, rules: &Rules) -> u32 {
        self.turns.unwrap_or(rules.most_turns())
    }
}

/// How long the search thinks.
#[derive(clap::Args)]
pub struct EffortFlags {
    /// Milliseconds for each request [default: its game.timeout, less 150 for the network]
    #[arg(long, value_name = "N", value_parser = positive, alias = "milliseconds")]
    ms: Option<u32>,
    /// Follow this many lines of play instead, so that the advice can be repeated
    #[arg(long, value_name = "N", value_parser = positive, conflicts_with = "ms")]
    rollouts: Option<u32>,
}

impl EffortFlags {
    pub fn effort(&self) -> Option<Effort> {
        let time = self.ms.map(|ms| Effort::Time(Duration::from_millis(ms.into())));
        time.or(self.rollouts.map(|count| Effort::Rollouts(count.into())))
    }
}

/// A part of a saved game.
#[derive(clap::Args)]
pub struct Selection {
    /// Take only this turn of the file
    #[arg(long, value_name = "N", value_parser = count::<u32>)]
    turn: Option<u32>,
    /// Take this snake as `you`, by its name or id
    #[arg(long, value_name = "NAME", alias = "you")]
    snake: Option<String>,
}

impl Selection {
    pub fn apply<'a>(&self, mut requests: Vec<Request<'a>>) -> Result<Vec<Request<'a>>> {
        request::select(&mut requests, self.turn, self.snake.as_deref())?;
        Ok(requests)
    }
}
