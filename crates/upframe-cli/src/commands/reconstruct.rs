//! `upframe upscale` and `upframe denoise`.

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use rayon::ThreadPool;
use upframe::{AnyDevice, BufferKind, Describe, ImageInfo, Preset, Size, Upscaler};
use upframe_io::{FrameFile, Purpose, Role};

use super::bridge::{Enhancer, ModelOptions};
use super::method::Method;
use crate::batch::{Batch, History, Job, Task, Worker};
use crate::options::{Device, Input, Output, Resize, fraction};
use crate::report::{Report, note};

#[derive(Args)]
pub struct Upscale {
    /// Add up jittered frames, or enlarge each on its own [default: temporal for frames with depth and motion]
    #[arg(long, ignore_case = true)]
    method: Option<Method>,
    #[command(flatten)]
    common: Reconstruct,
}

impl Upscale {
    pub fn run(self, pool: &ThreadPool) -> Result<Report> {
        self.common.run(self.method, 2.0, pool)
    }
}

#[derive(Args)]
pub struct Denoise {
    #[command(flatten)]
    common: Reconstruct,
}

impl Denoise {
    pub fn run(self, pool: &ThreadPool) -> Result<Report> {
        self.common.run(Some(Method::Denoise), 1.0, pool)
    }
}

#[derive(Args)]
struct Reconstruct {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    resize: Resize,
    /// From 0 (off) to 1
    #[arg(long, value_name = "S", default_value = "0", value_parser = fraction, allow_negative_numbers = true)]
    sharpness: f32,
    /// quality, or fast: temporal upscaling in about 0.6 of the time, with a softer picture in motion
    #[arg(long, default_value_t)]
    preset: Preset,
    /// Use no later frame; each shot then opens soft
    #[arg(long)]
    no_warm_up: bool,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    model: ModelOptions,
}

impl Reconstruct {
    fn run(self, asked: Option<Method>, default_scale: f64, pool: &ThreadPool) -> Result<Report> {
        let enhancer = pool.install(|| self.model.load())?;
        let (sequence, chosen) = self.input.open()?;
        let (path, purpose) = (&sequence.entries()[chosen.start].path, asked.map_or(Purpose::Upscale, Method::purpose));
        let read = || FrameFile::read_views(path, &self.input.part.reading(purpose));
        let (first, device) = pool.join(read, || self.device.open());
        let (first, device) = (first?, device?);

        let method = asked.unwrap_or_else(|| choose(&first[0]));
        let render = first[0].metadata().display_size();
        let scaled = || render.scaled(self.resize.scale.unwrap_or(default_scale));
        let size =
            self.resize.size.map_or_else(scaled, Ok).with_context(|| format!("{}: its result", path.display()))?;
        if is_stretched(render, size) {
            note(format_args!("{render} and {size} differ in shape, so the picture is stretched"));
        }
        let constant = self.resize.size.is_none().then_some(render);
        let tracks = method == Method::Temporal || method == Method::Denoise && first[0].supports_history();
        let job = Reconstruction {
            method,
            tracks,
            size,
            render: constant,
            sharpness: self.sharpness,
            preset: self.preset,
            enhancer,
        };
        job.accept(&first[0]).map_err(|error| {
            let too_far =
                method == Method::Temporal && render.fits_in(size) && method.needs().check_sizes(render, size).is_err();
            if too_far { anyhow!("{error:#}; --method spatial has no such limit") } else { error }
        })?;

        if method == Method::Spatial && self.preset != Preset::default() {
            note("--preset does not change the spatial method");
        }
        if method == Method::Denoise && !tracks && sequence.entries().len() > 1 {
            note("without both depth and motion each frame is denoised on its own, and may flicker");
        }
        let history = match (tracks, self.no_warm_up) {
            (false, _) => History::None,
            (true, true) => History::Earlier,
            (true, false) => History::EarlierAndLater,
        };
        // A frame that was read with its depth may be held in another window.
        let reusable = purpose == method.purpose() || first[0].pixels().get(BufferKind::LinearDepth).is_none();
        let model = self.model.model.as_deref();
        let batch = Batch {
            sequence: &sequence,
            chosen,
            reading: self.input.part.reading(method.purpose()),
            history,
            first: reusable.then_some(first),
            companions: Vec::new(),
            spared: model.as_slice(),
            output: &self.output,
        };
        let mut report = batch.run(&job, &device, pool)?;
        report.facts["size"] = <[u32; 2]>::from(size).as_slice().into();
        Ok(report)
    }
}

fn choose(file: &FrameFile) -> Method {
    if file.supports_history() {
        note("using the temporal method: the frames have depth and motion");
        return Method::Temporal;
    }
    note("using the spatial method: the temporal one needs both depth and motion");
    Method::Spatial
}

/// Whether the two differ in shape by more than rounding explains.
fn is_stretched(render: Size, output: Size) -> bool {
    let ([width, height], [wide, high]) = (render.to_f32(), output.to_f32());
    (width * high - height * wide).abs() > (wide + high).max(0.02 * width * high)
}

struct Reconstruction {
    method: Method,
    /// Each frame must say where its pixels were in the last.
    tracks: bool,
    size: Size,
    /// The size of every frame, unless `--size` lets it vary.
    render: Option<Size>,
    sharpness: f32,
    preset: Preset,
    enhancer: Option<Enhancer>,
}

impl Job for Reconstruction {
    fn name(&self) -> &'static str {
        self.method.name()
    }

    fn options(&self) -> String {
        format!("{} {} {} {:?}", self.size, self.sharpness, self.preset, self.enhancer.as_ref().map(Job::options))
    }

    fn accept(&self, file: &FrameFile) -> Result<()> {
        let (path, found) = (file.path().display(), file.metadata().display_size());
        let needed = self.render.unwrap_or(found);
        ensure!(found == needed, "{path}: found {found}, but the first frame is {needed}; for mixed sizes pass --size");
        if self.method == Method::Denoise {
            file.require(&[Role::Albedo, Role::Normal])?;
        }
        if self.tracks {
            file.require_history()?;
        }
        let check = || {
            let output = file.metadata().resized(self.size)?.size();
            self.method.needs().check(&file.frame(), ImageInfo { size: output, ..file.frame().colour().info() })
        };
        check().with_context(|| path.to_string())
    }

    fn size(&self) -> Option<Size> {
        Some(self.size)
    }

    fn worker(&self, device: AnyDevice) -> Result<Box<dyn Worker + '_>> {
        let mut upscaler = Box::new(self.method.on(device.share(), self.sharpness)?);
        upscaler.set_preset(self.preset);
        match &self.enhancer {
            Some(enhancer) => enhancer.after(Some(upscaler), device),
            None => Ok(upscaler),
        }
    }
}

impl Worker for Box<dyn Upscaler<AnyDevice> + Send> {
    fn compute(&mut self, task: Task<'_>) -> Result<()> {
        Ok(self.upscale(&task.frame, task.output)?)
    }

    fn device(&mut self) -> &mut AnyDevice {
        self.device_mut()
    }
}
