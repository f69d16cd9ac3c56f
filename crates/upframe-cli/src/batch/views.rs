//! The computing stage: a worker, and so a history, for each stereo view.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use upframe::rewind::Rewind;
use upframe::{AnyDevice, Pending};
use upframe_io::{Metadata, Pixels, WriteOptions};

use super::pipeline::Loaded;
use super::schedule::{Link, Role, Step};
use super::{Job, Task, Worker};
use crate::timing::{gpu_time, timed};

/// One view of a result.
pub struct Picture {
    pub pixels: Pixels,
    pub pending: Pending,
    pub metadata: Metadata,
}

pub struct Views<'a> {
    job: &'a dyn Job,
    device: AnyDevice,
    undisturbed: bool,
    workers: Vec<Box<dyn Worker + 'a>>,
    /// The last step's frame, while frames run backwards.
    later: Option<Loaded>,
}

impl<'a> Views<'a> {
    pub fn new(job: &'a dyn Job, device: AnyDevice, undisturbed: bool) -> Self {
        Self { job, device, undisturbed, workers: Vec::new(), later: None }
    }

    /// Keeps a frame for the next step, which goes backwards from it.
    pub fn remember(&mut self, later: Loaded) {
        self.later = Some(later);
    }

    /// Makes the next step backwards start a new history.
    pub fn forget(&mut self) {
        self.later = None;
    }

    /// Every view of a frame, in the type that `options` writes to `path`, and the milliseconds that they took.
    pub fn compute(
        &mut self,
        loaded: &Loaded,
        step: Step,
        path: &Path,
        options: &WriteOptions,
    ) -> Result<(Vec<Picture>, f64)> {
        let name = || loaded.views[0].path().display().to_string();
        if self.workers.is_empty() {
            self.workers = loaded.views.iter().map(|_| self.worker()).collect::<Result<_>>()?;
        }
        let (found, needed) = (loaded.views.len(), self.workers.len());
        ensure!(found == needed, "{}: found {found} views, but other frames have {needed}; choose with --view", name());

        let (later, mut pictures, mut total) = (self.later.take(), Vec::new(), 0.0);
        for (view, (file, worker)) in loaded.views.iter().zip(&mut self.workers).enumerate() {
            let (mut pixels, metadata) = self.job.canvas(file, path, options).with_context(name)?;
            let companions: Vec<_> = loaded.companions.iter().map(|views| &views[view]).collect();
            let rewind = later.as_ref().map(|later| Rewind::new(&file.frame(), &later.views[view].frame()));
            let rewind = rewind.transpose().with_context(name)?;
            let frame = match &rewind {
                Some(rewind) => rewind.apply(&file.frame()),
                None if step.link == Link::After => file.frame(),
                None => file.frame().reset(true),
            };
            let task = Task {
                frame,
                companions: &companions,
                is_result: step.role == Role::Result,
                output: pixels.view_mut(),
            };
            let (computed, time) = timed(|| worker.compute(task));
            computed.with_context(name)?;
            total += gpu_time(worker.device()).unwrap_or(time);
            pictures.push(Picture { pixels, pending: worker.device().take_pending(), metadata });
        }
        Ok((pictures, total))
    }

    fn worker(&self) -> Result<Box<dyn Worker + 'a>> {
        let mut device = self.device.share();
        device.time(self.undisturbed);
        let mut worker = self.job.worker(device)?;
        worker.device().overlap(!self.undisturbed);
        Ok(worker)
    }
}
