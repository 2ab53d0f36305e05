//! A user's policy in WGSL, and its parameters.

use crate::runtime::{Result, require};
use std::sync::Arc;

/// The source of a WGSL function `fn policy(view: View) -> u32`, which is compiled into the run.
///
/// ```
/// use viperpit::{Policy, Shader};
///
/// let source = "fn policy(view: View) -> u32 { return random() % ACTION_COUNT; }";
/// let policy = Policy::Wgsl(Shader::new("dice.wgsl", source));
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) name: String,
    pub(crate) source: Arc<str>,
    pub(crate) parameters: Arc<[f32]>,
    pub(crate) groups: usize,
}

impl Shader {
    /// The longest source, in bytes.
    pub const MAX_SOURCE: usize = 1 << 20;

    /// A shader with no parameters. Error messages call it `name`.
    pub fn new(name: impl Into<String>, source: &str) -> Self {
        Self { name: name.into(), source: source.into(), parameters: Arc::new([]), groups: 1 }
    }

    /// Gives the shader numbers to read with `parameter(i)`.
    ///
    /// The batch and `parameters` are both cut into `groups` equal, consecutive parts, and each
    /// group of games reads its own part. New parameters need no new compilation.
    #[must_use]
    pub fn with_parameters(self, parameters: &[f32], groups: usize) -> Self {
        Self { parameters: parameters.into(), groups, ..self }
    }

    pub(crate) fn validate(&self, games: usize) -> Result<()> {
        let (name, groups) = (&self.name, self.groups);
        require!(
            self.source.len() <= Self::MAX_SOURCE,
            "{name} is longer than {} bytes: pass large tables as parameters",
            Self::MAX_SOURCE
        );
        for (count, what) in [(games, "games"), (self.parameters.len(), "parameters")] {
            require!(
                groups > 0 && count.is_multiple_of(groups),
                "{count} {what} cannot be cut into {groups} equal groups for {name}"
            );
        }
        Ok(())
    }
}
