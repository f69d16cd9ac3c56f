//! Where results go, and the guard that keeps them off the inputs.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf, is_separator};

use super::Sequence;
use super::pattern::Pattern;
use crate::write::format_for;
use crate::{Error, Format, Result};

/// Endings that show that a picture was meant, not a folder.
const OTHER_FORMATS: [&str; 15] =
    ["avi", "avif", "bmp", "dpx", "gif", "hdr", "jpeg", "jpg", "jxl", "mov", "mp4", "tga", "tif", "tiff", "webp"];

/// The path of each result of a sequence.
#[derive(Clone, Debug)]
pub struct Destination<'a> {
    sequence: &'a Sequence,
    paths: Vec<PathBuf>,
}

impl<'a> Destination<'a> {
    /// Reads `output` as a pattern or a file if it ends in `.exr` or `.png`, and else as a folder, in which each
    /// result has its frame's name. Nothing is created.
    pub fn new(output: impl AsRef<Path>, sequence: &'a Sequence) -> Result<Self> {
        let (output, entries) = (output.as_ref(), sequence.entries());
        let is_folder = output.is_dir() || output.to_string_lossy().ends_with(is_separator);
        let pattern = Pattern::parse(output);
        let is_picture = Format::of(output).is_some()
            || output.extension().is_some_and(|end| OTHER_FORMATS.iter().any(|other| end.eq_ignore_ascii_case(other)))
            || output.to_string_lossy().ends_with("##");
        let paths = if is_folder || !is_picture {
            if output.is_file() {
                return Err(Error::file(output, "this is a file, but a folder or a name in .exr or .png is needed"));
            }
            let named = entries.iter().map(|entry| output.join(entry.path.file_name().unwrap_or_default()));
            named
                .map(|path| if Format::of(&path).is_some() { path } else { path.with_added_extension("exr") })
                .collect()
        } else {
            format_for(output)?;
            match pattern {
                // A lone `#` before a digit, as in `take #2.exr`, is part of one file's name.
                Some(pattern) if entries.len() > 1 || !pattern.is_doubtful() => {
                    entries.iter().map(|entry| output.with_file_name(pattern.name(entry.number))).collect()
                }
                _ if entries.len() == 1 => vec![output.into()],
                _ => {
                    let count = entries.len();
                    let problem = format!("one file cannot hold {count} frames; give a folder, or a pattern with ####");
                    return Err(Error::file(output, problem));
                }
            }
        };
        Ok(Self { sequence, paths })
    }

    /// One path for each of the sequence's entries. Refuses them all if any is a frame of the sequence or one of
    /// `other_inputs`, by whatever link or spelling.
    pub fn paths(self, other_inputs: &[&Path]) -> Result<Vec<PathBuf>> {
        let frames = self.sequence.entries().iter().map(|entry| entry.path.as_path());
        let inputs = frames.chain(other_inputs.iter().copied());
        let inputs: HashMap<_, _> = inputs.filter_map(|path| Some((identity(path)?, path))).collect();
        for path in &self.paths {
            if let Some(input) = identity(&resolve(path)).and_then(|identity| inputs.get(&identity)) {
                let problem =
                    format!("writing this would overwrite the input {}; choose another output", input.display());
                return Err(Error::file(path, problem));
            }
        }
        Ok(self.paths)
    }
}

/// What `path` will mean once its missing folders are made: `new/../shot` is then `shot`.
fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir && resolved.file_name().is_some() && !resolved.exists() {
            resolved.pop();
        } else {
            resolved.push(component);
        }
    }
    resolved
}

/// Equal for two paths to one file. `None` if there is no such file.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|found| (found.dev(), found.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}
