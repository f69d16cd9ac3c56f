//! The two file formats, told by name or by content.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::error::Fault;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Format {
    /// OpenEXR: linear light, premultiplied.
    Exr,
    /// PNG: sRGB, with straight alpha.
    Png,
}

impl Format {
    /// The format that a path's extension names, in any case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "exr" | "sxr" => Some(Self::Exr),
            "png" => Some(Self::Png),
            _ => None,
        }
    }

    /// Opens a file and tells its format from its first bytes.
    pub(crate) fn open(path: &Path) -> Result<(Self, BufReader<File>), Fault> {
        let mut file = BufReader::new(File::open(path)?);
        let format = match file.fill_buf()? {
            [0x76, 0x2f, 0x31, 0x01, ..] => Self::Exr,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [] => return Err(Fault::Problem("the file is empty; its render may not have finished".into())),
            _ => return Err(Fault::Problem("this is neither OpenEXR nor PNG; save or convert it as one".into())),
        };
        Ok((format, file))
    }
}
