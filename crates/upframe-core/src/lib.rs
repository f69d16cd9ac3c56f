//! The contract between a renderer and an upscaler, after NVIDIA Streamline's. No device, no files.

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
mod size;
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
pub use size::{Rect, Size};
pub use view::{Layout, View, ViewMut};
pub use {glam, half::f16};
