//! A rendered frame: its buffers, its camera and its conventions.

use upframe::glam::Mat4;
use upframe::{
    BufferKind, Camera, DepthEncoding, Frame, FrameSettings, JitterOffset, MotionConvention, MotionCoverage,
    MotionUnit, Result, View,
};

use crate::boundary::{choose, sized};
use crate::image::input;
use crate::{UpframeImage, UpframeJitterOffset};

/// The values that depth takes from the near plane to the far one.
#[repr(C)]
pub enum UpframeDepthEncoding {
    /// In a frame, the camera's if there is one. Otherwise the standard one.
    Default,
    /// 0 to 1.
    Standard,
    /// 1 to 0.
    Reversed,
    /// -1 to 1.
    MinusOneToOne,
}

/// The unit of a motion vector.
#[repr(C)]
pub enum UpframeMotionUnit {
    /// Pixels of the motion buffer.
    Pixels,
    /// Fractions of the frame.
    Uv,
    /// Clip units: the frame is 2 wide and 2 high.
    Clip,
}

/// Which movement the motion buffer holds. The rest comes from depth and the cameras.
#[repr(C)]
pub enum UpframeMotionCoverage {
    /// The camera's and the objects', at every pixel.
    Everything,
    /// The same, but nothing where the sky shows.
    WithoutSky,
    /// The objects' alone.
    WithoutCamera,
}

/// A camera before jitter is applied. A matrix has its translation in floats 12, 13 and 14.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct UpframeCamera {
    /// `sizeof(UpframeCamera)`.
    pub struct_size: usize,
    /// World to camera.
    pub view: [f32; 16],
    /// Camera to clip, with clip y up.
    pub projection: [f32; 16],
    /// The `UpframeDepthEncoding` that `projection` gives.
    pub depth: u32,
}

/// A rendered frame. Only `colour` is always needed; a null buffer is absent, and zero is every field's default.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct UpframeFrame {
    /// `sizeof(UpframeFrame)`.
    pub struct_size: usize,
    /// The rendered colour, premultiplied. Its size is the render size.
    pub colour: *const UpframeImage,
    /// A depth buffer, in `depth_encoding`.
    pub depth: *const UpframeImage,
    /// Distance along the view axis; infinite or at least 1e9 where nothing was hit.
    pub linear_depth: *const UpframeImage,
    /// By default, where each point was in the last frame less where it is now, in render pixels with y down.
    pub motion: *const UpframeImage,
    /// 0 to 1: how little to trust history.
    pub reactive: *const UpframeImage,
    /// Diffuse albedo.
    pub albedo: *const UpframeImage,
    /// Specular albedo.
    pub specular_albedo: *const UpframeImage,
    /// Shading normals; zero where nothing was hit.
    pub normals: *const UpframeImage,
    /// Perceptual roughness, 0 to 1.
    pub roughness: *const UpframeImage,
    /// Normals, with roughness in the fourth channel.
    pub normal_roughness: *const UpframeImage,
    /// Motion of what is reflected.
    pub specular_motion: *const UpframeImage,
    /// Length of the specular ray.
    pub specular_hit_distance: *const UpframeImage,
    /// Transparent things to lay over the denoised colour, premultiplied.
    pub transparency_layer: *const UpframeImage,
    /// The opacity of that layer.
    pub transparency_opacity: *const UpframeImage,
    /// This frame's camera, or null. An upscaler remembers the last frame's.
    pub camera: *const UpframeCamera,
    /// Pixel (x, y) was sampled at (x + 0.5 - `jitter_offset.x`, y + 0.5 - `jitter_offset.y`).
    pub jitter_offset: UpframeJitterOffset,
    /// A factor that the renderer has already multiplied the colour by; 0 stands for 1.
    pub pre_exposure: f32,
    /// The factor that takes the colour, without its pre-exposure, to display range; 0 if unknown.
    pub exposure: f32,
    /// The `UpframeDepthEncoding` of `depth`.
    pub depth_encoding: u32,
    /// An `UpframeMotionUnit`.
    pub motion_unit: u32,
    /// An `UpframeMotionCoverage`.
    pub motion_coverage: u32,
    /// The vectors' y points up.
    pub motion_y_up: bool,
    /// The vectors are this position less the last.
    pub motion_forwards: bool,
    /// Both positions were projected with their frame's jitter.
    pub motion_jittered: bool,
    /// The motion buffers have the output's size.
    pub motion_at_output_size: bool,
    /// The last frame is unrelated: a cut.
    pub reset: bool,
}

fn depth_encoding(field: &str, number: u32) -> Result<Option<DepthEncoding>> {
    use DepthEncoding::*;
    choose(field, number, &[None, Some(Standard), Some(Reversed), Some(MinusOneToOne)])
}

/// Reads a camera that may be null.
pub(crate) unsafe fn camera(name: &str, camera: *const UpframeCamera) -> Result<Option<Camera>> {
    if camera.is_null() {
        return Ok(None);
    }
    // SAFETY: the crate's contract.
    let UpframeCamera { view, projection, depth, .. } = unsafe { sized(name, camera) }?;
    let depth = depth_encoding("camera depth", *depth)?.unwrap_or_default();
    Ok(Some(Camera::new(Mat4::from_cols_array(view), Mat4::from_cols_array(projection), depth)))
}

/// Reads all of a frame but its buffers.
pub(crate) unsafe fn settings(frame: *const UpframeFrame) -> Result<FrameSettings> {
    use MotionCoverage::*;
    // SAFETY: the crate's contract.
    let frame = unsafe { sized("frame", frame) }?;
    let given = |value: f32| (value != 0.0).then_some(value);
    Ok(FrameSettings {
        jitter_offset: JitterOffset { x: frame.jitter_offset.x, y: frame.jitter_offset.y },
        reset: frame.reset,
        // SAFETY: the crate's contract.
        camera: unsafe { camera("camera", frame.camera) }?,
        depth_encoding: depth_encoding("depth_encoding", frame.depth_encoding)?,
        motion: MotionConvention {
            unit: choose("motion_unit", frame.motion_unit, &[MotionUnit::Pixels, MotionUnit::Uv, MotionUnit::Clip])?,
            y_up: frame.motion_y_up,
            forwards: frame.motion_forwards,
            jittered: frame.motion_jittered,
            at_output_size: frame.motion_at_output_size,
            coverage: choose("motion_coverage", frame.motion_coverage, &[Everything, WithoutSky, WithoutCamera])?,
        },
        pre_exposure: given(frame.pre_exposure).unwrap_or(1.0),
        exposure: given(frame.exposure),
    })
}

pub(crate) unsafe fn read<'a>(frame: *const UpframeFrame) -> Result<Frame<View<'a>>> {
    // SAFETY: the crate's contract, and the size is checked before any field is read.
    let (settings, given) = unsafe { (settings(frame)?, &*frame) };
    // SAFETY: the crate's contract.
    let view = |kind, image| unsafe { input(kind, image) };
    let mut frame = Frame::new(view(BufferKind::InputColour, given.colour)?);
    frame.settings = settings;
    for (kind, image) in [
        (BufferKind::Depth, given.depth),
        (BufferKind::LinearDepth, given.linear_depth),
        (BufferKind::Motion, given.motion),
        (BufferKind::Reactive, given.reactive),
        (BufferKind::Albedo, given.albedo),
        (BufferKind::SpecularAlbedo, given.specular_albedo),
        (BufferKind::Normals, given.normals),
        (BufferKind::Roughness, given.roughness),
        (BufferKind::NormalRoughness, given.normal_roughness),
        (BufferKind::SpecularMotion, given.specular_motion),
        (BufferKind::SpecularHitDistance, given.specular_hit_distance),
        (BufferKind::TransparencyLayer, given.transparency_layer),
        (BufferKind::TransparencyOpacity, given.transparency_opacity),
    ] {
        if !image.is_null() {
            frame.set(kind, view(kind, image)?);
        }
    }
    Ok(frame)
}

/// A frame's buffers, for the check that an output is none of them.
pub(crate) fn views<'a>(frame: &Frame<View<'a>>) -> impl Iterator<Item = View<'a>> {
    frame.buffers().map(|(_, view)| *view)
}
