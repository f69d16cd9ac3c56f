//! The shape of the temporal upscaler's networks, and their trained weights.

use crate::network::{Dense, Layer, weights};

/// What a sample does to the history, and which motion its pixel follows.
pub(super) const FIRST: Dense<31, 16> = Dense(0);
pub(super) const SECOND: Dense<16, 16> = FIRST.then();
pub(super) const LAST: Dense<16, 10> = SECOND.then();
/// The shape of the filter that reads the history at a sample, the phase of the one that carries it forwards, and the
/// narrowness of an innovation's reach.
pub(super) const FILTERS: Dense<0, 4> = LAST.then();

pub(super) const LAYERS: [Layer; 4] = [FIRST.layer(false), SECOND.layer(false), LAST.layer(true), FILTERS.layer(true)];
pub(crate) const COUNT: usize = FILTERS.end();

pub(crate) static WEIGHTS: [f32; COUNT] = weights(&[], include_bytes!("weights.bin"));
