//! The flags that the arena's commands share.

use crate::arena::{Builder, Mode, Policy, Rules};
use crate::cli::flags::{BackendFlags, count, named};
use crate::cli::rule_flags::size;
use crate::runtime::Backend;
use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct ArenaRules {
    /// The ruleset
    #[arg(long, default_value = "standard", ignore_case = true, value_parser = mode())]
    pub mode: Mode,
    /// Snakes in a game, 1 to 8 [default: 4, or 1 in solo]
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    snakes: Option<usize>,
    /// A side, or width x height, up to 25
    #[arg(long, value_name = "S", default_value = "11", value_parser = size)]
    size: (u32, u32),
    /// The map royale shrinks under any mode
    #[arg(long, ignore_case = true, value_parser = ["standard", "royale"])]
    map: Option<String>,
    /// Food comes up on a turn with a chance of one less than this in 100 [default: 15]
    #[arg(long, value_name = "N", value_parser = count::<u32>)]
    food_spawn_chance: Option<u32>,
    /// Food is topped up to this many [default: 1]
    #[arg(long, value_name = "N", value_parser = count::<u32>)]
    minimum_food: Option<u32>,
    /// The health that a hazard takes, or gives if it is negative [default: 14]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    hazard_damage: Option<i32>,
    /// The turns from one shrinking in royale to the next [default: 25]
    #[arg(long, value_name = "N", value_parser = count::<u32>)]
    shrink_every: Option<u32>,
}

impl ArenaRules {
    pub fn rules(&self) -> Result<Rules> {
        let usual = Rules::new(self.mode).with_size(self.size.0, self.size.1);
        let rules = Rules {
            snakes: self.snakes.unwrap_or(usual.snakes),
            royale: usual.royale || self.map.iter().any(|map| map.eq_ignore_ascii_case("royale")),
            food_spawn_chance: self.food_spawn_chance.unwrap_or(usual.food_spawn_chance),
            minimum_food: self.minimum_food.unwrap_or(usual.minimum_food),
            hazard_damage: self.hazard_damage.unwrap_or(usual.hazard_damage),
            shrink_every: self.shrink_every.unwrap_or(usual.shrink_every),
            ..usual
        };
        rules.validate()?;
        Ok(rules)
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

/// `builder`, with its games played where the flags say.
pub fn placed(builder: Builder, flags: &BackendFlags) -> Builder {
    let builder = builder.backend(flags.backend.unwrap_or(Backend::Auto)).tuning(flags.tuning());
    flags.adapter.iter().fold(builder, Builder::adapter)
}
