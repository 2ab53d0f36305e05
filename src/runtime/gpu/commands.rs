//! What an engine with a device does for one order of a learner's.

use super::{Bindings, Buffer, Dispatch, Params, Work};
use crate::runtime::table::{Order, Table};

pub(crate) struct Commands<'a> {
    pub order: Order,
    pub table: &'a Table,
    /// The actions or the mask, and the table's memory.
    pub input: &'a Buffer,
    pub output: &'a Buffer,
    pub work: Work<'static>,
    /// Each buffer that starts with a report, and the workgroups that it must count.
    pub reports: Vec<(Buffer, u32)>,
}

impl Commands<'_> {
    /// For kernels that write only what is not 0.
    pub fn clear_columns(&mut self) {
        self.work.clear(self.output, self.table.written(self.order));
    }

    /// Adds a dispatch, with the table as its output and the learner's input.
    pub fn dispatch(&mut self, dispatch: Dispatch<impl Params, impl Params>) {
        let bindings = Bindings { output: self.output, input: self.input, ..dispatch.bindings };
        Dispatch { bindings, ..dispatch }.add_to(&mut self.work);
        match self.reports.last_mut() {
            Some((last, expected)) if last == bindings.globals => *expected += dispatch.workgroups,
            _ => self.reports.push((bindings.globals.clone(), dispatch.workgroups)),
        }
    }
}
