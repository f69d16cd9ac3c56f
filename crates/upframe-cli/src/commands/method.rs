//! The upscalers, chosen at run time.

use anyhow::Result;
use clap::ValueEnum;
use upframe::{AnyDevice, Denoiser, Needs, Spatial, Temporal, Upscaler};
use upframe_io::Purpose;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Method {
    Temporal,
    Spatial,
    #[value(skip)]
    Denoise,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Temporal => "temporal",
            Self::Spatial => "spatial",
            Self::Denoise => "denoise",
        }
    }

    pub fn needs(self) -> &'static Needs {
        match self {
            Self::Temporal => &Needs::TEMPORAL,
            Self::Spatial => &Needs::SPATIAL,
            Self::Denoise => &Needs::DENOISE,
        }
    }

    pub fn purpose(self) -> Purpose {
        match self {
            Self::Temporal => Purpose::Upscale,
            Self::Spatial => Purpose::Colour,
            Self::Denoise => Purpose::Denoise,
        }
    }

    pub fn on(self, device: AnyDevice, sharpness: f32) -> Result<Box<dyn Upscaler<AnyDevice> + Send>> {
        Ok(match self {
            Self::Temporal => Box::new(Temporal::on(device).sharpness(sharpness)?),
            Self::Spatial => Box::new(Spatial::on(device).sharpness(sharpness)?),
            Self::Denoise => Box::new(Denoiser::on(device).sharpness(sharpness)?),
        })
    }
}
