//! A camera at one moment, and the way from its picture to an earlier one's.

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{DMat4, DVec4, Mat4, Vec3, Vec4};

use crate::number::{require, require_finite};
use crate::{DepthEncoding, Result};

/// A snapshot of the camera, taken before jitter is applied. Perspective, orthographic or off-centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// World to camera.
    pub view: Mat4,
    /// Camera to clip, with clip y up and no jitter.
    pub projection: Mat4,
    /// The depth that `projection` gives.
    pub depth: DepthEncoding,
}

impl Camera {
    /// A renderer's own matrices, of either handedness.
    pub const fn new(view: Mat4, projection: Mat4, depth: DepthEncoding) -> Self {
        Self { view, projection, depth }
    }

    /// A perspective camera at the origin that looks down −z, with standard depth. The field of view is vertical, in
    /// radians; `far` may be infinite.
    pub fn perspective(field_of_view: f32, aspect: f32, near: f32, far: f32) -> Self {
        let projection = match far {
            f32::INFINITY => directx::perspective_infinite(field_of_view, aspect, near),
            _ => directx::perspective(field_of_view, aspect, near, far),
        };
        Self::new(Mat4::IDENTITY, projection, DepthEncoding::Standard)
    }

    /// An orthographic camera at the origin that looks down −z and sees `width` by `height` units, with standard depth.
    pub fn orthographic(width: f32, height: f32, near: f32, far: f32) -> Self {
        let (x, y) = (width / 2.0, height / 2.0);
        Self::new(Mat4::IDENTITY, directx::orthographic(-x, x, -y, y, near, far), DepthEncoding::Standard)
    }

    /// The same right-handed lens, placed at `eye` and turned to `target`, with +y up.
    #[must_use]
    pub fn look_at(self, eye: impl Into<Vec3>, target: impl Into<Vec3>) -> Self {
        Self { view: look_at_mat4(eye.into(), target.into(), Vec3::Y), ..self }
    }

    /// Whether things keep their size with distance.
    pub fn is_orthographic(&self) -> bool {
        self.projection.row(3).truncate() == Vec3::ZERO
    }

    /// Refuses a matrix that is not finite or has no inverse, and a view that is not affine.
    pub fn check(&self) -> Result<()> {
        for (field, matrix) in [("view matrix", &self.view), ("projection matrix", &self.projection)] {
            require_finite(field, matrix)?;
            let invertible = matrix.as_dmat4().try_inverse().is_some_and(|inverse| inverse.as_mat4().is_finite());
            require(invertible, field, matrix, "an invertible matrix")?;
        }
        let row = self.view.row(3);
        let found = format_args!("{row} in elements 3, 7, 11 and 15 (is it transposed?)");
        require(row.abs_diff_eq(Vec4::W, 1e-3), "view matrix", found, Vec4::W)
    }

    /// Takes a still point from this camera's clip space to `previous`'s.
    ///
    /// Under an infinite projection the far value is a direction, which only the camera's turning moves.
    pub fn clip_to_prev_clip(&self, previous: &Camera) -> Mat4 {
        self.through(previous, self.view_to_prev_view(previous))
    }

    /// As [`Camera::clip_to_prev_clip`], but every point is a direction, whatever its depth: the motion of a sky
    /// behind a finite far plane.
    pub fn sky_to_prev_clip(&self, previous: &Camera) -> Mat4 {
        self.through(previous, DMat4 { w_axis: DVec4::W, ..self.view_to_prev_view(previous) })
    }

    /// Takes a still point from this camera's own space to `previous`'s.
    ///
    /// Both cameras' distances from the origin cancel here, in `f64`, before a projection can magnify their rounding.
    pub fn view_to_prev_view(&self, previous: &Camera) -> DMat4 {
        if self.view == previous.view {
            return DMat4::IDENTITY;
        }
        previous.view.as_dmat4() * self.view.as_dmat4().inverse()
    }

    fn through(&self, previous: &Camera, movement: DMat4) -> Mat4 {
        if movement == DMat4::IDENTITY && self.projection == previous.projection {
            return Mat4::IDENTITY;
        }
        (previous.projection.as_dmat4() * movement * self.projection.as_dmat4().inverse()).as_mat4()
    }
}
