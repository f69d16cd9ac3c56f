//! LDR FLIP, after Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020).
//!
//! Both pictures are blurred as the eye blurs them and compared in a uniform colour space. That difference is then
//! raised where their edges or points differ. Every filter is separable, and four run at once, one in each lane.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{Mat3A, Vec2, Vec3A, Vec4, Vec4Swizzles, vec3a, vec4};

use crate::pixels::Pixels;

/// A 4K monitor 0.7 m wide, seen from 0.7 m.
const PIXELS_PER_DEGREE: f32 = 3840.0 * PI / 180.0;
/// Three standard deviations of the widest Gaussian.
const RADIUS: i32 = 10;

/// Linear BT.709 to XYZ, with each axis divided by white's.
const TO_XYZ: Mat3A = Mat3A::from_cols(
    vec3a(0.433_899_7, 0.212_639, 0.017_752_8),
    vec3a(0.376_234_6, 0.715_168_7, 0.109_463_6),
    vec3a(0.189_865_7, 0.072_192_3, 0.872_783_6),
);

type Taps = [Vec4; 2 * RADIUS as usize + 1];

fn taps(weight: impl Fn(f32) -> Vec4) -> Taps {
    std::array::from_fn(|i| weight((i as i32 - RADIUS) as f32))
}

/// Scales each lane's positive weights to a sum of 1, and its negative ones to −1.
fn balanced(taps: Taps) -> Taps {
    let total = |sign: f32| taps.iter().map(|&tap| (tap * sign).max(Vec4::ZERO)).sum::<Vec4>();
    taps.map(|tap| tap / Vec4::select(tap.cmpge(Vec4::ZERO), total(1.0), total(-1.0)))
}

fn filter(source: &Pixels<Vec4>, across: &Taps, down: &Taps) -> Pixels<Vec4> {
    let pass = |source: &Pixels<Vec4>, taps: &Taps, [dx, dy]: [i32; 2]| {
        Pixels::compute(source.size(), |x, y| {
            let at = |k: i32| *source.at(x.saturating_add_signed(k * dx), y.saturating_add_signed(k * dy));
            (-RADIUS..).zip(taps).map(|(k, &tap)| tap * at(k)).sum()
        })
    };
    pass(&pass(source, across, [1, 0]), down, [0, 1])
}

/// L*a*b* with Hunt's effect: colours fade as they darken.
fn uniform(rgb: Vec3A) -> Vec3A {
    const KNEE: f32 = 6.0 / 29.0;
    let f = (TO_XYZ * rgb).map(|t| if t > KNEE.powi(3) { t.cbrt() } else { t / (3.0 * KNEE * KNEE) + 4.0 / 29.0 });
    let lightness = 116.0 * f.y - 16.0;
    lightness * vec3a(1.0, 5.0 * (f.x - f.y), 2.0 * (f.y - f.z))
}

/// The HyAB distance, compressed.
fn colour_distance(a: Vec3A, b: Vec3A) -> f32 {
    let difference = a - b;
    (difference.x.abs() + difference.with_x(0.0).length()).powf(0.7)
}

/// The colours after the eye's contrast sensitivity, which is one Gaussian for luminance, one for red against green,
/// and the sum of two for blue against yellow.
fn perceived_colours(picture: &Pixels<Vec3A>) -> Pixels<Vec3A> {
    let spread = vec4(0.0047, 0.0053, 0.04, 0.025);
    let gaussians = taps(|x| (-(PI * x / PIXELS_PER_DEGREE).powi(2) / spread).exp());
    let mass = gaussians.iter().sum::<Vec4>().zw();
    let shares = Vec2::new(34.1, 13.5) * (PI / spread.zw()).map(f32::sqrt) * mass * mass;
    let (shares, gaussians, to_rgb) = (shares / shares.element_sum(), balanced(gaussians), TO_XYZ.inverse());
    let opponents = picture.map(|&rgb| {
        let xyz = TO_XYZ * rgb;
        vec4(xyz.y, xyz.x - xyz.y, xyz.y - xyz.z, xyz.y - xyz.z)
    });
    filter(&opponents, &gaussians, &gaussians).map(|blurred| {
        let xyz = blurred.x + vec3a(blurred.y, 0.0, -blurred.zw().dot(shares));
        uniform((to_rgb * xyz).clamp(Vec3A::ZERO, Vec3A::ONE))
    })
}

/// The strength of edges and of points, from a Gaussian's first and second derivatives.
fn features(picture: &Pixels<Vec3A>) -> Pixels<Vec2> {
    let deviation = 0.5 * 0.082 * PIXELS_PER_DEGREE;
    let across = balanced(taps(|x| {
        let (t, inside) = (x / deviation, x.abs() <= (3.0 * deviation).ceil());
        if inside { vec4(-t, 1.0, t * t - 1.0, 1.0) * (-0.5 * t * t).exp() } else { Vec4::ZERO }
    }));
    let luminance = picture.map(|&rgb| Vec4::splat((TO_XYZ * rgb).y));
    filter(&luminance, &across, &across.map(Vec4::yxwz))
        .map(|found| Vec2::new(found.xy().length(), found.zw().length()))
}

/// The error between two pictures of linear values from 0 to 1.
pub fn errors(first: &Pixels<Vec3A>, second: &Pixels<Vec3A>) -> Pixels<f32> {
    let (colours, features) = ([first, second].map(perceived_colours), [first, second].map(features));
    let largest = colour_distance(uniform(Vec3A::Y), uniform(Vec3A::Z));
    Pixels::compute(first.size(), |x, y| {
        // The first 40% of the distances take up 95% of the scale.
        let share = colour_distance(*colours[0].at(x, y), *colours[1].at(x, y)) / largest;
        let colour = if share < 0.4 { share * (0.95 / 0.4) } else { 0.95 + (share - 0.4) * (0.05 / 0.6) };
        let feature = ((features[0].at(x, y) - features[1].at(x, y)).abs().max_element() * FRAC_1_SQRT_2).sqrt();
        colour.powf(1.0 - feature)
    })
}
