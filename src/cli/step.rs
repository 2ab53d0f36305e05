//! `viperpit step`: plays a sequence of actions on each grid of a file.

use super::flags::{BackendFlags, RuleFlags, count, named};
use super::input;
use super::output::{self, bad_input};
use crate::formats::grids;
use crate::playback::sketch::Stacks;
use crate::snake::game::{Actions, Rules};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '[[1,2,0,-1],[0,0,0,0]]' | viperpit step --actions right,right,down
  viperpit step boards.npy --preset torus --actions 1,1,0 --json")]
#[command(mut_arg("start", |flag| flag.hide(true)))]
#[command(mut_arg("heading", |flag| flag.help("The heading at length 1 [default: right]")))]
#[command(mut_arg("length", |flag| flag.help("The length at which the score is 0")))]
pub struct Step {
    /// Grids as JSON, .npy or text: 0 empty, -1 food, -2 wall, 1 tail to N head; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Numbers, names or initials: 1,1,0 or left,straight or RDLU [default: none]
    #[arg(long, value_name = "A,B,...", allow_negative_numbers = true)]
    actions: Option<String>,
    /// Whether actions are directions on the screen or turns [default: the preset's]
    #[arg(long, ignore_case = true, value_parser = named::<Actions>())]
    scheme: Option<Actions>,
    /// The same seed puts out the same food [default: random]
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    seed: Option<u64>,
    /// Print the games as a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags<false>,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Step {
    pub fn run(self) -> Result<()> {
        let mut rules = self.rules.over(Rules::classic())?;
        rules.actions = self.scheme.unwrap_or(rules.actions);
        let script = script(self.actions.as_deref().unwrap_or(""), rules.actions)?;
        let stacks = input::read(&self.file, |bytes| {
            Ok(Stacks::new(grids::parse(bytes)?, &rules, self.rules.has("food"))?)
        })?;
        let seed = self.seed.unwrap_or_else(rand::random);
        let games = stacks.play(&script, |builder| self.backend.apply(builder.seed(seed)))?;
        if self.json {
            return Ok(output::print_json(&games)?);
        }
        let texts: Vec<_> = games.iter().map(grids::write).collect();
        Ok(output::print(texts.join("\n").trim_end())?)
    }
}

/// The actions in `text`: numbers, names, initials, or runs of initials.
fn script(text: &str, scheme: Actions) -> Result<Vec<u8>> {
    let (names, other): (&[&str], _) = match scheme {
        Actions::Relative => (&["left", "straight", "right"], Actions::Absolute),
        Actions::Absolute => (&["up", "right", "down", "left"], Actions::Relative),
    };
    let actions = || (0u8..).zip(names);
    let by_initial = |initial| actions().find(|(_, name)| name.starts_with(initial));
    let text = text.to_lowercase();
    let words = text.split(|c: char| c.is_whitespace() || ",;[]\"'".contains(c));
    let mut script = Vec::new();
    for word in words {
        let whole = actions()
            .find(|(number, name)| word == **name || word.parse() == Ok(f32::from(*number)));
        let found: Option<Vec<_>> =
            whole.map(|action| vec![action]).or_else(|| word.chars().map(by_initial).collect());
        let Some(found) = found else {
            let known: Vec<_> =
                actions().map(|(number, name)| format!("{number} {name}")).collect();
            return Err(bad_input(format!(
                "action {} is `{word}`, but {scheme} actions are {}: use those, or --scheme {other}",
                script.len() + 1,
                known.join(", ")
            )));
        };
        script.extend(found.into_iter().map(|(number, _)| number));
    }
    Ok(script)
}
