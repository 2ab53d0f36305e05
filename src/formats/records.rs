//! The folder in which a match keeps its games.

use super::out_file::OutFile;
use crate::arena::{Match, Played};
use crate::runtime::{Error, Result};
use std::io::Write;
use std::path::{Path, PathBuf};

pub struct Records {
    folder: PathBuf,
    /// One more than that of any match in the folder, so that no game is written over.
    number: u64,
    digits: usize,
}

impl Records {
    pub fn open(folder: &Path, of: &Match) -> Result<Self> {
        let refusal =
            |cause| Error::Input(format!("cannot record in {}: {cause}", folder.display()));
        std::fs::create_dir_all(folder).map_err(refusal)?;
        let number = |entry: std::fs::DirEntry| -> Option<u32> {
            entry.file_name().to_str()?.strip_prefix("match")?.split_once("-game")?.0.parse().ok()
        };
        let last = folder.read_dir().map_err(refusal)?.flatten().filter_map(number).max();
        let digits = of.games.saturating_sub(1).to_string().len();
        let records =
            Self { folder: folder.into(), number: u64::from(last.unwrap_or(0)) + 1, digits };
        // A folder that cannot be written is found before any game is played.
        OutFile::create(&records.path(0)).map_err(refusal)?;
        Ok(records)
    }

    pub fn path(&self, game: u64) -> PathBuf {
        let Self { folder, number, digits } = self;
        folder.join(format!("match{number}-game{game:0digits$}.jsonl"))
    }

    pub fn save(&self, played: &Played) -> Result<()> {
        let mut file = OutFile::create(&self.path(played.number))?;
        file.write_all(played.record.as_bytes())?;
        Ok(file.commit()?)
    }
}
