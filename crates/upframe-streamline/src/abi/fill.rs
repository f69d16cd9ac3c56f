//! From the contract's types to Streamline's.

use upframe::glam::Mat4;
use upframe::streamline::{self as contract, Options, RayReconstruction, SuperResolution};
use upframe::{BufferKind, Camera, Frame};

use super::{Base, Constants, DlssOptions, DlssdOptions, ViewportHandle};

/// The options of either feature.
pub enum AnyOptions {
    SuperResolution(DlssOptions),
    RayReconstruction(DlssdOptions),
}

impl AnyOptions {
    pub fn as_ptr(&self) -> *const Base {
        match self {
            Self::SuperResolution(options) => std::ptr::from_ref(options).cast(),
            Self::RayReconstruction(options) => std::ptr::from_ref(options).cast(),
        }
    }
}

/// Where the two plugins differ.
pub trait Plugin: contract::FeatureOptions {
    const NAME: &'static str;

    fn fill(options: &Options<Self>) -> AnyOptions;

    /// The options with a camera's view matrix, if they hold one.
    fn with_view(options: Options<Self>, _: &Mat4) -> Options<Self> {
        options
    }

    /// The one kind of depth that the plugin reads from a frame.
    fn depth_kind<I>(_: &Frame<I>) -> BufferKind {
        BufferKind::Depth
    }
}

/// A struct of options, with the fields that both features have taken from `$from`.
macro_rules! options {
    ($name:ident { $($field:ident: $value:expr,)* ..$from:ident }) => {
        $name {
            mode: $from.mode.into(),
            output_width: $from.output.width(),
            output_height: $from.output.height(),
            pre_exposure: $from.pre_exposure,
            exposure_scale: $from.exposure_scale,
            color_buffers_hdr: $from.hdr.into(),
            alpha_upscaling_enabled: $from.alpha_upscaling.into(),
            dlaa_preset: $from.presets.dlaa.into(),
            quality_preset: $from.presets.quality.into(),
            balanced_preset: $from.presets.balanced.into(),
            performance_preset: $from.presets.performance.into(),
            ultra_performance_preset: $from.presets.ultra_performance.into(),
            ultra_quality_preset: $from.presets.ultra_quality.into(),
            $($field: $value,)*
            ..$name::new()
        }
    };
}

impl Plugin for SuperResolution {
    const NAME: &'static str = "DLSS Super Resolution";

    fn fill(options: &Options<Self>) -> AnyOptions {
        AnyOptions::SuperResolution(options!(DlssOptions {
            use_auto_exposure: options.feature.auto_exposure.into(),
            ..options
        }))
    }
}

impl Plugin for RayReconstruction {
    const NAME: &'static str = "DLSS Ray Reconstruction";

    fn fill(options: &Options<Self>) -> AnyOptions {
        AnyOptions::RayReconstruction(options!(DlssdOptions {
            normal_roughness_mode: options.feature.normal_roughness.into(),
            world_to_camera_view: options.feature.world_to_view.to_cols_array(),
            camera_view_to_world: options.feature.view_to_world.to_cols_array(),
            ..options
        }))
    }

    fn with_view(options: Options<Self>, view: &Mat4) -> Options<Self> {
        options.camera(&Camera::new(*view, Mat4::IDENTITY, Default::default()))
    }

    fn depth_kind<I>(frame: &Frame<I>) -> BufferKind {
        if frame.get(BufferKind::LinearDepth).is_some() { BufferKind::LinearDepth } else { BufferKind::Depth }
    }
}

impl From<u32> for ViewportHandle {
    fn from(value: u32) -> Self {
        Self { value, ..Self::new() }
    }
}

impl From<&contract::Constants> for Constants {
    fn from(from: &contract::Constants) -> Self {
        Self {
            camera_view_to_clip: from.camera_view_to_clip.to_cols_array(),
            clip_to_camera_view: from.clip_to_camera_view.to_cols_array(),
            clip_to_lens_clip: Mat4::IDENTITY.to_cols_array(),
            clip_to_prev_clip: from.clip_to_prev_clip.to_cols_array(),
            prev_clip_to_clip: from.prev_clip_to_clip.to_cols_array(),
            jitter_offset: [from.jitter_offset.x, from.jitter_offset.y],
            mvec_scale: from.mvec_scale().into(),
            camera_pos: from.camera_pos.into(),
            camera_up: from.camera_up.into(),
            camera_right: from.camera_right.into(),
            camera_fwd: from.camera_fwd.into(),
            camera_near: from.camera_near,
            camera_far: from.camera_far,
            camera_fov: from.camera_fov,
            camera_aspect_ratio: from.camera_aspect_ratio,
            // The headers' default, "unset": it is read only when the vectors lack the camera's motion.
            motion_vectors_invalid_value: f32::MAX,
            depth_inverted: from.depth_inverted.into(),
            camera_motion_included: 1,
            reset: from.reset.into(),
            orthographic_projection: from.orthographic_projection.into(),
            motion_vectors_jittered: from.motion_vectors_jittered.into(),
            min_relative_linear_depth_object_separation: 40.0,
            ..Self::new()
        }
    }
}
