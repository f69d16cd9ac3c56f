//! Robust contrast-adaptive sharpening (RCAS), the second half of AMD's FSR 1, extended to unbounded light.
//!
//! A pixel's four neighbours get the most negative weight that takes no channel out of range. Light has no upper limit,
//! so there the weight fades with the contrast, which keeps a dark ring from forming around what is very bright.

use upframe_core::{Error, Result};
use upframe_kernel::{Kernel, Machine, Plan, Real, Slot, Vector, each};

use crate::exposure::FACTOR;
use crate::pixel::{from_srgb, store_colour};

/// The most weight that the four neighbours may take away together.
const STRONGEST: f32 = 0.75;
/// In light, the weight fades beyond this ratio of bright to dark.
const CONTRAST: f32 = 4.0;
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

/// Refuses a sharpness outside 0 to 1.
pub(crate) fn check_sharpness(sharpness: f32) -> Result<f32> {
    if (0.0..=1.0).contains(&sharpness) { Ok(sharpness) } else { Err(Error::invalid("sharpness", sharpness, "0 to 1")) }
}

/// Adds the pass that sharpens `image` into the plan's output. Alpha is its fourth channel, or 1 if it has three.
///
/// A sharpness of 0 means that this is not called at all: RCAS runs at 2 (1 − `sharpness`) stops below its strongest.
pub(crate) fn sharpen(plan: &mut Plan<'_>, image: Slot, form: Form, sharpness: f32) {
    let (output, strength) = (plan.output(), (2.0 * (sharpness - 1.0)).exp2());
    match form {
        Form::Light(_) => plan.pass(Sharpen::<true> { image, form, output, strength }),
        Form::Encoded => plan.pass(Sharpen::<false> { image, form, output, strength }),
    }
}

struct Sharpen<const LIGHT: bool> {
    image: Slot,
    form: Form,
    output: Slot,
    strength: f32,
}

/// The pixel, then its neighbours.
const CROSS: [[i32; 2]; 5] = [[0, 0], [0, -1], [-1, 0], [1, 0], [0, 1]];

/// `room / need`, and 1 where both are 0.
#[inline(always)]
fn share<F: Real>(room: F, need: F) -> F {
    (room + 1e-20) / (need + 1e-20)
}

impl<const LIGHT: bool> Kernel for Sharpen<LIGHT> {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let pixels: Vector<Vector<_, 3>, 5> = each!(|i| m.load(self.image, CROSS[i][0], CROSS[i][1]));
        let low = pixels[1].min(pixels[2]).min(pixels[3].min(pixels[4]));
        let high = pixels[1].max(pixels[2]).max(pixels[3].max(pixels[4]));
        let (least, most) = (low.min(pixels[0]), high.max(pixels[0]));

        let darker = Vector::<_, 3>::low(each!(|c| share(least[c], high[c])));
        let brighter = if LIGHT {
            darker * darker * CONTRAST
        } else {
            Vector::<_, 3>::low(each!(|c| share(most[c].complement(), low[c].complement())))
        };
        let taken = darker.min(brighter).at_most(STRONGEST) * m.uniform(self.strength);
        let gain = taken / taken.complement();

        let sharp: Vector<_, 3> = each!(|c| sharpened(each!(|i| pixels[i][c]), gain));
        let colour =
            if LIGHT { sharp.max(least * (1.0 / OVERSHOOT)).min(most * OVERSHOOT) } else { sharp.within(0.0, 1.0) };
        let mut alpha = m.constant(1.0);
        if self.image.channels() == 4 {
            // Alpha takes the colour's weights, or edges would get a fringe.
            alpha = sharpened(each!(|i| m.load::<4>(self.image, CROSS[i][0], CROSS[i][1])[3]), gain).within(0.0, 1.0);
        }
        self.form.store(m, self.output, colour, alpha);
    }
}

/// Moves a pixel away from the mean of its neighbours. A flat area stays exact.
#[inline(always)]
fn sharpened<F: Real>(cross: Vector<F, 5>, gain: F) -> F {
    let sum = (cross[1] + cross[2]) + (cross[3] + cross[4]);
    sum.mul_add(gain.constant(-0.25), cross[0]).mul_add(gain, cross[0])
}
