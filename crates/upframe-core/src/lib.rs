//! The contract between a renderer and an upscaler, after NVIDIA Streamline's. No device, no files.
//!
//! A [`Plan`] says how to render for an output size. The renderer fills a [`Frame`] with [`View`]s of its buffers or
//! with textures, and each upscaler checks it against its [`Needs`]. What only DLSS reads is in [`streamline`].

mod buffer;
mod camera;
mod convention;
mod error;
mod feature;
mod frame;
mod image;
mod jitter;
mod needs;
mod number;
mod plan;
mod size;
mod specular;
pub mod streamline;
mod view;

pub use buffer::BufferKind;
pub use camera::Camera;
pub use convention::{DepthEncoding, MotionConvention, MotionCoverage, MotionUnit};
pub use error::{Error, Result};
pub use feature::Feature;
pub use frame::{Frame, FrameSettings};
pub use image::{Describe, Encoding, Image, ImageInfo, Sample, SampleType};
pub use jitter::{CameraJitter, JitterOffset, jitter_phases};
pub use needs::Needs;
pub use plan::{Mode, Plan, mip_bias};
pub use size::{Rect, Size};
pub use specular::specular_albedo;
pub use view::{Layout, View, ViewMut};
pub use {glam, half::f16};

#[cfg(doctest)]
#[doc = include_str!("../docs/conventions.md")]
struct ConventionsPage;
