//! The way from wgpu's objects to a graphics API's own, which Streamline takes.

#![expect(unsafe_code, reason = "the FFI layer")]

#[cfg(windows)]
mod d3d12;
#[cfg(any(windows, target_os = "linux"))]
mod vulkan;

use std::ffi::c_void;

use upframe::{Error, Result};

use crate::session::{Requirements, Session};
use crate::tags::Tag;
use crate::{Api, Config, abi};

/// A device that meets Streamline's requirements.
pub struct Opened {
    pub route: Box<dyn Route>,
    pub queue: wgpu::Queue,
    pub device: wgpu::Device,
    pub adapter: wgpu::Adapter,
    pub instance: wgpu::Instance,
}

/// Records DLSS's commands into the open native command buffer that it is given.
pub type Record<'a> = &'a mut dyn FnMut(*mut c_void) -> Result<()>;
/// What must live until the GPU has run those commands.
pub type Keep = Box<dyn Send>;
/// Whether each feature can work on the device.
pub type Usable = [Result<()>; 2];

pub trait Route: Send + Sync {
    /// Gives Streamline the device.
    fn attach(&self, session: &mut Session) -> Result<()>;

    /// The adapter's LUID, and its Vulkan handle or 0.
    fn adapter(&self) -> (Option<[u8; 8]>, u64);

    /// A texture as it is after wgpu has moved it to [`Tag::state`]; `None` if it is destroyed or of another API.
    fn resource(&self, tag: &Tag) -> Option<abi::Resource>;

    /// Makes `before`, and then what `record` records, follow the commands in `list`. On failure `list` is unchanged.
    fn run(
        &self,
        list: &mut Vec<wgpu::CommandBuffer>,
        before: Vec<wgpu::CommandBuffer>,
        record: Record<'_>,
        keep: Keep,
    ) -> Result<()>;
}

pub fn open<'a>(
    config: &Config,
    wanted: [Result<Requirements>; 2],
    describe: impl FnOnce(&wgpu::Adapter) -> wgpu::DeviceDescriptor<'a>,
) -> Result<(Opened, Usable)> {
    match config.api {
        #[cfg(any(windows, target_os = "linux"))]
        Api::Vulkan => vulkan::open(config, wanted, describe),
        #[cfg(windows)]
        Api::Direct3D12 => Ok((d3d12::open(config, describe)?, wanted.map(|wanted| wanted.map(drop)))),
        #[cfg(not(windows))]
        api => Err(Error::Device(format!("DLSS cannot use {api} on this system"))),
    }
}

/// Fails, with each feature's reason, unless one of them can work.
pub fn require_any<T>(features: &[Result<T>]) -> Result<()> {
    match features {
        [Err(first), Err(second)] if first == second => Err(first.clone()),
        [Err(first), Err(second)] => Err(Error::Device(format!("{first}\nray reconstruction: {second}"))),
        _ => Ok(()),
    }
}

/// The instance's adapters, NVIDIA's discrete ones first.
fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    const NVIDIA: u32 = 0x10de;
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_cached_key(|adapter| {
        let about = adapter.get_info();
        (about.vendor != NVIDIA, about.device_type != wgpu::DeviceType::DiscreteGpu)
    });
    adapters
}

fn cannot(what: &str, why: impl std::fmt::Display) -> Error {
    Error::Device(format!("cannot {what} for DLSS: {why}"))
}
