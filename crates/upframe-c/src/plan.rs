//! Render sizes and jitter.

use upframe::glam::Mat4;
use upframe::{CameraJitter, JitterOffset, Mode, Plan};

use crate::boundary::{call, fill, null, put};
use crate::{UpframeSize, UpframeStatus};

/// How much smaller than the output a frame is rendered. The numbers are Streamline's.
#[repr(C)]
pub enum UpframeMode {
    /// Half of each side.
    Performance = 1,
    /// 0.58 of each side.
    Balanced = 2,
    /// Two thirds of each side.
    Quality = 3,
    /// A third of each side.
    UltraPerformance = 4,
    /// Antialiasing at the output size.
    Dlaa = 6,
}

/// How to render for one output size.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct UpframePlan {
    /// `sizeof(UpframePlan)`.
    pub struct_size: usize,
    /// The size of the result.
    pub output: UpframeSize,
    /// The size to render at.
    pub render: UpframeSize,
    /// The smallest size for dynamic resolution.
    pub min: UpframeSize,
    /// The largest size for dynamic resolution.
    pub max: UpframeSize,
    /// The length of the jitter cycle at `render`.
    pub jitter_phases: u32,
    /// What to add to the renderer's own mip bias at `render`.
    pub mip_bias: f32,
}

/// Where the camera samples, from each pixel's centre, in render pixels with y down.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UpframeCameraJitter {
    /// Across.
    pub x: f32,
    /// Down.
    pub y: f32,
}

/// Streamline's `jitterOffset`: how far the picture moved, which is the negative of `UpframeCameraJitter`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UpframeJitterOffset {
    /// Across.
    pub x: f32,
    /// Down.
    pub y: f32,
}

impl From<Plan> for UpframePlan {
    fn from(Plan { output, render, min, max, jitter_phases, mip_bias }: Plan) -> Self {
        let [output, render, min, max] = [output, render, min, max].map(Into::into);
        Self { struct_size: size_of::<Self>(), output, render, min, max, jitter_phases, mip_bias }
    }
}

/// Fills `plan` for an `UpframeMode`, with the sizes that DLSS gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_plan_new(mode: u32, output: UpframeSize, plan: *mut UpframePlan) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe { fill("plan", plan, Plan::new(Mode::try_from(mode)?, output.check("output")?)?.into()) })
}

/// Fills `plan` for a render size of the caller's choice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_plan_from_sizes(
    output: UpframeSize,
    render: UpframeSize,
    plan: *mut UpframePlan,
) -> UpframeStatus {
    call(|| {
        let render = render.check("render")?;
        // SAFETY: the crate's contract.
        unsafe { fill("plan", plan, Plan::from_sizes(output.check("output")?, render, render, render)?.into()) }
    })
}

/// Where frame number `index` samples, in a cycle of `phases`: Halton (2, 3), less a half.
#[unsafe(no_mangle)]
pub extern "C" fn upframe_jitter_halton(index: u64, phases: u32) -> UpframeCameraJitter {
    let CameraJitter { x, y } = CameraJitter::halton(index, phases);
    UpframeCameraJitter { x, y }
}

/// What to tell the upscaler about a frame that was rendered with `jitter`.
#[unsafe(no_mangle)]
pub extern "C" fn upframe_jitter_offset(jitter: UpframeCameraJitter) -> UpframeJitterOffset {
    let JitterOffset { x, y } = CameraJitter { x: jitter.x, y: jitter.y }.into();
    UpframeJitterOffset { x, y }
}

/// Writes the projection to render with to `jittered`. Both matrices are 16 floats, and may be the same ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_jitter_apply(
    jitter: UpframeCameraJitter,
    projection: *const f32,
    render: UpframeSize,
    jittered: *mut f32,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe {
        let projection =
            Mat4::from_cols_array(projection.cast::<[f32; 16]>().as_ref().ok_or_else(|| null("projection"))?);
        let result = CameraJitter { x: jitter.x, y: jitter.y }.apply(projection, render.check("render")?);
        put("jittered", jittered.cast(), result.to_cols_array())
    })
}
