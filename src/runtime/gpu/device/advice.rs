//! Says why a machine's GPU is not there to be used, and what to do about it.

use super::adapter::AdapterKind;
use super::{Adapter, find, native, visible};
use std::path::Path;

/// Advice if there is no adapter to use, or if an NVIDIA card is out of reach.
pub(crate) fn advice() -> Option<String> {
    let default = match find::default_adapter() {
        Ok(default) => default,
        Err(error) => return Some(error.to_string()),
    };
    if default.is_some_and(|adapter| adapter.kind != AdapterKind::Software) {
        return None;
    }
    if let (None, Some(apis)) = (default, find::narrowing()) {
        return Some(format!(
            "WGPU_BACKEND={apis} hides the other graphics APIs, and this machine has no adapter \
             for that one: unset it, or name another."
        ));
    }
    if !find::cards().is_empty() {
        return native::nvrtc::check_present().err().map(|error| format!("{error}."));
    }
    if find::adapters().iter().any(Adapter::is_nvidia) {
        let (name, value) = (visible::VARIABLE, std::env::var(visible::VARIABLE).ok()?);
        return Some(format!(
            "{name}={value} hides every NVIDIA card: change it, or name an adapter."
        ));
    }
    let has_card = ["/dev/nvidiactl", "/proc/driver/nvidia/gpus"].map(Path::new).map(Path::exists);
    if has_card.contains(&true) && find::allowed_apis().ok()?.contains(wgpu::Backends::VULKAN) {
        let capabilities = std::env::var("NVIDIA_DRIVER_CAPABILITIES").ok();
        return Some(for_nvidia(capabilities.as_deref(), |name| native::can_load(name)));
    }
    default.is_none().then(|| Adapter::HOW_TO_GET_ONE.into())
}

fn for_nvidia(capabilities: Option<&str>, can_load: impl Fn(&str) -> bool) -> String {
    let has_graphics =
        |list: &str| list.split(',').any(|name| matches!(name.trim(), "graphics" | "all"));
    let has_xext = can_load("libXext.so.6");
    let needs = [
        (
            // NVIDIA's library itself does not load without libXext.
            capabilities.is_none_or(has_graphics) && (!has_xext || can_load("libGLX_nvidia.so.0")),
            "NVIDIA's Vulkan driver (start the container with \
             NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics)",
        ),
        (can_load("libvulkan.so.1"), "the Vulkan loader (apt install libvulkan1)"),
        (has_xext, "libXext (apt install libxext6)"),
    ];
    let missing = Vec::from_iter(needs.iter().filter(|(has, _)| !has).map(|&(_, what)| what));
    let cause = match missing.join(", and ") {
        list if list.is_empty() => "Check that nvidia_icd.json is in /etc/vulkan/icd.d or \
            /usr/share/vulkan/icd.d, that VK_DRIVER_FILES does not hide it, and that the card is \
            not in MIG mode, which has no Vulkan"
            .into(),
        list => format!("This system lacks {list}"),
    };
    format!(
        "There is an NVIDIA card, but neither CUDA nor Vulkan offers it. {cause}. Installing Mesa would \
         give only a software adapter."
    )
}

#[cfg(test)]
mod tests {
    use super::for_nvidia;

    #[test]
    fn the_advice_for_a_container_names_what_it_lacks_and_nothing_else() {
        let fixes = ["CAPABILITIES=", "libvulkan1", "libxext6", "MIG"];
        for (capabilities, missing, expected) in [
            (Some("compute,utility"), "", "CAPABILITIES="),
            (Some("compute"), "libvulkan.so.1 libXext.so.6", "CAPABILITIES= libvulkan1 libxext6"),
            (None, "libGLX_nvidia.so.0", "CAPABILITIES="),
            (Some("all"), "libvulkan.so.1", "libvulkan1"),
            (Some("compute, graphics"), "libXext.so.6 libGLX_nvidia.so.0", "libxext6"),
            (Some("all"), "", "MIG"),
        ] {
            let advice = for_nvidia(capabilities, |library| !missing.contains(library));
            let named = Vec::from_iter(fixes.into_iter().filter(|fix| advice.contains(fix)));
            assert_eq!(named.join(" "), expected, "{advice}");
            assert!(!advice.contains("mesa-vulkan-drivers"));
        }
    }
}
