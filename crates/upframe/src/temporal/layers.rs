//! The shape of the temporal upscaler's network, and its trained weights.

use crate::network::{Dense, Layer, weights};

/// What the gate pass measures.
pub(super) const FEATURES: usize = 26;
/// What it remembers from frame to frame.
pub(super) const MEMORY: usize = 5;
/// What it decides.
pub(super) const GAINS: usize = 8;

pub(super) const FIRST: Dense<{ FEATURES + MEMORY }, 24> = Dense(0);
pub(super) const SECOND: Dense<24, 16> = FIRST.then();
pub(super) const LAST: Dense<16, { GAINS + MEMORY }> = SECOND.then();
/// The filter that reads the history at a sample.
pub(super) const SAMPLE_FILTER: Dense<0, 2> = LAST.then();
/// The phase of the filter that carries the history forwards.
pub(super) const PHASE: Dense<0, 1> = SAMPLE_FILTER.then();

pub(crate) const LAYERS: [Layer; 5] =
    [FIRST.layer(false), SECOND.layer(false), LAST.layer(true), SAMPLE_FILTER.layer(true), PHASE.layer(true)];
pub(crate) const COUNT: usize = PHASE.end();

pub(super) static WEIGHTS: [f32; COUNT] = weights(include_bytes!("weights.bin"));
