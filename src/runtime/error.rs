//! The one error type.

/// Why a call failed. Every message names the cause and, where there is one, the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rules, an argument or a file's content cannot be used. No game has changed.
    #[error("{0}")]
    Input(String),
    /// A policy does not compile, does not suit the rules, or chose an action out of range.
    #[error("{0}")]
    Policy(String),
    /// The adapter that was asked for is not there.
    #[error("{0}")]
    Adapter(String),
    /// The request needs more memory than there is.
    #[error("{0}")]
    Memory(String),
    /// The device failed or did not finish its work. The batch refuses further use.
    #[error("{0}")]
    Device(String),
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns an [`Error::Input`] with the given message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::runtime::Error::Input(format!($($message)+)));
        }
    };
}
pub(crate) use require;
