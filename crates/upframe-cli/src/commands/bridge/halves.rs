//! `upframe encode` and `upframe resolve`, for a model that runs in another program.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::ThreadPool;
use upframe::colour::{Bridge, Options};
use upframe::{AnyDevice, SampleType};
use upframe_io::{Format, FrameFile, Metadata, Pixels, Precision, WriteOptions};

use super::Files;
use super::options::BridgeOptions;
use crate::batch::{Job, Task, Worker};
use crate::report::Report;

#[derive(Args)]
pub struct Encode {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    bridge: BridgeOptions,
}

impl Encode {
    pub fn run(self, pool: &ThreadPool) -> Result<Report> {
        self.files.run(&Encoding(self.bridge.checked()?), &[], &[], pool)
    }
}

#[derive(Args)]
pub struct Resolve {
    /// What the model received: a file, a folder or a pattern
    #[arg(long)]
    proxy: PathBuf,
    /// What it returned
    #[arg(long)]
    answer: PathBuf,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    bridge: BridgeOptions,
}

impl Resolve {
    pub fn run(self, pool: &ThreadPool) -> Result<Report> {
        self.files.run(&Resolving(self.bridge.checked()?), &[&self.proxy, &self.answer], &[], pool)
    }
}

struct Encoding(Options);

impl Job for Encoding {
    fn name(&self) -> &'static str {
        "encode"
    }

    fn options(&self) -> String {
        format!("{:?}", self.0)
    }

    /// A proxy holds codes, not the frame's light, so it inherits neither colour space nor windows.
    fn canvas(&self, file: &FrameFile, path: &Path, options: &WriteOptions) -> Result<(Pixels, Metadata)> {
        let (size, own) = (self.0.model_size(file.size())?, file.frame().colour().layout().sample);
        let high = options.precision == Precision::High || own == SampleType::U16;
        let sample = match Format::of(path) {
            Some(Format::Png) if high => SampleType::U16,
            Some(Format::Png) => SampleType::U8,
            _ if high || own == SampleType::F32 => SampleType::F32,
            _ => SampleType::F16,
        };
        Ok((Pixels::new(size, 3, sample)?, Metadata::new(size, sample)))
    }

    fn worker(&self, device: AnyDevice) -> Result<Box<dyn Worker + '_>> {
        Ok(Box::new(Bridge::on(device).with_options(self.0)?))
    }
}

struct Resolving(Options);

impl Job for Resolving {
    fn name(&self) -> &'static str {
        "resolve"
    }

    fn options(&self) -> String {
        format!("{:?}", self.0)
    }

    fn worker(&self, device: AnyDevice) -> Result<Box<dyn Worker + '_>> {
        Ok(Box::new(Bridge::on(device).with_options(self.0)?))
    }
}

/// Resolves a task that comes with a proxy and an answer, and encodes any other.
impl Worker for Bridge<AnyDevice> {
    fn compute(&mut self, task: Task<'_>) -> Result<()> {
        let &[proxy, answer] = task.companions else { return Ok(self.encode(&task.frame, task.output)?) };
        for file in [proxy, answer] {
            // Such a PNG is read as premultiplied light, and its codes are gone.
            let transparent =
                Format::of(file.path()) == Some(Format::Png) && matches!(file.pixels().colour(), Pixels::F32(_));
            ensure!(!transparent, "{} has transparency; save it without alpha", file.path().display());
        }
        let [sent, returned] = [proxy, answer].map(|file| file.pixels().colour().view());
        let names = || format!("with {} and {}", proxy.path().display(), answer.path().display());
        self.resolve(&task.frame, sent, returned, task.output).with_context(names)
    }

    fn device(&mut self) -> &mut AnyDevice {
        self.device_mut()
    }
}
