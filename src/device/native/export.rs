//! Allocates a buffer through Vulkan, so that CUDA or the host can see its memory too.

use super::{Called, Exported, Loan, cuda};
use crate::device::Home;
use ash::vk;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::Arc;
use wgpu::hal::{api::Vulkan, vulkan};

const HANDLE: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;

/// It is freed when both wgpu and the borrower have let go, so it outlives even a lost device.
struct Allocation {
    raw: ash::Device,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    _device: wgpu::Device,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the device is alive, nothing uses these any more, and either may be null.
        unsafe {
            self.raw.destroy_buffer(self.buffer, None);
            self.raw.free_memory(self.memory, None);
        }
    }
}

fn failed(error: vk::Result) -> String {
    format!("Vulkan could not share the memory ({error:?})")
}

/// A storage buffer of `bytes`, a multiple of 4, which the caller must zero before any other use.
pub fn export(device: &wgpu::Device, bytes: usize, home: Home) -> Called<Exported> {
    // SAFETY: nothing of wgpu's is destroyed through this handle.
    let hal = unsafe { device.as_hal::<Vulkan>() }.ok_or("only Vulkan shares its memory")?;
    let can_export = hal.enabled_device_extensions().contains(&ash::khr::external_memory_fd::NAME);
    if home != Home::Host && !can_export {
        return Err("the Vulkan driver cannot export memory".into());
    }
    let (allocation, size) = allocate(device, &hal, bytes, home)?;
    let memory = allocation.memory;
    let loan: Box<dyn Loan> = match home {
        Home::Host => {
            // SAFETY: the memory is visible to the host, and is mapped once.
            let mapped = unsafe { allocation.raw.map_memory(memory, 0, size, Default::default()) };
            let address = mapped.map_err(failed)?.expose_provenance();
            Box::new(Mapping { address, bytes, _allocation: allocation.clone() })
        }
        Home::Cuda(number) => {
            let instance = hal.shared_instance().raw_instance();
            let exporter = ash::khr::external_memory_fd::Device::new(instance, &allocation.raw);
            let wish = vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(HANDLE);
            // SAFETY: the memory was made for this kind of handle, and each call gives a new one.
            let file =
                unsafe { OwnedFd::from_raw_fd(exporter.get_memory_fd(&wish).map_err(failed)?) };
            Box::new(cuda::Import::new(number, file, (bytes, size), allocation.clone())?)
        }
    };
    use wgpu::BufferUsages as Usage;
    let usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
    let (size, raw) = (bytes as u64, allocation.buffer);
    let description =
        wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    // SAFETY: the buffer is this device's, has this size and use, and lives until wgpu lets go.
    let buffer = unsafe {
        let raw = vulkan::Buffer::from_raw_externally_owned(raw, Box::new(|| drop(allocation)));
        device.create_buffer_from_hal::<Vulkan>(raw, &description)
    };
    Ok((buffer, loan))
}

/// A buffer with memory of its own, and the size of that memory.
fn allocate(
    device: &wgpu::Device,
    hal: &vulkan::Device,
    bytes: usize,
    home: Home,
) -> Called<(Arc<Allocation>, u64)> {
    use {vk::BufferUsageFlags as Usage, vk::MemoryPropertyFlags as Memory};
    let (raw, instance) = (hal.raw_device(), hal.shared_instance().raw_instance());
    let (handles, needed) = match home {
        Home::Host => {
            (Default::default(), Memory::HOST_VISIBLE | Memory::HOST_COHERENT | Memory::HOST_CACHED)
        }
        Home::Cuda(_) => (HANDLE, Memory::DEVICE_LOCAL),
    };
    let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(handles);
    let usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let wish =
        vk::BufferCreateInfo::default().size(bytes as u64).usage(usage).push_next(&mut external);
    // SAFETY: every handle is this device's, and the structs are part of Vulkan 1.1, which the
    // adapter's having a UUID shows. The memory is of a type and size that the buffer asks for.
    unsafe {
        let buffer = raw.create_buffer(&wish, None).map_err(failed)?;
        let (memory, _device) = (vk::DeviceMemory::null(), device.clone());
        let mut made = Allocation { raw: raw.clone(), buffer, memory, _device };
        let wants = raw.get_buffer_memory_requirements(buffer);
        let offers = instance.get_physical_device_memory_properties(hal.raw_physical_device());
        let (index, _) = (0..)
            .zip(offers.memory_types_as_slice())
            .find(|(index, ty)| {
                wants.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(needed)
            })
            .ok_or("the adapter has no memory of the kind that can be shared")?;
        let mut exported = vk::ExportMemoryAllocateInfo::default().handle_types(handles);
        // Some drivers export only dedicated memory, and all allow it.
        let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().buffer(buffer);
        let wish =
            vk::MemoryAllocateInfo::default().allocation_size(wants.size).memory_type_index(index);
        let wish = wish.push_next(&mut exported).push_next(&mut dedicated);
        made.memory = raw.allocate_memory(&wish, None).map_err(failed)?;
        raw.bind_buffer_memory(buffer, made.memory, 0).map_err(failed)?;
        Ok((Arc::new(made), wants.size))
    }
}

/// The memory in the host's address space. It is coherent, so it needs no flushing.
struct Mapping {
    address: usize,
    bytes: usize,
    _allocation: Arc<Allocation>,
}

impl Mapping {
    fn bytes(&mut self) -> &mut [u8] {
        let start = std::ptr::with_exposed_provenance_mut(self.address);
        // SAFETY: it stays mapped and has been zeroed, and `Shared` keeps the device away meanwhile.
        unsafe { std::slice::from_raw_parts_mut(start, self.bytes) }
    }
}

impl Loan for Mapping {
    fn address(&self) -> u64 {
        self.address as u64
    }

    fn synchronize(&self) -> Called<()> {
        Ok(())
    }

    fn read(&mut self, at: usize, out: &mut [u8]) -> Called<()> {
        out.copy_from_slice(&self.bytes()[at..][..out.len()]);
        Ok(())
    }

    fn write(&mut self, at: usize, bytes: &[u8]) -> Called<()> {
        self.bytes()[at..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}
