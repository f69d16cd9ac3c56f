//! The form in which light is accumulated, and how it is read back between texels.
//!
//! Exposed light x is kept as 4 ((1 + x)^¼ − 1). That is x itself in the shadows and mid-tones, so edges keep their
//! brightness; a sun of a million is 122, so it neither rings far nor overflows; and the way back is two squarings.

use upframe_kernel::{Block, Machine, Real, Slot, Vector, each};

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

/// Reads a history at `whole + part` among its texels, and also gives the two rows of two that lie around that place.
#[inline(always)]
pub(super) fn bilinear<M: Machine>(
    m: &M,
    history: Slot,
    whole: Vector<M::F, 2>,
    part: Vector<M::F, 2>,
) -> (Vector<M::F, 4>, Block<M::F, 2>) {
    let floor = each!(|i| part[i].floor());
    let ([x, y], rows) = ((part - floor).0, m.block::<2>(history, whole + floor));
    (rows[0][0].mix(rows[0][1], x).mix(rows[1][0].mix(rows[1][1], x), y), rows)
}

/// Reads 4 × 4 texels of a history, `motion` from this pixel.
///
/// The filter is linear interpolation plus the two second differences. With `sharpness` and `phase` at ¼ it is
/// Catmull-Rom's; the second sets the phase of fine detail. `blur` acts at a texel's centre too, and may be negative.
#[inline(always)]
pub(super) fn cubic<M: Machine>(
    m: &M,
    history: Slot,
    motion: Vector<M::F, 2>,
    sharpness: M::F,
    phase: M::F,
    blur: M::F,
) -> Vector<M::F, 4> {
    let floor = each!(|i| motion[i].floor());
    let weights: Vector<_, 2> = each!(|i| {
        let t = motion[i] - floor[i];
        let (rest, lean, two) = (t.complement(), t.affine(-2.0, 1.0) * phase, t.constant(2.0));
        let (left, right) = (rest * (-t).mul_add(sharpness + lean, blur), t * (-rest).mul_add(sharpness - lean, blur));
        Vector([left, (-left).mul_add(two, rest + right), (-right).mul_add(two, t + left), right])
    });
    m.resample(history, m.position() + floor - 1.0, weights[0], weights[1])
}

/// Brings what was read of the last frame's history to this frame's exposure.
#[inline(always)]
pub(super) fn carried<M: Machine>(m: &M, exposure: Slot, mut value: Vector<M::F, 4>) -> Vector<M::F, 4> {
    let carry = m.first::<2>(exposure)[CARRY];
    let changed = carry.below(1.0) | carry.above(1.0);
    if m.any(changed) {
        for c in 0..3 {
            value[c] = Real::select(changed, compress(expand(value[c].at_least(0.0)) * carry), value[c]);
        }
    }
    value
}
