//! Options that several commands share.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use upframe::{AnyDevice, DeviceChoice, Size};
use upframe_io::{ChannelMapping, FrameRange, Purpose, ReadOptions, Sequence};

use crate::report::note;

#[derive(Args)]
pub struct Input {
    /// A file, a folder of numbered frames, or a pattern such as shot.####.exr
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    #[command(flatten)]
    pub part: Part,
}

/// Which frames to read, and what in them.
#[derive(Args)]
pub struct Part {
    /// Only these frames, by the numbers in their names
    #[arg(long, value_name = "A-B", allow_hyphen_values = true, help_heading = "Input")]
    pub frames: Option<FrameRange>,
    /// The layer to read, where a file has several
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    layer: Option<String>,
    /// Only this view of a stereo file
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    view: Option<String>,
    /// The pass or channels that play a role, such as depth=Z or motion=mv.x,-mv.y; may be repeated
    #[arg(long, value_name = "ROLE=NAME", help_heading = "Input")]
    channel: Vec<ChannelMapping>,
}

impl Part {
    pub fn reading(&self, purpose: Purpose) -> ReadOptions {
        ReadOptions { purpose, layer: self.layer.clone(), view: self.view.clone(), channels: self.channel.clone() }
    }

    /// The sequence at `path`, and the places in it of the chosen frames.
    pub fn open(&self, path: &std::path::Path) -> Result<(Sequence, Range<usize>)> {
        let sequence = Sequence::open(path)?;
        sequence.note().inspect(|ignored| note(ignored));
        let chosen = sequence.select(self.frames.unwrap_or_default())?;
        Ok((sequence, chosen))
    }
}

impl Input {
    pub fn open(&self) -> Result<(Sequence, Range<usize>)> {
        self.part.open(&self.input)
    }
}

#[derive(Args)]
pub struct Output {
    /// A folder, a pattern, or a file for one frame; .exr or .png picks the format
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Write 32-bit OpenEXR or 16-bit PNG [default: the colour's own precision]
    #[arg(long, help_heading = "Output")]
    pub float: bool,
    /// Overwrite results [default: keep those that are up to date, and stop at any other]
    #[arg(long, help_heading = "Output")]
    pub force: bool,
    /// Pause file work while a frame is computed, and report that time
    #[arg(long, help_heading = "Output")]
    pub time: bool,
}

#[derive(Args)]
pub struct Device {
    /// cpu, gpu, or auto: a discrete GPU if there is one
    #[arg(long, value_name = "DEVICE", default_value = "auto", display_order = 89)]
    device: DeviceChoice,
}

impl Device {
    pub fn open(&self) -> Result<AnyDevice> {
        let (device, why) = AnyDevice::open(self.device)?;
        why.inspect(|why| note(format_args!("using the CPU: {why}")));
        Ok(device)
    }
}

#[derive(Args)]
pub struct Resize {
    /// The result's size
    #[arg(long, value_name = "WxH", conflicts_with = "scale")]
    pub size: Option<Size>,
    /// The result's size, as a multiple of the frames' [default: 2 for upscale, 1 for denoise]
    #[arg(long, value_name = "F", value_parser = scale, allow_negative_numbers = true)]
    pub scale: Option<f64>,
}

fn number(text: &str, allowed: std::ops::RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| allowed.contains(number));
    number.ok_or_else(|| format!("a number from {} to {}, such as 1.0, is needed", allowed.start(), allowed.end()))
}

fn scale(text: &str) -> Result<f64, String> {
    number(text.trim().trim_end_matches(['x', 'X', '×']), 1.0..=f64::from(Size::MAX_SIDE))
}

pub fn fraction(text: &str) -> Result<f32, String> {
    number(text, 0.0..=1.0).map(|number| number as f32)
}
