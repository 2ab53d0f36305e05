//! An open device, which batches share, and the fence that turns its faults into errors.

use crate::device::adapter::{self, Adapter};
use crate::error::{Error, Result};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError};
use wgpu::{BufferBindingType, ErrorFilter};

/// Compiled kernels that are kept for later batches.
const KEPT_PIPELINES: usize = 256;

pub(super) struct Device {
    pub adapter: Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    pipelines: Mutex<FxHashMap<String, wgpu::ComputePipeline>>,
    lost: Arc<OnceLock<String>>,
    /// OpenGL has one context, and wgpu panics if it waits long for it.
    turn: Option<Mutex<()>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fails in a forked child, where any call into the parent's driver would hang.
pub(super) fn check_process() -> Result<()> {
    if adapter::is_forked() {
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
        let (adapter, handle) = adapter::pick(wish)?;
        let mut open = lock(&OPEN);
        #[cfg(test)]
        if let Some(own) = super::tests::own_device(|limits| Self::open(adapter, handle, limits)) {
            return own;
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

        // As in `shaders/job.wgsl`: the job, the state, the output, the input and the tables.
        let storage = |read_only| BufferBindingType::Storage { read_only };
        let kinds = [
            BufferBindingType::Uniform,
            storage(false),
            storage(false),
            storage(true),
            storage(true),
        ];
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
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
            device,
            queue,
            bindings,
            layout,
            pipelines: Mutex::default(),
            lost,
            turn,
        }))
    }

    /// The most bytes that one binding may have.
    pub fn max_binding(&self) -> usize {
        let limits = self.device.limits();
        // Drivers disagree about buffers near 2 GiB.
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 30) as usize
    }

    /// Runs calls into wgpu, and turns whatever goes wrong in them into an error.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        check_process()?;
        let _turn = self.turn.as_ref().map(lock);
        self.check_alive()?;
        let filters = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = catch_quietly(work);
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        // Scopes say nothing on a lost device, so its loss is checked first.
        self.check_alive()?;
        match (errors.into_iter().next(), result) {
            (_, Ok(Err(error @ Error::Memory(_)))) => Err(error),
            (Some(error), _) => Err(self.failure(error)),
            (None, Ok(result)) => result,
            (None, Err(message)) => Err(self.failure(self.lost.get_or_init(|| message))),
        }
    }

    pub fn check_alive(&self) -> Result<()> {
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

    /// A buffer of at least `bytes`. Call this inside [`guard`](Self::guard).
    pub fn buffer(&self, bytes: usize, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let scope = self.device.push_error_scope(ErrorFilter::OutOfMemory);
        let size = bytes.max(1).next_multiple_of(16) as u64;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        match pollster::block_on(scope.pop()) {
            None => Ok(buffer),
            Some(_) => Err(Error::Memory(format!(
                "{} is out of memory: use fewer games at a time, and number the rest on with the first game",
                self.adapter
            ))),
        }
    }

    /// A buffer for shaders to use.
    pub fn storage(&self, bytes: usize) -> Result<wgpu::Buffer> {
        use wgpu::BufferUsages as Usage;
        self.buffer(bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// The storage buffer in `kept`, replaced first if it has fewer than `bytes`.
    pub fn reuse(&self, kept: &mut Option<wgpu::Buffer>, bytes: usize) -> Result<wgpu::Buffer> {
        let buffer = kept.take().filter(|buffer| buffer.size() >= bytes as u64);
        Ok(kept.insert(buffer.map_or_else(|| self.storage(bytes), Ok)?).clone())
    }

    /// Compiles a kernel, or finds it compiled.
    pub fn pipeline(&self, source: String) -> Result<wgpu::ComputePipeline> {
        check_process()?;
        if let Some(pipeline) = lock(&self.pipelines).get(&source) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.guard(|| {
            let source = wgpu::ShaderSource::Wgsl(source.as_str().into());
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
        pipelines.insert(source, pipeline.clone());
        Ok(pipeline)
    }
}

/// Catches a panic without printing it: wgpu reports a device lost during a wait in no other way.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local! {
        static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let others = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CATCHING.get() {
                others(panic);
            }
        }));
    });
    IS_CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(false);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("wgpu panicked").trim().into()
    })
}
