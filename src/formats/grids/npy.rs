//! Grids as NumPy's `.npy`: height × width, or games × height × width.

use super::{Pile, not_a_cell};
use crate::formats::input::exact;
use crate::playback::sketch::{Notes, Sketch};
use crate::runtime::memory;
use crate::snake::game::Grid;
use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, NpyFile, TypeChar};

pub const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_HEADER_BYTES: usize = 4096;
const WRONG_TYPE: &str = "the array is not of integers, float32 or float64: save `a.astype(int)`";

pub fn parse(bytes: &[u8], pile: &mut Pile) -> Result<()> {
    check_header(bytes)?;
    let file = NpyFile::new(bytes).context("the .npy header is damaged")?;
    let sizes = |sizes: &[u64]| sizes.iter().map(|&size| size as usize).collect::<Vec<_>>();
    let (grids, height, width, [per_grid, per_row, per_column]) =
        match (&*sizes(file.shape()), &*sizes(file.strides())) {
            (&[height, width], &[row, column]) => (1, height, width, [0, row, column]),
            (&[grids, height, width], &[grid, row, column]) => {
                (grids, height, width, [grid, row, column])
            }
            (shape, _) => bail!(
                "the array's shape is {shape:?}: save (height, width) or (games, height, width)"
            ),
        };
    if file.len() == 0 {
        return Ok(());
    }
    memory::check_bytes(24 * u128::from(file.len().min(bytes.len() as u64)), "reading the array")?;
    let values = values(file)?;
    let sketch = |grid: usize| {
        let cell = |index| {
            let (row, column) = (index / width, index % width);
            let value = values[grid * per_grid + row * per_row + column * per_column];
            exact(value).ok_or_else(|| not_a_cell(row, column, &value.to_string()))
        };
        let cells = (0..height * width).map(cell).collect::<Result<_>>()?;
        Ok(Sketch { grid: Grid::new(width as u32, height as u32, cells)?, notes: Notes::default() })
    };
    (0..grids).try_for_each(|grid| pile.add(sketch(grid)))
}

/// `npyz` allocates the length that a header claims, recurses into its brackets and multiplies its
/// shape unchecked. The header of a plain array is short and flat, so only such a one gets there.
fn check_header(bytes: &[u8]) -> Result<()> {
    let (length, rest) = match &bytes[MAGIC.len()..] {
        &[1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        &[_, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        rest => (u32::MAX, rest),
    };
    let header = rest.get(..length as usize).filter(|header| header.len() <= MAX_HEADER_BYTES);
    let header = String::from_utf8_lossy(header.context("the .npy header is cut off or damaged")?);
    ensure!(header.matches(['(', '[', '{', '\\']).count() <= 2, WRONG_TYPE);
    let mut numbers = header.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    let product =
        numbers.try_fold(1u64, |product, run| product.checked_mul(run.parse::<u64>().ok()?.max(1)));
    ensure!(product.is_some(), "the .npy header claims more numbers than any file holds");
    Ok(())
}

fn values(file: NpyFile<&[u8]>) -> Result<Vec<f64>> {
    fn read<T: npyz::Deserialize>(file: NpyFile<&[u8]>, widen: fn(T) -> f64) -> Result<Vec<f64>> {
        let claimed = file.len();
        let values = file.data::<T>().context(WRONG_TYPE)?.map(|value| value.ok().map(widen));
        values.collect::<Option<_>>().with_context(|| {
            format!("the file is cut off before its {claimed} numbers end: save it again")
        })
    }
    let DType::Plain(element) = file.dtype() else { bail!(WRONG_TYPE) };
    match (element.type_char(), element.size_field()) {
        (TypeChar::Int, 1) => read::<i8>(file, f64::from),
        (TypeChar::Int, 2) => read::<i16>(file, f64::from),
        (TypeChar::Int, 4) => read::<i32>(file, f64::from),
        (TypeChar::Int, 8) => read::<i64>(file, |value| value as f64),
        (TypeChar::Uint, 1) => read::<u8>(file, f64::from),
        (TypeChar::Uint, 2) => read::<u16>(file, f64::from),
        (TypeChar::Uint, 4) => read::<u32>(file, f64::from),
        (TypeChar::Uint, 8) => read::<u64>(file, |value| value as f64),
        (TypeChar::Float, 4) => read::<f32>(file, f64::from),
        (TypeChar::Float, 8) => read::<f64>(file, f64::from),
        _ => bail!(WRONG_TYPE),
    }
}
