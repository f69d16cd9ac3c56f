//! Results and frames, written whole or not at all.

use std::path::Path;

use upframe_core::{Describe, Frame, SampleType, View};

use crate::error::{Fault, list};
use crate::window::Windows;
use crate::{Error, Format, Metadata, Result, atomic, openexr, png};

/// The precision of a written file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Precision {
    /// The colour's own. Across formats: half for OpenEXR (float from 16-bit PNG), and 8 bits for PNG.
    #[default]
    Own,
    /// Half floats, or 8-bit PNG.
    Low,
    /// 32-bit floats, or 16-bit PNG.
    High,
}

impl Precision {
    pub(crate) fn sample(self, format: Format, own: SampleType) -> SampleType {
        match (format, self, own) {
            (Format::Exr, Self::High, _) | (Format::Exr, Self::Own, SampleType::F32 | SampleType::U16) => {
                SampleType::F32
            }
            (Format::Exr, ..) => SampleType::F16,
            (Format::Png, Self::High, _) | (Format::Png, Self::Own, SampleType::U16) => SampleType::U16,
            (Format::Png, ..) => SampleType::U8,
        }
    }
}

/// How to write a file. Its extension picks the format, and missing folders are made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WriteOptions {
    /// The type of its values.
    pub precision: Precision,
    /// Replace a file that exists. Otherwise that is an error, which names `--force`.
    pub overwrite: bool,
    /// Text to record in the header, for [`recorded_fingerprint`](crate::recorded_fingerprint).
    pub fingerprint: Option<String>,
}

/// One view of a result, with its windows at the result's size.
pub(crate) struct Picture<'a> {
    pub image: View<'a>,
    pub metadata: &'a Metadata,
    pub windows: Windows,
}

/// Writes a result: one premultiplied grey, RGB or RGBA image for each view, with its frame's metadata.
///
/// The windows are scaled to the image. PNG takes one view, and gets the display window in sRGB, clipped.
pub fn write_result(path: impl AsRef<Path>, views: &[(View<'_>, &Metadata)], options: &WriteOptions) -> Result<()> {
    let path = path.as_ref();
    let format = format_for(path)?;
    atomic::write(path, options.overwrite, |sink| {
        let pictures =
            views.iter().map(|&(image, metadata)| picture(image, metadata)).collect::<Result<Vec<_>, _>>()?;
        match (format, pictures.as_slice()) {
            (_, []) => Err(Fault::Problem("there is no picture to write".into())),
            (Format::Exr, _) => openexr::encode_result(&pictures, options, sink),
            (Format::Png, [picture]) => png::encode(picture, options, sink),
            (Format::Png, _) => Err(Fault::Problem(format!(
                "PNG holds one view, but there are {}; write OpenEXR, or choose one with --view",
                list(views.iter().filter_map(|(_, metadata)| metadata.view()))
            ))),
        }
    })
}

/// Writes an image that came from no file.
pub fn write_image(path: impl AsRef<Path>, image: View<'_>, options: &WriteOptions) -> Result<()> {
    write_result(path, &[(image, &Metadata::new(image.info().size, image.layout().sample))], options)
}

/// Writes a frame file: OpenEXR with every buffer and setting. [`Precision::Own`] keeps each buffer's type.
///
/// The frame must be in the file's conventions: linear depth, and motion in the default convention.
pub fn write_frame(path: impl AsRef<Path>, frame: &Frame<View<'_>>, options: &WriteOptions) -> Result<()> {
    let path = path.as_ref();
    if format_for(path)? != Format::Exr {
        return Err(Error::file(path, "a frame file is OpenEXR; name it .exr"));
    }
    atomic::write(path, options.overwrite, |sink| openexr::encode_frame(frame, options, sink))
}

pub(crate) fn format_for(path: &Path) -> Result<Format> {
    Format::of(path).ok_or_else(|| Error::file(path, "only OpenEXR and PNG are written; end the name in .exr or .png"))
}

fn picture<'a>(image: View<'a>, metadata: &'a Metadata) -> Result<Picture<'a>, Fault> {
    if image.info().channels == 2 {
        return Err(upframe_core::Error::invalid("picture", "2 channels", "grey, RGB or RGBA").into());
    }
    Ok(Picture { image, metadata, windows: metadata.windows.scaled(metadata.size(), image.info().size)? })
}
