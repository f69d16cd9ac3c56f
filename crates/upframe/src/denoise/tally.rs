//! Gives back the light that the filter loses.
//!
//! A filter with the least error is darker than the truth wherever much of the light comes in rare, bright samples. So
//! the raw light and the filtered light are both summed, over a wide area and many frames, and the result is scaled by
//! their ratio. The filter's own history is not scaled, so nothing feeds back.

use upframe_kernel::{Machine, Real, Slot, Vector};

use crate::shot::{Pair, Shot, nearest};

/// The share of the sums that is kept from one frame to the next.
const DECAY: f32 = 0.96;
/// Frames' worth of belief that nothing is lost, which keeps a young tally's noise out of the picture.
const PRIOR: f32 = 1.0;

/// One pixel's raw and filtered grey, as multiples of the light `around` it, so that dim areas count as much as bright.
#[inline(always)]
pub(super) fn entry<F: Real>(raw: F, filtered: F, around: F, emits: F) -> Vector<F, 2> {
    Vector([raw, filtered]).scale(emits.complement() / (around + 0.02)).at_most(100.0)
}

#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub shot: Shot,
    /// The mean of the entries over a wide area.
    pub entries: Slot,
    pub sums: Pair,
}

impl Tally {
    /// Adds this frame to the sums, and returns the factor for this pixel's light.
    #[inline(always)]
    pub fn factor<M: Machine>(&self, m: &M) -> M::F {
        let (shot, zero, [raw, filtered]) = (&self.shot, m.constant(0.0), m.load(self.entries, 0, 0).0);
        let (at, known) = shot.follow(m, m.load(shot.geometry, 0, 0));
        let last =
            Vector::select(known, nearest(m, self.sums.last, shot.among_last_samples(m, at)).head(), Vector([zero; 2]));
        // A larger difference is a change of light, which the filter is about to follow.
        let sums = last * DECAY + Vector([raw.max(filtered * 0.6).min(filtered * 1.7), filtered]);
        m.store(self.sums.next, Vector([sums[0], sums[1], zero, zero]));
        ((sums[0] + PRIOR) / (sums[1] + PRIOR)).within(0.95, 1.3)
    }
}
