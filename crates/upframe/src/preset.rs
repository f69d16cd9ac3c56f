//! The choice between picture and time.

use std::fmt;
use std::str::FromStr;

use upframe_core::Error;

/// How much work [`Temporal`](crate::Temporal) does, and [`Denoiser`](crate::Denoiser) after it has denoised. Both presets
/// take the same frames and keep the same history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Preset {
    /// The best picture.
    #[default]
    Quality,
    /// Upscales in about 0.6 of the time, for a softer picture in motion, and fainter wires.
    Fast,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 2] = [Self::Quality, Self::Fast];

    /// The name that it is parsed from.
    pub fn name(self) -> &'static str {
        match self {
            Self::Quality => "quality",
            Self::Fast => "fast",
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = Self::ALL.into_iter().find(|preset| preset.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| Error::invalid("preset", format!("{text:?}"), "quality or fast"))
    }
}
