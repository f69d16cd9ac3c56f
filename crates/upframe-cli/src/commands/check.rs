//! `upframe check`.

use std::ops::Range;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};
use upframe::diagnose::{Checker, Finding, Kind};
use upframe_io::{FrameFile, Note, Notes, Purpose};

use crate::options::Input;
use crate::report::{Report, frames, note, progress};

/// A long sequence is read in this many runs of consecutive frames, each this long.
const RUNS: usize = 16;
const RUN: usize = 4;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    input: Input,
    /// Read every frame [default: at most 64, spread over the sequence]
    #[arg(long)]
    all: bool,
}

impl Check {
    pub fn run(self) -> Result<Report> {
        let (sequence, chosen) = self.input.open()?;
        let (total, reading) = (chosen.len(), self.input.part.reading(Purpose::Denoise));
        let indices = if self.all || total <= RUNS * RUN { chosen.collect() } else { spread(chosen) };
        let (mut checker, mut notes, mut unread, mut last) = (Checker::new(), Notes::default(), Vec::new(), None);
        let (bar, mut remarks) = (progress(indices.len()), Vec::new());
        for run in indices.chunks(RUN) {
            let read = |&index: &usize| (index, FrameFile::read(&sequence.entries()[index].path, &reading));
            for (index, file) in run.par_iter().map(read).collect::<Vec<_>>() {
                bar.inc(1);
                let Ok(file) = file.map_err(|error| unread.push(anyhow::Error::from(error))) else { continue };
                let follows = last.replace(index).is_some_and(|last| last + 1 == index);
                let mut frame = file.frame();
                frame.settings.reset |= !follows || sequence.gap_before(index).is_some();
                checker.add(file.path().display(), &frame);
                remarks.extend(notes.add(&file));
            }
        }
        drop(bar);
        remarks.extend(notes.finish());
        remarks.iter().filter(|remark| !matches!(remark, Note::NotCarried(_))).for_each(note);

        let mut found = checker.report();
        if let Some(first) = unread.first() {
            let message = format!("{first:#} ({} could not be read)", frames(unread.len()));
            found.problems.insert(0, Finding { kind: Kind::Contract, message });
        }
        let mut text: String = found.problems.iter().map(|problem| format!("{problem}\n")).collect();
        text.extend(found.undecided.iter().map(|undecided| format!("cannot tell about the {undecided}\n")));
        text += &match found.problems.len() {
            0 => "No problem found".into(),
            1 => "1 problem found".into(),
            count => format!("{count} problems found"),
        };
        text += &format!(" in {}", frames(indices.len()));
        if indices.len() < total {
            text += &format!(" of {total}; --all reads the rest");
        }
        let facts = json!({
            "problems": listed(&found.problems), "undecided": listed(&found.undecided),
            "frames": found.frames, "pairs": found.pairs,
        });
        Ok(Report { text: text + ".", facts, failed: !found.problems.is_empty() })
    }
}

/// Runs from the first frame to the last.
fn spread(chosen: Range<usize>) -> Vec<usize> {
    let starts = (0..RUNS).map(|run| chosen.start + run * (chosen.len() - RUN) / (RUNS - 1));
    starts.flat_map(|start| start..start + RUN).collect()
}

fn listed(findings: &[Finding]) -> Value {
    findings.iter().map(|finding| json!({ "kind": finding.kind.to_string(), "message": finding.message })).collect()
}
