//! What an adapter is.

use super::native;
use crate::runtime::Error;
use crate::runtime::named::named_option;
use serde::Serialize;

pub(super) const NVIDIA: u32 = 0x10de;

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

/// A device that can run the shaders, as one API offers it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Adapter {
    /// Its index in [`adapters`](super::adapters).
    pub index: usize,
    /// The device's name.
    pub name: String,
    /// What it is.
    pub kind: AdapterKind,
    /// `vulkan`, `metal`, `dx12`, `gl` or `cuda`.
    pub api: String,
    /// The driver's name and version.
    pub driver: String,
    /// The PCI vendor's number.
    pub vendor_id: u32,
    /// The vendor's number for the device.
    pub device_id: u32,
    /// The PCI address, such as `0000:01:00.0`, or empty if the driver does not say.
    pub pci_address: String,
    /// The UUID in 32 hexadecimal digits. Only Vulkan and CUDA have one.
    pub uuid: String,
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
    /// Advice for a machine on which [`adapters`](super::adapters) finds none.
    pub const HOW_TO_GET_ONE: &str = "Install your GPU's Vulkan driver, or a software adapter \
        (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1). The cpu backend \
        needs neither, and does everything but WGSL policies.";

    pub(super) fn describe(index: usize, adapter: &wgpu::Adapter) -> Self {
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
            uuid: native::uuid(adapter).unwrap_or_default(),
            max_buffer_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            max_workgroups: limits.max_compute_workgroups_per_dimension,
        }
    }

    /// Whether its memory is the host's, where running out is no error but a kill.
    pub(crate) fn shares_host_memory(&self) -> bool {
        matches!(self.kind, AdapterKind::Software | AdapterKind::Integrated)
    }

    /// Whether it is in Mesa's software driver, which ends all loops after 65,535 turns.
    pub(crate) fn limits_loops(&self) -> bool {
        self.name.starts_with("llvmpipe")
    }

    pub(super) fn is_nvidia(&self) -> bool {
        self.vendor_id == NVIDIA
    }

    pub(super) fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::Device(format!(
            "{self} failed: {cause}. Try again with fewer games, another adapter or the cpu backend"
        ))
    }

    pub(super) fn out_of_memory(&self) -> Error {
        Error::Memory(format!("{self} is out of memory: use fewer games"))
    }

    pub(crate) fn cannot_share(&self, why: &str) -> Error {
        Error::Adapter(format!("{self} cannot share its memory: {why}"))
    }

    pub(super) fn answers_to(&self, wish: &str) -> bool {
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

pub(super) fn kind(device_type: wgpu::DeviceType) -> AdapterKind {
    match device_type {
        wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
        wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => AdapterKind::Other,
        wgpu::DeviceType::Cpu => AdapterKind::Software,
    }
}
