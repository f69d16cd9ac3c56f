//! The options of the colour bridge and its model.

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use clap::Args;
use upframe::colour::{Compare, Curve, DebugView, Enlargement, Filter, Mode, Options};
use upframe_io::Fingerprint;
use upframe_onnx::{Onnx, Range};

use crate::report::{Usage, note};

#[derive(Args)]
#[command(next_help_heading = "Colour bridge")]
pub struct BridgeOptions {
    /// The frame value that the model sees as white [default: from the frame's exposure, else 1]
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    white_point: Option<f32>,
    /// Multiplies a white point that comes from the exposure: 0.25 to 4
    #[arg(long, value_name = "F", default_value_t = Options::default().exposure_trim, conflicts_with = "white_point")]
    exposure_trim: f32,
    /// How light is brought within 0 to 1: hybrid, softknee or neutwo
    #[arg(long, default_value_t)]
    curve: Curve,
    /// composed: a guarded change to the frame's own light; replace: the answer, with the curve undone
    #[arg(long, default_value_t)]
    mode: Mode,
    /// The frames are finished pictures, which the model sees as they are
    #[arg(long)]
    passthrough: bool,
    /// The proxy's size over the frame's: 0.25 to 2
    #[arg(long, value_name = "F", default_value_t = Options::default().model_scale)]
    model_scale: f32,
    /// Below a model scale of 1: matched enlarges only the edit, classic the whole answer
    #[arg(long, value_name = "HOW", default_value_t)]
    enlargement: Enlargement,
    /// Above a model scale of 1: lanczos3, bicubic or area
    #[arg(long, default_value_t)]
    filter: Filter,
    /// How much of the answer is used: 0 to 2
    #[arg(long, value_name = "S", default_value_t = Options::default().detail, allow_negative_numbers = true)]
    detail: f32,
    /// 0 keeps the frame's colour, 1 takes the model's, and up to 4 saturates it
    #[arg(long, alias = "color", value_name = "C", allow_negative_numbers = true)]
    #[arg(default_value_t = Options::default().colour)]
    colour: f32,
    /// The largest factor by which luminance may rise or fall: 1 to 8
    #[arg(long, value_name = "G", default_value_t = Options::default().guard)]
    guard: f32,
    /// Write this in place of the result: proxy, answer or edit
    #[arg(long, value_name = "VIEW", default_value_t)]
    debug: DebugView,
    /// Show the frame beside the result: wipe or side-by-side
    #[arg(long, value_name = "HOW", default_value_t)]
    compare: Compare,
    /// Where the wipe cuts: 0 to 1
    #[arg(long, value_name = "U", default_value_t = Options::default().split)]
    split: f32,
    /// How far side-by-side magnifies: 1 to 2
    #[arg(long, value_name = "F", default_value_t = Options::default().zoom)]
    zoom: f32,
    /// Put the result on the left
    #[arg(long)]
    swap: bool,
}

impl BridgeOptions {
    pub fn checked(&self) -> Result<Options> {
        let options = Options {
            exposure_trim: self.exposure_trim,
            curve: self.curve,
            mode: self.mode,
            passthrough: self.passthrough,
            model_scale: self.model_scale,
            enlargement: self.enlargement,
            filter: self.filter,
            detail: self.detail,
            colour: self.colour,
            guard: self.guard,
            debug: self.debug,
            compare: self.compare,
            split: self.split,
            zoom: self.zoom,
            swap: self.swap,
            ..self.white_point.map_or_else(Options::default, Options::manual)
        };
        options.check().map_err(|error| Usage(error.to_string()))?;
        Ok(options)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelOptions {
    /// An image-to-image ONNX model, to run through the colour bridge
    #[arg(long, value_name = "FILE.onnx")]
    pub model: Option<PathBuf>,
    /// Its values for black and white: 0..1, 0..255 or -1..1 [default: found by trial]
    #[arg(long, value_name = "RANGE", requires = "model", allow_hyphen_values = true)]
    model_range: Option<Range>,
    /// Those of its output, where they differ
    #[arg(long, value_name = "RANGE", requires = "model", allow_hyphen_values = true)]
    model_output_range: Option<Range>,
    /// The side of a tile, in pixels
    #[arg(long, value_name = "N", requires = "model", value_parser = clap::value_parser!(u32).range(16..=4096))]
    tile: Option<u32>,
    /// How far tiles overlap: at most a quarter of one
    #[arg(long, value_name = "N", requires = "model")]
    overlap: Option<u32>,
    #[command(flatten)]
    bridge: BridgeOptions,
}

/// A loaded model, which the views take turns at, and how to bridge to it.
pub struct Enhancer {
    pub model: Mutex<Onnx>,
    pub options: Options,
    /// All that decides its results, the model's content included.
    pub description: String,
}

impl ModelOptions {
    pub fn load(&self) -> Result<Option<Enhancer>> {
        let options = self.bridge.checked()?;
        let Some(path) = &self.model else {
            anyhow::ensure!(options == Options::default(), Usage("the colour bridge's options need --model".into()));
            return Ok(None);
        };
        let (range, output_range) = (self.model_range, self.model_output_range);
        let using = upframe_onnx::Options { range, output_range, tile: self.tile, overlap: self.overlap };
        let model = Onnx::load_with(path, using)?;
        note(format_args!("{}: {model}", path.display()));
        let description = format!("{} {using:?} {options:?}", Fingerprint::of_file(path)?);
        Ok(Some(Enhancer { model: Mutex::new(model), options, description }))
    }
}
