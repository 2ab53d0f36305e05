//! The snapshot format, as `docs/formats.md` describes it.

use crate::runtime::{Error, Restart, Result, memory, require};
use crate::snake::game::{Cell, Direction, Game, Rules, Status, Walls};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, VecDeque};
use std::io::{BufReader, BufWriter, Read, Seek, SeekFrom, Take, Write};

const MAGIC: &[u8; 8] = b"VIPERPIT";
/// Version 1 is the same, but has no levels.
const VERSION: u32 = 2;
/// The magic, the version and the header's length.
const PRELUDE_BYTES: u64 = 20;
/// The content's length and its CRC-32.
const TRAILER_BYTES: u64 = 12;
/// Seven counters and cells, and a byte of flags.
const SMALLEST_GAME_BYTES: u64 = 29;
const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Preface {
    pub rules: Rules,
    pub restart: Restart,
    pub games: u64,
    pub first_game: u64,
    pub seed: u64,
    /// Each game's record starts with its random stream.
    pub own_streams: bool,
    pub note: String,
}

/// Passes bytes on, and keeps their count and checksum.
struct Summed<W> {
    out: W,
    bytes: u64,
    crc: crc32fast::Hasher,
}

impl<W> Summed<W> {
    fn new(out: W) -> Self {
        Self { out, bytes: 0, crc: Default::default() }
    }

    fn trailer(&self) -> Vec<u8> {
        [&self.bytes.to_le_bytes()[..], &self.crc.clone().finalize().to_le_bytes()].concat()
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.bytes += written as u64;
        self.crc.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.out.flush()
    }
}

pub(crate) struct Writer<'a, W: Write> {
    out: BufWriter<Summed<W>>,
    header: &'a Preface,
}

impl<'a, W: Write> Writer<'a, W> {
    pub fn new(out: W, header: &'a Preface) -> Result<Self> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, Summed::new(out));
        let json = serde_json::to_vec(header).map_err(std::io::Error::from)?;
        for part in [&MAGIC[..], &VERSION.to_le_bytes(), &(json.len() as u64).to_le_bytes(), &json]
        {
            out.write_all(part)?;
        }
        Ok(Self { out, header })
    }

    pub fn game(&mut self, game: &Game, stream: u64) -> Result<()> {
        let (rules, out) = (&self.header.rules, &mut self.out);
        if self.header.own_streams {
            out.write_all(&stream.to_le_bytes())?;
        }
        let (tail, foods) = (rules.index(game.tail()), game.food.len() as u32);
        for word in [game.episode, game.steps, game.hunger, game.score, game.length(), tail, foods]
        {
            out.write_all(&word.to_le_bytes())?;
        }
        let flags = game.status as u8
            | (game.heading as u8) << 3
            | u8::from(game.owes_growth) << 5
            | u8::from(game.target.is_some()) << 6;
        out.write_all(&[flags])?;
        let mut links = game.links(rules).peekable();
        while links.peek().is_some() {
            let four = (0..4).zip(&mut links).map(|(at, link)| (link as u8) << (2 * at));
            out.write_all(&[four.sum()])?;
        }
        let others = game.food().filter(|&cell| Some(cell) != game.target);
        for cell in game.target.into_iter().chain(others) {
            out.write_all(&rules.index(cell).to_le_bytes())?;
        }
        for at in 0..rules.wall_bytes() / size_of::<u32>() {
            out.write_all(&game.walls.word(at).to_le_bytes())?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let mut summed = self.out.into_inner().map_err(|error| error.into_error())?;
        summed.out.write_all(&summed.trailer())?;
        Ok(summed.flush()?)
    }
}

pub(crate) struct Reader<R> {
    input: Take<BufReader<R>>,
    pub header: Preface,
}

impl<R: Read + Seek> Reader<R> {
    /// Checks the whole input before it trusts any size in it.
    pub fn new(input: R) -> Result<Self> {
        let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
        let content_bytes = check(&mut input)?;
        input.seek(SeekFrom::Start(PRELUDE_BYTES - 8))?;
        let header_bytes = u64::from_le_bytes(bytes(&mut input)?);
        let mut input = input.take(content_bytes - PRELUDE_BYTES);
        memory::check_bytes(
            16 * u128::from(header_bytes.min(input.limit())),
            "the snapshot's header",
        )?;
        let header: Preface =
            serde_json::from_reader((&mut input).take(header_bytes)).map_err(|error| {
                Error::Input(format!("the snapshot's header is not valid: {error}"))
            })?;
        header.rules.validate()?;
        // A random food is in its game's record, or else a link of the body has taken its cell.
        // With levels, a wall may have taken it.
        let smallest_game = SMALLEST_GAME_BYTES
            + match header.rules.has_levels() {
                true => header.rules.wall_bytes() as u64,
                false => u64::from(header.rules.food.at_once() / 4),
            };
        require!(
            header.games <= input.limit() / smallest_game,
            "the snapshot's header claims {} games, which its size cannot hold",
            header.games
        );
        Ok(Self { input, header })
    }

    /// The next game, and its stream if it has its own.
    pub fn game(&mut self, index: usize) -> Result<(Game, Option<u64>)> {
        self.read_game().map_err(|error| match error {
            Error::Memory(cause) => Error::Memory(format!("game {index} of the snapshot: {cause}")),
            error => Error::Input(format!("game {index} of the snapshot is not valid: {error}")),
        })
    }

    pub fn finish(self) -> Result<()> {
        require!(self.input.limit() == 0, "the snapshot has more games than its header says");
        Ok(())
    }

    fn read_game(&mut self) -> Result<(Game, Option<u64>)> {
        let (rules, input) = (&self.header.rules, &mut self.input);
        let stream = self.header.own_streams.then(|| bytes(input)).transpose()?;
        let words: [[u8; 4]; 7] = bytemuck::cast(bytes::<28>(input)?);
        let [episode, steps, hunger, score, length, tail, foods] = words.map(u32::from_le_bytes);
        let [flags] = bytes(input)?;
        require!((1..=rules.area()).contains(&length), "its length is {length}");
        require!(flags & 7 <= Status::Truncated as u8 && flags < 1 << 7, "its flags are unknown");

        // Two bits of the file become a cell of the body, and of the sets that check and play it.
        memory::check_bytes(64 * u128::from(length + foods.min(rules.area())), "its snake")?;
        let mut body = VecDeque::from([rules.cell(tail)]);
        let (mut byte, mut last_link) = (0, None);
        for link in 0..length as usize - 1 {
            byte = if link % 4 == 0 { bytes::<1>(input)?[0] } else { byte >> 2 };
            let direction = *last_link.insert(Direction::from_bits(byte.into()));
            let cell = rules.neighbor(body[link], direction);
            body.push_back(cell.ok_or_else(|| Error::Input("its body leaves the board".into()))?);
        }
        let (mut food, mut target) = (BTreeSet::new(), None);
        for _ in 0..foods {
            let cell = rules.cell(u32::from_le_bytes(bytes(input)?));
            require!(food.insert(cell), "it has two foods at {cell}");
            target = target.or(Some(cell));
        }
        let words = (0..rules.wall_bytes() / size_of::<u32>())
            .map(|_| bytes(input).map(u32::from_le_bytes));
        let walls = Walls::from_words(rules.area(), &words.collect::<Result<Vec<_>>>()?);
        let game = Game {
            width: rules.width,
            height: rules.height,
            walls,
            body,
            heading: Direction::from_bits(u32::from(flags) >> 3),
            food,
            target: target.filter(|_| flags & 1 << 6 != 0),
            status: Status::from_bits(flags.into()),
            owes_growth: flags & 1 << 5 != 0,
            score,
            steps,
            hunger,
            episode,
        };
        require!(
            last_link.is_none_or(|link| link == game.heading),
            "its heading is not its neck's"
        );
        check_game(rules, &game)?;
        Ok((game, stream.map(u64::from_le_bytes)))
    }
}

fn bytes<const N: usize>(input: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Checks the magic, version, length and checksum, and returns the length before the trailer.
fn check(input: &mut (impl Read + Seek)) -> Result<u64> {
    const CUT_OFF: &str = "the snapshot is cut off, or has bytes added: copy or save it again";
    let size = input.seek(SeekFrom::End(0)).map_err(|error| {
        Error::Input(format!("a snapshot is read twice, so give a file and not a pipe: {error}"))
    })?;
    input.rewind()?;
    let mut magic = Vec::new();
    input.take(MAGIC.len() as u64).read_to_end(&mut magic)?;
    require!(MAGIC.starts_with(&magic), "this is not a viperpit snapshot");
    require!(size >= PRELUDE_BYTES + TRAILER_BYTES, "{CUT_OFF}");
    let version = u32::from_le_bytes(bytes(input)?);
    require!(
        version <= VERSION,
        "the snapshot has format version {version}, which is newer than this viperpit's \
         {VERSION}: upgrade viperpit"
    );
    let content_bytes = size - TRAILER_BYTES;
    input.seek(SeekFrom::Start(content_bytes))?;
    let trailer: [u8; TRAILER_BYTES as usize] = bytes(input)?;
    require!(trailer.starts_with(&content_bytes.to_le_bytes()), "{CUT_OFF}");
    input.rewind()?;
    let mut summed = Summed::new(std::io::sink());
    std::io::copy(&mut input.take(content_bytes), &mut summed)?;
    require!(
        summed.trailer() == trailer,
        "the snapshot's checksum is wrong, so it was altered or damaged: copy or save it again"
    );
    Ok(content_bytes)
}

/// The engines trust that a game could have come about, so one that could not is refused here.
fn check_game(rules: &Rules, game: &Game) -> Result<()> {
    let covered: FxHashSet<Cell> = game.body().collect();
    require!(covered.len() == game.body.len(), "its body crosses itself");
    require!(
        game.body().chain(game.food()).all(|cell| rules.contains(cell)),
        "it is off the board"
    );
    require!(!game.body().chain(game.food()).any(|cell| game.is_wall(cell)), "it is in a wall");

    let (foods, free) = (game.food.len() as u32, game.room());
    let is_food_right = match rules.food.is_random() {
        true => {
            foods == rules.food.at_once().min(free)
                && !game.food().any(|cell| covered.contains(&cell))
                && !game.owes_growth
        }
        false => foods <= 1,
    };
    let is_target_right = game.target.is_some() || foods == 0 || rules.food.at_once() > free;
    require!(is_food_right && is_target_right, "its food does not fit the rules");

    let is_full = rules.food.is_random() && free == 0;
    let hunger_limit = rules.max_hunger.unwrap_or(rules.default_hunger());
    let is_at_limit = game.steps == rules.step_limit() || game.hunger == hunger_limit;
    require!(
        game.score < game.length() + u32::from(game.owes_growth)
            && game.steps <= rules.step_limit()
            && game.hunger <= hunger_limit
            && is_full == (game.status == Status::Won)
            && (game.status.is_end() || !is_at_limit),
        "its counters do not fit the rules"
    );
    Ok(())
}
