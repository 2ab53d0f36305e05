//! A device behind CUDA: naga translates a kernel, NVRTC compiles it, and the driver launches it.

mod queue;
mod translate;

pub(super) use queue::{Record, records};
pub(crate) use translate::translate;

use super::adapter::NVIDIA;
use super::driver::{Driver, Exposed, Queue};
use super::native::cuda::{self, Card, Context, Done, Failure, Memory, Status};
use super::native::nvrtc;
use super::open::check_process;
use super::{Adapter, AdapterKind, Buffer, CudaStream, Home, Pipeline, ShaderSource, Work};
use crate::runtime::{Error, Result};
use std::sync::Arc;

/// A kernel counts a buffer's words in 32 bits.
const MAX_BINDING: u64 = 4 * u32::MAX as u64;

/// CUDA's devices in their order, or none if its driver is missing or fails.
pub(super) fn adapters(first_index: usize) -> Vec<Adapter> {
    let cards = (0..cuda::count().unwrap_or(0)).map_while(|number| Card::new(number).ok());
    let describe = |(index, card): (usize, Card)| Adapter {
        index,
        kind: if card.is_integrated { AdapterKind::Integrated } else { AdapterKind::Discrete },
        api: "cuda".into(),
        driver: format!("CUDA {}.{}", card.version / 1000, card.version % 1000 / 10),
        vendor_id: NVIDIA,
        device_id: 0,
        max_buffer_bytes: MAX_BINDING.min(card.bytes as u64),
        max_workgroups: i32::MAX as u32,
        name: card.name,
        pci_address: card.pci_address,
        uuid: card.uuid,
    };
    (first_index..).zip(cards).map(describe).collect()
}

pub(super) struct Gpu {
    adapter: Adapter,
    number: u32,
    architecture: u32,
    context: Context,
    /// All channels queue their work here.
    stream: CudaStream,
}

impl Gpu {
    pub fn open(adapter: &Adapter, number: u32) -> Result<Self> {
        nvrtc::check_present()?;
        let open = || {
            let card = Card::new(number)?;
            let (context, architecture) = (card.context()?, card.architecture);
            let stream = context.stream()?;
            Ok(Self { adapter: adapter.clone(), number, architecture, context, stream })
        };
        open().map_err(|failure: Failure| {
            Error::Device(format!("cannot open {adapter}: {failure}; try another adapter"))
        })
    }

    /// Runs calls into the driver, and turns a failure into an error.
    fn guard<T>(&self, calls: impl FnOnce() -> Done<T>) -> Result<T> {
        check_process()?;
        calls().map_err(|failure| self.adapter.failure(failure))
    }

    /// As [`guard`](Self::guard), for a call that leaves everything as it was if it is refused.
    fn attempt<T>(&self, call: impl FnOnce() -> Done<T>) -> Result<T> {
        check_process()?;
        call().map_err(|failure| match failure.1 {
            Status::CUDA_ERROR_OUT_OF_MEMORY => self.adapter.out_of_memory(),
            Status::CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
            | Status::CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
            | Status::CUDA_ERROR_STREAM_CAPTURE_IMPLICIT => Error::Input(format!(
                "a CUDA graph is being captured, and can hold only steps and masked resets with \
                 tensors on the card: make this call before or after ({failure})"
            )),
            _ => self.adapter.failure(failure),
        })
    }

    /// Queues `work`, whose `records` are on the device, on a stream of the caller's.
    pub fn launch(
        &self,
        work: &Work,
        records: &Memory,
        stream: CudaStream,
        input: Option<u64>,
    ) -> Result<()> {
        self.attempt(|| {
            self.context.on(stream, |stream| queue::enqueue(stream, work, records, input, None))
        })
    }

    pub fn is_capturing(&self, stream: CudaStream) -> Result<bool> {
        self.attempt(|| self.context.on(stream, |stream| stream.is_capturing()))
    }
}

impl Driver for Gpu {
    fn queue(self: Arc<Self>) -> Box<dyn Queue> {
        Box::new(queue::Submissions::new(self))
    }

    fn limits(&self) -> (usize, usize) {
        let bytes = self.adapter.max_buffer_bytes as usize;
        (bytes, bytes)
    }

    fn free_bytes(&self) -> Option<u64> {
        let is_known = !self.adapter.shares_host_memory();
        is_known.then(|| self.guard(|| self.context.free_bytes()).ok())?.map(|bytes| bytes as u64)
    }

    fn storage(&self, bytes: usize) -> Result<Option<Buffer>> {
        let memory = match self.attempt(|| self.context.allocate(bytes)) {
            Err(Error::Memory(_)) => return Ok(None),
            memory => memory?,
        };
        let (start, bytes) = (memory.address(0, 0), memory.bytes());
        self.guard(|| self.context.on(self.stream, |stream| stream.clear(start, bytes)))?;
        Ok(Some(Buffer::Cuda(memory.into())))
    }

    fn expose(&self, bytes: usize, home: Home) -> Result<Exposed> {
        let memory = Arc::new(match home {
            Home::Host => self.attempt(|| self.context.pin(bytes))?,
            Home::Cuda(number) if number == self.number => {
                self.attempt(|| self.context.allocate(bytes))?
            }
            Home::Cuda(number) => {
                return Err(self
                    .adapter
                    .cannot_share(&format!("it is not the adapter cuda:{number}")));
            }
        });
        Ok(Exposed {
            address: memory.address(0, 0),
            buffer: Buffer::Cuda(memory.clone()),
            owner: memory,
        })
    }

    fn compile(&self, source: ShaderSource) -> Result<Pipeline> {
        let module = match source {
            ShaderSource::Naga(module) => *module,
            ShaderSource::Wgsl(text) => naga::front::wgsl::parse_str(&text)
                .map_err(|error| self.adapter.failure(error.emit_to_string(&text)))?,
        };
        let lanes = module.entry_points[0].workgroup_size[0];
        let cubin = nvrtc::compile(&translate(module)?, self.architecture)
            .map_err(|why| Error::Adapter(format!("cannot compile for {}: {why}", self.adapter)))?;
        let kernel = self.attempt(|| self.context.load(&cubin, translate::ENTRY, lanes))?;
        Ok(Pipeline::Cuda(kernel.into()))
    }

    /// This waits for every stream, since a graph may have been replayed on any.
    fn synchronize(&self) -> Result<()> {
        self.attempt(|| self.context.synchronize())
    }

    /// A fault in a context lasts as long as the process, so there is nothing to open anew.
    fn is_lost(&self) -> bool {
        false
    }
}
