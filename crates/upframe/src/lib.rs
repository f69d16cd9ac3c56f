//! Turns a renderer's small, noisy frames into finished pictures, on any CPU or GPU.
//!
//! ```
//! use upframe::{Frame, Image, Mode, Plan, Size, Temporal, Upscaler};
//!
//! let (output, scene) = (Size::new(320, 180)?, upframe_scenes::Scene::showcase());
//! let plan = Plan::new(Mode::Performance, output)?;
//! let (mut upscaler, mut picture) = (Temporal::new(), Image::<f32>::new(output, 4)?);
//! for i in 0..8 {
//!     let gbuffer = scene.render(i, plan.render, plan.jitter(i.into())); // your renderer
//!     let frame = Frame::new(gbuffer.colour.view()).linear_depth(gbuffer.depth.view()).motion(gbuffer.motion.view());
//!     upscaler.upscale(&frame.jitter(plan.jitter(i.into())), picture.view_mut())?;
//! }
//! # use upframe_scenes::measure::{mse, psnr};
//! assert!(psnr(mse(&picture, &scene.truth(7, output, 16))?) > 24.0);
//! # Ok::<(), upframe::Error>(())
//! ```
//!
//! A [`View`] borrows your own memory: `f32`, `f16`, 8-bit or 16-bit, tight or strided.
//!
//! | To | Use | The frame needs |
//! |---|---|---|
//! | Enlarge or antialias an animation | [`Temporal`] | colour, depth, motion, jitter |
//! | Denoise a path tracer's frames, and enlarge them | [`Denoiser`] | colour, albedo, normals |
//! | Enlarge one picture | [`Spatial`] | colour |
//! | Run an image model on HDR frames | [`colour`] | colour |
//! | Find a wrong sign or unit | [`diagnose`] | a few consecutive frames |
//!
//! The feature `wgpu`, on by default, adds the GPU back end: give `Temporal::on(Gpu::new(&device))` textures in place of
//! views. Real DLSS is in the crate `upframe-streamline`, behind the same [`Upscaler`] trait.
//!
//! Upframe does not generate frames, and its temporal methods enlarge by at most three.

pub mod colour;
mod denoise;
pub mod diagnose;
mod exposure;
mod geometry;
mod network;
mod pixel;
mod preset;
mod recurrent;
pub mod rewind;
mod sharpen;
mod shot;
mod spatial;
mod temporal;
mod upscaler;

pub use denoise::{Denoiser, Denoising};
#[doc(hidden)]
pub use network::Layer;
pub use preset::Preset;
pub use recurrent::Recurrent;
pub use spatial::Spatial;
pub use temporal::{Accumulating, Temporal};
pub use upframe_core::*;
#[cfg(feature = "wgpu")]
pub use upframe_kernel::gpu::{self, Gpu};
pub use upframe_kernel::{AnyDevice, Cpu, Device, DeviceChoice, InstructionSet, Pending, convert};
pub use upscaler::Upscaler;
