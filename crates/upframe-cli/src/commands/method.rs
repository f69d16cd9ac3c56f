//! The upscalers, chosen at run time.

use anyhow::Result;
use clap::ValueEnum;
use upframe::{AnyDevice, Needs, Spatial, Temporal, Upscaler};
use upframe_io::Purpose;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Method {
    Temporal,
    Spatial,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Temporal => "temporal",
            Self::Spatial => "spatial",
        }
    }

    pub fn needs(self) -> &'static Needs {
        match self {
            Self::Temporal => &Needs::TEMPORAL,
            Self::Spatial => &Needs::SPATIAL,
        }
    }

    pub fn purpose(self) -> Purpose {
        match self {
            Self::Temporal => Purpose::Upscale,
            Self::Spatial => Purpose::Colour,
        }
    }

    pub fn on(self, device: AnyDevice, sharpness: f32) -> Result<Box<dyn Upscaler<AnyDevice> + Send>> {
        Ok(match self {
            Self::Temporal => Box::new(Temporal::on(device).sharpness(sharpness)?),
            Self::Spatial => Box::new(Spatial::on(device).sharpness(sharpness)?),
        })
    }
}
