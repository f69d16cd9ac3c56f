//! Streamline's constants, for a renderer that calls DLSS itself.

use upframe::streamline::Constants;

use crate::boundary::{call, fill};
use crate::{UpframeCamera, UpframeFrame, UpframeJitterOffset, UpframeSize, UpframeStatus, frame};

/// The fields of `sl::Constants` that vary. A matrix holds the sixteen floats of an `sl::float4x4` in order.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct UpframeConstants {
    /// `sizeof(UpframeConstants)`.
    pub struct_size: usize,
    /// The projection.
    pub camera_view_to_clip: [f32; 16],
    /// Its inverse.
    pub clip_to_camera_view: [f32; 16],
    /// From this frame's clip space to the last frame's, for a still point.
    pub clip_to_prev_clip: [f32; 16],
    /// Its inverse.
    pub prev_clip_to_clip: [f32; 16],
    /// How far the jitter moved the picture.
    pub jitter_offset: UpframeJitterOffset,
    /// Takes a stored motion vector to fractions of the frame.
    pub mvec_scale: [f32; 2],
    /// The camera's position in the world.
    pub camera_pos: [f32; 3],
    /// Its upward axis in the world.
    pub camera_up: [f32; 3],
    /// Its rightward axis in the world.
    pub camera_right: [f32; 3],
    /// Where it looks in the world.
    pub camera_fwd: [f32; 3],
    /// The distance to the near plane.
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

impl From<Constants> for UpframeConstants {
    fn from(from: Constants) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            camera_view_to_clip: from.camera_view_to_clip.to_cols_array(),
            clip_to_camera_view: from.clip_to_camera_view.to_cols_array(),
            clip_to_prev_clip: from.clip_to_prev_clip.to_cols_array(),
            prev_clip_to_clip: from.prev_clip_to_clip.to_cols_array(),
            jitter_offset: UpframeJitterOffset { x: from.jitter_offset.x, y: from.jitter_offset.y },
            mvec_scale: from.mvec_scale().into(),
            camera_pos: from.camera_pos.into(),
            camera_up: from.camera_up.into(),
            camera_right: from.camera_right.into(),
            camera_fwd: from.camera_fwd.into(),
            camera_near: from.camera_near,
            camera_far: from.camera_far,
            camera_fov: from.camera_fov,
            camera_aspect_ratio: from.camera_aspect_ratio,
            depth_inverted: from.depth_inverted,
            reset: from.reset,
            orthographic_projection: from.orthographic_projection,
            motion_vectors_jittered: from.motion_vectors_jittered,
        }
    }
}

/// Fills `constants` from a frame, which needs a camera but no buffers. A null `previous` camera counts as a cut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_constants_new(
    frame: *const UpframeFrame,
    previous: *const UpframeCamera,
    render: UpframeSize,
    output: UpframeSize,
    constants: *mut UpframeConstants,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe {
        let (settings, previous) = (frame::settings(frame)?, frame::camera("previous camera", previous)?);
        let made = Constants::new(&settings, previous.as_ref(), render.check("render")?, output.check("output")?)?;
        fill("constants", constants, made.into())
    })
}
