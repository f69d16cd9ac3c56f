//! Colour spaces: from any set of primaries to BT.709's.

use upframe_core::glam::{Mat3, Vec2, Vec3};

/// CIE xy of red, green, blue and white.
pub(crate) type Primaries = [[f32; 2]; 4];

const D65: [f32; 2] = [0.3127, 0.3290];
const ACES_WHITE: [f32; 2] = [0.32168, 0.33767];
const BT709: Primaries = [[0.64, 0.33], [0.30, 0.60], [0.15, 0.06], D65];
const XYZ: [[f32; 2]; 3] = [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]];

/// Lam's cone responses, for the Bradford change of white point.
const BRADFORD: Mat3 =
    Mat3::from_cols_array(&[0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296]);

/// The primaries that a `colorInteropID` names.
pub(crate) fn named(id: &str) -> Option<Primaries> {
    match id {
        "lin_ap1_scene" => Some([[0.713, 0.293], [0.165, 0.830], [0.128, 0.044], ACES_WHITE]),
        "lin_ap0_scene" => Some([[0.7347, 0.2653], [0.0, 1.0], [0.0001, -0.077], ACES_WHITE]),
        "lin_rec2020_scene" => Some([[0.708, 0.292], [0.170, 0.797], [0.131, 0.046], D65]),
        "lin_p3d65_scene" => Some([[0.680, 0.320], [0.265, 0.690], [0.150, 0.060], D65]),
        _ => None,
    }
}

/// The matrix to BT.709, or `None` where the primaries are already those, or span no colour space.
pub(crate) fn to_bt709(primaries: Primaries) -> Option<Mat3> {
    // XYZ is absolute: its equal-energy white is not the scene's.
    let white = if primaries[..3] == XYZ { D65 } else { primaries[3] };
    let adapt = BRADFORD.inverse() * Mat3::from_diagonal(cones(D65) / cones(white)) * BRADFORD;
    let matrix = to_xyz(BT709).inverse() * adapt * to_xyz(primaries);
    (matrix.is_finite() && !matrix.abs_diff_eq(Mat3::IDENTITY, 1e-3)).then_some(matrix)
}

fn xyz(xy: [f32; 2]) -> Vec3 {
    Vec2::from(xy).extend(1.0 - xy[0] - xy[1])
}

fn cones(white: [f32; 2]) -> Vec3 {
    BRADFORD * xyz(white) / white[1]
}

fn to_xyz([red, green, blue, white]: Primaries) -> Mat3 {
    let directions = Mat3::from_cols(xyz(red), xyz(green), xyz(blue));
    directions * Mat3::from_diagonal(directions.inverse() * xyz(white) / white[1])
}
