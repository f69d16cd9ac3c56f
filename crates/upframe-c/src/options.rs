//! The colour bridge's settings. Each enum lists its values in the order of its Rust counterpart's `ALL`.

use upframe::Result;
use upframe::colour::{Compare, Curve, DebugView, Enlargement, Filter, Mode, Options, WhiteSource};

use crate::UpframeStatus;
use crate::boundary::{call, choose, fill, sized};

/// Where the white point comes from.
#[repr(C)]
pub enum UpframeWhiteSource {
    /// The frame's pre-exposure over its exposure, or `white_point` until a frame has one.
    Exposure,
    /// `white_point`.
    Manual,
}

/// How light is brought within 0 to 1.
#[repr(C)]
pub enum UpframeCurve {
    /// Leaves a peak of up to 0.75 alone, and rolls off as Neutwo above.
    Hybrid,
    /// Leaves a luminance of up to 0.75 alone, and rolls off exponentially above. It cannot be undone.
    SoftKnee,
    /// Takes the peak m to m / sqrt(m * m + 1).
    Neutwo,
}

/// How the answer returns to the frame.
#[repr(C)]
pub enum UpframeBridgeMode {
    /// As a guarded change to the frame's own light.
    Composed,
    /// Through the inverse of the curve, unguarded.
    Replace,
}

/// How an answer smaller than the frame is used.
#[repr(C)]
pub enum UpframeEnlargement {
    /// Only its difference from the proxy is enlarged.
    Matched,
    /// It is enlarged as it is.
    Classic,
}

/// The filter that takes pictures to a model scale above 1 and back.
#[repr(C)]
pub enum UpframeFilter {
    /// Lanczos 3.
    Lanczos3,
    /// Catmull-Rom.
    Bicubic,
    /// The mean over each pixel's rectangle.
    Area,
}

/// A picture to show in place of the result.
#[repr(C)]
pub enum UpframeDebugView {
    /// The result.
    Off,
    /// What the model saw.
    Proxy,
    /// What it returned.
    Answer,
    /// Their difference, times 20, about grey.
    Edit,
}

/// How to show the frame beside the result.
#[repr(C)]
pub enum UpframeCompare {
    /// The result alone.
    Off,
    /// Each in one half.
    SideBySide,
    /// One picture, cut at `split`.
    Wipe,
}

/// The bridge's settings. Start from `upframe_bridge_options_default`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct UpframeBridgeOptions {
    /// `sizeof(UpframeBridgeOptions)`.
    pub struct_size: usize,
    /// An `UpframeWhiteSource`.
    pub white_source: u32,
    /// The frame value that the model sees as white, when no source gives one: 1e-4 to 1e9.
    pub white_point: f32,
    /// Multiplies the white point that the exposure gives: 0.25 to 4.
    pub exposure_trim: f32,
    /// An `UpframeCurve`.
    pub curve: u32,
    /// An `UpframeBridgeMode`.
    pub mode: u32,
    /// The model's size over the frame's: 0.25 to 2.
    pub model_scale: f32,
    /// An `UpframeEnlargement`.
    pub enlargement: u32,
    /// An `UpframeFilter`.
    pub filter: u32,
    /// How much of the answer is used: 0 to 2.
    pub detail: f32,
    /// 0 keeps the frame's colour, 1 takes the model's, and up to 4 saturates it further.
    pub colour: f32,
    /// The largest factor by which luminance may rise or fall: 1 to 8.
    pub guard: f32,
    /// An `UpframeDebugView`.
    pub debug: u32,
    /// An `UpframeCompare`.
    pub compare: u32,
    /// Where the wipe cuts: 0 to 1.
    pub split: f32,
    /// How far side by side magnifies: 1 to 2.
    pub zoom: f32,
    /// Puts the result on the left.
    pub swap: bool,
    /// The frame is a finished, encoded picture already: the model sees it as it is.
    pub passthrough: bool,
    /// With false the model still runs, but the output is the frame.
    pub apply: bool,
}

/// Fills `options` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn upframe_bridge_options_default(options: *mut UpframeBridgeOptions) -> UpframeStatus {
    let from = Options::default();
    let defaults = UpframeBridgeOptions {
        struct_size: size_of::<UpframeBridgeOptions>(),
        white_point: from.white_point,
        exposure_trim: from.exposure_trim,
        model_scale: from.model_scale,
        detail: from.detail,
        colour: from.colour,
        guard: from.guard,
        split: from.split,
        zoom: from.zoom,
        apply: from.apply,
        ..Default::default()
    };
    // SAFETY: the crate's contract.
    call(|| unsafe { fill("options", options, defaults) })
}

pub(crate) unsafe fn read(options: *const UpframeBridgeOptions) -> Result<Options> {
    // SAFETY: the crate's contract.
    let from = unsafe { sized("options", options) }?;
    Ok(Options {
        white_source: choose("white_source", from.white_source, &[WhiteSource::Exposure, WhiteSource::Manual])?,
        white_point: from.white_point,
        exposure_trim: from.exposure_trim,
        curve: choose("curve", from.curve, Curve::ALL)?,
        mode: choose("mode", from.mode, Mode::ALL)?,
        passthrough: from.passthrough,
        model_scale: from.model_scale,
        enlargement: choose("enlargement", from.enlargement, Enlargement::ALL)?,
        filter: choose("filter", from.filter, Filter::ALL)?,
        detail: from.detail,
        colour: from.colour,
        guard: from.guard,
        apply: from.apply,
        debug: choose("debug", from.debug, DebugView::ALL)?,
        compare: choose("compare", from.compare, Compare::ALL)?,
        split: from.split,
        zoom: from.zoom,
        swap: from.swap,
        ..Options::default()
    })
}
