//! What Streamline is told about each frame's camera and conventions.

use std::f32::consts::PI;

use glam::{BVec2, DVec4, Mat4, Vec2, Vec3};

use crate::number::{require, require_finite, require_positive};
use crate::{Camera, DepthEncoding, Error, FrameSettings, JitterOffset, Result, Size};

/// Stands in for a far plane at infinity. Streamline takes the largest float to mean "unset".
const FARTHEST: f64 = 1e30;
/// Stands in for an orthographic near plane at or behind the camera, as a share of the depth range.
const NEAREST: f64 = 1e-6;

/// The fields of `sl::Constants` that vary.
///
/// `sl::float4x4` is row-major and multiplies a row vector, so it holds the sixteen floats of
/// [`Mat4::to_cols_array`] in the same order. No matrix carries jitter. For the other fields, a binding sets
/// `clipToLensClip` to the identity, `cameraPinholeOffset` to zero, `cameraMotionIncluded` to true, and
/// `motionVectors3D` and `motionVectorsDilated` to false.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constants {
    /// The projection.
    pub camera_view_to_clip: Mat4,
    /// Its inverse.
    pub clip_to_camera_view: Mat4,
    /// From this frame's clip space to the last frame's, for a still point.
    pub clip_to_prev_clip: Mat4,
    /// Its inverse.
    pub prev_clip_to_clip: Mat4,
    /// How far the jitter moved the picture.
    pub jitter_offset: JitterOffset,
    /// The magnitude of [`Constants::mvec_scale`].
    pub motion_scale: Vec2,
    /// The axes on which the stored vectors point against Streamline's.
    pub motion_flipped: BVec2,
    /// The camera's position in the world.
    pub camera_pos: Vec3,
    /// Its upward axis in the world.
    pub camera_up: Vec3,
    /// Its rightward axis in the world.
    pub camera_right: Vec3,
    /// Where it looks in the world.
    pub camera_fwd: Vec3,
    /// The distance to the near plane; just above zero for an orthographic one at or behind the camera.
    pub camera_near: f32,
    /// The distance to the far plane; 1e30 for one at infinity.
    pub camera_far: f32,
    /// The vertical field of view in radians; zero when orthographic.
    pub camera_fov: f32,
    /// The view's width over its height.
    pub camera_aspect_ratio: f32,
    /// Nearer is larger in the depth buffer.
    pub depth_inverted: bool,
    /// The last frame is unrelated.
    pub reset: bool,
    /// The projection is orthographic.
    pub orthographic_projection: bool,
    /// The motion vectors carry jitter.
    pub motion_vectors_jittered: bool,
}

impl Constants {
    /// The checked constants of a frame, whose settings must hold a camera.
    ///
    /// After a cut `previous` is ignored, and a frame without one counts as a cut.
    pub fn new(settings: &FrameSettings, previous: Option<&Camera>, render: Size, output: Size) -> Result<Self> {
        settings.check()?;
        settings.motion.coverage.check_for_dlss()?;
        let camera = settings.camera.as_ref().ok_or_else(|| Error::invalid("camera", "none", "one for DLSS"))?;
        let previous = previous.filter(|_| !settings.reset);
        previous.map_or(Ok(()), Camera::check)?;
        let before = previous.unwrap_or(camera);

        let frustum = Frustum::of(camera);
        let to_world = camera.view.as_dmat4().inverse();
        let axis = |column: DVec4| column.truncate().normalize().as_vec3();
        // The plugin multiplies the scale by the render size, to reach pixels.
        let buffer = if settings.motion.at_output_size { output } else { render };
        let motion = settings.motion.to_pixels(buffer) / Vec2::from(render.to_f32());

        let constants = Self {
            camera_view_to_clip: camera.projection,
            clip_to_camera_view: camera.projection.as_dmat4().inverse().as_mat4(),
            clip_to_prev_clip: camera.clip_to_prev_clip(before),
            prev_clip_to_clip: before.clip_to_prev_clip(camera),
            jitter_offset: settings.jitter_offset,
            motion_scale: motion.abs(),
            motion_flipped: motion.cmplt(Vec2::ZERO),
            camera_pos: to_world.w_axis.truncate().as_vec3(),
            camera_up: axis(to_world.y_axis),
            camera_right: axis(to_world.x_axis),
            camera_fwd: axis(to_world.z_axis * frustum.forward),
            camera_near: frustum.near as f32,
            camera_far: frustum.far as f32,
            camera_fov: frustum.field_of_view as f32,
            camera_aspect_ratio: frustum.aspect as f32,
            depth_inverted: settings.resolved_depth_encoding() == DepthEncoding::Reversed,
            reset: previous.is_none(),
            orthographic_projection: camera.is_orthographic(),
            motion_vectors_jittered: settings.motion.jittered,
        };
        constants.check()?;
        Ok(constants)
    }

    /// Streamline's `mvecScale`: with its signs, it takes a stored vector to fractions of the frame.
    pub fn mvec_scale(&self) -> Vec2 {
        Vec2::select(self.motion_flipped, -self.motion_scale, self.motion_scale)
    }

    /// Refuses constants that describe no camera.
    pub fn check(&self) -> Result<()> {
        require_finite("camera view to clip", &self.camera_view_to_clip)?;
        require_finite("clip to camera view", &self.clip_to_camera_view)?;
        require_finite("clip to previous clip", &self.clip_to_prev_clip)?;
        require_finite("previous clip to clip", &self.prev_clip_to_clip)?;
        self.jitter_offset.check()?;
        require_positive("motion scale x", self.motion_scale.x)?;
        require_positive("motion scale y", self.motion_scale.y)?;
        require(self.camera_pos.is_finite(), "camera position", self.camera_pos, "a finite one")?;
        for (field, axis) in
            [("camera up", self.camera_up), ("camera right", self.camera_right), ("camera forward", self.camera_fwd)]
        {
            require((axis.length() - 1.0).abs() <= 1e-3, field, axis, "a vector of length 1")?;
        }
        let (near, far, fov) = (self.camera_near, self.camera_far, self.camera_fov);
        let found = format_args!("{near} and {far} (is the depth encoding right?)");
        require(0.0 < near && near < far && far.is_finite(), "camera near and far", found, "0 < near < far < ∞")?;
        if self.orthographic_projection {
            require(fov == 0.0, "camera field of view", fov, "0 for an orthographic camera")?;
        }
        require((0.0..PI).contains(&fov), "camera field of view", fov, "an angle from 0 to below π")?;
        require_positive("camera aspect ratio", self.camera_aspect_ratio)
    }
}

/// What a projection sees, in the camera's own space.
struct Frustum {
    /// The sign of z in front of the camera.
    forward: f64,
    near: f64,
    far: f64,
    field_of_view: f64,
    aspect: f64,
}

impl Frustum {
    fn of(camera: &Camera) -> Self {
        let projection = camera.projection.as_dmat4();
        let unproject = projection.inverse();
        let [near_depth, far_depth] = camera.depth.ends().map(f64::from);
        let [near, far] = [near_depth, far_depth].map(|depth| unproject * DVec4::new(0.0, 0.0, depth, 1.0));
        // Corners that are not divided by w still give directions and proportions, even at infinity.
        let [low, high] = [-1.0, 1.0].map(|edge| unproject * DVec4::new(edge, edge, near_depth, 1.0));
        let aspect = ((high.x - low.x) / (high.y - low.y)).abs();

        if camera.is_orthographic() {
            let [near, far] = [near, far].map(|point| point.z / point.w);
            let (forward, range) = ((far - near).signum(), (far - near).abs());
            let near = if near * forward > NEAREST * range { near * forward } else { NEAREST * range };
            let far = if far * forward > near { far * forward } else { range };
            return Self { forward, near, far, field_of_view: 0.0, aspect };
        }
        let forward = projection.z_axis.w.signum();
        // Rounding, or a margin that the engine adds, can put an infinite far plane just beyond infinity.
        let [near, far] =
            [near, far].map(|point| if point.w > 0.0 { (forward * point.z / point.w).min(FARTHEST) } else { FARTHEST });
        let elevation = |corner: DVec4| corner.y.atan2(forward * corner.z);
        Self { forward, near, far, field_of_view: (elevation(high) - elevation(low)).abs(), aspect }
    }
}
