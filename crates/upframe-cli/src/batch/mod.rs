//! What every command that turns frames into results shares: order, resuming, overlapped file work, notes and times.

mod ledger;
mod pipeline;
mod queue;
mod schedule;
mod views;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use rayon::ThreadPool;
use serde_json::json;
use upframe::{AnyDevice, Frame, Size, View, ViewMut};
use upframe_io::{Destination, FrameFile, Metadata, Pixels, ReadOptions, Sequence, WriteOptions};

use self::ledger::Ledger;
use self::pipeline::Pipeline;
use self::schedule::{Reach, Shots};
use crate::options::Output;
use crate::report::{Report, frames, note};
use crate::timing::median;

/// A command's own part of a run.
pub trait Job: Sync {
    /// The method, for people to read.
    fn name(&self) -> &'static str;

    /// Every option that changes a result.
    fn options(&self) -> String;

    /// Refuses a frame that it cannot take.
    fn accept(&self, _file: &FrameFile) -> Result<()> {
        Ok(())
    }

    /// The display size of every result, unless each has its frame's.
    fn size(&self) -> Option<Size> {
        None
    }

    /// The image in which to compute the result that `options` writes to `path`, and that result's header.
    fn canvas(&self, file: &FrameFile, path: &Path, options: &WriteOptions) -> Result<(Pixels, Metadata)> {
        let metadata = file.metadata().resized(self.size().unwrap_or(file.metadata().display_size()))?;
        Ok((file.result_image(metadata.size(), path, options)?, metadata))
    }

    /// What computes one view.
    fn worker(&self, device: AnyDevice) -> Result<Box<dyn Worker + '_>>;
}

/// One view's part of a run.
pub trait Worker: Send {
    /// Computes `task`.
    fn compute(&mut self, task: Task<'_>) -> Result<()>;

    /// The device that writes the output.
    fn device(&mut self) -> &mut AnyDevice;
}

/// One view of one frame.
pub struct Task<'a> {
    pub frame: Frame<View<'a>>,
    pub companions: &'a [&'a FrameFile],
    /// Otherwise the frame only adds to the history.
    pub is_result: bool,
    pub output: ViewMut<'a>,
}

/// Which other frames a result may draw on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    None,
    Earlier,
    EarlierAndLater,
}

impl History {
    fn reach(self) -> Reach {
        match self {
            Self::None => Reach::default(),
            Self::Earlier => Reach { before: schedule::LEAD_IN, after: 0 },
            Self::EarlierAndLater => Reach { before: schedule::LEAD_IN, after: schedule::WARM_UP },
        }
    }
}

pub struct Batch<'a> {
    pub sequence: &'a Sequence,
    pub chosen: Range<usize>,
    pub reading: ReadOptions,
    pub history: History,
    /// The first chosen frame, if the command has read it already.
    pub first: Option<Vec<FrameFile>>,
    /// For each frame, other files that go with it; or nothing.
    pub companions: Vec<Vec<PathBuf>>,
    /// Other files that must not be overwritten.
    pub spared: &'a [&'a Path],
    pub output: &'a Output,
}

impl Batch<'_> {
    pub fn run(mut self, job: &dyn Job, device: &AnyDevice, pool: &ThreadPool) -> Result<Report> {
        let (start, entries, first) = (Instant::now(), self.sequence.entries(), self.first.take());
        let companions = self.companions.iter().flatten().map(PathBuf::as_path);
        let spared: Vec<_> = companions.chain(self.spared.iter().copied()).collect();
        let results = Destination::new(&self.output.output, self.sequence)?.paths(&spared)?;

        let shots = Shots::find(entries.len(), &self.chosen, self.history.reach(), |index| self.starts_shot(index));
        let options =
            format!("{} {} {:?}", job.name(), job.options(), (&self.reading, self.history, self.output.float));
        let ledger = Ledger::new(entries, &self.companions, &shots, &options);
        let wanted = match self.output.force {
            true => self.chosen.clone().collect(),
            false => pool.install(|| ledger.missing(self.chosen.clone(), &results))?,
        };
        self.note_gaps();
        let pipeline = Pipeline { batch: &self, job, ledger: &ledger, results: &results, pool };
        let times = pipeline.run(&shots.steps(&wanted), first, device)?;

        let (made, kept) = (wanted.len(), self.chosen.len() - wanted.len());
        let (seconds, compute_ms) = (start.elapsed().as_secs_f64(), median(times));
        let output = self.output.output.display();
        let mut text = match made {
            0 => format!("{output}: {} up to date", frames(kept)),
            _ => format!("{output}: {} in {seconds:.2} s ({}, {device})", frames(made), job.name()),
        };
        if made > 0 && kept > 0 {
            text += &format!("; {kept} more were up to date");
        }
        if made > 0 && self.output.time {
            text += &format!("; {compute_ms:.2} ms to compute each");
        }
        let facts = json!({
            "frames": made, "kept": kept, "method": job.name(), "seconds": seconds, "compute_ms": compute_ms,
            "device": device.kind(), "device_name": device.to_string(),
        });
        Ok(Report::new(text, facts))
    }

    /// A header that cannot be read is reported when its frame is.
    fn starts_shot(&self, index: usize) -> bool {
        let follows_cut = || FrameFile::follows_cut(&self.sequence.entries()[index].path).unwrap_or(false);
        self.history == History::None || self.sequence.gap_before(index).is_some() || follows_cut()
    }

    fn note_gaps(&self) {
        let mut gaps = self.chosen.clone().filter_map(|index| self.sequence.gap_before(index));
        match (gaps.next().filter(|_| self.history != History::None), gaps.count()) {
            (None, _) => (),
            (Some(gap), 0) => note(gap),
            (Some(gap), more) => note(format_args!("{gap}, and after {more} more of them")),
        }
    }
}
