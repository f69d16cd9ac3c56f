//! Quality modes, and what a renderer sets up for one: render size, jitter and mip bias.

use crate::number::{numbered, one_of, require};
use crate::{CameraJitter, Error, Result, Size, jitter_phases};

numbered! {
    /// How much smaller than the output a frame is rendered. The discriminant is Streamline's `DLSSMode`.
    pub enum Mode("mode") {
        /// No upscaling. It has no render size.
        Off = 0 => "off",
        /// Half of each side.
        Performance = 1 => "performance",
        /// 0.58 of each side.
        Balanced = 2 => "balanced",
        /// Two thirds of each side.
        Quality = 3 => "quality",
        /// A third of each side.
        UltraPerformance = 4 => "ultra-performance",
        /// Listed by Streamline, which gives it no render size.
        UltraQuality = 5 => "ultra-quality",
        /// Antialiasing at the output size.
        Dlaa = 6 => "dlaa",
    }
}

impl Mode {
    /// The modes that have a render size, from the largest to the smallest.
    pub const USABLE: [Self; 5] =
        [Self::Dlaa, Self::Quality, Self::Balanced, Self::Performance, Self::UltraPerformance];

    /// Whether the mode has a render size.
    pub fn is_usable(self) -> bool {
        Self::USABLE.contains(&self)
    }

    /// A render side over an output side. Refuses Off and Ultra Quality.
    pub fn render_scale(self) -> Result<f64> {
        let [[numerator, denominator], ..] = self.fractions()?;
        Ok(f64::from(numerator) / f64::from(denominator))
    }

    /// The best, the smallest and the largest render size, as fractions of the output.
    fn fractions(self) -> Result<[[u32; 2]; 3]> {
        Ok(match self {
            Self::Performance => [[1, 2], [1, 2], [1, 1]],
            Self::Balanced => [[58, 100], [1, 2], [1, 1]],
            Self::Quality => [[2, 3], [1, 2], [1, 1]],
            Self::UltraPerformance => [[1, 3]; 3],
            Self::Dlaa => [[1, 1], [99, 100], [1, 1]],
            Self::Off | Self::UltraQuality => return Err(Error::invalid("mode", self, one_of(Self::USABLE))),
        })
    }
}

/// How to render for one output size.
///
/// ```
/// use upframe_core::{Mode, Plan};
///
/// let plan = Plan::new(Mode::Performance, "3840x2160".parse()?)?;
/// assert_eq!(plan.render.to_string(), "1920x1080");
/// assert_eq!((plan.jitter_phases, plan.mip_bias), (32, -2.0));
/// # Ok::<(), upframe_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// The size of the result.
    pub output: Size,
    /// The size to render at.
    pub render: Size,
    /// The smallest size for dynamic resolution.
    pub min: Size,
    /// The largest size for dynamic resolution.
    pub max: Size,
    /// The length of the jitter cycle at `render`.
    pub jitter_phases: u32,
    /// What to add to the renderer's own mip bias at `render`.
    pub mip_bias: f32,
}

impl Plan {
    /// The sizes that DLSS gives for a mode, without a device. Refuses Off and Ultra Quality, as DLSS does.
    pub fn new(mode: Mode, output: Size) -> Result<Self> {
        let [render, min, max] = mode.fractions()?.map(|fraction| output.fraction(fraction));
        Self::from_sizes(output, render, min, max)
    }

    /// Refuses sizes unless `min` ≤ `render` ≤ `max` and `render` ≤ `output`, on both axes.
    pub fn from_sizes(output: Size, render: Size, min: Size, max: Size) -> Result<Self> {
        let (jitter_phases, mip_bias) = (jitter_phases(render, output), mip_bias(render, output));
        let plan = Self { output, render, min, max, jitter_phases, mip_bias };
        render.check_render_within(output)?;
        plan.check_render_size(render)?;
        Ok(plan)
    }

    /// Where frame number `index` samples.
    pub fn jitter(&self, index: u64) -> CameraJitter {
        CameraJitter::halton(index, self.jitter_phases)
    }

    /// Refuses a dynamic-resolution frame whose size is outside the range.
    pub fn check_render_size(&self, size: Size) -> Result<()> {
        let Self { min, max, .. } = *self;
        require(min.fits_in(size) && size.fits_in(max), "render size", size, format_args!("one from {min} to {max}"))
    }
}

/// What to add to the renderer's own mip bias, so that textures keep the output's detail.
pub fn mip_bias(render: Size, output: Size) -> f32 {
    (render.width() as f32 / output.width() as f32).log2() - 1.0
}
