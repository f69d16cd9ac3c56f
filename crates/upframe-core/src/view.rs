//! Borrowed, strided views of the caller's pixels.

use std::fmt;

use crate::{Describe, Encoding, Error, ImageInfo, Rect, Result, Sample, SampleType, Size};

/// Where a view's pixels lie in its bytes. Channels are interleaved, and row 0 is the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Size, channels and encoding.
    pub info: ImageInfo,
    /// The type of each value.
    pub sample: SampleType,
    /// Bytes from one row to the next.
    pub row_stride: usize,
}

impl Layout {
    /// Rows without gaps.
    pub fn tight(info: ImageInfo, sample: SampleType) -> Self {
        Self { info, sample, row_stride: info.size.width() as usize * info.channels as usize * sample.bytes() }
    }

    /// Bytes that the pixels of one row take.
    pub fn row_bytes(&self) -> usize {
        Self::tight(self.info, self.sample).row_stride
    }

    /// Bytes from the first pixel to the end of the last.
    pub fn span(&self) -> usize {
        self.row_stride.saturating_mul(self.info.size.height() as usize - 1).saturating_add(self.row_bytes())
    }

    fn of<T: Sample>(size: Size, channels: u32, row_stride: usize) -> Self {
        let info = ImageInfo { size, channels, encoding: T::TYPE.default_encoding(channels) };
        Self { info, sample: T::TYPE, row_stride: row_stride.saturating_mul(size_of::<T>()) }
    }

    fn check(&self, bytes: &[u8]) -> Result<()> {
        check_channels(self.info.channels)?;
        let unit = self.sample.bytes();
        if self.row_stride < self.row_bytes() || !self.row_stride.is_multiple_of(unit) {
            let needed = format!("a multiple of {unit} that is at least {}", self.row_bytes());
            return Err(Error::invalid("row stride", format!("{} bytes", self.row_stride), needed));
        }
        if bytes.len() < self.span() {
            let needed = format!("one of {} for {} with {} channels", self.span(), self.info.size, self.info.channels);
            return Err(Error::invalid("pixels", format!("a buffer of {} bytes", bytes.len()), needed));
        }
        if !bytes.as_ptr().addr().is_multiple_of(unit) {
            return Err(Error::invalid("pixels", "a misaligned address", format!("a multiple of {unit}")));
        }
        Ok(())
    }
}

pub(crate) fn check_channels(channels: u32) -> Result<()> {
    if (1..=4).contains(&channels) { Ok(()) } else { Err(Error::invalid("channels", channels, "1 to 4")) }
}

macro_rules! view {
    ($(#[$meta:meta])* $name:ident, $cast:path $(, $mut:tt)?) => {
        $(#[$meta])*
        pub struct $name<'a> {
            bytes: &'a $($mut)? [u8],
            layout: Layout,
        }

        impl<'a> $name<'a> {
            /// Views tight rows. The length of `samples` gives the channel count.
            pub fn new<T: Sample>(samples: &'a $($mut)? [T], size: Size) -> Result<Self> {
                let channels = samples.len() / size.pixels();
                if !(1..=4).contains(&channels) || samples.len() != channels * size.pixels() {
                    let needed = format!("1 to 4 for each of the {} pixels of {size}", size.pixels());
                    return Err(Error::invalid("pixels", format!("{} values", samples.len()), needed));
                }
                Self::strided(samples, size, channels as u32, size.width() as usize * channels)
            }

            /// Views rows that start `row_stride` values apart.
            pub fn strided<T: Sample>(
                samples: &'a $($mut)? [T],
                size: Size,
                channels: u32,
                row_stride: usize,
            ) -> Result<Self> {
                Self::from_bytes($cast(samples), Layout::of::<T>(size, channels, row_stride))
            }

            /// Views bytes whose type is known only at run time.
            pub fn from_bytes(bytes: &'a $($mut)? [u8], layout: Layout) -> Result<Self> {
                layout.check(bytes)?;
                Ok(Self { bytes: &$($mut)? bytes[..layout.span()], layout })
            }

            pub(crate) fn tight<T: Sample>(samples: &'a $($mut)? [T], info: ImageInfo) -> Self {
                Self { bytes: $cast(samples), layout: Layout::tight(info, T::TYPE) }
            }

            /// Narrows the view to a rectangle within it.
            pub fn crop(self, rect: Rect) -> Result<Self> {
                let Self { bytes, mut layout } = self;
                rect.check_within(layout.info.size)?;
                let pixel = layout.info.channels as usize * layout.sample.bytes();
                layout.info.size = rect.size;
                Self::from_bytes(&$($mut)? bytes[rect.y as usize * layout.row_stride + rect.x as usize * pixel..], layout)
            }

            /// Declares how the colour is stored, in place of [`SampleType::default_encoding`].
            #[must_use]
            pub fn with_encoding(mut self, encoding: Encoding) -> Self {
                self.layout.info.encoding = encoding;
                self
            }

            /// Where its pixels lie.
            pub fn layout(&self) -> Layout {
                self.layout
            }

            /// Its bytes, from the first pixel to the end of the last.
            pub fn into_bytes(self) -> &'a $($mut)? [u8] {
                self.bytes
            }
        }

        impl Describe for $name<'_> {
            fn info(&self) -> ImageInfo {
                self.layout.info
            }
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.layout).finish()
            }
        }
    };
}

view!(
    /// An image in the caller's memory, to read.
    #[derive(Clone, Copy)]
    View,
    bytemuck::cast_slice
);
view!(
    /// An image in the caller's memory, to write. Nothing outside its rectangle is touched.
    ViewMut,
    bytemuck::cast_slice_mut,
    mut
);

impl<'a> View<'a> {
    /// The bytes of row `y`. Panics outside the image, as indexing does.
    pub fn row(&self, y: u32) -> &'a [u8] {
        &self.bytes[y as usize * self.layout.row_stride..][..self.layout.row_bytes()]
    }

    /// Whether the two share any byte between their first pixels and their last.
    pub fn overlaps(&self, other: &View<'_>) -> bool {
        let [ours, theirs] = [self.bytes, other.bytes].map(<[u8]>::as_ptr_range);
        ours.start < theirs.end && theirs.start < ours.end
    }
}

impl ViewMut<'_> {
    /// The bytes of row `y`. Panics outside the image, as indexing does.
    pub fn row_mut(&mut self, y: u32) -> &mut [u8] {
        &mut self.bytes[y as usize * self.layout.row_stride..][..self.layout.row_bytes()]
    }

    /// Lends the view for one call.
    pub fn reborrow(&mut self) -> ViewMut<'_> {
        ViewMut { bytes: self.bytes, layout: self.layout }
    }

    /// Reads what has been written.
    pub fn as_view(&self) -> View<'_> {
        View { bytes: self.bytes, layout: self.layout }
    }
}
