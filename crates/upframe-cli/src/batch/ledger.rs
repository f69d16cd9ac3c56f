//! Fingerprints of results, and which results a run still has to make.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};
use rayon::prelude::*;
use upframe_io::{Entry, Existing, Fingerprint};

use super::schedule::Shots;
use crate::report::frames;

pub struct Ledger<'a> {
    entries: &'a [Entry],
    companions: &'a [Vec<PathBuf>],
    shots: &'a Shots,
    options: Fingerprint,
    contents: Vec<OnceLock<Fingerprint>>,
}

impl<'a> Ledger<'a> {
    pub fn new(entries: &'a [Entry], companions: &'a [Vec<PathBuf>], shots: &'a Shots, options: &str) -> Self {
        let options = Fingerprint::of(format!("{} {options}", env!("CARGO_PKG_VERSION")));
        Self { entries, companions, shots, options, contents: vec![OnceLock::new(); entries.len()] }
    }

    /// Of one frame's files, as they were at the first call. Reading reports a file that cannot be read.
    pub fn content(&self, index: usize) -> Fingerprint {
        let of = |path: &Path| Fingerprint::of_file(path).unwrap_or(Fingerprint::of("unreadable"));
        *self.contents[index].get_or_init(|| {
            let companions = self.companions.get(index).into_iter().flatten();
            companions.fold(of(&self.entries[index].path), |sum, path| sum.then(of(path)))
        })
    }

    /// Of the options and every frame that decides this result.
    pub fn fingerprint(&self, index: usize) -> String {
        let own = self.options.then(self.content(index));
        self.shots.sources(index).fold(own, |sum, source| sum.then(self.content(source))).to_string()
    }

    /// The chosen frames that have no result. Refuses to go on if any has one that is not up to date.
    pub fn missing(&self, chosen: Range<usize>, results: &[PathBuf]) -> Result<Vec<usize>> {
        let state = |index: usize| match results[index].symlink_metadata() {
            Ok(_) => (index, Existing::at(&results[index], &self.fingerprint(index))),
            Err(_) => (index, Existing::Nothing),
        };
        let states: Vec<_> = chosen.into_par_iter().map(state).collect();
        let mut in_the_way = states.iter().filter(|(_, state)| matches!(state, Existing::Stale | Existing::Foreign));
        if let Some(&(first, state)) = in_the_way.next() {
            let why = match state {
                Existing::Stale => "this result is stale: it was made from other frames or options",
                _ => "this file exists, and is no result of Upframe's",
            };
            let which = match in_the_way.enumerate().last() {
                Some((others, &(last, _))) => {
                    let [first, last] = [first, last].map(|index| self.entries[index].number);
                    format!("the {} in the way (--frames {first}-{last})", frames(others + 2))
                }
                None => "it".into(),
            };
            bail!("{}: {why}; pass --force to overwrite {which}, or choose another output", results[first].display());
        }
        Ok(states.into_iter().filter(|&(_, state)| state == Existing::Nothing).map(|(index, _)| index).collect())
    }
}
