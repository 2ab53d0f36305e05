//! A device behind wgpu, and the fence that turns its faults into errors.

mod queue;
mod turn;

pub(crate) use turn::FreedInTurn;

use super::driver::{Driver, Exposed, Queue};
use super::open::check_process;
use super::work::PARAMS_BYTES;
use super::{Adapter, Buffer, Home, Pipeline, ShaderSource, native};
use crate::runtime::{Error, Result};
use std::borrow::Cow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};
use turn::Turn;
use wgpu::{BufferBindingType, BufferUsages as Usage, ErrorFilter};

pub(super) struct Gpu {
    adapter: Adapter,
    handle: wgpu::Adapter,
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    lost: Arc<OnceLock<String>>,
    is_opengl: bool,
}

impl Gpu {
    pub fn open(adapter: &Adapter, handle: &wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        let is_opengl = adapter.api == "gl";
        let _turn = Turn::take(is_opengl);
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

        // The params, and then the `Bindings`.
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
        let (adapter, handle) = (adapter.clone(), handle.clone());
        Ok(Self { adapter, handle, device, queue, bindings, layout, lost, is_opengl })
    }

    /// Runs calls into wgpu, and turns whatever goes wrong in them into an error.
    fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        check_process()?;
        let _turn = Turn::take(self.is_opengl);
        self.check_alive()?;
        let filters = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        // Scopes say nothing on a lost device, so its loss is checked first.
        self.check_alive()?;
        errors.first().map_or(result, |error| Err(self.adapter.failure(error)))
    }

    /// Waits for a submission. wgpu reports a device that is lost meanwhile only by a panic.
    fn wait(&self, index: wgpu::SubmissionIndex) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: Some(index), timeout: None };
        match panic::catch_unwind(AssertUnwindSafe(|| self.device.poll(wait))) {
            Ok(result) => result.map(drop).map_err(|error| self.adapter.failure(error)),
            Err(_) => Err(self
                .adapter
                .failure(self.lost.get_or_init(|| "it failed during a wait".into()))),
        }
    }

    fn check_alive(&self) -> Result<()> {
        self.lost.get().map_or(Ok(()), |reason| {
            Err(self.adapter.failure(format!("the device was lost ({reason})")))
        })
    }

    /// A buffer of at least `bytes`, if there is room. One for uploads starts mapped.
    fn buffer(&self, bytes: usize, usage: Usage) -> Option<wgpu::Buffer> {
        let scope = self.device.push_error_scope(ErrorFilter::OutOfMemory);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes.max(1).next_multiple_of(16) as u64,
            usage,
            mapped_at_creation: usage.contains(Usage::MAP_WRITE),
        });
        pollster::block_on(scope.pop()).is_none().then_some(buffer)
    }

    fn bind(&self, params: &wgpu::Buffer, buffers: &[Buffer; 4]) -> wgpu::BindGroup {
        let params = wgpu::BufferBinding {
            size: wgpu::BufferSize::new(PARAMS_BYTES as u64),
            ..params.as_entire_buffer_binding()
        };
        let buffers = buffers.iter().map(|buffer| buffer.wgpu().as_entire_buffer_binding());
        let resources = [params].into_iter().chain(buffers).map(wgpu::BindingResource::Buffer);
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &Vec::from_iter((0..).zip(resources).map(entry)),
        })
    }
}

impl Driver for Gpu {
    fn queue(self: Arc<Self>) -> Box<dyn Queue> {
        Box::new(queue::Submissions::new(self))
    }

    fn limits(&self) -> (usize, usize) {
        let limits = self.device.limits();
        let buffer = limits.max_buffer_size.min(1 << 30);
        (buffer as usize, limits.max_storage_buffer_binding_size.min(buffer) as usize)
    }

    fn free_bytes(&self) -> Option<u64> {
        (!self.adapter.shares_host_memory()).then(|| native::free_bytes(&self.handle))?
    }

    fn storage(&self, bytes: usize) -> Result<Option<Buffer>> {
        /// Less than this mostly comes out of blocks that the budget already counts.
        const BUDGETED_BYTES: usize = 1 << 20;
        self.guard(|| {
            let free = (bytes >= BUDGETED_BYTES).then(|| self.free_bytes()).flatten();
            let fits = free.is_none_or(|free| bytes as u64 <= free);
            let usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
            let buffer = fits.then(|| self.buffer(bytes, usage)).flatten();
            Ok(buffer.map(|buffer| Buffer::Wgpu(FreedInTurn::new(buffer, self.is_opengl))))
        })
    }

    fn expose(&self, bytes: usize, home: Home) -> Result<Exposed> {
        let refusal = |why: &str| self.adapter.cannot_share(why);
        match home {
            Home::Cuda(number) => Err(refusal(&format!("it is not the adapter cuda:{number}"))),
            Home::Host if self.adapter.uuid.is_empty() => Err(refusal("that needs Vulkan 1.1")),
            Home::Host => {
                self.guard(|| native::map(&self.device, bytes).map_err(|why| refusal(&why)))
            }
        }
    }

    fn compile(&self, source: ShaderSource) -> Result<Pipeline> {
        let source = match source {
            ShaderSource::Wgsl(text) => wgpu::ShaderSource::Wgsl(text.into()),
            ShaderSource::Naga(module) => wgpu::ShaderSource::Naga(Cow::Owned(*module)),
        };
        self.guard(|| {
            let module = self
                .device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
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
            });
            Ok(Pipeline::Wgpu(FreedInTurn::new(pipeline, self.is_opengl)))
        })
    }

    /// No other library has this device.
    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }
}
