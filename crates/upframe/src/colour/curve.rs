//! From light to what a model can see, and back.

use std::f32::consts::LOG2_E;

use upframe_kernel::{Machine, Real, Vector, each};

use super::Curve;
use crate::pixel::luminance;

/// No channel counts beyond this many white points, so that squares stay finite.
pub(super) const LIMIT: f32 = 1e12;
/// The peak at which [`expand`] stops: nearer to 1, one 8-bit code would multiply the light many times.
const TOP: f32 = 0.99;

/// Whether every channel is finite and within `limit` of zero.
#[inline(always)]
pub(super) fn is_within<F: Real>(colour: Vector<F, 3>, limit: F) -> F::Mask {
    colour[0].is_finite() & colour[1].is_finite() & colour[2].is_finite() & colour.abs().peak().le(limit)
}

/// Whether [`is_within`] may fail for [`LIMIT`] in any lane, given the sum of the squares of the channels.
#[inline(always)]
pub(super) fn is_suspect<M: Machine>(m: &M, squares: M::F) -> bool {
    m.any(!squares.below(0.5 * LIMIT * LIMIT))
}

/// `colour` where it is usable, else `fallback`.
#[inline(always)]
pub(super) fn usable_or<F: Real>(colour: Vector<F, 3>, fallback: Vector<F, 3>) -> Vector<F, 3> {
    Vector::select(is_within(colour, colour[0].constant(LIMIT)), colour, fallback)
}

/// Scales light to within 0 to 1. No curve leaves it as it is.
#[inline(always)]
pub(super) fn compress<F: Real>(curve: Option<Curve>, light: Vector<F, 3>) -> Vector<F, 3> {
    let (peak, one) = (light.peak(), light[0].constant(1.0));
    let gain = match curve {
        None => return light,
        Some(Curve::Neutwo) => peak.mul_add(peak, one).sqrt().recip(),
        Some(Curve::Hybrid) => {
            let excess = peak.affine(4.0, -3.0);
            let root = excess.mul_add(excess, one).sqrt();
            F::select(peak.above(0.75), root.mul_add(one.constant(0.75), excess * 0.25) / (root * peak), one)
        }
        Some(Curve::SoftKnee) => {
            let level = luminance(light);
            let knee = level.affine(-4.0 * LOG2_E, 3.0 * LOG2_E).at_least(-60.0).exp2().affine(-0.25, 1.0);
            let gain = F::select(level.above(0.75), knee / level, one);
            F::select((gain * peak).above(1.0), peak.recip(), gain)
        }
    };
    each!(|c| (light[c] * gain).at_most(1.0))
}

/// Undoes [`compress`] up to a peak of [`TOP`]. [`Curve::SoftKnee`] has no inverse, and is refused before this.
#[inline(always)]
pub(super) fn expand<F: Real>(curve: Option<Curve>, colour: Vector<F, 3>) -> Vector<F, 3> {
    let peak = colour.peak().at_most(TOP);
    colour.scale(match curve {
        None => return colour,
        Some(Curve::Neutwo) => (peak.complement() * (peak + 1.0)).sqrt().recip(),
        Some(_) => {
            let excess = peak.affine(4.0, -3.0).at_least(0.0);
            let light = (excess / (excess.complement() * (excess + 1.0)).sqrt()).affine(0.25, 0.75);
            F::select(peak.above(0.75), light / peak, peak.constant(1.0))
        }
    })
}
