//! Saving a batch and loading it again.

mod codec;

use super::out_file::OutFile;
use crate::runtime::random::{Streams, stream};
use crate::runtime::{Backend, Error, Result, Tuning, memory};
use crate::snake::batch::{Batch, Builder};
use codec::{Preface, Reader, Writer};
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

impl Batch {
    /// Saves every game to a file, from which [`Snapshot`] carries on exactly.
    ///
    /// The old file stays until the new one is whole. A link is followed, and a pipe or a device is
    /// written to. `note` is any text that you want back.
    pub fn save(&mut self, path: impl AsRef<Path>, note: &str) -> Result<()> {
        self.save_in(OutFile::create(path.as_ref())?, note)
    }

    pub(crate) fn save_in(&mut self, mut file: OutFile, note: &str) -> Result<()> {
        self.save_to(&mut file, note)?;
        Ok(file.commit()?)
    }

    /// As [`save`](Self::save), to any writer. It holds only a few games in memory at a time.
    pub fn save_to(&mut self, out: impl Write, note: &str) -> Result<()> {
        self.engine.call(|engine| engine.fetch_streams())?;
        let (setup, of_seed) = (self.setup().clone(), stream(self.seed(), self.first_game()));
        let header = Preface {
            rules: (*setup.rules).clone(),
            restart: setup.restart,
            games: setup.games as u64,
            first_game: setup.first_game,
            seed: self.seed(),
            own_streams: !matches!(setup.streams, Streams::From(first) if first == of_seed),
            note: note.into(),
        };
        let mut writer = Writer::new(out, &header)?;
        for piece in setup.pieces(0..setup.games) {
            for (index, game) in piece.clone().zip(self.last_games(piece)?) {
                writer.game(&game, setup.streams.get(index))?;
            }
        }
        writer.finish()
    }
}

/// A saved batch whose checksum has been found right, ready to load on any backend.
///
/// ```
/// use std::io::Cursor;
/// use viperpit::{Batch, Rules, Snapshot};
///
/// let mut batch = Batch::builder(Rules::torus()).games(10).build()?;
/// let mut bytes = Vec::new();
/// batch.save_to(&mut bytes, "")?;
/// let mut copy = Snapshot::from_reader(Cursor::new(bytes))?.load()?;
/// assert_eq!(copy.checksum()?, batch.checksum()?);
/// # Ok::<(), viperpit::Error>(())
/// ```
#[must_use]
pub struct Snapshot<R> {
    reader: Reader<R>,
    builder: Builder,
}

impl Snapshot<std::fs::File> {
    /// Opens a file that [`Batch::save`] wrote.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        (std::fs::File::open(path).map_err(Error::from).and_then(Self::from_reader))
            .map_err(|error| Error::Input(format!("cannot load {}: {error}", path.display())))
    }
}

impl<R: Read + Seek> Snapshot<R> {
    /// Reads what [`Batch::save_to`] wrote, from the start of `input` to its end.
    pub fn from_reader(input: R) -> Result<Self> {
        let reader = Reader::new(input)?;
        let header = &reader.header;
        let builder = Batch::builder(header.rules.clone())
            .games(usize::try_from(header.games).unwrap_or(usize::MAX))
            .seed(header.seed)
            .first_game(header.first_game)
            .restart(header.restart);
        Ok(Self { reader, builder })
    }

    /// The note that it was saved with.
    pub fn note(&self) -> &str {
        &self.reader.header.note
    }

    #[cfg(feature = "cli")]
    pub(crate) fn games(&self) -> u64 {
        self.reader.header.games
    }

    /// As [`Builder::backend`].
    pub fn backend(self, backend: Backend) -> Self {
        Self { builder: self.builder.backend(backend), ..self }
    }

    /// As [`Builder::adapter`].
    pub fn adapter(self, adapter: impl Into<String>) -> Self {
        Self { builder: self.builder.adapter(adapter), ..self }
    }

    /// As [`Builder::tuning`].
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { builder: self.builder.tuning(tuning), ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn at(self, place: crate::runtime::Place) -> Self {
        Self { builder: self.builder.at(place), ..self }
    }

    /// Makes the batch.
    pub fn load(mut self) -> Result<Batch> {
        let mut batch = self.builder.build()?;
        let own_streams = self.reader.header.own_streams;
        let mut streams = memory::zeroed(if own_streams { batch.len() } else { 0 })?;
        for piece in batch.setup().pieces(0..batch.len()) {
            let mut games = Vec::with_capacity(piece.len());
            for index in piece.clone() {
                let (game, stream) = self.reader.game(index)?;
                games.push(game);
                if let Some(stream) = stream {
                    streams[index] = stream;
                }
            }
            batch.engine.call(|engine| engine.write(piece.start, &games))?;
        }
        self.reader.finish()?;
        if own_streams {
            batch.engine.call(|engine| engine.set_streams(Streams::Each(Arc::new(streams))))?;
        }
        Ok(batch)
    }
}
