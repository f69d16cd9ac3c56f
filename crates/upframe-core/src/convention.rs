//! How a renderer stores depth and motion.

use glam::Vec2;

use crate::{BufferKind, Error, Result, Size};

/// The values that depth takes from the near plane to the far one, which may be at infinity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthEncoding {
    /// 0 to 1.
    #[default]
    Standard,
    /// 1 to 0.
    Reversed,
    /// −1 to 1.
    MinusOneToOne,
}

impl DepthEncoding {
    /// The values at the near and the far plane.
    pub const fn ends(self) -> [f32; 2] {
        match self {
            Self::Standard => [0.0, 1.0],
            Self::Reversed => [1.0, 0.0],
            Self::MinusOneToOne => [-1.0, 1.0],
        }
    }
}

/// The unit of a motion vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MotionUnit {
    /// Pixels of the motion buffer.
    #[default]
    Pixels,
    /// Fractions of the frame; Streamline calls these normalised.
    Uv,
    /// Clip units: the frame is 2 wide and 2 high.
    Clip,
}

/// Which movement the motion buffer holds. The rest comes from depth and the two frames' cameras.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MotionCoverage {
    /// The camera's and the objects', at every pixel.
    #[default]
    Everything,
    /// The camera's and the objects', but nothing where the sky shows.
    WithoutSky,
    /// The objects' alone.
    WithoutCamera,
}

impl MotionCoverage {
    /// What the vectors leave out, for messages.
    pub(crate) fn lacking(self) -> Option<&'static str> {
        match self {
            Self::Everything => None,
            Self::WithoutSky => Some("the sky's motion"),
            Self::WithoutCamera => Some("the camera's motion"),
        }
    }

    /// DLSS is given the vectors as they are, so they must be complete.
    pub(crate) fn check_for_dlss(self) -> Result<()> {
        let Some(lacking) = self.lacking() else { return Ok(()) };
        Err(Error::invalid(BufferKind::Motion, format!("vectors without {lacking}"), "all of the motion for DLSS"))
    }
}

/// How to read a motion buffer. The default is Streamline's: the last position less this one, in render pixels,
/// y down, with the camera's motion and without jitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MotionConvention {
    /// The unit.
    pub unit: MotionUnit,
    /// The vectors' y points up.
    pub y_up: bool,
    /// The vectors are this position less the last.
    pub forwards: bool,
    /// Both positions were projected with their frame's jitter.
    pub jittered: bool,
    /// The buffer has the output's size.
    pub at_output_size: bool,
    /// Which movement it holds.
    pub coverage: MotionCoverage,
}

impl MotionConvention {
    /// A velocity buffer: this frame's normalised device position less the last, y up.
    pub const CLIP_VELOCITY: Self = Self {
        unit: MotionUnit::Clip,
        y_up: true,
        forwards: true,
        jittered: false,
        at_output_size: false,
        coverage: MotionCoverage::Everything,
    };

    /// The factors that turn a vector in a buffer of size `buffer` into Streamline's: the last position less this one,
    /// in that buffer's pixels, y down. Any jitter stays in it.
    ///
    /// ```
    /// use upframe_core::{MotionConvention, Size, glam::vec2};
    ///
    /// // It moved a quarter of the frame to the right and up, so it was to the left and below.
    /// let motion = vec2(0.5, 0.5) * MotionConvention::CLIP_VELOCITY.to_pixels(Size::fixed(400, 200));
    /// assert_eq!(motion, vec2(-100.0, 50.0));
    /// ```
    pub fn to_pixels(&self, buffer: Size) -> Vec2 {
        let unit = match self.unit {
            MotionUnit::Pixels => Vec2::ONE,
            MotionUnit::Uv => Vec2::from(buffer.to_f32()),
            MotionUnit::Clip => Vec2::from(buffer.to_f32()) / 2.0,
        };
        let sign = |negative| if negative { -1.0 } else { 1.0 };
        unit * Vec2::new(sign(self.forwards), sign(self.forwards != self.y_up))
    }
}
