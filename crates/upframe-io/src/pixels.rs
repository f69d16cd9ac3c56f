//! An owned image whose sample type is known only at run time, and its rows as linear floats.

use half::slice::HalfFloatSliceExt;
use upframe_core::{Describe, Encoding, Image, ImageInfo, Sample, SampleType, Size, View, ViewMut, f16};

/// An image in the precision of its file.
#[derive(Clone, Debug, PartialEq)]
pub enum Pixels {
    /// 32-bit floats.
    F32(Image<f32>),
    /// Half floats.
    F16(Image<f16>),
    /// 16-bit integers.
    U16(Image<u16>),
    /// 8-bit integers.
    U8(Image<u8>),
}

macro_rules! each {
    ($pixels:expr, $image:ident => $body:expr) => {
        match $pixels {
            Pixels::F32($image) => $body,
            Pixels::F16($image) => $body,
            Pixels::U16($image) => $body,
            Pixels::U8($image) => $body,
        }
    };
}

impl Pixels {
    /// A black image in its type's default encoding. Refuses a channel count outside 1 to 4.
    pub fn new(size: Size, channels: u32, sample: SampleType) -> upframe_core::Result<Self> {
        // Zeroed pages cost nothing until written, so a header that lies about its size cannot fill the memory.
        fn black<T: Sample>(size: Size, channels: u32) -> upframe_core::Result<Image<T>> {
            Image::from_vec(bytemuck::zeroed_vec(size.pixels() * channels.min(5) as usize), size)
        }
        Ok(match sample {
            SampleType::F32 => Self::F32(black(size, channels)?),
            SampleType::F16 => Self::F16(black(size, channels)?),
            SampleType::U16 => Self::U16(black(size, channels)?),
            SampleType::U8 => Self::U8(black(size, channels)?),
        })
    }

    /// Borrows it as an input.
    pub fn view(&self) -> View<'_> {
        each!(self, image => image.view())
    }

    /// Borrows it as an output.
    pub fn view_mut(&mut self) -> ViewMut<'_> {
        each!(self, image => image.view_mut())
    }

    /// A copy as linear 32-bit floats.
    pub fn to_linear(&self) -> Image<f32> {
        let ImageInfo { size, channels, .. } = self.info();
        let mut samples = vec![0.0; size.pixels() * channels as usize];
        for (y, row) in (0..).zip(samples.chunks_exact_mut((size.width() * channels) as usize)) {
            linear_row(self.view(), y, row);
        }
        Image::from_vec(samples, size).expect("the shape is that of an existing image")
    }
}

impl Describe for Pixels {
    fn info(&self) -> ImageInfo {
        each!(self, image => image.info())
    }
}

/// Row `y` as floats, still in its encoding.
pub(crate) fn stored_row(view: View<'_>, y: u32, row: &mut [f32]) {
    fn normalise<T: Sample + Into<f32>>(bytes: &[u8], most: f32, row: &mut [f32]) {
        row.iter_mut().zip(bytemuck::cast_slice::<_, T>(bytes)).for_each(|(to, &from)| *to = from.into() / most);
    }
    let bytes = view.row(y);
    match view.layout().sample {
        SampleType::F32 => row.copy_from_slice(bytemuck::cast_slice(bytes)),
        SampleType::F16 => bytemuck::cast_slice::<_, f16>(bytes).convert_to_f32_slice(row),
        SampleType::U16 => normalise::<u16>(bytes, 65535.0, row),
        SampleType::U8 => normalise::<u8>(bytes, 255.0, row),
    }
}

/// Row `y` as linear floats.
pub(crate) fn linear_row(view: View<'_>, y: u32, row: &mut [f32]) {
    stored_row(view, y, row);
    if view.info().encoding == Encoding::Srgb {
        for pixel in row.chunks_exact_mut(view.info().channels as usize) {
            pixel.iter_mut().take(3).for_each(|value| *value = srgb_to_linear(*value));
        }
    }
}

pub(crate) fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}
