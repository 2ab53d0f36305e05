//! A GPU, through wgpu. Nothing here knows of Snake.
//!
//! Work is written down as [`Work`], submitted on a [`Channel`], and waited for by its [`Ticket`].

mod adapter;
mod advice;
mod channel;
#[cfg(test)]
pub(crate) mod faults;
mod find;
mod native;
mod open;
mod shared;
mod submission;
mod visible;
mod work;

pub use adapter::{Adapter, AdapterKind};
pub(crate) use channel::{CHUNK_BYTES, Channel, Ticket};
pub use find::adapters;
pub(crate) use find::{hardware_is_available, is_forked};
#[cfg(feature = "python")]
pub(crate) use native::dlpack;
pub(crate) use open::Device;
pub(crate) use shared::Shared;
pub use shared::{Home, Tensor};
pub(crate) use wgpu::{Buffer, ComputePipeline as Pipeline, ShaderSource};
pub(crate) use work::{ALIGNMENT, Bindings, Work};
#[cfg(feature = "cli")]
pub(crate) use {advice::advice, find::default_adapter};
