//! Finds adapters, and picks one.

use crate::error::{Error, Result};
use crate::named::named_option;
use serde::Serialize;
use std::sync::OnceLock;

named_option! {
    /// What an adapter is, fastest kind first.
    AdapterKind {
        /// A graphics card with memory of its own.
        Discrete,
        /// A GPU that shares the host's memory.
        Integrated,
        /// A virtual GPU, or one whose driver does not say.
        Other,
        /// A driver that runs shaders on the CPU.
        Software,
    }
}

/// A device that can run the shaders, as one graphics API offers it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Adapter {
    /// Its place in [`adapters`].
    pub index: usize,
    /// The device's name.
    pub name: String,
    /// What it is.
    pub kind: AdapterKind,
    /// `vulkan`, `metal`, `dx12` or `gl`.
    pub api: String,
    /// The driver's name and version.
    pub driver: String,
    /// The PCI vendor's number.
    pub vendor_id: u32,
    /// The vendor's number for the device.
    pub device_id: u32,
    /// The PCI address, such as `0000:01:00.0`, or empty if the driver does not say.
    pub pci_address: String,
    /// The largest buffer that a shader can use. A batch spreads over as many as it needs.
    pub max_buffer_bytes: u64,
    /// The most workgroups in one dispatch.
    pub max_workgroups: u32,
}

impl std::fmt::Display for Adapter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}, {})", self.name, self.api, self.kind)
    }
}

impl Adapter {
    fn describe(index: usize, adapter: &wgpu::Adapter) -> Self {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        Self {
            index,
            name: info.name,
            kind: kind(info.device_type),
            api: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            vendor_id: info.vendor,
            device_id: info.device,
            pci_address: info.device_pci_bus_id,
            max_buffer_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            max_workgroups: limits.max_compute_workgroups_per_dimension,
        }
    }

    fn answers_to(&self, wish: &str) -> bool {
        if let Ok(index) = wish.parse::<usize>()
            && index < 100
        {
            return index == self.index;
        }
        // Mesa's software Vulkan is known as lavapipe, but calls itself llvmpipe.
        let alias =
            if self.api == "vulkan" && self.name.starts_with("llvmpipe") { "lavapipe" } else { "" };
        let names = [&self.name, &self.driver, &self.api, &self.pci_address, alias];
        names.iter().any(|name| name.to_lowercase().contains(wish))
    }
}

fn kind(device_type: wgpu::DeviceType) -> AdapterKind {
    match device_type {
        wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
        wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => AdapterKind::Other,
        wgpu::DeviceType::Cpu => AdapterKind::Software,
    }
}

/// The adapters of this machine, fastest kind first. wgpu's `WGPU_BACKEND` variable narrows them.
///
/// Those of OpenGL are listed only if there are no others. The name `gl` picks one regardless.
pub fn adapters() -> Vec<Adapter> {
    listed().iter().map(|(adapter, _)| adapter.clone()).collect()
}

type Found = (Adapter, wgpu::Adapter);

/// The process that first loaded a driver.
static LOADER: OnceLock<u32> = OnceLock::new();

/// Mesa's OpenGL driver makes its LLVM's symbols global, and a library that later brings its own
/// LLVM, as PyTorch does, then crashes. So OpenGL is loaded only on demand.
fn listed() -> &'static [Found] {
    if primary().is_empty() { opengl() } else { primary() }
}

fn primary() -> &'static [Found] {
    static FOUND: OnceLock<Vec<Found>> = OnceLock::new();
    FOUND.get_or_init(|| find(wgpu::Backends::PRIMARY, 0))
}

fn opengl() -> &'static [Found] {
    static FOUND: OnceLock<Vec<Found>> = OnceLock::new();
    FOUND.get_or_init(|| find(wgpu::Backends::GL, primary().len()))
}

fn find(backends: wgpu::Backends, first_index: usize) -> Vec<Found> {
    LOADER.get_or_init(std::process::id);
    let mut descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        // Where the driver knows its budget, fail to allocate instead of paging.
        memory_budget_thresholds: wgpu::MemoryBudgetThresholds {
            for_resource_creation: Some(97),
            for_device_loss: None,
        },
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    }
    .with_env();
    descriptor.backends &= backends;
    let mut adapters =
        pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    adapters.retain(|adapter| {
        let flags = adapter.get_downlevel_capabilities().flags;
        flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    adapters.sort_by_key(|adapter| kind(adapter.get_info().device_type) as u8);
    let described = |(index, adapter)| (Adapter::describe(index, &adapter), adapter);
    (first_index..).zip(adapters).map(described).collect()
}

/// Whether this process is a fork of one that had loaded the drivers, whose threads it lacks.
pub(crate) fn is_forked() -> bool {
    LOADER.get().is_some_and(|&loader| loader != std::process::id())
}

/// The first adapter that answers to `wish`.
pub(crate) fn pick(wish: Option<&str>) -> Result<&'static Found> {
    let wish = wish.unwrap_or("").trim().to_lowercase();
    if let Some(found) = matches!(&*wish, "gl" | "opengl").then(opengl).and_then(<[_]>::first) {
        return Ok(found);
    }
    if listed().is_empty() {
        let advice = Adapter::HOW_TO_GET_ONE;
        return Err(Error::Adapter(format!("no GPU adapter was found. {advice}")));
    }
    listed().iter().find(|(adapter, _)| adapter.answers_to(&wish)).ok_or_else(|| {
        let list = listed().iter().map(|(adapter, _)| format!("\n  {}: {adapter}", adapter.index));
        Error::Adapter(format!(
            "no adapter matches `{wish}`. Give the index, or a part of the name, of one of these:{}",
            list.collect::<String>()
        ))
    })
}

impl Adapter {
    /// Advice for a machine on which [`adapters`] finds none.
    pub const HOW_TO_GET_ONE: &str = "Install your GPU's Vulkan driver, or a software adapter \
        (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1). The cpu backend \
        needs neither, and does everything but WGSL policies.";
}
