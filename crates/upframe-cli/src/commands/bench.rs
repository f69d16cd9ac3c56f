//! `upframe bench`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, ValueEnum};
use rayon::prelude::*;
use serde_json::{Value, json};
use upframe::colour::Bridge;
use upframe::{
    AnyDevice, BufferKind, CameraJitter, Describe, Frame, Preset, SampleType, Size, View, convert, jitter_phases,
};
use upframe_io::Pixels;
use upframe_scenes::{Pace, Synthetic};

use super::method::Method;
use crate::options::{Device, fraction};
use crate::report::Report;
use crate::timing::{gpu_time, median, timed};

/// Frames that take turns, so that no cache holds the next one's input.
const DISTINCT_FRAMES: u32 = 4;
const UNTIMED_RUNS: usize = 4;

#[derive(Args)]
pub struct Bench {
    /// colour is encode plus resolve at --size, without a model [default: each]
    #[arg(long, ignore_case = true)]
    feature: Option<Feature>,
    /// The render size [default: half of --size]
    #[arg(long, value_name = "WxH")]
    render: Option<Size>,
    /// The output size [default: twice --render, or 1920x1080]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// How the frames move; chaotic is the worst case for caches
    #[arg(long, default_value = "smooth", ignore_case = true)]
    motion: Motion,
    /// The type of the RGBA input and output [default: f32 on the CPU, f16 on a GPU]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// From 0 (off) to 1 [default: 0.9 for spatial, else 0]
    #[arg(long, value_name = "S", value_parser = fraction, allow_negative_numbers = true)]
    sharpness: Option<f32>,
    /// quality or fast, for temporal and denoise
    #[arg(long, default_value_t)]
    preset: Preset,
    /// Time this many frames [default: from 5 to 100, as fit in two seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: Option<u32>,
    #[command(flatten)]
    device: Device,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Feature {
    Temporal,
    Spatial,
    Denoise,
    #[value(alias = "color")]
    Colour,
}

#[derive(Clone, Copy, ValueEnum)]
enum Motion {
    Still,
    Smooth,
    Chaotic,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    F32,
    F16,
    U8,
}

/// What every feature is timed on.
struct Rig<'a> {
    options: &'a Bench,
    device: AnyDevice,
    render: Size,
    size: Size,
    sample: SampleType,
}

/// One feature's figures.
struct Timing {
    times: Vec<f64>,
    /// What a frame reads from its caller and writes to it, in bytes.
    traffic: usize,
    memory: usize,
}

impl Bench {
    pub fn run(self) -> Result<Report> {
        let size = self.size.map_or_else(|| self.render.unwrap_or(Size::fixed(960, 540)).scaled(2.0), Ok)?;
        let render = self.render.map_or_else(|| size.scaled(0.5), Ok)?;
        let mut device = self.device.open()?;
        device.time(true);
        let format = self.format.unwrap_or(if device.kind() == "gpu" { Format::F16 } else { Format::F32 });
        let sample = [SampleType::F32, SampleType::F16, SampleType::U8][format as usize];
        let (threads, format, motion) = (rayon::current_num_threads(), name(&format), name(&self.motion));
        let preset = self.preset.name();
        let mut text = format!(
            "{render} to {size}, {format} RGBA, {motion} motion, {preset} preset, {device}, {threads} threads\n"
        );
        text += "feature    ms a frame  frames/s  plain copy, ms  times the copy  memory, MB\n";

        let (rig, mut all) = (Rig { options: &self, device, render, size, sample }, Vec::<Value>::new());
        for feature in Feature::value_variants().iter().filter(|&&each| self.feature.is_none_or(|one| one == each)) {
            let Timing { times, traffic, memory } = match feature {
                Feature::Temporal => rig.upscale(Method::Temporal)?,
                Feature::Spatial => rig.upscale(Method::Spatial)?,
                Feature::Denoise => rig.upscale(Method::Denoise)?,
                Feature::Colour => rig.colour()?,
            };
            let (feature, frames, ms, copy) = (name(feature), times.len(), median(times), copy_time(traffic));
            let (rate, ratio, megabytes) = (1e3 / ms, ms / copy, memory as f64 / 1e6);
            text += &format!("{feature:9}{ms:12.2}{rate:10.1}{copy:16.2}{ratio:16.1}{megabytes:12.1}\n");
            all.push(json!({
                "feature": feature, "frames": frames, "compute_ms": ms, "copy_ms": copy, "times_copy": ratio,
                "memory_bytes": memory, "render": <[u32; 2]>::from(render), "size": <[u32; 2]>::from(size),
                "device": rig.device.kind(), "device_name": rig.device.to_string(), "threads": threads,
                "format": format, "motion": motion, "preset": preset,
            }));
        }
        let mut facts = all[0].clone();
        facts["features"] = all.into();
        Ok(Report::new(text, facts))
    }
}

impl Rig<'_> {
    fn upscale(&self, method: Method) -> Result<Timing> {
        method.needs().check_sizes(self.render, self.size)?;
        let sharpness = self.options.sharpness.unwrap_or(if method == Method::Spatial { 0.9 } else { 0.0 });
        let mut upscaler = method.on(self.device.share(), sharpness)?;
        upscaler.set_preset(self.options.preset);
        let (frames, mut output) =
            (self.frames(self.render, method == Method::Denoise)?, Pixels::new(self.size, 4, self.sample)?);
        let times = self.repeat(|run| {
            let frame = frames[run % frames.len()].map(|_, pixels| pixels.view());
            let (result, time) = timed(|| upscaler.upscale(&frame, output.view_mut()));
            result?;
            Ok(gpu_time(upscaler.device_mut()).unwrap_or(time))
        })?;
        let read = frames[0].buffers().filter(|&(kind, _)| method.needs().reads(kind));
        let traffic = read.map(|(_, pixels)| pixels).chain([&output]).map(|pixels| pixels.view().layout().span()).sum();
        Ok(Timing { times, traffic, memory: upscaler.memory() })
    }

    /// The answer is another frame's proxy, so that resolve reads as much as it would after a model.
    fn colour(&self) -> Result<Timing> {
        let mut bridge = Bridge::on(self.device.share());
        let frames: Vec<_> = self.frames(self.size, false)?.iter().map(|frame| frame.colour().clone()).collect();
        let mut output = Pixels::new(self.size, 4, self.sample)?;
        let (mut proxy, mut answer) = (output.clone(), output.clone());
        bridge.encode(&Frame::new(frames[1].view()), answer.view_mut())?;
        let times = self.repeat(|run| {
            let frame = Frame::new(frames[run % frames.len()].view());
            let (result, time) = timed(|| {
                bridge.encode(&frame, proxy.view_mut())?;
                bridge.resolve(&frame, proxy.view(), answer.view(), output.view_mut())
            });
            result?;
            Ok(gpu_time(bridge.device_mut()).unwrap_or(time))
        })?;
        // Encode reads one image and writes one; resolve reads three and writes one.
        Ok(Timing { times, traffic: 6 * output.view().layout().span(), memory: bridge.memory() })
    }

    /// Depth stays 32-bit. With narrower colour, the other guides are half floats.
    fn frames(&self, size: Size, noisy: bool) -> Result<Vec<Frame<Pixels>>> {
        let pace = [Pace::Still, Pace::Smooth, Pace::Chaotic][self.options.motion as usize];
        let (colour, output) = (self.sample, self.size);
        let store = |kind, view: View<'_>| {
            let sample = match (kind, colour) {
                (BufferKind::InputColour, sample) => sample,
                (BufferKind::LinearDepth, _) | (_, SampleType::F32) => SampleType::F32,
                _ => SampleType::F16,
            };
            let channels = view.info().channels;
            let mut pixels = Pixels::new(size, channels, sample)?;
            convert(view, pixels.view_mut()).map(|()| (kind, pixels))
        };
        let make = |index: u32| {
            let jitter = CameraJitter::halton(index.into(), jitter_phases(size, output));
            let rendered = Synthetic { pace, noisy }.render(index, size, jitter);
            let frame = rendered.frame();
            let tags = frame.buffers().map(|(kind, view)| store(kind, *view)).collect::<Result<Vec<_>, _>>()?;
            let mut stored = Frame::from_tags(tags)?;
            stored.settings = frame.settings;
            Ok(stored)
        };
        (0..DISTINCT_FRAMES).into_par_iter().map(make).collect()
    }

    /// The times that `frame` reports, after it has warmed up.
    fn repeat(&self, mut frame: impl FnMut(usize) -> Result<f64>) -> Result<Vec<f64>> {
        (0..UNTIMED_RUNS).try_for_each(|run| frame(run).map(drop))?;
        let end = Instant::now() + Duration::from_secs(2);
        let wanted = |&run: &usize| match self.options.frames {
            Some(frames) => run < frames as usize,
            None => run < 5 || (run < 100 && Instant::now() < end),
        };
        (0..).take_while(wanted).map(|run| frame(UNTIMED_RUNS + run)).collect()
    }
}

/// The milliseconds of a copy in memory, on all threads, that reads and writes `traffic` bytes in all.
fn copy_time(traffic: usize) -> f64 {
    let (from, mut to) = (vec![1_u8; traffic / 2], vec![2_u8; traffic / 2]);
    let share = from.len().div_ceil(rayon::current_num_threads()).max(1 << 16);
    let mut copy = || {
        to.par_chunks_mut(share).zip(from.par_chunks(share)).for_each(|(to, from)| black_box(to).copy_from_slice(from));
    };
    median((0..15).map(|_| timed(&mut copy).1).collect())
}

fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
