//! `viperpit step`: plays a sequence of actions on each grid of a file.

use super::flags::{BackendFlags, GameFlags, RuleFlags, count, named};
use super::input::{self, Board, Notes, Standing};
use super::output::{self, bad_input};
use crate::batch::Batch;
use crate::game::{Actions, Cell, Food, Game, Grid, Position, Restart, Rules, Status};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '[[1,2,0,-1],[0,0,0,0]]' | viperpit step --actions right,right,down
  viperpit step boards.npy --preset torus --actions 1,1,0 --json")]
#[command(mut_arg("start", |flag| flag.hide(true)))]
#[command(mut_arg("heading", |flag| flag.help("The heading at length 1 [default: right]")))]
#[command(mut_arg("length", |flag| flag.help("The length at which the score is 0")))]
pub struct Step {
    /// Grids as JSON, .npy or text: 0 empty, -1 food, 1 tail to N head; - is standard input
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

/// A grid of the file on its way into a batch.
struct Entry {
    index: usize,
    position: Position,
    /// A game that the file shows as ended stays so.
    status: Standing,
}

/// A game after the actions.
#[derive(serde::Serialize)]
struct Played {
    #[serde(serialize_with = "rows")]
    grid: Grid,
    score: u32,
    #[serde(flatten)]
    notes: Notes,
}

impl Step {
    pub fn run(self) -> Result<()> {
        let mut rules = self.rules.over(Rules::classic())?;
        rules.actions = self.scheme.unwrap_or(rules.actions);
        let script = script(self.actions.as_deref().unwrap_or(""), rules.actions)?;
        let boards = input::boards(&self.file)?;
        let several = boards.len() > 1;

        // Grids of one size with as many foods share their rules, and so a batch.
        let mut groups = BTreeMap::new();
        for (index, board) in boards.into_iter().enumerate() {
            let size = (board.grid.width(), board.grid.height());
            let foods = board.grid.cells().iter().filter(|&&number| number == -1).count() as u32;
            let (fitted, entries) = (groups.entry((size, foods)))
                .or_insert_with(|| (self.fit(&rules, size, foods), Vec::new()));
            let entry = self.entry(index, board, &rules);
            entry.position.validate(fitted).map_err(|error| {
                let which = if several { format!("grid {index}: ") } else { String::new() };
                bad_input(format!("{}: {which}{error}", input::name(&self.file)))
            })?;
            entries.push(entry);
        }
        let mut games = BTreeMap::new();
        for (fitted, entries) in groups.into_values() {
            games.extend(self.play(fitted, entries, &script, games.len())?);
        }

        let games: Vec<Played> = games.into_values().collect();
        if self.json {
            return Ok(output::print_json(&games)?);
        }
        let texts: Vec<_> = games.iter().map(Played::text).collect();
        Ok(output::print(texts.join("\n").trim_end())?)
    }

    /// The rules for a grid. Its snake replaces the starting one, so that one is made to fit.
    fn fit(&self, rules: &Rules, (width, height): (u32, u32), foods: u32) -> Rules {
        let mut rules = rules.clone().with_size(width, height);
        (rules.start, rules.length) = (None, 1);
        rules.food = match rules.food {
            Food::Random(_) if width * height == 1 => Food::List(Vec::new()),
            Food::Random(_) if !self.rules.has("food") => Food::Random(foods.max(1)),
            given => given,
        };
        rules
    }

    fn entry(&self, index: usize, Board { grid, notes }: Board, rules: &Rules) -> Entry {
        let length = grid.cells().iter().filter(|&&number| number > 0).count();
        let has_won = length == grid.cells().len() && matches!(rules.food, Food::Random(_));
        let grown = length as u32 + u32::from(notes.owes_growth);
        let mut position = Position::from(grid);
        position.heading = notes.heading.or(Some(rules.heading));
        position.food = notes.food;
        position.owes_growth = notes.owes_growth;
        position.score = Some(grown.saturating_sub(rules.length.max(1)));
        Entry { index, position, status: if has_won { Standing::Won } else { notes.status } }
    }

    fn play(
        &self,
        rules: Rules,
        entries: Vec<Entry>,
        script: &[u8],
        first_game: usize,
    ) -> Result<Vec<(usize, Played)>> {
        let flags = GameFlags { games: None, seed: self.seed, first_game: Some(first_game as u64) };
        let builder = flags.apply(Batch::builder(rules).restart(Restart::Manual), entries.len());
        let mut batch = self.backend.apply(builder).build()?;
        let (positions, before): (Vec<_>, Vec<_>) =
            entries.into_iter().map(|entry| (entry.position, (entry.index, entry.status))).unzip();
        batch.set_positions(0, &positions)?;
        // In pieces, since every outcome of a call is kept.
        for piece in script.chunks((1usize << 22).div_ceil(batch.len())) {
            let script = |&(_, status)| if status == Standing::Alive { piece } else { &[] };
            batch.play(&before.iter().map(script).collect::<Vec<_>>())?;
        }
        let played = |((index, status), game)| (index, Played::new(&game, status));
        Ok(before.into_iter().zip(batch.games(..)?).map(played).collect())
    }
}

impl Played {
    fn new(game: &Game, before: Standing) -> Self {
        let status = match game.status() {
            Status::Won => Standing::Won,
            Status::Truncated => Standing::Truncated,
            status if status.is_death() => Standing::Dead,
            _ => before,
        };
        let (heading, owes_growth) = (Some(game.heading()), game.owes_growth());
        let notes = Notes { status, heading, owes_growth, food: game.food().collect() };
        Self { grid: game.grid(), score: game.score(), notes }
    }

    /// The grid, under a comment that NumPy's `loadtxt` passes over and `step` reads.
    fn text(&self) -> String {
        let Self { grid, score, notes } = self;
        let mut words = vec![format!("status={} score={score}", notes.status)];
        words.extend(notes.heading.map(|heading| format!("heading={heading}")));
        words.extend(notes.owes_growth.then(|| "owes_growth=true".into()));
        let is_hidden =
            |cell: &&Cell| grid.cells()[(cell.row * grid.width() + cell.column) as usize] > 0;
        let hidden = notes.food.iter().find(is_hidden);
        words.extend(hidden.map(|cell| format!("food=[[{},{}]]", cell.row, cell.column)));
        format!("# {}\n{grid}", words.join(" "))
    }
}

fn rows<S: serde::Serializer>(grid: &Grid, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(grid.rows())
}

/// The actions in `text`: numbers, names, initials, or runs of initials.
fn script(text: &str, scheme: Actions) -> Result<Vec<u8>> {
    let (names, other): (&[&str], _) = match scheme {
        Actions::Relative => (&["left", "straight", "right"], Actions::Absolute),
        _ => (&["up", "right", "down", "left"], Actions::Relative),
    };
    let actions = || (0u8..).zip(names);
    let by_initial = |initial| actions().find(|(_, name)| name.starts_with(initial));
    let text = text.to_lowercase();
    let words = text.split(|c: char| c.is_whitespace() || ",;[]\"'".contains(c));
    let mut script = Vec::new();
    for word in words {
        let whole = actions().find(|(number, name)| word == **name || word.parse() == Ok(*number));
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
