//! The `gpu` backend. This is the only module that names wgpu.

mod adapter;

pub use adapter::{Adapter, AdapterKind, adapters};
