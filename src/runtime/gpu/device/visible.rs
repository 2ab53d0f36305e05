//! A job on a shared machine must keep to its own card, and Vulkan does not see to that.

use super::Adapter;

pub(super) const VARIABLE: &str = "CUDA_VISIBLE_DEVICES";

/// The index of the first adapter that is not NVIDIA's, or is the card that `visible` lists first.
///
/// A card is listed by its number in the order of PCI addresses, which is that of `nvidia-smi`, or
/// by the start of its UUID.
pub(super) fn first(adapters: &[&Adapter], visible: Option<&str>) -> Option<usize> {
    let Some(visible) = visible else { return (!adapters.is_empty()).then_some(0) };
    let entry = visible.split(',').next().unwrap_or(visible).trim().to_lowercase();
    let address = |card: &Adapter| (card.pci_address.clone(), card.index);
    adapters.iter().position(|adapter| match entry.strip_prefix("gpu-") {
        _ if !adapter.is_nvidia() => true,
        Some(start) => adapter.uuid.starts_with(&start.replace('-', "")),
        None => {
            // Windows offers each card through two APIs.
            let before = adapters.iter().filter(|other| {
                other.is_nvidia() && other.api == adapter.api && address(other) < address(adapter)
            });
            entry.parse() == Ok(before.count())
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::gpu::device::AdapterKind;

    fn adapter(index: usize, vendor_id: u32, api: &str, pci_address: &str) -> Adapter {
        Adapter {
            index,
            name: String::new(),
            kind: AdapterKind::Discrete,
            api: api.into(),
            driver: String::new(),
            vendor_id,
            device_id: 0,
            pci_address: pci_address.into(),
            uuid: ["ab", "0c", "", ""][index].repeat(16),
            max_buffer_bytes: 0,
            max_workgroups: 0,
        }
    }

    #[test]
    fn the_first_card_listed_is_picked_by_number_or_uuid_and_the_others_are_hidden() {
        let adapters = [
            adapter(0, 0x10de, "vulkan", "0000:81:00.0"),
            adapter(1, 0x10de, "vulkan", "0000:41:00.0"),
            adapter(2, 0x10de, "dx12", "0000:41:00.0"),
            adapter(3, 0x10005, "vulkan", ""),
        ];
        let adapters = adapters.each_ref();
        assert_eq!(first(&adapters, None), Some(0));
        for (visible, expected) in [
            ("0", 1),
            ("1", 0),
            (" 1, 0", 0),
            ("GPU-0c0c0c0c-0C", 1),
            ("GPU-abababab-abab-abab-abab-abababababab,0", 0),
            ("", 3),
            ("-1", 3),
            ("2", 3),
            ("MIG-abababab", 3),
        ] {
            assert_eq!(first(&adapters, Some(visible)), Some(expected), "{visible}");
        }
        assert_eq!(first(&adapters[..3], Some("")), None);
    }

    #[test]
    fn cards_with_no_address_are_numbered_as_they_are_listed() {
        let cards = [0, 1].map(|index| adapter(index, 0x10de, "vulkan", ""));
        assert_eq!(first(&cards.each_ref(), Some("1")), Some(1));
    }
}
