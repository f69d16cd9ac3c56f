//! The commands of the colour bridge.

mod enhance;
mod halves;
mod meter;
mod options;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use rayon::ThreadPool;
use upframe_io::{Entry, Purpose, Sequence};

pub use self::enhance::Enhance;
pub use self::halves::{Encode, Resolve};
pub use self::meter::Meter;
pub use self::options::{Enhancer, ModelOptions};
use crate::batch::{Batch, History, Job};
use crate::options::{Device, Input, Output};
use crate::report::Report;

/// What the commands that treat each frame on its own share.
#[derive(Args)]
struct Files {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    device: Device,
}

impl Files {
    /// Each of `companions` is a sequence with a file for every chosen frame.
    fn run(&self, job: &dyn Job, companions: &[&Path], spared: &[&Path], pool: &ThreadPool) -> Result<Report> {
        let (sequence, chosen) = self.input.open()?;
        let mut files = vec![Vec::new(); sequence.entries().len()];
        for companion in companions {
            let matched = counterparts(companion, sequence.entries(), chosen.clone())?;
            files[chosen.clone()].iter_mut().zip(matched).for_each(|(files, path)| files.push(path));
        }
        let (reading, output) = (self.input.part.reading(Purpose::Colour), &self.output);
        let history = History::None;
        let batch =
            Batch { sequence: &sequence, chosen, reading, history, first: None, companions: files, spared, output };
        batch.run(job, &self.device.open()?, pool)
    }
}

/// The files at `path` with the chosen frames' numbers. One file goes with one frame, whatever their names.
fn counterparts(path: &Path, frames: &[Entry], chosen: Range<usize>) -> Result<Vec<PathBuf>> {
    if chosen.len() == 1 && path.is_file() {
        return Ok(vec![path.into()]);
    }
    let sequence = Sequence::open(path)?;
    let find = |frame: &Entry| match sequence.entries().binary_search_by_key(&frame.number, |entry| entry.number) {
        Ok(index) => Ok(sequence.entries()[index].path.clone()),
        Err(_) => Err(anyhow!("{}: no frame {} to go with {}", path.display(), frame.number, frame.path.display())),
    };
    frames[chosen].iter().map(find).collect()
}
