//! What Vulkan knows of a card.

use super::{BUDGET_PERCENT, hexadecimal};
use ash::vk;
use wgpu::hal::{api::Vulkan, vulkan};

/// Shows the adapter to `ask`, if it is Vulkan's and has the queries of version 1.1.
fn query<T>(
    adapter: &wgpu::Adapter,
    ask: impl FnOnce(&vulkan::Adapter, &ash::Instance) -> Option<T>,
) -> Option<T> {
    // SAFETY: the handle is only read, and is not kept.
    let adapter = unsafe { adapter.as_hal::<Vulkan>() }?;
    let instance = adapter.shared_instance();
    let version = adapter.physical_device_capabilities().properties().api_version;
    (version.min(instance.instance_api_version()) >= vk::API_VERSION_1_1)
        .then(|| ask(&adapter, instance.raw_instance()))?
}

pub fn uuid(adapter: &wgpu::Adapter) -> Option<String> {
    query(adapter, |adapter, instance| {
        let mut id = vk::PhysicalDeviceIDProperties::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut id);
        // SAFETY: the device is the instance's, and both structs are part of Vulkan 1.1.
        unsafe {
            instance.get_physical_device_properties2(adapter.raw_physical_device(), &mut all)
        };
        Some(hexadecimal(id.device_uuid))
    })
}

/// What is left of the budget of the card's own memory, if the driver keeps one.
pub fn free_bytes(adapter: &wgpu::Adapter) -> Option<u64> {
    query(adapter, |adapter, instance| {
        let capabilities = adapter.physical_device_capabilities();
        capabilities.supports_extension(ash::ext::memory_budget::NAME).then_some(())?;
        let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
        let mut all = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
        // SAFETY: the device is the instance's, and has the extension.
        unsafe {
            instance.get_physical_device_memory_properties2(adapter.raw_physical_device(), &mut all)
        };
        // wgpu's allocator takes the first such type.
        let mut types = all.memory_properties.memory_types_as_slice().iter();
        let own =
            types.find(|ty| ty.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL));
        let heap = own?.heap_index as usize;
        let allowed = budget.heap_budget[heap] / 100 * u64::from(BUDGET_PERCENT);
        Some(allowed.saturating_sub(budget.heap_usage[heap]))
    })
}
