//! The files of one command: none is written over another, and none is lost because another fails.

use super::output::{bad_input, note};
use crate::formats::out_file::{OutFile, destination};
use crate::runtime::Error;
use anyhow::Result;
use std::io::ErrorKind;
use std::path::Path;

/// What a file is to the command, and its path if it was given.
type Named<'a> = (&'a str, Option<&'a Path>);

/// Opens the outputs, unless one is an input, another output, or where the results are sent.
pub fn create<const N: usize>(
    inputs: &[Named],
    outputs: [Named; N],
) -> Result<[Option<OutFile>; N]> {
    for (index, &output) in outputs.iter().enumerate() {
        inputs.iter().chain(&outputs[..index]).try_for_each(|&other| check_apart(other, output))?;
    }
    let mut files = [const { None }; N];
    for (slot, output) in files.iter_mut().zip(outputs) {
        let Some(path) = output.1 else { continue };
        if path == Path::new("-") {
            return Err(bad_input("standard output is for the results: give a file's name, not -"));
        }
        if !slot.insert(OutFile::create(path).map_err(bad_input)?).is_stream() {
            check_apart(("standard output", Some(Path::new("/dev/stdout"))), output)?;
        }
    }
    Ok(files)
}

pub fn check_apart(first: Named, second: Named) -> Result<()> {
    match (first, second) {
        ((first, Some(a)), (second, Some(b))) if is_same(a, b) => Err(bad_input(format!(
            "{first} and {second} are both {}: give each its own file",
            b.display()
        ))),
        _ => Ok(()),
    }
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    let a = if a == Path::new("-") { Path::new("/dev/stdin") } else { a };
    let is_one_file = identity(a).is_some_and(|a| Some(a) == identity(b));
    (is_one_file || destination(a) == destination(b)) && destination(b) != Path::new("/dev/null")
}

/// What all the names of an existing file have in common.
fn identity(path: &Path) -> Option<impl PartialEq> {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;
    #[cfg(unix)]
    return path.metadata().ok().map(|about| (about.dev(), about.ino()));
    #[cfg(not(unix))]
    path.canonicalize().ok()
}

/// Reports each output that failed, and fails if any did.
pub fn all_written(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let errors = results.into_iter().filter_map(Result::err);
    let (mut unread, mut failed): (Vec<_>, Vec<_>) = errors.partition(is_unread);
    let last = failed.pop().or(unread.pop());
    failed.iter().for_each(|error| note(format_args!("error: {error:#}")));
    last.map_or(Ok(()), Err)
}

/// Whether the reader of standard output has gone, having seen all that it wanted.
pub fn is_unread(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(Error::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<std::io::Error>(),
    };
    // The error of any other pipe carries its name.
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe && cause.get_ref().is_none())
}
