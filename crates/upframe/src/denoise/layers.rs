//! The shape of the denoiser's networks, and their trained weights. They follow the temporal upscaler's.

use crate::network::{Layer, Place, weights};
use crate::temporal::layers as temporal;

/// Levels of the spatial filter. Each reaches twice as far as the last.
pub(super) const LEVELS: usize = 4;
/// What the first network passes on.
pub(super) const LATENT: usize = 4;

/// How much history a pixel keeps.
pub(super) const JUDGE_FIRST: Place<22, 32> = Place(temporal::COUNT);
pub(super) const JUDGE_SECOND: Place<32, 24> = JUDGE_FIRST.then();
pub(super) const JUDGE_LAST: Place<24, { LATENT + 3 }> = JUDGE_SECOND.then();
/// How much of each level it shows.
pub(super) const BLEND_FIRST: Place<{ LATENT + 18 }, 24> = JUDGE_LAST.then();
pub(super) const BLEND_SECOND: Place<24, 16> = BLEND_FIRST.then();
pub(super) const BLEND_LAST: Place<16, { LEVELS + 4 }> = BLEND_SECOND.then();

/// How sharply a level stops at each kind of edge.
pub(super) const fn stops(level: usize) -> Place<LATENT, 6> {
    Place(BLEND_LAST.end() + level * Place::<LATENT, 6>(0).end())
}

const OWN: [Layer; 6] = [
    JUDGE_FIRST.layer(false),
    JUDGE_SECOND.layer(false),
    JUDGE_LAST.layer(true),
    BLEND_FIRST.layer(false),
    BLEND_SECOND.layer(false),
    BLEND_LAST.layer(true),
];

pub(super) fn layers() -> Vec<Layer> {
    OWN.into_iter().chain((0..LEVELS).map(|level| stops(level).layer(true))).collect()
}

pub(super) static WEIGHTS: [f32; stops(LEVELS - 1).end()] = weights(&temporal::WEIGHTS, include_bytes!("weights.bin"));
