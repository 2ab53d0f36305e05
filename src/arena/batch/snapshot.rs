//! An arena's snapshot, as `docs/formats.md` describes it.

use super::{Arena, Builder};
use crate::arena::game::{Mode, Position, Rules, Totals};
use crate::arena::packed::Packing;
use crate::runtime::{Error, Restart, Result, memory, require};
use serde::{Deserialize, Serialize};
use std::io::{BufWriter, Read, Write};

const MAGIC: &[u8; 8] = b"VIPARENA";
/// Version 1 is the same without the rule `snail`.
const VERSION: u32 = 2;
/// The magic, the version and the header's length.
const PRELUDE_BYTES: usize = 16;
const MAX_HEADER_BYTES: usize = 1 << 16;
const CRC_BYTES: usize = 4;

#[derive(Serialize, Deserialize)]
struct Header {
    rules: Rules,
    restart: Restart,
    games: usize,
    first_game: u64,
    seed: u64,
    /// Each game ends with the count of each cell's entries.
    lists_hazards: bool,
    /// The games that have ended and restarted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    restarted: Option<Totals>,
}

impl Arena {
    /// Writes a snapshot, from which any backend carries on exactly.
    pub fn save(&mut self, out: impl Write) -> Result<()> {
        let header = Header {
            rules: self.rules().clone(),
            restart: self.restart(),
            games: self.len(),
            first_game: self.first_game,
            seed: self.seed,
            lists_hazards: self.setup.packing.lists_hazards(),
            restarted: Some(self.restarted()?.clone()).filter(|it| it.games > 0),
        };
        let json = serde_json::to_vec(&header).map_err(std::io::Error::from)?;
        let (mut out, mut crc) = (BufWriter::new(out), crc32fast::Hasher::new());
        let mut write = |bytes: &[u8]| {
            crc.update(bytes);
            Ok(out.write_all(bytes)?)
        };
        let length = json.len() as u32;
        write(&[&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes(), &json].concat())?;
        self.visit(0..self.len(), |_, words| {
            write(&Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))
        })?;
        out.write_all(&crc.finalize().to_le_bytes())?;
        Ok(out.flush()?)
    }

    /// The arena in a snapshot, on the backend that [`Backend::Auto`](crate::Backend::Auto) picks.
    pub fn load(input: impl Read) -> Result<Self> {
        Self::builder(Rules::new(Mode::Standard)).load(input)
    }
}

impl Builder {
    /// The arena in a snapshot. Of this builder, only the backend, adapter and tuning count.
    pub fn load(&self, mut input: impl Read) -> Result<Arena> {
        let mut bytes = Vec::new();
        let Header { rules, restart, games, first_game, seed, lists_hazards, restarted } =
            read_header(&mut input, &mut bytes)?;
        rules.validate()?;
        let restarted = restarted.unwrap_or_default();
        require!(restarted.can_be(rules.snakes), "the snapshot is damaged: its totals cannot be");
        let (packing, start) = (Packing::new(rules.clone(), lists_hazards), bytes.len());
        memory::check(games, packing.bytes())?;
        read_more(&mut input, &mut bytes, games * packing.bytes() + CRC_BYTES)?;
        require!(input.read(&mut [0])? == 0, "the snapshot is damaged: it goes on after its end");
        let (content, crc) = bytes.split_at(bytes.len() - CRC_BYTES);
        require!(
            crc32fast::hash(content).to_le_bytes() == crc,
            "the snapshot is damaged: its checksum does not match"
        );

        let builder = Self::new(rules).at(self.place.clone()).games(games).restart(restart);
        let mut arena = builder.first_game(first_game).seed(seed).blank(lists_hazards)?;
        let mut stored = content[start..].as_chunks().0.iter().copied().map(u32::from_le_bytes);
        for indices in arena.pieces(0..games) {
            let words = Vec::from_iter(stored.by_ref().take(indices.len() * packing.words));
            for (index, words) in indices.iter().zip(words.chunks(packing.words)) {
                check_game(&packing, words).map_err(|error| {
                    Error::Input(format!("game {index} of the snapshot is not valid: {error}"))
                })?;
            }
            arena.engine.call(|engine| engine.write(&indices, &words))?;
        }
        arena.restarted = restarted;
        Ok(arena)
    }
}

fn read_more(input: &mut impl Read, bytes: &mut Vec<u8>, count: usize) -> Result<()> {
    let found = input.take(count as u64).read_to_end(bytes)?;
    require!(found == count, "the snapshot is damaged: it is cut short");
    Ok(())
}

fn read_header(input: &mut impl Read, bytes: &mut Vec<u8>) -> Result<Header> {
    input.take(MAGIC.len() as u64).read_to_end(bytes)?;
    require!(bytes == MAGIC, "this is no snapshot of an arena: give what an arena has saved");
    read_more(input, bytes, PRELUDE_BYTES - MAGIC.len())?;
    let [_, _, version, length] =
        [0, 1, 2, 3].map(|at| u32::from_le_bytes(bytes.as_chunks().0[at]));
    require!(
        (1..=VERSION).contains(&version),
        "the snapshot has version {version}, and this viperpit reads 1 to {VERSION}: upgrade it"
    );
    require!(
        length as usize <= MAX_HEADER_BYTES,
        "the snapshot is damaged: its header is too long"
    );
    read_more(input, bytes, length as usize)?;
    serde_json::from_slice(&bytes[PRELUDE_BYTES..])
        .map_err(|error| Error::Input(format!("the snapshot's header is not valid: {error}")))
}

/// The engines trust their words, so only those of a game that can be played may reach them.
fn check_game(packing: &Packing, words: &[u32]) -> Result<()> {
    let (rules, state) = (&packing.rules, packing.unpack(words));
    Position { snakes: state.snakes.clone(), ..Position::default() }.validate(rules)?;
    let most_lost = if rules.royale { Rules::MAX_SIDE } else { 0 };
    require!(state.lost.iter().all(|&lost| lost <= most_lost), "its safe rectangle cannot be");
    let mut culprits = state.ends.iter().flatten().filter_map(|(how, _)| how.by);
    require!(culprits.all(|by| by < rules.snakes), "it credits a seat that is not there");
    let mut again = vec![0; words.len()];
    packing.pack(&state, &mut again);
    require!(again == words, "its words disagree with one another");
    Ok(())
}
