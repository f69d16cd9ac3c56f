//! Colour as it enters and leaves a kernel. Each curve stands beside its inverse.

use upframe_kernel::{Machine, Real, Slot, Vector, each};

/// No light is brighter than this, so that squares and sums stay finite.
const BRIGHTEST: f32 = 1e15;
/// What an infinite value stands for, in display range. It is most often a sun that overflowed a half float.
const OVERFLOW: f32 = 64.0;

/// The offsets of a pixel's eight neighbours, those that share a side first.
pub(crate) const AROUND: [[i32; 2]; 8] = [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, -1], [-1, 1], [1, 1]];

/// The 3 × 3 texels around this pixel, row by row.
#[inline(always)]
pub(crate) fn neighbourhood<M: Machine>(m: &M, image: Slot) -> Vector<Vector<M::F, 4>, 9> {
    each!(|k| m.load(image, k as i32 % 3 - 1, k as i32 / 3 - 1))
}

/// BT.709 luminance.
#[inline(always)]
pub(crate) fn luminance<F: Real>(colour: Vector<F, 3>) -> F {
    colour.weigh([0.2126, 0.7152, 0.0722])
}

/// The sRGB curve within 1e-6, after limiting the light to 0 to 1.
/// A ratio of polynomials takes half the time of a power.
#[inline(always)]
pub(crate) fn to_srgb<F: Real>(light: F) -> F {
    let light = light.within(0.0, 1.0);
    let root = light.sqrt();
    let curve = root.polynomial([-4.767_610_5e-4, 0.008_320_786, 0.267_773_06, 0.598_399_3, 0.125_983_67])
        / root.polynomial([0.009_483_296, 0.209_265_04, 0.589_215_8, 0.192_035_84]);
    F::select(light.below(0.003_130_8), light * 12.92, curve.at_most(1.0))
}

/// The inverse of [`to_srgb`], within two parts in a million, after limiting the code to 0 to 1.
#[inline(always)]
pub(crate) fn from_srgb<F: Real>(code: F) -> F {
    let code = code.within(0.0, 1.0);
    let curve =
        code.polynomial([1.174_251_9e-4, 0.005_577_177, 0.086_653_38, 0.425_466_54, 0.445_493_13, 0.036_692_36])
            / code.polynomial([0.140_576_48, 0.573_080_96, 0.286_342_56]);
    F::select(code.below(0.04045), code * (1.0 / 12.92), curve)
}

/// Whether a value is positive infinity.
#[inline(always)]
fn overflowed<F: Real>(value: F) -> F::Mask {
    !(value.is_finite() | value.is_nan()) & value.above(0.0)
}

/// Whether any of this pixel's colours is. It is then shown bright, but kept out of every history.
#[inline(always)]
pub(crate) fn overflows<M: Machine>(m: &M, image: Slot) -> <M::F as Real>::Mask {
    let [r, g, b] = m.load(image, 0, 0).0;
    overflowed(r) | overflowed(g) | overflowed(b)
}

/// The one place where colour is made safe: linear, times `exposure`, finite and not negative.
#[inline(always)]
pub(crate) fn safe_light<F: Real>(stored: Vector<F, 3>, image: Slot, exposure: F) -> Vector<F, 3> {
    each!(|c| {
        let (value, finite) = (stored[c], stored[c].finite_or(0.0));
        let light = if image.is_srgb() { from_srgb(finite) } else { finite.at_least(0.0) };
        F::select(overflowed(value), value.constant(OVERFLOW), (light.at_most(BRIGHTEST) * exposure).at_most(BRIGHTEST))
    })
}

/// This pixel's safe light, and its alpha: 1 where the image has none.
#[inline(always)]
pub(crate) fn load_colour<M: Machine>(m: &M, image: Slot, exposure: M::F) -> Vector<M::F, 4> {
    let (stored, alpha) = if image.channels() == 4 {
        let stored = m.load::<4>(image, 0, 0);
        (stored.head(), stored[3].finite_or(1.0).within(0.0, 1.0))
    } else {
        (m.load(image, 0, 0), m.constant(1.0))
    };
    safe_light(stored, image, exposure).push(alpha)
}

/// Writes light and alpha in the image's encoding.
#[inline(always)]
pub(crate) fn store_colour<M: Machine>(m: &M, image: Slot, light: Vector<M::F, 3>, alpha: M::F) {
    let stored: Vector<_, 3> = if image.is_srgb() { each!(|c| to_srgb(light[c])) } else { light };
    m.store::<4>(image, stored.push(alpha));
}
