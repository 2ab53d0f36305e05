//! What the games' checks share: how they stop, and comparing a device's table with the reference's.

use crate::runtime::gpu::Home;
use crate::runtime::random::{Key, below};
use crate::runtime::table::Order;
use crate::runtime::{Error, Result, Tabular};

const ROUNDS: u32 = 16;

/// Why a comparison did not get to its end.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stop {
    #[error("{0}")]
    Differs(String),
    #[error(transparent)]
    Failed(#[from] Error),
}

impl Stop {
    /// The same, with what `place` says around a difference.
    pub fn placed(self, place: impl FnOnce(String) -> String) -> Self {
        if let Self::Differs(what) = self { Self::Differs(place(what)) } else { self }
    }
}

/// The steps played and the last checksum.
pub(crate) type Comparison = Result<(u64, u64), Stop>;

/// A backend that cannot share its memory has no table to differ.
pub(crate) fn compare_tensors(
    subject: &mut dyn Tabular,
    reference: &mut dyn Tabular,
) -> Result<(), Stop> {
    let tensors = match subject.share_table(Home::Host) {
        Err(Error::Adapter(_)) => return Ok(()),
        shared => shared?,
    };
    let (table, spec) = (reference.table(), reference.spec());
    // Words align any value.
    let room = |bytes: usize| vec![0u32; bytes.div_ceil(size_of::<u32>())];
    let mut words = Vec::from_iter(tensors.columns.iter().map(|column| room(column.bytes())));
    let columns = words.iter_mut().zip(&tensors.columns);
    let mut columns = Vec::from_iter(
        columns.map(|(words, it)| &mut bytemuck::cast_slice_mut(words)[..it.bytes()]),
    );
    for round in 0..ROUNDS {
        let order = if round % 7 == 6 { Order::Reset } else { Order::Step };
        let (items, count) = match order {
            Order::Step => (tensors.actions.shape().iter().product(), spec.action_count),
            Order::Reset | Order::Observe => (table.games, 2),
        };
        let key = Key::new(round.into(), 0);
        let input =
            Vec::from_iter((0..items as u32).map(|item| below(key.draw(item, 0), count) as u8));
        match order {
            Order::Step => tensors.actions.write(bytemuck::cast_slice(&Vec::from_iter(
                input.iter().map(|&it| i64::from(it)),
            )))?,
            Order::Reset | Order::Observe => tensors.mask.write(&input)?,
        }
        subject.with_shared(&mut |table| table.run(order))?;
        reference.fill(order, &input, &mut columns)?;
        for ((field, tensor), expected) in table.fields.iter().zip(&tensors.columns).zip(&columns) {
            let found = if field.is_written(order) { tensor.to_vec()? } else { continue };
            if let Some(at) = found.iter().zip(&**expected).position(|(a, b)| a != b) {
                return Err(Stop::Differs(format!(
                    "the tensor `{}` differs at index {} after a {order} in round {round}: its byte {} is {} for {}",
                    field.name,
                    at / field.bytes(),
                    at % field.bytes(),
                    found[at],
                    expected[at]
                )));
            }
        }
    }
    Ok(())
}
