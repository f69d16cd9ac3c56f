//! The specular albedo guide, from a material's parameters.
//!
//! A rational fit to the GGX reflectance integrated over the hemisphere: *Ray Tracing Gems*, chapter 32.

/// The share of light that a surface reflects specularly, for [`BufferKind::SpecularAlbedo`](crate::BufferKind).
///
/// `f0` is the linear reflectance at normal incidence, `roughness` is perceptual, and `n_dot_v` is the cosine between
/// the normal and the view direction, of either sign.
pub fn specular_albedo(f0: [f32; 3], roughness: f32, n_dot_v: f32) -> [f32; 3] {
    let (a, v) = (roughness.clamp(0.0, 1.0).powi(2), n_dot_v.abs().min(1.0));
    let (short, long) = ([1.0, a], [1.0, a, a.powi(3)]);
    let bias = form(short, BIAS_NUMERATOR, [1.0, v]) / form(long, BIAS_DENOMINATOR, [1.0, v, v.powi(3)]);
    let scale = form(short, SCALE_NUMERATOR, [1.0, v]) / form(long, SCALE_DENOMINATOR, [1.0, v * v, v.powi(3)]);
    // No real material reflects under 2%: less stands for occlusion, which darkens grazing angles too.
    let bias = (bias * (50.0 * f0[1]).clamp(0.0, 1.0)).max(0.0);
    f0.map(|f0| f0 * scale.max(0.0) + bias)
}

const BIAS_NUMERATOR: [[f32; 2]; 2] = [[0.99044, -1.28514], [1.29678, -0.755907]];
const BIAS_DENOMINATOR: [[f32; 3]; 3] =
    [[1.0, 2.92338, 59.4188], [20.3225, -27.0302, 222.592], [121.563, 626.13, 316.627]];
const SCALE_NUMERATOR: [[f32; 2]; 2] = [[0.0365463, 3.32707], [9.0632, -9.04756]];
const SCALE_DENOMINATOR: [[f32; 3]; 3] =
    [[1.0, 3.59685, -1.36772], [9.04401, -16.3174, 9.22949], [5.56589, 19.7886, -20.2123]];

/// A row vector, times a matrix given by rows, times a column vector.
fn form<const N: usize>(left: [f32; N], rows: [[f32; N]; N], right: [f32; N]) -> f32 {
    let dot = |a: [f32; N], b: [f32; N]| a.into_iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(left, rows.map(|row| dot(row, right)))
}
