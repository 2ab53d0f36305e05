//! How the `env_step` kernel of any game is fitted to its table.

use super::{Adapter, AdapterKind, Text, params};
use crate::runtime::table::{Header, Order, Table};

/// The workgroup memory that a kernel takes at most, within wgpu's downlevel limit.
const STAGED_BYTES: usize = 16_000;
/// A software adapter is quicker without staging, as its workgroup memory is no faster than the
/// rest. Batches up to this size stage all the same, so that `verify` and the tests run what a card runs.
const GAMES_STAGED_AS_ON_A_CARD: usize = 512;

/// How a table is shared out between workgroups.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Staging {
    /// The games of a workgroup: a multiple of four, which is a whole number of words.
    pub games: usize,
    pub lanes: u32,
    /// 0 if the kernel writes straight into columns that have been cleared.
    pub words: usize,
}

impl Staging {
    /// Whether a batch of so many games stages what fits.
    pub fn suits(adapter: &Adapter, games: usize) -> bool {
        adapter.kind != AdapterKind::Software || games <= GAMES_STAGED_AS_ON_A_CARD
    }

    pub fn new(table: &Table, stages: bool) -> Self {
        let bytes = table.bytes_per_game();
        match (STAGED_BYTES / bytes).min(128) / 4 * 4 {
            _ if !stages => Self { games: 256, lanes: 256, words: 0 },
            0 => Self { games: 64, lanes: 64, words: 0 },
            games => {
                Self { games, lanes: games.next_multiple_of(64) as u32, words: games * bytes / 4 }
            }
        }
    }

    pub fn workgroups(self, games: usize) -> u32 {
        games.div_ceil(self.games) as u32
    }

    /// The most games of one dispatch.
    pub fn most_games(self, adapter: &Adapter) -> usize {
        adapter.max_workgroups as usize * self.games
    }
}

params! {
    /// What `env_step` is told of its table.
    FillParams {
        order: u32,
        /// The games for which each column has room.
        capacity: u32,
        /// Lane 0's.
        first_row: u32,
    }
}

impl FillParams {
    pub fn new(table: &Table, order: Order, first_row: usize) -> Self {
        Self { order: order as u32, capacity: table.capacity() as u32, first_row: first_row as u32 }
    }
}

/// A column as WGSL.
pub(crate) fn column(table: &Table, index: usize) -> String {
    let (before, field) = (table.bytes_before(index), &table.fields[index]);
    format!("Column({before}u, {}u, {}u)", field.bytes(), field.dtype.bytes())
}

impl Text {
    /// What `shaders/common/table.wgsl` imports. Tensors have wide actions that may be out of range.
    pub fn table(&mut self, has_tensors: bool) {
        let action_bytes = if has_tensors { size_of::<i64>() as u32 } else { 1 };
        self.numbers([
            ("ACTION_BYTES", action_bytes),
            ("LOOKUP_WORDS", Header::LOOKUP_WORDS as u32),
        ]);
        self.flags([("HAS_TENSORS", has_tensors)]);
    }

    /// A constant for each of the `names` that a column may have, and the functions that `env_step`
    /// calls. `draws` has a call for each column that is an observation.
    pub fn columns(
        &mut self,
        table: &Table,
        staging: Staging,
        names: impl IntoIterator<Item = String>,
        draws: impl IntoIterator<Item = (usize, String)>,
    ) {
        self.names::<Order>("ORDER_");
        self.numbers([
            ("WORKGROUP", staging.lanes),
            ("GAMES_PER_GROUP", staging.games as u32),
            ("STAGED_WORDS", staging.words as u32),
        ]);
        self.flags([("MOVES", table.fields.iter().any(|field| field.is_result))]);
        for name in names {
            let index = table.fields.iter().position(|field| field.name == name);
            let value = index.map_or("Column()".into(), |index| column(table, index));
            self.constant(&format!("COLUMN_{name}"), value);
        }
        let by_time = |calls: &mut dyn Iterator<Item = (usize, String)>| {
            let mut both = [String::new(), String::new()];
            for (index, call) in calls {
                both[usize::from(table.fields[index].is_result)] += &format!("{call}; ");
            }
            both
        };
        let flush = |index| (index, format!("flush({}, local)", column(table, index)));
        let [observations, finals] = by_time(&mut draws.into_iter());
        let [always, results] = by_time(&mut (0..table.fields.len()).map(flush));
        self.0 += &format!(
            "fn draw_observations() {{ {observations}}}\nfn draw_finals() {{ {finals}}}\n\
             fn flush_columns(local: u32) {{ {always}if params.order == ORDER_STEP {{ {results}}} }}\n"
        );
    }
}
