//! A flag for each rule: how its value is read, and how it is written again.

use super::flags::{count, named};
use super::input;
use super::output::{bad_input, quoted};
use crate::formats::grids;
use crate::settings::{Knob, Setting};
use crate::snake::game::{Cell, Food, Preset, Rules};
use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Command};
use std::collections::BTreeMap;
use std::path::Path;
use strum::VariantArray;

/// A preset, and changes to its rules.
///
/// `step` does not take `ALL`: it reads the size and the walls from a file, and has an `--actions` of its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleFlags<const ALL: bool = true> {
    preset: Option<Preset>,
    given: BTreeMap<&'static str, String>,
}

impl<const ALL: bool> RuleFlags<ALL> {
    pub fn rules(&self) -> Result<Rules> {
        let rules = self.over(Rules::classic())?;
        rules.validate()?;
        Ok(rules)
    }

    /// `base` with these changes, not yet validated.
    pub fn over(&self, base: Rules) -> Result<Rules> {
        base.changed(self.preset, self.has("size"), |Setting { name, knob, .. }| {
            let Some(text) = self.given.get(name) else { return Ok(()) };
            read(name, knob, text)
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.contains_key(name)
    }

    /// The file that the levels are read from.
    pub fn levels(&self) -> Option<&Path> {
        self.given.get("levels").map(Path::new)
    }

    fn offers(setting: &Setting) -> bool {
        ALL || !["size", "actions", "levels"].contains(&setting.name)
    }
}

impl<const ALL: bool> clap::Args for RuleFlags<ALL> {
    fn augment_args(command: Command) -> Command {
        let preset = Arg::new("preset").long("preset").value_name("PRESET").ignore_case(true);
        let preset = preset.help("The rules to start from [default: classic]");
        let command =
            command.next_help_heading("Rules").arg(preset.value_parser(named::<Preset>()));
        command.args(Rules::classic().settings().into_iter().filter(Self::offers).map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const ALL: bool> clap::FromArgMatches for RuleFlags<ALL> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let text = |Setting { name, .. }| Some((name, matches.get_one::<String>(name)?.clone()));
        let given =
            Rules::classic().settings().into_iter().filter(Self::offers).filter_map(text).collect();
        Ok(Self { preset: matches.get_one("preset").copied(), given })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// The fewest flags that give these rules but for their levels, starting with a preset.
pub fn flags_for(rules: &Rules) -> Vec<String> {
    let all = |mut rules: Rules| rules.settings().into_iter().map(written).collect::<Vec<_>>();
    let from = |&preset: &Preset| {
        let pairs = all(rules.clone()).into_iter().zip(all(preset.into()));
        let changes = pairs.filter_map(|(ours, theirs)| ours.clone().filter(|_| ours != theirs));
        [format!("--preset {preset}")].into_iter().chain(changes).collect::<Vec<_>>()
    };
    Preset::VARIANTS.iter().map(from).min_by_key(Vec::len).unwrap_or_default()
}

fn long(name: &str) -> String {
    name.replace('_', "-")
}

pub fn flag(Setting { name, help, knob }: Setting) -> Arg {
    let flag = Arg::new(name).long(long(name)).help(help);
    match knob {
        Knob::Size(..) => flag.value_name("WxH"),
        Knob::Choice(choice) => (flag.value_name(name.to_uppercase()).ignore_case(true))
            .value_parser(PossibleValuesParser::new(choice.names())),
        Knob::Count(_) | Knob::Limit(_) => flag.value_name("N"),
        Knob::Integer(_) => flag.value_name("N").allow_negative_numbers(true),
        Knob::Switch(_) => flag.value_name("BOOL"),
        Knob::Start(_) => flag.value_name("ROW,COLUMN"),
        Knob::Food(_) => flag.value_name("N|LIST").alias("foods"),
        Knob::Levels(_) => flag.value_name("FILE").value_hint(clap::ValueHint::FilePath),
    }
}

fn written(Setting { name, knob, .. }: Setting) -> Option<String> {
    let value = match knob {
        Knob::Size(width, height) => format!("{width}x{height}"),
        Knob::Choice(choice) => choice.to_string(),
        Knob::Count(count) | Knob::Food(Food::Random(count)) => count.to_string(),
        Knob::Integer(number) => number.to_string(),
        Knob::Switch(is_on) => is_on.to_string(),
        Knob::Limit(limit) => limit.as_ref()?.to_string(),
        Knob::Start(None) => "random".into(),
        Knob::Start(Some(cell)) => format!("{},{}", cell.row, cell.column),
        Knob::Food(Food::List(list)) => quoted(&serde_json::json!(list).to_string()),
        Knob::Food(Food::Lists(_)) => "<a list for each game>".into(),
        Knob::Levels(_) => return None,
    };
    Some(format!("--{} {value}", long(name)))
}

pub fn read(name: &str, knob: Knob, text: &str) -> Result<()> {
    let invalid =
        |fix: String| bad_input(format!("invalid value '{text}' for '--{}': {fix}", long(name)));
    match knob {
        Knob::Size(width, height) => (*width, *height) = size(text).map_err(invalid)?,
        Knob::Choice(choice) => choice.choose(text).ok_or_else(|| invalid("see --help".into()))?,
        Knob::Count(number) => *number = count(text).map_err(invalid)?,
        Knob::Integer(number) => {
            *number = text.parse().map_err(|_| invalid("give a whole number".into()))?
        }
        Knob::Switch(is_on) => {
            *is_on = text.parse().map_err(|_| invalid("give true or false".into()))?
        }
        Knob::Limit(limit) => *limit = Some(count(text).map_err(invalid)?),
        Knob::Start(cell) => *cell = start(text).map_err(invalid)?,
        Knob::Food(source) => *source = food(text).map_err(invalid)?,
        Knob::Levels(levels) => *levels = input::read(Path::new(text), grids::parse_levels)?,
    }
    Ok(())
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×', '*']).unwrap_or((text, text));
    (count(width).ok().zip(count(height).ok()))
        .ok_or_else(|| "give width x height, such as 12x12 or 20x10".into())
}

fn start(text: &str) -> Result<Option<Cell>, String> {
    match cells(text).as_deref() {
        _ if text.eq_ignore_ascii_case("random") => Ok(None),
        Some(&[cell]) => Ok(Some(cell)),
        _ => Err("give a row and a column from 0, such as 3,4, or `random`".into()),
    }
}

fn food(text: &str) -> Result<Food, String> {
    match text.contains([',', '[']) {
        true => cells(text).map(Food::List),
        false => count(text).ok().map(Food::Random),
    }
    .ok_or_else(|| {
        "give a number of foods, or pairs of row and column such as '[[1,2],[0,1]]'".into()
    })
}

/// Pairs of row and column, with any brackets and separators.
fn cells(text: &str) -> Option<Vec<Cell>> {
    let words = text.split(|c: char| c.is_whitespace() || "[](),;".contains(c));
    let numbers = words.filter(|word| !word.is_empty()).map(|word| count(word).ok());
    let numbers: Vec<u32> = numbers.collect::<Option<_>>()?;
    let (pairs, rest) = numbers.as_chunks();
    rest.is_empty().then(|| pairs.iter().map(|&[row, column]| Cell::new(row, column)).collect())
}
