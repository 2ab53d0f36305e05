//! A learner's table in memory that it shares with the device, and the programs that fill it.

use super::{
    Bindings, Buffer, Channel, Commands, Common, CudaStream, Device, Dispatch, Home, Pipeline,
    Program, REPORT_BYTES, Report, Shared, TABLES_AT, Tensor, Text, Work,
};
use crate::runtime::table::{DataType, Header, Order, Table};
use crate::runtime::{Error, Result, pieces, require};
use std::mem::offset_of;
use std::sync::Arc;
use strum::VariantArray;

const VALIDATING_LANES: u32 = 256;

/// What a game tells of its learner, beside the table.
pub(crate) struct LearnerSpec {
    /// The shape of one game's actions, and how many values each can have.
    pub seats: Vec<usize>,
    pub action_count: u32,
    pub lookup: Vec<u32>,
    /// The error for an action that is out of range, from its value and its index among all.
    pub refusal: Box<dyn Fn(i64, usize) -> Error + Send + Sync>,
}

/// The learner writes the first two, and reads the columns.
pub(crate) struct SharedTensors {
    pub actions: Tensor,
    pub mask: Tensor,
    pub columns: Vec<Tensor>,
}

pub(crate) struct SharedTable {
    table: Table,
    spec: LearnerSpec,
    channel: Channel,
    home: Home,
    actions: Arc<Shared>,
    mask: Arc<Shared>,
    outputs: Arc<Shared>,
    /// A word on the host, which is 1 once an action has been out of range.
    alarm: Arc<Shared>,
    /// The kernel that checks the actions, and its report.
    validate: (Pipeline, Buffer),
    /// For each order, with the reports that prove it.
    programs: [(Program, Vec<(Buffer, u32)>); Order::VARIANTS.len()],
}

pub(crate) fn validate_actions(action_count: u32) -> String {
    let mut text = Text::common();
    text.table(true);
    text.numbers([("ACTION_COUNT", action_count), ("WORKGROUP", VALIDATING_LANES)]);
    text.params::<(), ()>();
    text.join(&[], vec!["common/validate_actions"])
}

impl SharedTable {
    /// It can be run once it has been [recorded](Self::record).
    pub fn new(device: Arc<Device>, table: Table, spec: LearnerSpec, home: Home) -> Result<Self> {
        let mut channel = Channel::new(device.clone());
        let outputs = Shared::new(&mut channel, table.written(Order::Step).end, home)?;
        let lookup = bytemuck::cast_slice(&spec.lookup);
        channel.write(lookup, &outputs.buffer, offset_of!(Header, lookup))?;
        let actions = table.games * spec.seats.iter().product::<usize>();
        let validate = device.compile(validate_actions(spec.action_count))?;
        Ok(Self {
            actions: Shared::new(&mut channel, actions * size_of::<i64>(), home)?,
            mask: Shared::new(&mut channel, table.games, home)?,
            alarm: Shared::new(&mut channel, size_of::<u32>(), Home::Host)?,
            validate: (validate, device.storage(TABLES_AT + size_of::<u32>())?),
            programs: Default::default(),
            outputs,
            table,
            spec,
            channel,
            home,
        })
    }

    pub fn tensors(&self) -> SharedTensors {
        let shape = |each: &[usize]| [&[self.table.games], each].concat();
        let columns = self.table.fields.iter().enumerate().map(|(index, field)| {
            self.outputs.tensor(self.table.column(index).start, field.dtype, shape(&field.shape))
        });
        SharedTensors {
            actions: self.actions.tensor(0, DataType::I64, shape(&self.spec.seats)),
            mask: self.mask.tensor(0, DataType::Bool, shape(&[])),
            columns: columns.collect(),
        }
    }

    /// Has an engine write down what it does for each order, with its buffers as they are now.
    pub fn record(&mut self, mut write: impl FnMut(&mut Commands) -> Result<()>) -> Result<()> {
        for (&order, (program, reports)) in Order::VARIANTS.iter().zip(&mut self.programs) {
            let input = if order == Order::Step { &self.actions } else { &self.mask };
            let mut commands = Commands {
                order,
                table: &self.table,
                input: &input.buffer,
                output: &self.outputs.buffer,
                work: Work::default(),
                reports: Vec::new(),
            };
            if order == Order::Step {
                let actions = self.table.games * self.spec.seats.iter().product::<usize>();
                let lanes = VALIDATING_LANES as usize;
                let (pipeline, globals) = &self.validate;
                let Commands { input, output, .. } = commands;
                let bindings = Bindings { state: &self.alarm.buffer, output, input, globals };
                for some in
                    pieces(0..actions, self.channel.device.adapter.max_workgroups as usize * lanes)
                {
                    let (workgroups, common) =
                        (some.len().div_ceil(lanes) as u32, Common::over(some));
                    commands.dispatch(Dispatch {
                        pipeline,
                        bindings,
                        workgroups,
                        common,
                        shard: (),
                        kernel: (),
                    });
                }
            }
            write(&mut commands)?;
            program.replace(&mut self.channel, commands.work)?;
            *reports = commands.reports;
        }
        Ok(())
    }

    /// Follows an order after all earlier work on the device, and waits for it.
    pub fn run(&mut self, order: Order) -> Result<()> {
        self.settle()?;
        let ((program, reports), mut work) = (&self.programs[order as usize], Work::default());
        reports.iter().for_each(|(globals, _)| work.clear(globals, 0..REPORT_BYTES));
        work.append(&program.work);
        reports.iter().for_each(|(globals, _)| work.download(globals, 0..REPORT_BYTES));
        [&self.outputs, &self.alarm].iter().for_each(|shared| work.release(&shared.buffer));
        self.channel.run(&work, |found| {
            let mut both = found.chunks(REPORT_BYTES).zip(reports);
            both.try_for_each(|(report, (_, workgroups))| {
                Report::check(report, *workgroups).map(drop)
            })
        })?;
        self.tell_of_refusal()
    }

    /// Queues an order on a stream of CUDA's, and returns. `actions` may be the address of other
    /// actions than the shared ones. If an earlier step is known by now to have been refused, this
    /// gives that error instead.
    pub fn launch(&mut self, order: Order, stream: CudaStream, actions: Option<u64>) -> Result<()> {
        require!(
            self.home != Home::Host,
            "these tensors are on the host, which has no streams: use `step_shared`"
        );
        if self.alarm.peek() != 0 && !self.channel.device.is_capturing(stream)? {
            self.settle()?;
        }
        self.programs[order as usize].0.launch(&self.channel.device, stream, actions)
    }

    /// Waits for what has been launched, and fails if a step among that was refused.
    pub fn settle(&mut self) -> Result<()> {
        if self.home != Home::Host {
            self.channel.device.synchronize()?;
        }
        self.tell_of_refusal()
    }

    fn tell_of_refusal(&mut self) -> Result<()> {
        if self.alarm.peek() == 0 {
            return Ok(());
        }
        let mut work = Work::reading(&self.outputs.buffer, 0..size_of::<Header>());
        work.clear(&self.outputs.buffer, 0..offset_of!(Header, lookup));
        work.clear(&self.alarm.buffer, 0..size_of::<u32>());
        work.release(&self.alarm.buffer);
        let header: Header = self.channel.run(&work, |it| Ok(bytemuck::pod_read_unaligned(it)))?;
        Err((self.spec.refusal)(header.bad_action, !header.refusal as usize))
    }
}
