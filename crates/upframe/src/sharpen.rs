//! Robust contrast-adaptive sharpening (RCAS), the second half of AMD's FSR 1, extended to unbounded light.
//!
//! A pixel's four neighbours get the most negative weight that takes no channel out of range. Light has no upper limit,
//! so there each pixel also counts by its [`temper`], as if `x / (1 + peak(x))` were sharpened.

use upframe_core::{Error, Result};
use upframe_kernel::{Kernel, Machine, Plan, Real, Slot, Vector, each};

use crate::exposure::FACTOR;
use crate::pixel::{from_srgb, store_colour};

/// The most weight that the four neighbours may take away together.
const STRONGEST: f32 = 0.75;
/// Sharpened light stays within this factor of the range of the five pixels.
const OVERSHOOT: f32 = 1.2;

/// What the colour in a local image means.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// Linear light, finite and not negative, times the factor in this result of `exposure::measure`.
    Light(Slot),
    /// sRGB codes from 0 to 1.
    Encoded,
}

impl Form {
    /// Writes colour of this form, and alpha, to the caller's image.
    #[inline(always)]
    pub fn store<M: Machine>(self, m: &M, output: Slot, colour: Vector<M::F, 3>, alpha: M::F) {
        match self {
            Self::Light(exposure) => {
                store_colour(m, output, colour.scale(m.first::<1>(exposure)[FACTOR].recip()), alpha)
            }
            Self::Encoded if output.is_srgb() => m.store::<4>(output, colour.push(alpha)),
            Self::Encoded => m.store::<4>(output, each!(|c| if c < 3 { from_srgb(colour[c]) } else { alpha })),
        }
    }
}

/// The weight that keeps bright light from swamping a filter.
#[inline(always)]
pub(crate) fn temper<F: Real>(light: Vector<F, 3>) -> F {
    (light.peak() + 1.0).recip()
}

/// Refuses a sharpness outside 0 to 1.
pub(crate) fn check_sharpness(sharpness: f32) -> Result<f32> {
    if (0.0..=1.0).contains(&sharpness) { Ok(sharpness) } else { Err(Error::invalid("sharpness", sharpness, "0 to 1")) }
}

/// Adds the pass that sharpens `image` into the plan's output. Alpha is its fourth channel, or 1 if it has three.
///
/// A sharpness of 0 means that this is not called at all: RCAS runs at 2 (1 − `sharpness`) stops below its strongest.
pub(crate) fn sharpen(plan: &mut Plan<'_>, image: Slot, form: Form, sharpness: f32) {
    plan.pass(Sharpen { image, form, output: plan.output(), strength: (2.0 * (sharpness - 1.0)).exp2() });
}

struct Sharpen {
    image: Slot,
    form: Form,
    output: Slot,
    strength: f32,
}

/// The pixel, then its neighbours.
const CROSS: [[i32; 2]; 5] = [[0, 0], [0, -1], [-1, 0], [1, 0], [0, 1]];

#[inline(always)]
fn neighbours<F: Real>(cross: Vector<F, 5>) -> Vector<F, 4> {
    each!(|i| cross[i + 1])
}

/// `room / need`, and 1 where both are 0.
#[inline(always)]
fn share<F: Real>(room: F, need: F) -> F {
    (room + 1e-20) / (need + 1e-20)
}

impl Sharpen {
    #[inline(always)]
    fn filter<M: Machine, const LIGHT: bool>(&self, m: &M) -> (Vector<M::F, 3>, M::F) {
        let one = m.constant(1.0);
        let pixels: Vector<Vector<_, 3>, 5> = each!(|i| m.load(self.image, CROSS[i][0], CROSS[i][1]));
        let weights: Vector<_, 5> = each!(|i| if LIGHT { temper(pixels[i]) } else { one });
        let (centre, around) = (pixels[0], neighbours(weights));
        let low = pixels[1].min(pixels[2]).min(pixels[3].min(pixels[4]));
        let high = pixels[1].max(pixels[2]).max(pixels[3].max(pixels[4]));
        let (least, most) = (low.min(centre), high.max(centre));

        let mut limit = if LIGHT { weights.low() / around.peak() * STRONGEST } else { m.constant(STRONGEST) };
        for c in 0..3 {
            limit = limit.min(share(least[c], high[c]));
            if !LIGHT {
                limit = limit.min(share(most[c].complement(), low[c].complement()));
            }
        }
        let lobe = limit * m.uniform(-0.25 * self.strength);
        let gain = lobe / around.sum().mul_add(lobe, weights[0]);
        let sharp = each!(|c| sharpened(each!(|i| pixels[i][c]), around, gain));
        let colour =
            if LIGHT { sharp.max(least * (1.0 / OVERSHOOT)).min(most * OVERSHOOT) } else { sharp.within(0.0, 1.0) };
        if self.image.channels() < 4 {
            return (colour, one);
        }
        // Alpha takes the colour's weights, or edges would get a fringe.
        let alphas = each!(|i| m.load::<4>(self.image, CROSS[i][0], CROSS[i][1])[3]);
        (colour, sharpened(alphas, around, gain).within(0.0, 1.0))
    }
}

/// Working on differences keeps a flat area exact.
#[inline(always)]
fn sharpened<F: Real>(cross: Vector<F, 5>, weights: Vector<F, 4>, gain: F) -> F {
    neighbours(each!(|i| cross[i] - cross[0])).dot(weights).mul_add(gain, cross[0])
}

impl Kernel for Sharpen {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (colour, alpha) = match self.form {
            Form::Light(_) => self.filter::<M, true>(m),
            Form::Encoded => self.filter::<M, false>(m),
        };
        self.form.store(m, self.output, colour, alpha);
    }
}
