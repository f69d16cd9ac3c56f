//! What the checker knows of any image, and an owned image for callers that have none.

use half::f16;

use crate::{Size, View, ViewMut};

/// How stored colour values relate to light. Alpha is always linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// Proportional to light.
    Linear,
    /// Through the sRGB curve, 0 to 1.
    Srgb,
}

/// The type of one stored value. Integers stand for 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleType {
    /// `f32`.
    F32,
    /// [`f16`](struct@f16).
    F16,
    /// `u16`.
    U16,
    /// `u8`.
    U8,
}

impl SampleType {
    /// Bytes in one value.
    pub const fn bytes(self) -> usize {
        match self {
            Self::F32 => 4,
            Self::F16 | Self::U16 => 2,
            Self::U8 => 1,
        }
    }

    /// Integer colour is sRGB unless declared otherwise; all else is linear.
    pub const fn default_encoding(self, channels: u32) -> Encoding {
        if matches!(self, Self::U8 | Self::U16) && channels >= 3 { Encoding::Srgb } else { Encoding::Linear }
    }
}

/// A Rust type that images hold.
pub trait Sample: bytemuck::Pod + Send + Sync {
    /// Its name at run time.
    const TYPE: SampleType;
}

macro_rules! samples {
    ($($t:ty => $name:ident),*) => {$(
        impl Sample for $t {
            const TYPE: SampleType = SampleType::$name;
        }
    )*};
}
samples!(f32 => F32, f16 => F16, u16 => U16, u8 => U8);

/// An image's shape, wherever its pixels are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageInfo {
    /// The live area.
    pub size: Size,
    /// 1 to 4.
    pub channels: u32,
    /// How its colour is stored.
    pub encoding: Encoding,
}

impl ImageInfo {
    /// The shape of an image whose values are stored as they are meant.
    pub const fn linear(size: Size, channels: u32) -> Self {
        Self { size, channels, encoding: Encoding::Linear }
    }
}

/// Anything that can stand in a [`Frame`](crate::Frame): a view, a texture, or a bare [`ImageInfo`].
pub trait Describe {
    /// Its shape.
    fn info(&self) -> ImageInfo;
}

impl Describe for ImageInfo {
    fn info(&self) -> ImageInfo {
        *self
    }
}

/// An owned image with tight, interleaved rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Image<T = f32> {
    samples: Vec<T>,
    info: ImageInfo,
}

impl<T: Sample> Image<T> {
    /// A black image. Refuses a channel count outside 1 to 4.
    pub fn new(size: Size, channels: u32) -> crate::Result<Self> {
        crate::view::check_channels(channels)?;
        Self::from_vec(vec![T::zeroed(); size.pixels() * channels as usize], size)
    }

    /// Takes over `samples`, whose length gives the channel count.
    pub fn from_vec(samples: Vec<T>, size: Size) -> crate::Result<Self> {
        let info = View::new(&samples, size)?.info();
        Ok(Self { samples, info })
    }

    /// The image whose pixel at column `x` and row `y` is `pixel(x, y)`.
    pub fn from_fn<const C: usize>(size: Size, mut pixel: impl FnMut(u32, u32) -> [T; C]) -> Self {
        const { assert!(C >= 1 && C <= 4) };
        let mut samples = Vec::with_capacity(size.pixels() * C);
        for y in 0..size.height() {
            samples.extend((0..size.width()).flat_map(|x| pixel(x, y)));
        }
        Self { samples, info: ImageInfo { size, channels: C as u32, encoding: T::TYPE.default_encoding(C as u32) } }
    }

    /// Declares how the colour is stored.
    #[must_use]
    pub fn with_encoding(mut self, encoding: Encoding) -> Self {
        self.info.encoding = encoding;
        self
    }

    /// Width and height.
    pub fn size(&self) -> Size {
        self.info.size
    }

    /// Values in a pixel.
    pub fn channels(&self) -> u32 {
        self.info.channels
    }

    /// Every value, row by row.
    pub fn samples(&self) -> &[T] {
        &self.samples
    }

    /// Every value, row by row, to change.
    pub fn samples_mut(&mut self) -> &mut [T] {
        &mut self.samples
    }

    /// Gives up the values.
    pub fn into_samples(self) -> Vec<T> {
        self.samples
    }

    /// One pixel's values. Panics outside the image, as indexing does.
    pub fn pixel(&self, x: u32, y: u32) -> &[T] {
        &self.samples[self.span(x, y)]
    }

    /// One pixel's values, to change. Panics outside the image, as indexing does.
    pub fn pixel_mut(&mut self, x: u32, y: u32) -> &mut [T] {
        let span = self.span(x, y);
        &mut self.samples[span]
    }

    /// Borrows it as an input.
    pub fn view(&self) -> View<'_> {
        View::tight(&self.samples, self.info)
    }

    /// Borrows it as an output.
    pub fn view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::tight(&mut self.samples, self.info)
    }

    fn span(&self, x: u32, y: u32) -> std::ops::Range<usize> {
        let (width, channels) = (self.info.size.width(), self.info.channels as usize);
        assert!(x < width, "column {x} of an image {width} wide");
        let start = (y as usize * width as usize + x as usize) * channels;
        start..start + channels
    }
}

impl<T> Describe for Image<T> {
    fn info(&self) -> ImageInfo {
        self.info
    }
}
