//! A file that a command writes. The old one stays until the new one is whole.

use crate::error::{Error, Result};
use atomic_write_file::AtomicWriteFile;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub struct OutFile {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Replacement(AtomicWriteFile),
    /// A pipe or a device, which must be written to and never replaced.
    Stream(File),
}

impl OutFile {
    /// Call this before the work, so that a wrong path costs nothing.
    pub fn create(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Err(Error::Input(
                "standard output is for the results: give a file's name, not -".into(),
            ));
        }
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let sink = match names_folder || (path.exists() && !path.is_file()) {
            true => File::create(path).map(Sink::Stream),
            false => AtomicWriteFile::open(resolved(path)).map(Sink::Replacement),
        };
        let sink = sink.map_err(|cause| Error::Input(failure(path, cause).to_string()))?;
        Ok(Self { path: path.into(), sink })
    }

    pub fn commit(self) -> Result<()> {
        match self.sink {
            Sink::Replacement(file) => Ok(file.commit().map_err(|e| failure(&self.path, e))?),
            Sink::Stream(_) => Ok(()),
        }
    }
}

impl Write for OutFile {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let written = match &mut self.sink {
            Sink::Replacement(file) => file.write(bytes),
            Sink::Stream(file) => file.write(bytes),
        };
        written.map_err(|cause| failure(&self.path, cause))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Refuses two flags that name one file, since the second would destroy the first.
pub fn check_apart(files: [(&str, Option<&Path>); 2]) -> Result<()> {
    match files {
        [(first, Some(a)), (second, Some(b))] if resolved(a) == resolved(b) => Err(Error::Input(
            format!("{first} and {second} are both {}: give each its own file", a.display()),
        )),
        _ => Ok(()),
    }
}

/// Where a path leads, so that a link is written through and not replaced.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

fn failure(path: &Path, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
}
