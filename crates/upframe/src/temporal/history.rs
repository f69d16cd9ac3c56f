//! The form in which light is accumulated, and how it is read back between texels.
//!
//! Exposed light x is kept as 4 ((1 + x)^¼ − 1). That is x itself in the shadows and mid-tones, so edges keep their
//! brightness; a sun of a million is 122, so it neither rings far nor overflows; and the way back is two squarings.

use upframe_kernel::{Machine, Real, Slot, Vector, each};

use crate::exposure::CARRY;

/// The brightest compressed value: about 4e9 in display range.
pub(super) const CEILING: f32 = 1000.0;

/// Written without a subtraction, which would band a dim ramp.
#[inline(always)]
pub(crate) fn compress<F: Real>(light: F) -> F {
    let root = (light + 1.0).sqrt();
    (light * 4.0 / ((root + 1.0) * (root.sqrt() + 1.0))).at_most(CEILING)
}

#[inline(always)]
pub(crate) fn expand<F: Real>(value: F) -> F {
    let halfway = value * value.affine(1.0 / 16.0, 0.5);
    halfway * (halfway + 2.0)
}

/// Reads the last frame's history at `whole + part`, among its texels, and brings it to this frame's exposure.
///
/// The filter is linear interpolation plus the two second differences. With both numbers of `shape` at ¼ it is
/// Catmull-Rom's; the first sharpens, and the second sets the phase of fine detail.
#[inline(always)]
pub(super) fn read<M: Machine>(
    m: &M,
    history: Slot,
    exposure: Slot,
    whole: Vector<M::F, 2>,
    part: Vector<M::F, 2>,
    shape: Vector<M::F, 2>,
) -> Vector<M::F, 4> {
    let floor = each!(|i| part[i].floor());
    let weights: Vector<_, 2> = each!(|i| {
        let t = part[i] - floor[i];
        let bulge = t * t.complement();
        let lean = t.affine(-2.0, 1.0) * shape[1];
        let (left, right) = (bulge * (shape[0] + lean), bulge * (shape[0] - lean));
        let two = t.constant(2.0);
        Vector([-left, left.mul_add(two, t.complement() - right), right.mul_add(two, t - left), -right])
    });
    let mut value = m.resample(history, whole + floor - 1.0, weights[0], weights[1]);

    let carry = m.first::<2>(exposure)[CARRY];
    let changed = carry.below(1.0) | carry.above(1.0);
    if m.any(changed) {
        for c in 0..3 {
            value[c] = Real::select(changed, compress(expand(value[c].at_least(0.0)) * carry), value[c]);
        }
    }
    value
}
