//! The upscalers and the denoiser, behind one handle.

use std::sync::Mutex;

use upframe::{AnyDevice, Denoiser, DeviceChoice, Preset, Result, Spatial, Temporal, Upscaler};

use crate::boundary::{call, choose, create, destroy, enter, put};
use crate::{UpframeFrame, UpframeImage, UpframeStatus, frame, image};

/// Where the work is done. Images are in the caller's memory either way.
#[repr(C)]
pub enum UpframeDevice {
    /// A discrete GPU if there is one, else the CPU.
    Auto,
    /// The CPU.
    Cpu,
    /// The best GPU, even one that is emulated in software.
    Gpu,
}

/// How much work the temporal upscaler does, and the denoiser after it has denoised.
#[repr(C)]
pub enum UpframePreset {
    /// The best picture, and the default.
    Quality,
    /// Upscales in about 0.6 of the time, for a softer picture in motion.
    Fast,
}

type Boxed = Box<dyn Upscaler<AnyDevice> + Send>;

/// One view's upscaler or denoiser, with its history.
pub struct UpframeUpscaler(Mutex<Boxed>);

impl AsRef<Mutex<Boxed>> for UpframeUpscaler {
    fn as_ref(&self) -> &Mutex<Boxed> {
        &self.0
    }
}

pub(crate) fn open(device: u32) -> Result<AnyDevice> {
    Ok(AnyDevice::open(choose("device", device, &[DeviceChoice::Auto, DeviceChoice::Cpu, DeviceChoice::Gpu])?)?.0)
}

fn handle(upscaler: impl Upscaler<AnyDevice> + Send + 'static) -> UpframeUpscaler {
    UpframeUpscaler(Mutex::new(Box::new(upscaler)))
}

/// Makes the upscaler that needs colour alone, on an `UpframeDevice`. The sharpness is from 0 (off) to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_spatial_new(
    device: u32,
    sharpness: f32,
    upscaler: *mut *mut UpframeUpscaler,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    unsafe { create("upscaler", upscaler, || Spatial::on(open(device)?).sharpness(sharpness).map(handle)) }
}

/// As `upframe_spatial_new`, for the upscaler that needs depth, and motion or a camera. It enlarges up to three times.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_temporal_new(
    device: u32,
    sharpness: f32,
    upscaler: *mut *mut UpframeUpscaler,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    unsafe { create("upscaler", upscaler, || Temporal::on(open(device)?).sharpness(sharpness).map(handle)) }
}

/// As `upframe_spatial_new`, for the denoiser, which needs albedo and normals. It enlarges up to three times.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_denoiser_new(
    device: u32,
    sharpness: f32,
    upscaler: *mut *mut UpframeUpscaler,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    unsafe { create("upscaler", upscaler, || Denoiser::on(open(device)?).sharpness(sharpness).map(handle)) }
}

/// Changes to an `UpframePreset`, and keeps the history. The spatial upscaler ignores it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_upscaler_set_preset(upscaler: *mut UpframeUpscaler, preset: u32) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe {
        enter("upscaler", upscaler)?.set_preset(choose("preset", preset, &Preset::ALL)?);
        Ok(())
    })
}

/// Checks `frame` and reconstructs it into `output`. A frame that is refused changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_upscale(
    upscaler: *mut UpframeUpscaler,
    frame: *const UpframeFrame,
    output: *const UpframeImage,
) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe {
        let (mut upscaler, frame) = (enter("upscaler", upscaler)?, frame::read(frame)?);
        upscaler.upscale(&frame, image::output("output", output, frame::views(&frame))?)
    })
}

/// Gives the bytes of working memory that it holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_upscaler_memory(upscaler: *const UpframeUpscaler, bytes: *mut usize) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe { put("bytes", bytes, enter("upscaler", upscaler)?.memory()) })
}

/// Frees an upscaler. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_upscaler_free(upscaler: *mut UpframeUpscaler) {
    // SAFETY: the crate's contract.
    unsafe { destroy(upscaler) }
}
