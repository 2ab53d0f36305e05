//! What an engine with a device does for one order of a learner's.

use crate::device::{Bindings, Buffer, Pipeline, Work};
use crate::table::{Order, Table};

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

    pub fn dispatch(
        &mut self,
        pipeline: &Pipeline,
        [state, notes]: [&Buffer; 2],
        job: impl bytemuck::Pod,
        workgroups: u32,
    ) {
        let bindings = Bindings { state, output: self.output, input: self.input, notes };
        self.work.dispatch(pipeline, bindings, job, workgroups);
        match self.reports.last_mut() {
            Some((last, expected)) if last == notes => *expected += workgroups,
            _ => self.reports.push((notes.clone(), workgroups)),
        }
    }
}
