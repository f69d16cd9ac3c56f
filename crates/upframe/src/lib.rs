//! Turns a renderer's small, noisy frames into finished pictures.

#![expect(clippy::needless_range_loop, reason = "iterator adapters may fail to inline into kernels")]

pub mod colour;
pub mod diagnose;
mod exposure;
mod geometry;
mod network;
mod pixel;
pub mod rewind;
mod sharpen;
mod shot;
mod spatial;
mod temporal;
mod upscaler;

#[doc(hidden)]
pub use network::Layer;
pub use spatial::Spatial;
pub use temporal::Temporal;
pub use upframe_core::*;
#[cfg(feature = "wgpu")]
pub use upframe_kernel::gpu::{self, Gpu};
pub use upframe_kernel::{AnyDevice, Cpu, Device, DeviceChoice, InstructionSet, Pending, convert};
pub use upscaler::Upscaler;
