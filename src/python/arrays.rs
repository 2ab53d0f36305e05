//! Actions out of NumPy arrays, and results and observations into them.

use crate::batch::{Backend, Batch};
use crate::error::{Error, Result};
use crate::game::{Element, Observation, Rules, Value};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// One action for each game. The package has turned other integer types into one of these.
#[derive(FromPyObject)]
pub enum ActionArray<'py> {
    Wide(PyReadonlyArray1<'py, i64>),
    Bytes(PyReadonlyArray1<'py, u8>),
}

impl ActionArray<'_> {
    /// A copy, which no other thread can change while the games move.
    pub fn to_bytes(&self, rules: &Rules) -> PyResult<Vec<u8>> {
        let wide = match self {
            Self::Bytes(bytes) => return Ok(bytes.to_vec()?),
            Self::Wide(wide) => wide.as_slice()?,
        };
        // The batch checks the range. Only what a byte would wrap must be caught here.
        if u8::try_from(wide.iter().fold(0, |bits, action| bits | action)).is_ok() {
            return Ok(wide.iter().map(|&action| action as u8).collect());
        }
        let game = wide.iter().take_while(|&&action| u8::try_from(action).is_ok()).count();
        Err(PyValueError::new_err(format!(
            "action {} for game {game} is out of range: give 0 to {}",
            wide[game],
            rules.action_count() - 1
        )))
    }
}

/// A vector that reaches Python as a NumPy array, with no copy.
pub struct Column<T>(pub Vec<T>);

impl<T> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl<'py, T: numpy::Element> IntoPyObject<'py> for Column<T> {
    type Target = PyArray1<T>;
    type Output = Bound<'py, PyArray1<T>>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        Ok(PyArray1::from_vec(py, self.0))
    }
}

/// An observation, from its name and the side of its window.
impl<'py> FromPyObject<'_, 'py> for Observation {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (name, side): (Bound<PyAny>, Bound<PyAny>) = object.extract()?;
        let observation = match name.extract().unwrap_or("") {
            "grid" => Self::Grid,
            "planes" => Self::Planes,
            "plane_bytes" => Self::PlaneBytes,
            "window" => Self::Window(super::options::whole("window", &side)?),
            "features" => Self::Features,
            "action_mask" => Self::ActionMask,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "there is no observation {name:?}: use 'grid', 'planes', 'plane_bytes', \
                     'window', 'features' or 'action_mask'"
                )));
            }
        };
        observation.validate()?;
        Ok(observation)
    }
}

/// NumPy's name for the type of an observation's values.
pub fn dtype(observation: Observation, rules: &Rules) -> &'static str {
    match observation.element(rules) {
        _ if observation == Observation::ActionMask => "bool",
        Element::U8 => "uint8",
        Element::I8 => "int8",
        Element::I16 => "int16",
        Element::I32 => "int32",
        Element::F32 => "float32",
    }
}

/// An array for an observation, seen as bytes so that one type serves them all.
pub type Buffer<'py> = PyReadwriteArrayDyn<'py, u8>;

/// What to observe.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub observation: Observation,
    /// The indices of the games, if not all.
    pub games: Option<&'a [usize]>,
    /// Show the games as the last step left them, before any restart.
    pub last: bool,
}

impl Request<'_> {
    pub fn fill(self, batch: &mut Batch, out: &mut [u8]) -> Result<()> {
        match self.observation.element(batch.rules()) {
            Element::U8 => self.fill_as::<u8>(batch, out),
            Element::I8 => self.fill_as::<i8>(batch, out),
            Element::I16 => self.fill_as::<i16>(batch, out),
            Element::I32 => self.fill_as::<i32>(batch, out),
            Element::F32 => self.fill_as::<f32>(batch, out),
        }
    }

    fn fill_as<T: Value + bytemuck::Pod>(self, batch: &mut Batch, out: &mut [u8]) -> Result<()> {
        if out.is_empty() {
            return Ok(());
        }
        let out: &mut [T] = bytemuck::try_cast_slice_mut(out)
            .map_err(|_| Error::Input("`out` is not aligned: make it with np.empty".into()))?;
        let observe = |batch: &mut Batch, range, out: &mut [T]| match self.last {
            true => batch.observe_last(self.observation, range, out),
            false => batch.observe(self.observation, range, out),
        };
        let Some(games) = self.games else { return observe(batch, 0..batch.len(), out) };

        let values = self.observation.values(batch.rules());
        let span = span(batch, values * size_of::<T>(), games.len());
        let (mut seen, mut scratch) = (0..0, Vec::new());
        for (&game, slot) in games.iter().zip(out.chunks_exact_mut(values)) {
            if !seen.contains(&game) {
                seen = game..game.saturating_add(span).min(batch.len());
                if seen.is_empty() {
                    return Err(Error::Input(format!("there is no game {game} in this batch")));
                }
                scratch.resize(seen.len() * values, T::zeroed());
                observe(batch, seen.clone(), &mut scratch)?;
            }
            slot.copy_from_slice(&scratch[(game - seen.start) * values..][..values]);
        }
        Ok(())
    }
}

/// How many neighbouring games to observe in one call, when only `wanted` of the batch are kept.
fn span(batch: &Batch, bytes_each: usize, wanted: usize) -> usize {
    // What a call costs, in bytes of observation: a round trip to a GPU is far dearer.
    let call = if batch.backend() == Backend::Gpu { 1 << 20 } else { 1 << 12 };
    let skipped_between = batch.len() / wanted * bytes_each;
    if skipped_between > call { 1 } else { (16 * call / bytes_each).max(1) }
}
