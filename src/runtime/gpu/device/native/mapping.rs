//! Allocates a buffer through Vulkan, so that the host can see its memory too.

use super::Called;
use crate::runtime::gpu::device::driver::{Buffer, Exposed};
use crate::runtime::gpu::device::graphics::FreedInTurn;
use ash::vk;
use std::sync::Arc;
use wgpu::hal::{api::Vulkan, vulkan};

/// It is freed when both wgpu and the tensors have let go, so it outlives even a lost device.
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
pub fn map(device: &wgpu::Device, bytes: usize) -> Called<Exposed> {
    // SAFETY: nothing of wgpu's is destroyed through this handle.
    let hal = unsafe { device.as_hal::<Vulkan>() }.ok_or("only Vulkan shares its memory")?;
    let (allocation, size) = allocate(device, &hal, bytes)?;
    // SAFETY: the memory is visible to the host, and is mapped once. It is coherent, so it needs no
    // flushing.
    let mapped =
        unsafe { allocation.raw.map_memory(allocation.memory, 0, size, Default::default()) };
    let (address, owner) = (mapped.map_err(failed)?.expose_provenance() as u64, allocation.clone());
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
    Ok(Exposed { buffer: Buffer::Wgpu(FreedInTurn::new(buffer, false)), address, owner })
}

/// A buffer with memory of its own, and the size of that memory.
fn allocate(
    device: &wgpu::Device,
    hal: &vulkan::Device,
    bytes: usize,
) -> Called<(Arc<Allocation>, u64)> {
    use {vk::BufferUsageFlags as Usage, vk::MemoryPropertyFlags as Memory};
    let (raw, instance) = (hal.raw_device(), hal.shared_instance().raw_instance());
    let needed = Memory::HOST_VISIBLE | Memory::HOST_COHERENT | Memory::HOST_CACHED;
    let usage = Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let wish = vk::BufferCreateInfo::default().size(bytes as u64).usage(usage);
    // SAFETY: every handle is this device's. The memory is of a type and size that the buffer asks for.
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
        let wish =
            vk::MemoryAllocateInfo::default().allocation_size(wants.size).memory_type_index(index);
        made.memory = raw.allocate_memory(&wish, None).map_err(failed)?;
        raw.bind_buffer_memory(buffer, made.memory, 0).map_err(failed)?;
        Ok((Arc::new(made), wants.size))
    }
}
