//! Björn Ottosson's OkLab, on linear BT.709 colours.

use upframe_core::glam::{DMat3, DVec3, Vec3};
use upframe_kernel::{Real, Vector, each};

type Rows = [[f64; 3]; 3];

const TO_CONES: Rows = [
    [0.412_221_470_8, 0.536_332_536_3, 0.051_445_992_9],
    [0.211_903_498_2, 0.680_699_545_1, 0.107_396_956_6],
    [0.088_302_461_9, 0.281_718_837_6, 0.629_978_700_5],
];
const TO_LAB: Rows = [
    [0.210_454_255_3, 0.793_617_785_0, -0.004_072_046_8],
    [1.977_998_495_1, -2.428_592_205_0, 0.450_593_709_9],
    [0.025_904_037_1, 0.782_771_766_2, -0.808_675_766_0],
];
const FROM_CONES: Rows = inverse(TO_CONES);
const FROM_LAB: Rows = inverse(TO_LAB);

/// A chroma below this share of the lightness is rounding, and has no hue.
const GREY: f32 = 1e-5;

const fn inverse(rows: Rows) -> Rows {
    const fn cofactor(m: &Rows, i: usize, j: usize) -> f64 {
        m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3]
            - m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3]
    }
    let determinant =
        rows[0][0] * cofactor(&rows, 0, 0) + rows[0][1] * cofactor(&rows, 0, 1) + rows[0][2] * cofactor(&rows, 0, 2);
    let (mut inverse, mut k) = ([[0.0; 3]; 3], 0);
    while k < 9 {
        inverse[k / 3][k % 3] = cofactor(&rows, k % 3, k / 3) / determinant;
        k += 1;
    }
    inverse
}

fn times(rows: &Rows, vector: DVec3) -> DVec3 {
    DMat3::from_cols_array_2d(rows).transpose() * vector
}

/// A colour's lightness, a and b. Negative channels are allowed.
pub fn to_oklab(colour: [f32; 3]) -> [f32; 3] {
    times(&TO_LAB, times(&TO_CONES, Vec3::from(colour).as_dvec3()).map(f64::cbrt)).as_vec3().into()
}

/// The inverse of [`to_oklab`].
pub fn from_oklab(lab: [f32; 3]) -> [f32; 3] {
    times(&FROM_CONES, times(&FROM_LAB, Vec3::from(lab).as_dvec3()).map(|root| root.powi(3))).as_vec3().into()
}

/// `colour` with its own OkLab lightness and chroma, and the hue of `reference`. A grey reference changes nothing.
///
/// ```
/// use upframe::colour::{correct_hue, to_oklab};
///
/// let hue = |colour| to_oklab(colour)[2].atan2(to_oklab(colour)[1]);
/// let (fire, clipped) = ([4.0, 1.0, 0.1], [1.0, 1.0, 0.1]);
/// assert!((hue(correct_hue(clipped, fire)) - hue(fire)).abs() < 1e-5);
/// ```
pub fn correct_hue(colour: [f32; 3], reference: [f32; 3]) -> [f32; 3] {
    let ([lightness, own_a, own_b], [level, a, b]) = (to_oklab(colour), to_oklab(reference));
    if a.hypot(b) > GREY * level.abs() {
        let scale = own_a.hypot(own_b) / a.hypot(b);
        return from_oklab([lightness, a * scale, b * scale]);
    }
    colour
}

#[inline(always)]
fn weigh<F: Real>(vector: Vector<F, 3>, row: [f64; 3]) -> F {
    vector.weigh([row[0] as f32, row[1] as f32, row[2] as f32])
}

/// Multiplies the a and b of a colour without negative channels. Grey has equal cone responses, so that is a move away
/// from the lightness.
#[inline(always)]
pub(super) fn saturate<F: Real>(colour: Vector<F, 3>, factor: F) -> Vector<F, 3> {
    let roots: Vector<F, 3> = each!(|i| (weigh(colour, TO_CONES[i]).at_least(1e-30).log2() * (1.0 / 3.0)).exp2());
    let lightness = weigh(roots, TO_LAB[0]);
    let roots = each!(|i| lightness.mix(roots[i], factor));
    each!(|i| weigh(roots * roots * roots, FROM_CONES[i]))
}
