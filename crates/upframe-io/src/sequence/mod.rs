//! Numbered files: finding the frames, and naming their results.

mod destination;
mod folder;
mod pattern;
mod range;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use destination::Destination;
use pattern::Pattern;
pub use range::FrameRange;

use crate::atomic::folder_of;
use crate::{Error, Note, Result};

/// One file of a sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The number in its name; 0 for a lone file without one.
    pub number: i64,
    /// Where it is.
    pub path: PathBuf,
}

/// Frames that are missing between two others. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The first number that is missing.
    pub first: i64,
    /// The last.
    pub last: i64,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.last - self.first {
            0 => write!(f, "frame {} is missing", self.first)?,
            _ => write!(f, "frames {} to {} are missing", self.first, self.last)?,
        }
        write!(f, ": a gap, so history is reset at frame {}", self.last + 1)
    }
}

/// The input files of a job, in the order of their numbers. Never empty.
#[derive(Clone, Debug)]
pub struct Sequence {
    input: PathBuf,
    entries: Vec<Entry>,
    ignored: Vec<String>,
}

impl Sequence {
    /// Finds the frames of a file, a folder, or a pattern such as `shot.####.exr` or `shot.%04d.exr`.
    pub fn open(input: impl AsRef<Path>) -> Result<Self> {
        let input = input.as_ref();
        let (mut entries, ignored) = match (input.metadata(), Pattern::parse(input)) {
            (Ok(found), _) if found.is_dir() => folder::sequence(input)?,
            (Ok(_), _) => {
                (vec![Entry { number: folder::last_number(input).unwrap_or(0), path: input.into() }], Vec::new())
            }
            (Err(_), Some(pattern)) => (folder::matching(folder_of(input), &pattern, input)?, Vec::new()),
            (Err(cause), None) => return Err(Error::io("read", input)(cause)),
        };
        entries.sort_by(|a, b| (a.number, &a.path).cmp(&(b.number, &b.path)));
        if let Some([a, b]) = entries.array_windows().find(|[a, b]| a.number == b.number) {
            let problem = format!("this and {} are both frame {}; move one away", b.path.display(), a.number);
            return Err(Error::file(&a.path, problem));
        }
        Ok(Self { input: input.into(), entries, ignored })
    }

    /// Its files.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The places in [`entries`](Self::entries) of the frames in `range`. Refuses a range that holds none.
    pub fn select(&self, range: FrameRange) -> Result<Range<usize>> {
        let start = self.entries.partition_point(|entry| entry.number < range.first);
        let end = self.entries.partition_point(|entry| entry.number <= range.last);
        if start < end {
            return Ok(start..end);
        }
        let (first, last) = (self.entries[0].number, self.entries[self.entries.len() - 1].number);
        Err(Error::file(&self.input, format!("no frames in the range {range}; they run from {first} to {last}")))
    }

    /// The frames missing just before entry `index`. Its motion then leads to no frame that is here, so reset.
    pub fn gap_before(&self, index: usize) -> Option<Gap> {
        let (before, this) = (self.entries.get(index.checked_sub(1)?)?, self.entries.get(index)?);
        (this.number > before.number + 1).then(|| Gap { first: before.number + 1, last: this.number - 1 })
    }

    /// The images in the folder that were left out, if any.
    pub fn note(&self) -> Option<Note> {
        (!self.ignored.is_empty()).then(|| Note::Ignored(self.ignored.clone()))
    }
}
