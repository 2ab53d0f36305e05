//! The files of a run. One that fails stops neither the run nor the other.

use super::progress::Progress;
use crate::cli::files::is_unread;
use crate::cli::output::note;
use crate::formats::episode_log::EpisodeLog;
use crate::formats::out_file::OutFile;
use crate::snake::batch::Batch;
use anyhow::Result;
use std::path::Path;
use std::time::{Duration, Instant};

pub struct Checkpointer<'a> {
    /// `None` without `--csv`, and an error once it has failed.
    log: Result<Option<EpisodeLog>>,
    save: Option<&'a Path>,
    /// A pipe stays open until the save, since its reader would leave at the first close.
    stream: Option<OutFile>,
    every: Option<Duration>,
    last_save: Instant,
}

impl<'a> Checkpointer<'a> {
    pub fn new(
        log: Option<EpisodeLog>,
        (save, file): (Option<&'a Path>, Option<OutFile>),
        every: Option<Duration>,
    ) -> Self {
        let stream = file.filter(OutFile::is_stream);
        Self { log: Ok(log), save, stream, every, last_save: Instant::now() }
    }

    pub fn log(&mut self) -> Option<&mut EpisodeLog> {
        self.log.as_mut().ok()?.as_mut()
    }

    pub fn saves(&self) -> bool {
        self.save.is_some()
    }

    /// When the next periodic save is due.
    pub fn next_save(&self) -> Option<Instant> {
        self.last_save.checked_add(self.every?)
    }

    /// Fails only if nothing that the run has yet to write would be read.
    pub fn write_rows(&mut self) -> Result<()> {
        let Some(Err(error)) = self.log().map(EpisodeLog::write_in_order) else { return Ok(()) };
        match error.into() {
            error if !is_unread(&error) => {
                note("note: the run goes on without --csv, which has failed");
                self.log = Err(error);
            }
            error if self.saves() => self.log = Err(error),
            error => return Err(error),
        }
        Ok(())
    }

    pub fn save_meanwhile(&mut self, batch: &mut Batch, progress: &Progress) {
        if let Err(error) = self.save(batch, progress) {
            note(format_args!("note: {error:#}; the run goes on, and will try again"));
        }
        self.last_save = Instant::now();
    }

    pub fn finish(mut self, batch: &mut Batch, progress: &Progress) -> [Result<()>; 2] {
        let saved = self.save(batch, progress);
        [saved, self.log.and_then(|log| Ok(log.map_or(Ok(()), EpisodeLog::finish)?))]
    }

    fn save(&mut self, batch: &mut Batch, progress: &Progress) -> Result<()> {
        let Some(path) = self.save else { return Ok(()) };
        let file = self.stream.take().map_or_else(|| OutFile::create(path), Ok)?;
        Ok(batch.save_in(file, &progress.note()?)?)
    }
}
