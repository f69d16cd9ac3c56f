//! Reading, computing and writing at once, with a bounded number of frames under way.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::ThreadPool;
use upframe::AnyDevice;
use upframe_io::{FrameFile, Notes, Precision, Purpose, WriteOptions, write_result};

use super::ledger::Ledger;
use super::queue::Queue;
use super::schedule::{Role, Step};
use super::views::{Picture, Views};
use super::{Batch, Job};
use crate::report::{note, progress};

/// The most frames that wait on either side of the one being computed. Computing is the limit beyond that.
const DEEPEST: usize = 8;

/// A frame's files, read and accepted.
pub struct Loaded {
    pub views: Vec<FrameFile>,
    /// The views of each file that goes with it.
    pub companions: Vec<Vec<FrameFile>>,
}

pub struct Pipeline<'a> {
    pub batch: &'a Batch<'a>,
    pub job: &'a dyn Job,
    pub ledger: &'a Ledger<'a>,
    pub results: &'a [PathBuf],
    pub pool: &'a ThreadPool,
}

impl Pipeline<'_> {
    /// Runs the steps, and returns each result's computing time. Results under way are finished even after an error.
    pub fn run(&self, steps: &[Step], mut first: Option<Vec<FrameFile>>, device: &AnyDevice) -> Result<Vec<f64>> {
        let (depth, undisturbed) = (self.pool.current_num_threads().min(DEEPEST), self.batch.output.time);
        let (mut views, mut notes, mut times) =
            (Views::new(self.job, device.share(), undisturbed), Notes::default(), vec![]);
        let (bar, mut unread) = (progress(steps.len()), steps.iter());
        self.pool.in_place_scope_fifo(|scope| {
            let (mut reads, mut writes) = (Queue::new(), Queue::<Result<()>>::new());
            for &step in steps {
                for step in unread.by_ref().take(depth + 1 - reads.len()) {
                    let files = first.take_if(|_| step.index == self.batch.chosen.start);
                    reads.push(scope, move || self.load(step.index, files));
                }
                if undisturbed {
                    reads.settle();
                    writes.settle();
                }
                let loaded = match reads.pop().context("a reader stopped")? {
                    Ok(loaded) => loaded,
                    // The frames before a bad one are still worth finishing.
                    Err(error) if step.role == Role::WarmUp => {
                        if step.index >= self.batch.chosen.end {
                            bar.suspend(|| note(format_args!("left out of the warm-up: {error:#}")));
                        }
                        views.forget();
                        continue;
                    }
                    Err(error) => return Err(error),
                };
                if step.role == Role::Result {
                    notes.add(&loaded.views[0]).into_iter().for_each(|news| bar.suspend(|| note(news)));
                }
                let (path, options) = (&self.results[step.index], self.writing());
                let (pictures, time) = self.pool.install(|| views.compute(&loaded, step, path, &options))?;
                if step.role == Role::WarmUp {
                    views.remember(loaded);
                }
                if step.role == Role::Result {
                    times.push(time);
                    writes.push(scope, move || self.write(step.index, pictures));
                }
                if writes.len() > depth {
                    writes.pop().transpose()?;
                }
                bar.inc(1);
            }
            std::iter::from_fn(|| writes.pop()).collect::<Result<()>>()
        })?;
        drop(bar);
        notes.finish().into_iter().for_each(note);
        Ok(times)
    }

    fn load(&self, index: usize, files: Option<Vec<FrameFile>>) -> Result<Loaded> {
        // Before the reading, so that a file that changes meanwhile leaves a stale result, not a wrong one.
        self.ledger.content(index);
        let path = &self.batch.sequence.entries()[index].path;
        let views = files.map_or_else(|| FrameFile::read_views(path, &self.batch.reading), Ok)?;
        views.iter().try_for_each(|file| self.job.accept(file))?;
        let companion = |path: &PathBuf| {
            let files = FrameFile::read_views(path, &Purpose::Colour.into())?;
            let (found, needed) = (files.len(), views.len());
            ensure!(found == needed, "{}: found {found} views, but its frame has {needed}", path.display());
            Ok(files)
        };
        let companions =
            self.batch.companions.get(index).into_iter().flatten().map(companion).collect::<Result<_>>()?;
        Ok(Loaded { views, companions })
    }

    fn writing(&self) -> WriteOptions {
        let precision = if self.batch.output.float { Precision::High } else { Precision::Own };
        WriteOptions { precision, overwrite: self.batch.output.force, fingerprint: None }
    }

    fn write(&self, index: usize, mut pictures: Vec<Picture>) -> Result<()> {
        for Picture { pending, pixels, .. } in &mut pictures {
            std::mem::take(pending).finish(pixels.view_mut())?;
        }
        let views: Vec<_> = pictures.iter().map(|picture| (picture.pixels.view(), &picture.metadata)).collect();
        let options = WriteOptions { fingerprint: Some(self.ledger.fingerprint(index)), ..self.writing() };
        Ok(write_result(&self.results[index], &views, &options)?)
    }
}
