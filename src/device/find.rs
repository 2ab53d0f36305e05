//! Finds adapters, and picks one.

use super::adapter::{Adapter, AdapterKind, kind};
use super::advice::{advice, for_this_card};
use super::{native, visible};
use crate::error::{Error, Result};
use std::sync::OnceLock;
use wgpu::Backends;

pub(super) type Found = (Adapter, wgpu::Adapter);

/// The process that first loaded a driver.
static LOADER: OnceLock<u32> = OnceLock::new();

/// The adapters of this machine, fastest kind first. wgpu's `WGPU_BACKEND` variable narrows them.
///
/// Those of OpenGL are listed only if there are no others. The name `gl` picks one regardless.
pub fn adapters() -> Vec<Adapter> {
    listed().iter().map(|(adapter, _)| adapter.clone()).collect()
}

/// Mesa's OpenGL driver makes its LLVM's symbols global, and a library that later brings its own
/// LLVM, as PyTorch does, then crashes. So OpenGL is loaded only on demand.
fn listed() -> &'static [Found] {
    if primary().is_empty() { opengl() } else { primary() }
}

pub(super) fn primary() -> &'static [Found] {
    static FOUND: OnceLock<Vec<Found>> = OnceLock::new();
    FOUND.get_or_init(|| find(&[Backends::VULKAN, Backends::METAL, Backends::DX12], 0))
}

fn opengl() -> &'static [Found] {
    static FOUND: OnceLock<Vec<Found>> = OnceLock::new();
    FOUND.get_or_init(|| find(&[Backends::GL], primary().len()))
}

/// The graphics APIs that `WGPU_BACKEND` allows. wgpu itself takes a typing error to mean none.
pub(super) fn allowed_apis() -> Result<Backends> {
    let variable = std::env::var_os("WGPU_BACKEND").unwrap_or_default();
    let variable = variable.to_string_lossy();
    let mut names = variable.split(',').map(str::trim).filter(|name| !name.is_empty()).peekable();
    if names.peek().is_none() {
        return Ok(Backends::all());
    }
    let api = |name| match Backends::from_comma_list(name) {
        api if api.is_empty() => Err(Error::Adapter(format!(
            "WGPU_BACKEND names `{name}`, which is no graphics API: use vulkan, metal, dx12 or \
             gl, or unset it"
        ))),
        api => Ok(api),
    };
    names.map(api).collect()
}

fn find(apis: &[Backends], first_index: usize) -> Vec<Found> {
    let allowed = allowed_apis().unwrap_or(Backends::empty());
    let apis = apis.iter().filter(|&&api| allowed.contains(api));
    let mut adapters: Vec<_> = apis.flat_map(|&api| enumerate(api)).collect();
    adapters.retain(|adapter| {
        let flags = adapter.get_downlevel_capabilities().flags;
        flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    adapters.sort_by_key(|adapter| kind(adapter.get_info().device_type) as u8);
    let described = |(index, adapter)| (Adapter::describe(index, &adapter), adapter);
    (first_index..).zip(adapters).map(described).collect()
}

fn enumerate(api: Backends) -> Vec<wgpu::Adapter> {
    LOADER.get_or_init(std::process::id);
    let mut descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    }
    .with_env();
    descriptor.backends = api;
    // Fail to allocate instead of paging. On Vulkan wgpu would hold uploads to the budget of the
    // card's small host-visible heap, so there `Device::storage` keeps the budget itself.
    descriptor.memory_budget_thresholds.for_resource_creation =
        (api == Backends::DX12).then_some(native::BUDGET_PERCENT);
    pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(api))
}

/// Whether this process is a fork of one that had loaded the drivers, whose threads it lacks.
pub(crate) fn is_forked() -> bool {
    LOADER.get().is_some_and(|&loader| loader != std::process::id())
}

/// Whether the default adapter is a real GPU. This never loads OpenGL.
pub(crate) fn hardware_is_available() -> Result<bool> {
    allowed_apis()?;
    let is_hardware = |(adapter, _): &Found| adapter.kind != AdapterKind::Software;
    Ok(!is_forked() && first_visible(primary()).is_some_and(is_hardware))
}

/// The adapter that is used when none is named, if there is one.
pub(crate) fn default_adapter() -> Result<Option<&'static Adapter>> {
    allowed_apis()?;
    Ok(first_visible(listed()).map(|(adapter, _)| adapter))
}

fn first_visible(found: &[Found]) -> Option<&Found> {
    let cards = found.iter().map(|(adapter, _)| adapter);
    let variable = std::env::var_os(visible::VARIABLE);
    let variable = variable.as_deref().map(std::ffi::OsStr::to_string_lossy);
    visible::first(&Vec::from_iter(cards), variable.as_deref()).map(|index| &found[index])
}

impl Adapter {
    /// The adapter that is CUDA's device of this number. This loads CUDA's driver.
    pub fn for_cuda(number: u32) -> Result<Self> {
        let uuid = native::cuda::uuid(number).map_err(Error::Adapter)?;
        let found = primary().iter().find(|(adapter, _)| adapter.uuid == uuid);
        found.map(|(adapter, _)| adapter.clone()).ok_or_else(|| {
            let advice = allowed_apis().map_or_else(|error| error.to_string(), |_| for_this_card());
            Error::Adapter(format!("Vulkan does not offer CUDA's device {number}. {advice}"))
        })
    }
}

/// The first adapter that answers to `wish`, or with no wish, the default one.
pub(super) fn pick(wish: Option<&str>) -> Result<&'static Found> {
    allowed_apis()?;
    let wish = wish.unwrap_or("").trim().to_lowercase();
    if let Some(found) = matches!(&*wish, "gl" | "opengl").then(opengl).and_then(<[_]>::first) {
        return Ok(found);
    }
    let advice = || advice().unwrap_or_default();
    if wish.is_empty() || listed().is_empty() {
        return first_visible(listed())
            .ok_or_else(|| Error::Adapter(format!("no GPU adapter was found. {}", advice())));
    }
    listed().iter().find(|(adapter, _)| adapter.answers_to(&wish)).ok_or_else(|| {
        let list = listed().iter().map(|(adapter, _)| format!("\n  {}: {adapter}", adapter.index));
        let message = format!(
            "no adapter matches `{wish}`. Give the index, or a part of the name, of one of \
             these:{}\n{}",
            list.collect::<String>(),
            advice()
        );
        Error::Adapter(message.trim_end().into())
    })
}
