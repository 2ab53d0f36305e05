//! A GPU, through wgpu. Nothing here knows of Snake.

pub(crate) mod adapter;

pub use adapter::{Adapter, AdapterKind, adapters};
