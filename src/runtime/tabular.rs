//! What the learners of both games have in common, for those that make tensors of their outputs.

use crate::runtime::Result;
use crate::runtime::gpu::{Home, LearnerSpec, SharedTable, SharedTensors};
use crate::runtime::table::{Order, Table};

/// Games that have been told which outputs their learner wants.
pub(crate) trait Tabular: Send {
    fn table(&self) -> Table;

    fn spec(&self) -> LearnerSpec;

    /// Follows an order through the host, on any backend. `input` has a byte for each action, or for
    /// each game of a mask, and `columns` are aligned for their values.
    fn fill(&mut self, order: Order, input: &[u8], columns: &mut [&mut [u8]]) -> Result<()>;

    /// Puts the table on the device, or gives an [`Error::Adapter`](crate::Error::Adapter) that says
    /// why it cannot be.
    fn share_table(&mut self, home: Home) -> Result<SharedTensors>;

    fn with_shared(&mut self, work: &mut dyn FnMut(&mut SharedTable) -> Result<()>) -> Result<()>;
}
