//! Telling whether a finished result still matches what it was made from.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use twox_hash::XxHash3_128;

use crate::{Error, Format, Result, openexr, png};

/// The OpenEXR attribute or PNG keyword that holds a result's fingerprint.
pub(crate) const KEY: &str = "upframeFingerprint";

/// A 128-bit XXH3 hash, the same on every machine. It detects changes, not forgeries. Displays as 32 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u128);

impl Fingerprint {
    /// Of some bytes, such as a description of the options.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(XxHash3_128::oneshot(bytes.as_ref()))
    }

    /// Of a file's whole content. Its name and dates play no part.
    pub fn of_file(path: impl AsRef<Path>) -> Result<Self> {
        let failed = Error::io("read", path.as_ref());
        let mut file = File::open(&path).map_err(&failed)?;
        let (mut hasher, mut buffer) = (XxHash3_128::new(), vec![0; 1 << 17]);
        loop {
            match file.read(&mut buffer).map_err(&failed)? {
                0 => return Ok(Self(hasher.finish_128())),
                count => hasher.write(&buffer[..count]),
            }
        }
    }

    /// Of this followed by `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::of([self.0.to_le_bytes(), next.0.to_le_bytes()].as_flattened())
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// The [`WriteOptions::fingerprint`](crate::WriteOptions::fingerprint) of a result, from its header alone.
pub fn recorded_fingerprint(path: impl AsRef<Path>) -> Result<Option<String>> {
    let recorded = Format::open(path.as_ref()).and_then(|(format, file)| match format {
        Format::Exr => openexr::fingerprint(file),
        Format::Png => png::fingerprint(file),
    });
    recorded.map_err(|fault| fault.at("read", path.as_ref()))
}

/// What lies where a result is to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// No file.
    Nothing,
    /// A result with the same fingerprint.
    Current,
    /// A result with another fingerprint.
    Stale,
    /// Something that is unreadable or records no fingerprint.
    Foreign,
}

impl Existing {
    /// Compares the file at `path` with the fingerprint that a new result would get.
    pub fn at(path: impl AsRef<Path>, fingerprint: &str) -> Self {
        match recorded_fingerprint(&path) {
            Ok(Some(recorded)) if recorded == fingerprint => Self::Current,
            Ok(Some(_)) => Self::Stale,
            _ if path.as_ref().symlink_metadata().is_err() => Self::Nothing,
            _ => Self::Foreign,
        }
    }
}
