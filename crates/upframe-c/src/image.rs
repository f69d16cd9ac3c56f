//! The caller's pixels as views.

use std::ffi::c_void;
use std::fmt::Display;
use std::slice;

use upframe::{Encoding, Error, ImageInfo, Layout, Result, SampleType, Size, View, ViewMut};

use crate::boundary::{choose, null, sized};

/// A width and a height in pixels, each from 1 to 16384.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UpframeSize {
    /// Across.
    pub width: u32,
    /// Down.
    pub height: u32,
}

/// The type of one stored value. Integers stand for 0 to 1.
#[repr(C)]
pub enum UpframeSampleType {
    /// `float`.
    F32,
    /// IEEE half precision.
    F16,
    /// `uint16_t`.
    U16,
    /// `uint8_t`.
    U8,
}

const SAMPLE_TYPES: [SampleType; 4] = [SampleType::F32, SampleType::F16, SampleType::U16, SampleType::U8];

/// How stored colour values relate to light.
#[repr(C)]
pub enum UpframeEncoding {
    /// sRGB for integers with three or four channels, and linear for all else.
    Default,
    /// Proportional to light.
    Linear,
    /// Through the sRGB curve.
    Srgb,
}

/// An image in the caller's memory, with interleaved channels and row 0 at the top. Only an output is written.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct UpframeImage {
    /// `sizeof(UpframeImage)`.
    pub struct_size: usize,
    /// The first pixel, aligned to its sample type.
    pub pixels: *mut c_void,
    /// Bytes that may be used from `pixels` on.
    pub length: usize,
    /// Width and height.
    pub size: UpframeSize,
    /// 1 to 4.
    pub channels: u32,
    /// An `UpframeSampleType`.
    pub sample_type: u32,
    /// An `UpframeEncoding`.
    pub encoding: u32,
    /// Bytes from one row to the next; 0 for rows without gaps.
    pub row_stride: usize,
}

impl UpframeSize {
    pub(crate) fn check(self, name: &str) -> Result<Size> {
        Size::new(self.width, self.height).map_err(|error| within(name, error))
    }
}

impl From<Size> for UpframeSize {
    fn from(size: Size) -> Self {
        Self { width: size.width(), height: size.height() }
    }
}

impl From<View<'_>> for UpframeImage {
    fn from(view: View<'_>) -> Self {
        let (Layout { info, sample, row_stride }, bytes) = (view.layout(), view.into_bytes());
        let encoding = if info.encoding == Encoding::Srgb { UpframeEncoding::Srgb } else { UpframeEncoding::Linear };
        Self {
            struct_size: size_of::<Self>(),
            pixels: bytes.as_ptr().cast_mut().cast(),
            length: bytes.len(),
            size: info.size.into(),
            channels: info.channels,
            sample_type: SAMPLE_TYPES.iter().take_while(|&&other| other != sample).count() as u32,
            encoding: encoding as u32,
            row_stride,
        }
    }
}

impl From<ViewMut<'_>> for UpframeImage {
    fn from(view: ViewMut<'_>) -> Self {
        let described = Self::from(view.as_view());
        Self { pixels: view.into_bytes().as_mut_ptr().cast(), ..described }
    }
}

impl UpframeImage {
    /// Its layout, and how many of its bytes to borrow.
    fn layout(&self) -> Result<(Layout, usize)> {
        let (size, channels) = (Size::new(self.size.width, self.size.height)?, self.channels);
        let sample = choose("sample_type", self.sample_type, &SAMPLE_TYPES)?;
        let encodings = [sample.default_encoding(channels), Encoding::Linear, Encoding::Srgb];
        let info = ImageInfo { size, channels, encoding: choose("encoding", self.encoding, &encodings)? };
        let mut layout = Layout::tight(info, sample);
        if self.row_stride != 0 {
            layout.row_stride = self.row_stride;
        }
        if self.pixels.is_null() {
            return Err(null("pixels"));
        }
        let length = self.length.min(layout.span());
        isize::try_from(length).map_err(|_| Error::invalid("length", self.length, "the size of a real buffer"))?;
        Ok((layout, length))
    }
}

/// Puts the image's name before the field that an error names.
fn within(name: impl Display, error: Error) -> Error {
    match error {
        Error::Invalid { field, found, needed } => Error::invalid(format!("{name} {field}"), found, needed),
        other => other,
    }
}

pub(crate) unsafe fn input<'a>(name: impl Display, image: *const UpframeImage) -> Result<View<'a>> {
    // SAFETY: the crate's contract.
    let image = unsafe { sized(&name, image) }?;
    let view = image.layout().and_then(|(layout, length)| {
        // SAFETY: not null, and no more than the caller's length.
        View::from_bytes(unsafe { slice::from_raw_parts(image.pixels.cast(), length) }, layout)
    });
    view.map_err(|error| within(name, error))
}

/// Refuses an output that shares memory with one of `inputs`.
pub(crate) unsafe fn output<'a, 'b>(
    name: &str,
    image: *const UpframeImage,
    inputs: impl IntoIterator<Item = View<'b>>,
) -> Result<ViewMut<'a>> {
    // SAFETY: the crate's contract.
    let checked = unsafe { input(name, image) }?;
    if inputs.into_iter().any(|input| input.overlaps(&checked)) {
        return Err(Error::invalid(name, "memory that an input uses too", "memory of its own"));
    }
    let layout = checked.layout();
    // SAFETY: the image has passed its checks, and no input borrows these bytes.
    ViewMut::from_bytes(unsafe { slice::from_raw_parts_mut((*image).pixels.cast(), layout.span()) }, layout)
}
