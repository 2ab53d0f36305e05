//! The folder in which a match keeps its games.

use super::out_file::OutFile;
use crate::arena::{Match, Played, Report};
use crate::runtime::{Error, Result};
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// What [`play`] leaves.
pub struct Recorded {
    pub report: Report,
    /// The first game's file, if games were saved. A game that cannot be saved stops the match.
    pub saved: Result<Option<PathBuf>>,
}

/// Plays a match, and saves its games if there is a `folder`. `is_stopped` is told whether another
/// game has ended.
pub fn play(
    mut games: Match,
    folder: Option<&Path>,
    mut is_stopped: impl FnMut(bool) -> bool,
) -> Result<Recorded> {
    games.validate()?;
    games.records = folder.is_some();
    let records = folder.map(|folder| Records::open(folder, games.games)).transpose()?;
    let mut saved = Ok(None);
    let report = games.play_with(|played| {
        if let (Some(played), Some(records), Ok(_)) = (played, &records, &saved) {
            saved = records.save(played).map(|()| Some(records.path(0)));
        }
        match is_stopped(played.is_some()) || saved.is_err() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    })?;
    Ok(Recorded { report, saved })
}

struct Records {
    folder: PathBuf,
    /// One more than that of any match in the folder, so that no game is written over.
    number: u64,
    digits: usize,
}

impl Records {
    fn open(folder: &Path, games: u64) -> Result<Self> {
        let refusal =
            |cause| Error::Input(format!("cannot record in {}: {cause}", folder.display()));
        fs::create_dir_all(folder).map_err(refusal)?;
        let number = |entry: fs::DirEntry| -> Option<u32> {
            entry.file_name().to_str()?.strip_prefix("match")?.split_once("-game")?.0.parse().ok()
        };
        let last = folder.read_dir().map_err(refusal)?.flatten().filter_map(number).max();
        let (mut number, digits) =
            (u64::from(last.unwrap_or(0)) + 1, (games - 1).to_string().len());
        // An empty first game keeps the number from a match that starts before one here has ended.
        while let Err(cause) = File::create_new(folder.join(name(number, 0, digits))) {
            match cause.kind() {
                ErrorKind::AlreadyExists => number += 1,
                _ => return Err(refusal(cause)),
            }
        }
        Ok(Self { folder: folder.into(), number, digits })
    }

    fn path(&self, game: u64) -> PathBuf {
        self.folder.join(name(self.number, game, self.digits))
    }

    fn save(&self, played: &Played) -> Result<()> {
        let mut file = OutFile::create(&self.path(played.number))?;
        file.write_all(played.record.as_bytes())?;
        Ok(file.commit()?)
    }
}

impl Drop for Records {
    fn drop(&mut self) {
        if self.path(0).metadata().is_ok_and(|file| file.len() == 0) {
            _ = fs::remove_file(self.path(0));
        }
    }
}

fn name(number: u64, game: u64, digits: usize) -> String {
    format!("match{number}-game{game:0digits$}.jsonl")
}
