//! The flags that several commands share.

pub use super::rule_flags::RuleFlags;

use super::output::bad_input;
use crate::formats::input;
use crate::runtime::{self, Backend, Place, Tuning};
use crate::snake::batch::Builder;
use crate::snake::engine::Length;
use crate::snake::game::Rules;
use crate::snake::policy::{Policy, Shader};
use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

/// Where the games are played.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Backend")]
pub struct BackendFlags {
    /// What plays the games; all give the same results [default: auto]
    #[arg(long, ignore_case = true, value_parser = named::<Backend>())]
    pub backend: Option<Backend>,
    /// The GPU: an index or a part of a name from `viperpit adapters`
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Threads of the cpu backend [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

impl BackendFlags {
    pub fn apply<R>(&self, builder: runtime::Builder<R>) -> runtime::Builder<R> {
        builder.at(self.place())
    }

    pub fn place(&self) -> Place {
        let (backend, adapter) = (self.backend.unwrap_or(Backend::Auto), self.adapter.clone());
        Place { backend, adapter, tuning: self.tuning() }
    }

    pub fn tuning(&self) -> Tuning {
        Tuning { threads: self.threads, ..Tuning::default() }
    }

    /// Flags for replaying a few games, which the `cpu` backend starts soonest.
    pub fn for_few_games(&self, policy: &Policy) -> Self {
        let cpu = Self { backend: Some(Backend::Cpu), adapter: None, threads: Some(1) };
        if matches!(policy, Policy::Wgsl(_)) { self.clone() } else { cpu }
    }
}

/// Which games are played.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Games")]
pub struct GameFlags {
    /// How many games: 1000, 1_000, 1e6 or 100M
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    pub games: Option<usize>,
    /// The same seed gives the same games [default: random]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub seed: Option<u64>,
    /// The number of the first game, for splitting a run [default: 0]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    pub first_game: Option<u64>,
}

impl GameFlags {
    pub fn apply(&self, builder: Builder, default_games: usize) -> Builder {
        let builder = builder.games(self.games.unwrap_or(default_games));
        builder.seed(self.seed()).first_game(self.first_game.unwrap_or(0))
    }

    /// The seed that was given, or a new one.
    pub fn seed(&self) -> u64 {
        // Tools that read JSON numbers as doubles can pass a seed of 53 bits on unharmed.
        self.seed.unwrap_or_else(|| rand::random::<u64>() >> 11)
    }
}

/// How long each game is played.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Games")]
pub struct LengthFlags {
    /// Play this many episodes of each game
    #[arg(long, value_name = "K", value_parser = positive)]
    pub episodes: Option<u32>,
    /// Play this many steps of each game instead, with no default for --max-hunger
    #[arg(long, value_name = "K", value_parser = count::<u32>, conflicts_with = "episodes")]
    pub steps: Option<u32>,
}

impl LengthFlags {
    pub fn length(&self) -> Option<Length> {
        self.steps.map(Length::Steps).or(self.episodes.map(Length::Episodes))
    }

    /// The rules, with a limit that ends every episode unless the steps are counted.
    pub fn limited(&self, rules: Rules) -> Rules {
        self.length().unwrap_or(Length::Episodes(1)).limited(rules)
    }
}

/// Who chooses the actions.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Policy")]
pub struct PolicyFlags {
    /// random, greedy, cycle, shortcut, planner, or a .wgsl file of your own
    #[arg(long, value_name = "NAME|FILE")]
    pub policy: Option<String>,
    /// Numbers for a .wgsl policy to read with parameter(i)
    #[arg(long, value_name = "X,Y,...", value_parser = numbers, allow_hyphen_values = true)]
    parameters: Vec<Box<[f32]>>,
}

impl PolicyFlags {
    pub fn policy(&self, default: Policy) -> Result<Policy> {
        self.choice(default)?.policy()
    }

    pub fn is_given(&self) -> bool {
        self.policy.is_some() || !self.parameters.is_empty()
    }

    /// The file that holds the policy, if it is not built in.
    pub fn file(&self) -> Option<&Path> {
        self.policy.as_deref().filter(|name| name.to_lowercase().ends_with(".wgsl")).map(Path::new)
    }

    pub fn choice(&self, default: Policy) -> Result<PolicyChoice> {
        let (name, source) = match &self.policy {
            Some(name) if self.file().is_some() => {
                let bytes = input::read(Path::new(name), Shader::MAX_SOURCE as u64)?;
                (name.clone(), Some(input::decode(&bytes)))
            }
            _ if !self.parameters.is_empty() => {
                return Err(bad_input("--parameters is only for a --policy that is a .wgsl file"));
            }
            Some(name) => (name.parse::<Policy>()?.to_string(), None),
            None => (default.to_string(), None),
        };
        Ok(PolicyChoice { name, source, parameters: self.parameters.concat() })
    }
}

/// A policy as data, which a snapshot can keep.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PolicyChoice {
    pub name: String,
    source: Option<String>,
    pub parameters: Vec<f32>,
}

impl PolicyChoice {
    pub fn policy(&self) -> Result<Policy> {
        let Some(source) = &self.source else { return Ok(self.name.parse()?) };
        Ok(Policy::Wgsl(Shader::new(&self.name, source).with_parameters(&self.parameters, 1)))
    }

    /// Whether both choose the same actions. A shader's file may have moved.
    pub fn plays_as(&self, other: &Self) -> bool {
        (&self.source, &self.parameters) == (&other.source, &other.parameters)
            && (self.source.is_some() || self.name == other.name)
    }
}

/// Parses an option by name, and gives `--help` and the shell completions its values.
pub fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + std::fmt::Display + std::str::FromStr<Err = strum::ParseError>,
    T: Clone + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string))
        .try_map(|name| name.parse::<T>())
}

/// Parses a whole number as people write it: `1000`, `1_000`, `1,000`, `1e6`, `2.5k` or `100M`.
pub fn count<T: TryFrom<u128>>(text: &str) -> Result<T, String> {
    let not_whole = || "give a whole number such as 1000, 1_000, 1e6 or 100M".to_string();
    let text = text.trim().to_lowercase();
    // A comma that does not mark thousands could be a decimal comma.
    let is_thousand = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if !text.split(',').skip(1).all(is_thousand) {
        return Err(not_whole());
    }
    let text = text.replace(['_', ','], "");
    let suffix = [("k", 3), ("m", 6), ("b", 9), ("g", 9)]
        .into_iter()
        .find_map(|(suffix, zeros)| Some((text.strip_suffix(suffix)?, zeros)));
    let (digits, zeros) = match (suffix, text.split_once('e')) {
        (Some(scaled), _) => scaled,
        (None, Some((digits, zeros))) => (digits, zeros.parse::<u32>().map_err(|_| not_whole())?),
        (None, None) => (text.as_str(), 0),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = zeros.checked_sub(fraction.len() as u32).ok_or_else(not_whole)?;
    let number: u128 = format!("{whole}{fraction}").parse().map_err(|_| not_whole())?;
    let scaled = 10u128.checked_pow(zeros).and_then(|scale| number.checked_mul(scale));
    scaled.and_then(|number| T::try_from(number).ok()).ok_or_else(|| {
        format!("that is too large: the most is {}", u128::MAX >> (128 - 8 * size_of::<T>()))
    })
}

/// A [`count`] of at least 1.
pub fn positive(text: &str) -> Result<u32, String> {
    count(text).and_then(|count| if count > 0 { Ok(count) } else { Err("give at least 1".into()) })
}

/// Parses finite numbers with commas or else spaces between them, in brackets or not.
fn numbers(text: &str) -> Result<Box<[f32]>, String> {
    let text = text.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')', ',']);
    let words: Vec<_> = match text.contains(',') {
        true => text.split(',').collect(),
        false => text.split_whitespace().collect(),
    };
    let number = |word: &str| word.trim().parse().ok().filter(|number: &f32| number.is_finite());
    (words.into_iter().map(number).collect::<Option<_>>())
        .ok_or_else(|| "give finite numbers, such as 0.5,-2".into())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or_else(|| "give a number of seconds above 0, such as 60 or 0.5".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_write_them() {
        for text in ["1500000", "1_500_000", "1,500,000", "1.5e6", "1.5M", "1500k", "0.0015b"] {
            assert_eq!(count::<u64>(text), Ok(1_500_000), "{text}");
        }
        assert_eq!(count::<u64>("18446744073709551615"), Ok(u64::MAX));
    }

    #[test]
    fn counts_that_are_not_whole_or_do_not_fit_are_refused() {
        for text in ["", "-1", "1.5", "1,5M", "1e-3", "many", "M", "5e9", "1e99"] {
            assert!(count::<u32>(text).is_err(), "{text}");
        }
    }
}
