//! The shape of the temporal upscaler's networks, and their trained weights.

use upframe_kernel::Dense;

use crate::network::{Layer, Place, weights};
use crate::preset::Preset;

/// What a sample does to the history, and which motion its pixel follows.
const FIRST: Place<38, 20> = Place(0);
const SECOND: Place<20, 16> = FIRST.then();
const LAST: Place<16, 15> = SECOND.then();
/// The phase of the filter that carries the history forwards.
const PHASE: Place<0, 1> = LAST.then();

/// The same for [`Preset::Fast`].
const FAST_FIRST: Place<16, 12> = PHASE.then();
const FAST_LAST: Place<12, 3> = FAST_FIRST.then();
/// The narrowness of an innovation's reach.
const FAST_NARROWNESS: Place<0, 1> = FAST_LAST.then();

pub(crate) const COUNT: usize = FAST_NARROWNESS.end();

pub(crate) static WEIGHTS: [f32; COUNT] =
    weights(&weights::<{ PHASE.end() }>(&[], include_bytes!("quality.bin")), include_bytes!("fast.bin"));

pub(super) fn layers(preset: Preset) -> Vec<Layer> {
    match preset {
        Preset::Quality => vec![FIRST.layer(false), SECOND.layer(false), LAST.layer(true), PHASE.layer(true)],
        Preset::Fast => vec![FAST_FIRST.layer(false), FAST_LAST.layer(true), FAST_NARROWNESS.layer(true)],
    }
}

/// The networks of both presets, ready to run.
pub(super) struct Networks {
    pub quality: (Dense<38, 20>, Dense<20, 16>, Dense<16, 15>),
    pub fast: (Dense<16, 12>, Dense<12, 3>),
}

impl Networks {
    pub fn new(weights: &[f32]) -> Self {
        Self {
            quality: (FIRST.load(weights), SECOND.load(weights), LAST.load(weights)),
            fast: (FAST_FIRST.load(weights), FAST_LAST.load(weights)),
        }
    }
}

/// The one number that a preset learns for the pass at the output size.
pub(super) fn tuning(weights: &[f32], fast: bool) -> Dense<0, 1> {
    if fast { FAST_NARROWNESS } else { PHASE }.load(weights)
}
