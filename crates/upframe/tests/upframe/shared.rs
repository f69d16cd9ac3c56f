//! The reference files in `../shared`.

use std::path::PathBuf;

use upframe::{Describe, Image, convert};
use upframe_io::{FrameFile, ReadOptions};

pub fn data(name: &str) -> PathBuf {
    PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data")).join(name)
}

/// A file's colour, as stored.
pub fn read(path: PathBuf) -> Image {
    let file = FrameFile::read(path, &ReadOptions::default()).unwrap();
    let colour = *file.frame().colour();
    let mut image = Image::new(file.size(), colour.info().channels).unwrap();
    convert(colour, image.view_mut()).unwrap();
    image
}
