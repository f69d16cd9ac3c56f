//! The networks that can be trained, and the product's own upscalers that hold them.

use std::sync::Arc;

use clap::ValueEnum;
use upframe::{Denoiser, Layer, Preset, Temporal, Upscaler};

use crate::tape::{Shelf, Tape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Network {
    /// The temporal upscaler's default preset.
    Quality,
    /// Its fast preset.
    Fast,
    /// The denoiser, which is trained through the default preset.
    Denoise,
}

/// How a network is trained.
#[derive(Clone, Copy)]
pub struct Course {
    pub steps: u64,
    pub clips: u64,
    pub rate: f32,
    pub seed: u64,
}

impl Network {
    /// Its weights' file among `upframe`'s sources.
    pub fn file(self) -> &'static str {
        match self {
            Self::Quality => "temporal/quality.bin",
            Self::Fast => "temporal/fast.bin",
            Self::Denoise => "denoise/weights.bin",
        }
    }

    /// What made the shipped weights.
    pub fn course(self) -> Course {
        match self {
            Self::Quality => Course { steps: 4500, clips: 600, rate: 0.02, seed: 2 },
            Self::Fast => Course { steps: 5000, clips: 600, rate: 0.02, seed: 1 },
            Self::Denoise => Course { steps: 6000, clips: 420, rate: 0.015, seed: 1 },
        }
    }
}

pub enum Student {
    Temporal(Temporal<Tape>),
    Denoise(Denoiser<Tape>),
}

impl Student {
    pub fn new(network: Network, shelf: &Arc<Shelf>) -> Self {
        match network {
            Network::Quality => Self::Temporal(Temporal::on(Tape::new(shelf))),
            Network::Fast => Self::Temporal(Temporal::on(Tape::new(shelf)).preset(Preset::Fast)),
            Network::Denoise => Self::Denoise(Denoiser::on(Tape::new(shelf))),
        }
    }

    /// The layers to train, and the weights that it runs on: every network's, up to its own.
    pub fn network_mut(&mut self) -> (Vec<Layer>, &mut [f32]) {
        match self {
            Self::Temporal(temporal) => temporal.network_mut(),
            Self::Denoise(denoiser) => denoiser.network_mut(),
        }
    }

    /// Gives it those of `all` the weights that it runs on.
    pub fn with(&mut self, all: &[f32]) -> &mut dyn Upscaler<Tape> {
        let own = self.network_mut().1;
        own.copy_from_slice(&all[..own.len()]);
        match self {
            Self::Temporal(temporal) => temporal,
            Self::Denoise(denoiser) => denoiser,
        }
    }
}
