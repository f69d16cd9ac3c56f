//! The sub-pixel offsets that let a temporal upscaler see new detail in each frame.

use glam::{Mat4, Vec3};

use crate::number::require;
use crate::{Result, Size};

/// Where the camera samples, from each pixel's centre, in render pixels with y down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraJitter {
    /// Across.
    pub x: f32,
    /// Down.
    pub y: f32,
}

/// Streamline's `jitterOffset`: how far the picture moved, which is the negative of [`CameraJitter`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JitterOffset {
    /// Across.
    pub x: f32,
    /// Down.
    pub y: f32,
}

impl CameraJitter {
    /// The offset of frame `index` in a cycle of `phases`: Halton (2, 3), less a half.
    pub fn halton(index: u64, phases: u32) -> Self {
        let index = index % u64::from(phases.max(1)) + 1;
        Self { x: radical_inverse(index, 2) - 0.5, y: radical_inverse(index, 3) - 0.5 }
    }

    /// The projection to render with, so that each pixel samples at this offset from its centre.
    ///
    /// `projection` may be of any kind, with clip y up. Give the upscaler the one without jitter.
    pub fn apply(self, projection: Mat4, render: Size) -> Mat4 {
        let (JitterOffset { x, y }, [width, height]) = (self.into(), render.to_f32());
        Mat4::from_translation(Vec3::new(2.0 * x / width, -2.0 * y / height, 0.0)) * projection
    }
}

impl JitterOffset {
    pub(crate) fn check(self) -> Result<()> {
        let Self { x, y } = self;
        let within = x.abs() <= 0.5 && y.abs() <= 0.5;
        require(within, "jitter offset", format_args!("({x}, {y})"), "one within ±0.5 render pixels")
    }
}

impl From<CameraJitter> for JitterOffset {
    fn from(camera: CameraJitter) -> Self {
        Self { x: -camera.x, y: -camera.y }
    }
}

impl From<JitterOffset> for CameraJitter {
    fn from(offset: JitterOffset) -> Self {
        Self { x: -offset.x, y: -offset.y }
    }
}

/// The length of the jitter cycle: eight samples for each output pixel that a render pixel covers.
pub fn jitter_phases(render: Size, output: Size) -> u32 {
    (8 * u64::from(output.width()).pow(2)).div_ceil(u64::from(render.width()).pow(2)) as u32
}

fn radical_inverse(mut index: u64, base: u64) -> f32 {
    let (mut digits, mut scale) = (0, 1);
    while index > 0 {
        (digits, scale, index) = (digits * base + index % base, scale * base, index / base);
    }
    (digits as f64 / scale as f64) as f32
}
