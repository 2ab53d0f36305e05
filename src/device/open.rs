//! An open device, which batches share, and the fence that turns its faults into errors.

use super::work::{Bindings, JOB_BYTES};
use super::{Adapter, Buffer, Pipeline, ShaderSource, find, native};
use crate::error::{Error, Result};
use rustc_hash::FxHashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use wgpu::{BufferBindingType, BufferUsages as Usage, ErrorFilter};

/// Compiled kernels that are kept for later batches.
const KEPT_PIPELINES: usize = 256;

pub(crate) struct Device {
    pub adapter: Adapter,
    handle: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    pipelines: Mutex<FxHashMap<String, Pipeline>>,
    lost: Arc<OnceLock<String>>,
    /// OpenGL has one context, and wgpu panics if it waits long for it.
    turn: Option<Mutex<()>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fails in a forked child, where any call into the parent's driver would hang.
fn check_process() -> Result<()> {
    if find::is_forked() {
        return Err(Error::Device(
            "this process was forked after the GPU driver was loaded, and cannot use it: start \
             processes with `spawn`, or use the cpu backend"
                .into(),
        ));
    }
    Ok(())
}

impl Device {
    /// The device of the adapter that answers to `wish`. One that was lost is opened anew.
    pub fn shared(wish: Option<&str>) -> Result<Arc<Self>> {
        // Held while opening, since opening devices on several threads at once can crash.
        static OPEN: Mutex<Vec<Arc<Device>>> = Mutex::new(Vec::new());
        check_process()?;
        let (adapter, handle) = find::pick(wish)?;
        let mut open = lock(&OPEN);
        #[cfg(test)]
        if let Some(own) = super::faults::own_device(|limits| Self::open(adapter, handle, limits)) {
            return Ok(own);
        }
        open.retain(|device| device.lost.get().is_none());
        if let Some(device) = open.iter().find(|device| device.adapter == *adapter) {
            return Ok(device.clone());
        }
        let device = Self::open(adapter, handle, handle.limits())?;
        open.push(device.clone());
        Ok(device)
    }

    fn open(adapter: &Adapter, handle: &wgpu::Adapter, limits: wgpu::Limits) -> Result<Arc<Self>> {
        let descriptor = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let (device, queue) =
            pollster::block_on(handle.request_device(&descriptor)).map_err(|error| {
                Error::Device(format!("cannot open {adapter}: {error}; try another adapter"))
            })?;
        let lost = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (lost.clone(), lost.clone());
        device.set_device_lost_callback(move |reason, message| {
            _ = on_loss.set(format!("{reason:?}: {message}"))
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            _ = on_error.set(error.to_string())
        }));

        // The job, and then the `Bindings`.
        let storage = |read_only| BufferBindingType::Storage { read_only };
        let kinds = [
            BufferBindingType::Uniform,
            storage(false),
            storage(false),
            storage(true),
            storage(false),
        ];
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            },
            count: None,
        };
        let entries: Vec<_> = (0..).zip(kinds).map(entry).collect();
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&bindings)],
            ..Default::default()
        });
        let turn = (adapter.api == "gl").then(Mutex::default);
        Ok(Arc::new(Self {
            adapter: adapter.clone(),
            handle: handle.clone(),
            device,
            queue,
            bindings,
            layout,
            pipelines: Mutex::default(),
            lost,
            turn,
        }))
    }

    /// The most bytes that one buffer may have.
    pub fn max_buffer(&self) -> usize {
        // Drivers disagree about buffers near 2 GiB.
        self.device.limits().max_buffer_size.min(1 << 30) as usize
    }

    /// The most bytes that one binding may have.
    pub fn max_binding(&self) -> usize {
        self.device.limits().max_storage_buffer_binding_size.min(self.max_buffer() as u64) as usize
    }

    /// Runs calls into wgpu, and turns whatever goes wrong in them into an error.
    pub(super) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        check_process()?;
        let _turn = self.turn.as_ref().map(lock);
        self.check_alive()?;
        let filters = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        // Scopes say nothing on a lost device, so its loss is checked first.
        self.check_alive()?;
        errors.first().map_or(result, |error| Err(self.failure(error)))
    }

    /// Waits for a submission. wgpu reports a device that is lost meanwhile only by a panic.
    pub(super) fn wait(&self, index: wgpu::SubmissionIndex) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: Some(index), timeout: None };
        match panic::catch_unwind(AssertUnwindSafe(|| self.device.poll(wait))) {
            Ok(result) => result.map(drop).map_err(|error| self.failure(error)),
            Err(_) => Err(self.failure(self.lost.get_or_init(|| "it failed during a wait".into()))),
        }
    }

    pub(super) fn check_alive(&self) -> Result<()> {
        self.lost
            .get()
            .map_or(Ok(()), |reason| Err(self.failure(format!("the device was lost ({reason})"))))
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::Device(format!(
            "{} failed: {cause}. Try again with fewer games, another adapter or the cpu backend",
            self.adapter
        ))
    }

    /// A buffer of at least `bytes`, if there is room. One for uploads starts mapped.
    pub(super) fn buffer(&self, bytes: usize, usage: Usage) -> Option<Buffer> {
        let scope = self.device.push_error_scope(ErrorFilter::OutOfMemory);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes.max(1).next_multiple_of(16) as u64,
            usage,
            mapped_at_creation: usage.contains(Usage::MAP_WRITE),
        });
        pollster::block_on(scope.pop()).is_none().then_some(buffer)
    }

    /// A buffer of zeros for shaders to use.
    pub fn storage(&self, bytes: usize) -> Result<Buffer> {
        /// Less than this mostly comes out of blocks that the budget already counts.
        const BUDGETED_BYTES: usize = 1 << 20;
        self.guard(|| {
            let free = (bytes >= BUDGETED_BYTES).then(|| self.free_bytes()).flatten();
            let fits = free.is_none_or(|free| bytes as u64 <= free);
            #[cfg(test)]
            let fits = fits && super::faults::allocates(bytes);
            let usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
            fits.then(|| self.buffer(bytes, usage)).flatten().ok_or_else(|| {
                Error::Memory(format!("{} is out of memory: use fewer games", self.adapter))
            })
        })
    }

    /// The storage buffer in `kept`, replaced first if it has fewer than `bytes`.
    pub fn reuse<'a>(&self, kept: &'a mut Option<Buffer>, bytes: usize) -> Result<&'a Buffer> {
        let buffer = kept.take().filter(|buffer| buffer.size() >= bytes as u64);
        Ok(kept.insert(buffer.map_or_else(|| self.storage(bytes), Ok)?))
    }

    /// What is left of a card's own memory, if its driver tells.
    pub fn free_bytes(&self) -> Option<u64> {
        (!self.adapter.shares_host_memory()).then(|| native::free_bytes(&self.handle))?
    }

    pub(super) fn bind(&self, jobs: &Buffer, bindings: Bindings) -> wgpu::BindGroup {
        let Bindings { state, output, input, notes } = bindings;
        let job = wgpu::BufferBinding {
            size: wgpu::BufferSize::new(JOB_BYTES as u64),
            ..jobs.as_entire_buffer_binding()
        };
        let size = wgpu::BufferSize::new(output.size());
        let output = wgpu::BufferBinding { buffer: output.buffer(), offset: output.offset(), size };
        let [state, input, notes] = [state, input, notes].map(Buffer::as_entire_buffer_binding);
        let resources = [job, state, output, input, notes].map(wgpu::BindingResource::Buffer);
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &Vec::from_iter((0..).zip(resources).map(entry)),
        })
    }

    /// Compiles the kernel that `source` makes, or finds it compiled by its `key`.
    pub fn pipeline(
        &self,
        key: &str,
        source: impl FnOnce() -> Result<ShaderSource<'static>>,
    ) -> Result<Pipeline> {
        check_process()?;
        if let Some(pipeline) = lock(&self.pipelines).get(key) {
            return Ok(pipeline.clone());
        }
        let source = source()?;
        let pipeline = self.guard(|| {
            let module = self
                .device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            Ok(self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&self.layout),
                module: &module,
                entry_point: None,
                // The kernels clear it themselves, with all lanes where wgpu may use one.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            }))
        })?;
        let mut pipelines = lock(&self.pipelines);
        if pipelines.len() == KEPT_PIPELINES {
            pipelines.clear();
        }
        pipelines.insert(key.into(), pipeline.clone());
        Ok(pipeline)
    }
}
