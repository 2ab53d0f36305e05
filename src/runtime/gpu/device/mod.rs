//! A GPU, through wgpu or through CUDA. Nothing here knows any game.
//!
//! Work is written down as [`Work`], submitted on a [`Channel`], and waited for by its [`Ticket`].

mod adapter;
mod advice;
mod channel;
mod cuda;
mod driver;
#[cfg(test)]
pub(crate) mod faults;
mod find;
mod graphics;
mod native;
mod open;
mod pipelines;
mod program;
mod shared;
mod visible;
mod work;

pub use adapter::{Adapter, AdapterKind};
pub(crate) use channel::{CHUNK_BYTES, Channel, Ticket};
#[cfg(test)]
pub(crate) use cuda::translate;
pub(crate) use driver::{Buffer, Pipeline, ShaderSource};
pub use find::adapters;
pub(crate) use find::{hardware_is_available, is_forked};
pub use native::cuda::CudaStream;
#[cfg(feature = "python")]
pub(crate) use native::{dlpack, nvrtc::search_packages};
pub(crate) use open::Device;
pub(crate) use program::Program;
pub(crate) use shared::Shared;
pub use shared::{Home, Tensor};
pub(crate) use work::{Bindings, Work};
#[cfg(feature = "cli")]
pub(crate) use {advice::advice, find::default_adapter};
