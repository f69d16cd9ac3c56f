//! `upframe enhance`, and the same stage after an upscaler.

use std::sync::PoisonError;

use anyhow::{Context, Result};
use clap::Args;
use rayon::ThreadPool;
use upframe::colour::Bridge;
use upframe::{AnyDevice, Describe, Frame, Image};

use super::Files;
use super::options::{Enhancer, ModelOptions};
use crate::batch::{Job, Task, Worker};
use crate::report::Report;

#[derive(Args)]
#[command(mut_arg("model", |model| model.required(true)))]
pub struct Enhance {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    model: ModelOptions,
}

impl Enhance {
    pub fn run(self, pool: &ThreadPool) -> Result<Report> {
        let enhancer = pool.install(|| self.model.load())?.context("--model is needed")?;
        self.files.run(&enhancer, &[], self.model.model.as_deref().as_slice(), pool)
    }
}

impl Enhancer {
    /// A worker that enhances what `before` makes, or else the frame.
    pub fn after<'a>(&'a self, before: Option<Box<dyn Worker>>, device: AnyDevice) -> Result<Box<dyn Worker + 'a>> {
        let bridge = Bridge::on(device).with_options(self.options)?;
        let mut worker = Enhancing { enhancer: self, before, between: None, bridge };
        // The model runs on the CPU, so a GPU's own clock would miss most of the frame.
        worker.before.iter_mut().for_each(|before| before.device().time(false));
        worker.device().time(false);
        Ok(Box::new(worker))
    }
}

impl Job for Enhancer {
    fn name(&self) -> &'static str {
        "enhance"
    }

    fn options(&self) -> String {
        self.description.clone()
    }

    fn worker(&self, device: AnyDevice) -> Result<Box<dyn Worker + '_>> {
        self.after(None, device)
    }
}

struct Enhancing<'a> {
    enhancer: &'a Enhancer,
    before: Option<Box<dyn Worker>>,
    between: Option<Image>,
    bridge: Bridge<AnyDevice>,
}

impl Worker for Enhancing<'_> {
    fn compute(&mut self, task: Task<'_>) -> Result<()> {
        let mut frame = Frame::new(*task.frame.colour());
        if let Some(before) = &mut self.before {
            let (output, encoding) = (task.output.info(), task.frame.colour().info().encoding);
            let kept = self.between.take().filter(|image| image.info() == upframe::ImageInfo { encoding, ..output });
            let between = kept.map_or_else(|| Image::new(output.size, output.channels), Ok)?.with_encoding(encoding);
            let between = self.between.insert(between);
            before.compute(Task { output: between.view_mut(), ..task })?;
            frame = Frame::new(between.view());
        }
        frame.settings = task.frame.settings;
        if task.is_result {
            let mut model = self.enhancer.model.lock().unwrap_or_else(PoisonError::into_inner);
            self.bridge.enhance(&frame, &mut *model, task.output)?;
        }
        Ok(())
    }

    fn device(&mut self) -> &mut AnyDevice {
        self.bridge.device_mut()
    }
}
