//! How a renderer stores depth and motion.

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
