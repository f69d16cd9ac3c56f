//! `upframe demo`.

mod colour;
mod denoise;
mod sheet;
mod upscale;

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};
use upframe::{AnyDevice, Image, Size};
use upframe_io::{Existing, WriteOptions, write_frame, write_image};
use upframe_scenes::{Rendered, Scene, measure};

use super::method::Method;
use crate::options::Device;
use crate::report::Report;
use crate::timing::{gpu_time, median, timed};

/// Recorded in the demo's files, so that the next demo replaces them and nothing else.
const MARK: &str = "upframe demo";
const LAST: u32 = Scene::FRAMES - 1;

#[derive(Args)]
pub struct Demo {
    /// The folder for the pictures
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    output: PathBuf,
    /// The height of the results, in pixels
    #[arg(long, value_name = "N", default_value = "540", value_parser = clap::value_parser!(u32).range(72..=2160))]
    height: u32,
    /// Also save the rendered frames, to try the other commands on
    #[arg(long)]
    save_frames: bool,
    /// Overwrite files that no demo wrote
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    device: Device,
}

/// A demo under way.
struct Show<'a> {
    options: &'a Demo,
    device: AnyDevice,
    text: String,
    facts: Value,
}

/// A result's distance from the truth.
struct Score {
    mse: f64,
    caption: String,
}

impl Demo {
    pub fn run(self) -> Result<Report> {
        let mut device = self.device.open()?;
        device.time(true);
        let facts = json!({ "frames": Scene::FRAMES, "device": device.kind(), "device_name": device.to_string() });
        let mut show = Show { options: &self, text: format!("On the {device}:\n"), device, facts };
        let light = upscale::show(&mut show)?;
        denoise::show(&mut show)?;
        colour::show(&mut show, &light)?;
        show.facts["compute_ms"] = show.facts["temporal"]["compute_ms"].clone();
        Ok(Report::new(show.text, show.facts))
    }
}

impl Show<'_> {
    /// 16:9 with even sides, at about `share` of the demo's height.
    fn size(&self, share: f64) -> Result<Size> {
        let half = (f64::from(self.options.height) * share / 2.0).round() as u32;
        Ok(Size::new(half * 16 / 9 * 2, half * 2)?)
    }

    /// The result of the last frame, and the median time of a frame.
    fn reconstruct(&self, method: Method, frames: &[Rendered], size: Size) -> Result<(Image, f64)> {
        let (mut upscaler, mut result) = (method.on(self.device.share(), 0.0)?, Image::new(size, 4)?);
        let times = frames.iter().map(|rendered| {
            let (done, time) = timed(|| upscaler.upscale(&rendered.frame(), result.view_mut()));
            done.map(|()| gpu_time(upscaler.device_mut()).unwrap_or(time))
        });
        let time = median(times.collect::<Result<_, _>>()?);
        Ok((result, time))
    }

    /// Measures a result, and reports it under `name`.
    fn score(&mut self, name: &str, result: &Image, truth: &Image, time: Option<f64>) -> Result<Score> {
        let (mse, flip) = (measure::mse(result, truth)?, measure::flip(result, truth)?);
        let (psnr, took) = (measure::psnr(mse), time.map(|ms| format!("   {ms:.1} ms a frame")).unwrap_or_default());
        writeln!(self.text, "  {name:9} error {mse:.2e}   PSNR {psnr:.1} dB   FLIP {flip:.3}{took}")?;
        self.facts[name] = json!({ "mse": mse, "psnr": psnr, "flip": flip, "compute_ms": time });
        Ok(Score { mse, caption: format!("{psnr:.1} dB") })
    }

    fn place(&self, name: &str) -> (PathBuf, WriteOptions) {
        let path = self.options.output.join(name);
        let overwrite = self.options.force || Existing::at(&path, MARK) == Existing::Current;
        (path, WriteOptions { overwrite, fingerprint: Some(MARK.into()), ..WriteOptions::default() })
    }

    fn save(&mut self, name: &str, sheet: &Image<u8>) -> Result<()> {
        let (path, options) = self.place(name);
        write_image(&path, sheet.view(), &options)?;
        Ok(writeln!(self.text, "  Wrote {}", path.display())?)
    }

    fn save_frames(&mut self, folder: &str, frames: &[Rendered]) -> Result<()> {
        if !self.options.save_frames {
            return Ok(());
        }
        for (number, rendered) in frames.iter().enumerate() {
            let (path, options) = self.place(&format!("{folder}/frame.{number:04}.exr"));
            write_frame(path, &rendered.frame(), &options)?;
        }
        Ok(writeln!(self.text, "  Wrote the frames to {}", self.options.output.join(folder).display())?)
    }
}
