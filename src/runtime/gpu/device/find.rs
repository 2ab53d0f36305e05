//! Finds adapters, and picks one.

use super::adapter::{Adapter, AdapterKind, kind};
use super::advice::advice;
use super::{cuda, native, visible};
use crate::runtime::{Error, Result};
use std::sync::OnceLock;
use wgpu::Backends;

pub(super) enum Handle {
    Wgpu(wgpu::Adapter),
    /// The number of a device.
    Cuda(u32),
}

pub(super) type Found = (Adapter, Handle);

/// The process that first loaded a driver.
static LOADER: OnceLock<u32> = OnceLock::new();

/// The adapters of this machine: those of the graphics APIs, fastest kind first, and then CUDA's.
/// wgpu's `WGPU_BACKEND` variable narrows the first.
///
/// Those of OpenGL are listed only if there are no others. The name `gl` picks one regardless.
pub fn adapters() -> Vec<Adapter> {
    listed().map(|(adapter, _)| adapter.clone()).collect()
}

/// Each driver is loaded only once it is reached. That matters for Mesa's OpenGL, which makes its
/// LLVM's symbols global: a library that later brings its own LLVM, as PyTorch does, then crashes.
fn listed() -> impl Iterator<Item = &'static Found> {
    [primary, cards, last_resort].into_iter().flat_map(|some| some())
}

fn last_resort() -> &'static [Found] {
    if primary().is_empty() && usable_cards().is_empty() { opengl() } else { &[] }
}

fn primary() -> &'static [Found] {
    static FOUND: OnceLock<Vec<Found>> = OnceLock::new();
    FOUND.get_or_init(|| find(&[Backends::VULKAN, Backends::METAL, Backends::DX12], 0))
}

/// CUDA's devices. Its driver has left out those that `CUDA_VISIBLE_DEVICES` hides.
pub(super) fn cards() -> &'static [Found] {
    static FOUND: OnceLock<Vec<Found>> = OnceLock::new();
    FOUND.get_or_init(|| {
        LOADER.get_or_init(std::process::id);
        let adapters = cuda::adapters(primary().len()).into_iter();
        adapters.zip((0..).map(Handle::Cuda)).collect()
    })
}

/// The same, if one of them can be the default.
fn usable_cards() -> &'static [Found] {
    let is_usable =
        narrowing().is_none() && !cards().is_empty() && native::nvrtc::check_present().is_ok();
    if is_usable { cards() } else { &[] }
}

/// The value of `WGPU_BACKEND`, if it leaves out Vulkan, so that no driver for that would help.
pub(super) fn narrowing() -> Option<String> {
    let is_narrowed = allowed_apis().is_ok_and(|apis| !apis.contains(Backends::VULKAN));
    std::env::var("WGPU_BACKEND").ok().filter(|_| is_narrowed)
}

fn opengl() -> &'static [Found] {
    static FOUND: OnceLock<Vec<Found>> = OnceLock::new();
    FOUND.get_or_init(|| find(&[Backends::GL], primary().len() + cards().len()))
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
    let described = |(index, adapter)| (Adapter::describe(index, &adapter), Handle::Wgpu(adapter));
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
    Ok(!is_forked() && fastest().is_some_and(is_hardware))
}

/// The adapter that is used when none is named, if there is one.
pub(crate) fn default_adapter() -> Result<Option<&'static Adapter>> {
    allowed_apis()?;
    Ok(default().map(|(adapter, _)| adapter))
}

fn default() -> Option<&'static Found> {
    fastest().or_else(|| first_visible(last_resort()))
}

/// CUDA stands in for a card that no graphics API offers.
fn fastest() -> Option<&'static Found> {
    let first = first_visible(primary());
    let card = first.filter(|(adapter, _)| adapter.kind == AdapterKind::Discrete);
    card.or_else(|| usable_cards().first()).or(first)
}

fn first_visible(found: &[Found]) -> Option<&Found> {
    let cards = found.iter().map(|(adapter, _)| adapter);
    let variable = std::env::var_os(visible::VARIABLE);
    let variable = variable.as_deref().map(std::ffi::OsStr::to_string_lossy);
    visible::first(&Vec::from_iter(cards), variable.as_deref()).map(|index| &found[index])
}

impl Adapter {
    /// The adapter that is CUDA's device of this number, if kernels can be compiled for it.
    pub fn for_cuda(number: u32) -> Result<Self> {
        let Some((adapter, _)) = cards().get(number as usize) else {
            let why =
                native::cuda::count().map_or_else(|why| why, |count| format!("it has {count}"));
            return Err(Error::Adapter(format!("CUDA has no device {number}: {why}")));
        };
        native::nvrtc::check_present().map(|()| adapter.clone())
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
    if wish.is_empty() || listed().next().is_none() {
        return default()
            .ok_or_else(|| Error::Adapter(format!("no GPU adapter was found. {}", advice())));
    }
    let answers = |(adapter, handle): &&Found| match handle {
        Handle::Cuda(number) if wish == format!("cuda:{number}") => true,
        Handle::Cuda(_) | Handle::Wgpu(_) => adapter.answers_to(&wish),
    };
    listed().find(answers).ok_or_else(|| {
        let list = listed().map(|(adapter, _)| format!("\n  {}: {adapter}", adapter.index));
        let message = format!(
            "no adapter matches `{wish}`. Give the index, or a part of the name, of one of \
             these:{}\n{}",
            list.collect::<String>(),
            advice()
        );
        Error::Adapter(message.trim_end().into())
    })
}
