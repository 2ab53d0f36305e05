//! Every file that viperpit writes. The old one stays until the new one is whole.

use atomic_write_file::AtomicWriteFile;
use std::fs::File;
use std::io::{Error, ErrorKind, Result, Write};
use std::path::{Path, PathBuf};

/// Its errors carry its name, unless it is standard output.
pub struct OutFile {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Replacement(AtomicWriteFile),
    /// A pipe, a device or a file that the shell has opened. It is written to, and never replaced.
    Stream(Box<dyn Write>),
    /// Opening `/dev/stdout` anew would write over whatever else is printed to a file.
    StandardOutput(std::io::Stdout),
}

impl OutFile {
    /// Call this before the work, so that a wrong path costs nothing.
    pub fn create(path: &Path) -> Result<Self> {
        let sink = Sink::open(path).map_err(|cause| failure(path, cause))?;
        Ok(Self { path: path.into(), sink })
    }

    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        match self.sink {
            Sink::Replacement(file) => file.commit().map_err(|cause| failure(&self.path, cause)),
            Sink::Stream(_) | Sink::StandardOutput(_) => Ok(()),
        }
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let result = match &mut self.sink {
            Sink::Replacement(file) => work(file),
            Sink::Stream(stream) => work(stream),
            Sink::StandardOutput(stdout) => return work(stdout),
        };
        result.map_err(|cause| failure(&self.path, cause))
    }
}

#[cfg(feature = "cli")]
impl OutFile {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_stream(&self) -> bool {
        !matches!(self.sink, Sink::Replacement(_))
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self.sink, Sink::StandardOutput(_))
    }
}

impl Write for OutFile {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.attempt(|sink| sink.write(bytes))
    }

    fn flush(&mut self) -> Result<()> {
        self.attempt(|sink| sink.flush())
    }
}

impl Sink {
    fn open(path: &Path) -> Result<Self> {
        let target = destination(path);
        let stream = |file: File| Self::Stream(Box::new(file));
        match descriptor(&target) {
            Some(1) => return Ok(Self::StandardOutput(std::io::stdout())),
            Some(2) => return Ok(Self::Stream(Box::new(std::io::stderr()))),
            Some(_) => return File::options().append(true).open(path).map(stream),
            None => {}
        }
        // This changes nothing, and refuses what any tool would: a folder, or a read-only file.
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        match File::options().write(true).open(path) {
            Ok(file) if !file.metadata().is_ok_and(|about| about.is_file()) => Ok(stream(file)),
            Err(error) if error.kind() != ErrorKind::NotFound || names_folder => Err(error),
            _ => AtomicWriteFile::open(target).map(Self::Replacement),
        }
    }
}

/// Where a path's links lead: to a file, which need not exist yet, or to an open descriptor.
pub fn destination(path: &Path) -> PathBuf {
    /// Linux follows no more, and then opening the path reports the loop.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MOST_LINKS {
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        let Some((folder, name)) = folder.zip(path.file_name()) else { break };
        path = folder.join(name);
        match path.read_link() {
            Ok(target) if descriptor(&path).is_none() => path = folder.join(target),
            _ => break,
        }
    }
    path
}

fn descriptor(path: &Path) -> Option<u32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    (path.parent()? == Path::new("/dev/fd").canonicalize().ok()?).then_some(number)
}

fn failure(path: &Path, cause: Error) -> Error {
    Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
}
