//! NVIDIA DLSS on wgpu, through Streamline, and [`best`], which picks DLSS or else Upframe's own upscaler.
//!
//! Streamline is Windows only, and is loaded at run time from a folder that you supply. This binding has run against a
//! test double on Vulkan. **It has not yet run on NVIDIA hardware**, and its Windows-only parts are only type-checked.
//!
//! ```no_run
//! use upframe::{Feature, Gpu, Mode, Size};
//! use upframe_streamline::{Config, Streamline, best};
//!
//! # fn your_own_device() -> wgpu::Device { unreachable!() }
//! // Streamline must start before any other graphics call, so it makes the device.
//! let streamline = Streamline::open(&Config::new("streamline"), |_adapter| wgpu::DeviceDescriptor::default());
//! let device = streamline.as_ref().map_or_else(|_| your_own_device(), |opened| opened.device().clone());
//!
//! let choice = best(&streamline, &Gpu::new(&device), Feature::SuperResolution, Mode::Quality, Size::new(3840, 2160)?)?;
//! println!("{choice}; render at {}", choice.plan.render);
//! # Ok::<(), upframe::Error>(())
//! ```

#![cfg_attr(
    not(any(windows, target_os = "linux")),
    allow(dead_code, unused_variables, reason = "no graphics API here can reach Streamline")
)]

mod abi;
mod choice;
mod config;
mod dlss;
mod library;
mod log;
mod probe;
mod route;
mod runtime;
mod session;
#[cfg(windows)]
mod signature;
mod status;
mod tags;

pub use choice::{Choice, PassedOver, best};
pub use config::{Api, Config};
pub use dlss::{Dlss, DlssFeature};
pub use probe::state;
#[cfg(feature = "self-test")]
pub use probe::{Report, self_test};
pub use runtime::Streamline;

#[cfg(doctest)]
#[doc = concat!(include_str!("../docs/gpu.md"), include_str!("../docs/dlss.md"))]
struct Pages;
