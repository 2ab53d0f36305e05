//! Copies of games, as an engine is told to make them.

use super::{Engine, Setup};
use crate::runtime::random::Streams;
use crate::runtime::{Error, Result, memory};
use std::any::Any;
use std::sync::Arc;

/// Which games are copied where. Every source is read before any target is written.
pub(crate) struct Copying<'a> {
    pub sources: &'a [usize],
    /// Distinct, and one for each source. `None` is every game in order.
    pub targets: Option<&'a [usize]>,
    /// Whether a copy of an ended game starts its next episode, as its source will.
    pub restarts: bool,
    /// The new streams of the targets, counted from game 0's. Otherwise they take their sources'.
    pub reseeds: Option<u64>,
}

impl Copying<'_> {
    pub fn target(&self, copy: usize) -> usize {
        self.targets.map_or(copy, |targets| targets[copy])
    }

    /// The stream on which a copy goes on.
    #[inline]
    pub fn stream(&self, origin: &Setup, copy: usize) -> u64 {
        match self.reseeds {
            Some(first) => first.wrapping_add(self.target(copy) as u64),
            None => origin.streams.get(self.sources[copy]),
        }
    }

    /// The stream of every copy.
    pub fn streams(&self, origin: &Setup) -> Result<Vec<u64>> {
        let mut streams = memory::reserved(self.sources.len())?;
        streams.extend((0..self.sources.len()).map(|copy| self.stream(origin, copy)));
        Ok(streams)
    }
}

impl Setup {
    /// The same streams as a list, in which each game's can change.
    pub fn listed_streams(&self) -> Result<Streams> {
        if !self.streams.are_consecutive() {
            return Ok(self.streams.clone());
        }
        let mut streams = memory::reserved(self.games)?;
        streams.extend((0..self.games).map(|index| self.streams.get(index)));
        Ok(Streams::Each(Arc::new(streams)))
    }

    /// Gives each of `targets` its stream. If this fails, nothing has changed.
    pub fn assign_streams(&mut self, targets: Option<&[usize]>, new: Vec<u64>) -> Result<()> {
        let Some(targets) = targets else {
            self.streams = Streams::Each(Arc::new(new));
            return Ok(());
        };
        self.streams = self.listed_streams()?;
        if let Streams::Each(streams) = &mut self.streams {
            let streams = Arc::make_mut(streams);
            targets.iter().zip(new).for_each(|(&target, stream)| streams[target] = stream);
        }
        Ok(())
    }
}

/// The engine of another batch, if it is of the kind `E` and `is_alike` in how it stores games.
pub(crate) fn origin_as<E: Engine>(
    origin: Option<&mut dyn Engine>,
    is_alike: impl Fn(&E) -> bool,
) -> Result<Option<&mut E>> {
    let Some(origin) = origin else { return Ok(None) };
    match (origin as &mut dyn Any).downcast_mut().filter(|origin| is_alike(origin)) {
        None => Err(Error::Input(
            "the origin stores its games in another way or place: make both batches with the \
             same adapter, storage and instructions"
                .into(),
        )),
        origin => Ok(origin),
    }
}
