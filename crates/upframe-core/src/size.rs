//! Sizes and rectangles, in pixels.

use std::fmt;
use std::str::FromStr;

use crate::number::require;
use crate::{Error, Result};

/// A width and a height, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// The longest side of any image.
    pub const MAX_SIDE: u32 = 16384;
    /// One pixel.
    pub const ONE: Self = Self { width: 1, height: 1 };

    /// Refuses a side of zero or one over [`Size::MAX_SIDE`].
    pub fn new(width: u32, height: u32) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Ok(Self { width, height });
        }
        Err(Error::invalid("size", format!("{width}x{height}"), format!("1 to {} pixels a side", Self::MAX_SIDE)))
    }

    /// A size written in the source, for a `const`.
    ///
    /// # Panics
    /// Where [`Size::new`] would refuse it; in a `const` that is a compile error.
    pub const fn fixed(width: u32, height: u32) -> Self {
        assert!(width >= 1 && height >= 1 && width <= Self::MAX_SIDE && height <= Self::MAX_SIDE);
        Self { width, height }
    }

    /// Pixels in a row.
    #[inline]
    pub const fn width(self) -> u32 {
        self.width
    }

    /// Rows.
    #[inline]
    pub const fn height(self) -> u32 {
        self.height
    }

    /// Width times height.
    #[inline]
    pub const fn pixels(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Width and height as floats.
    #[inline]
    pub const fn to_f32(self) -> [f32; 2] {
        [self.width as f32, self.height as f32]
    }

    /// Whether neither side is longer than `other`'s.
    pub const fn fits_in(self, other: Self) -> bool {
        self.width <= other.width && self.height <= other.height
    }

    /// Refuses a render size that is larger than `output` on either axis.
    pub(crate) fn check_render_within(self, output: Self) -> Result<()> {
        require(self.fits_in(output), "render size", self, format_args!("at most {output} (the output size)"))
    }

    /// Each side times a fraction of at most 1, rounded half up in integers, to at least 1.
    pub(crate) fn fraction(self, [numerator, denominator]: [u32; 2]) -> Self {
        let side = |n: u32| ((2 * n * numerator + denominator) / (2 * denominator)).max(1);
        Self { width: side(self.width), height: side(self.height) }
    }

    /// Each side times `factor`, rounded half up, to at least 1.
    pub fn scaled(self, factor: f64) -> Result<Self> {
        if !(factor.is_finite() && factor > 0.0) {
            return Err(Error::invalid("scale", factor, "a positive number"));
        }
        let side = |n: u32| ((f64::from(n) * factor + 0.5) as u32).max(1);
        Self::new(side(self.width), side(self.height))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl TryFrom<[u32; 2]> for Size {
    type Error = Error;

    fn try_from([width, height]: [u32; 2]) -> Result<Self> {
        Self::new(width, height)
    }
}

impl From<Size> for [u32; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Reads `1920x1080`.
    fn from_str(text: &str) -> Result<Self> {
        match text.split_once(['x', 'X', '×']).map(|(w, h)| (w.trim().parse(), h.trim().parse())) {
            Some((Ok(width), Ok(height))) => Self::new(width, height),
            _ => Err(Error::invalid("size", format!("{text:?}"), "a width and height such as 1920x1080")),
        }
    }
}

/// A rectangle within an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// Its extent.
    pub size: Size,
}

impl Rect {
    /// Refuses a rectangle that does not lie within an image of size `image`.
    pub fn check_within(self, image: Size) -> Result<()> {
        let Self { x, y, size } = self;
        if x.saturating_add(size.width) <= image.width && y.saturating_add(size.height) <= image.height {
            return Ok(());
        }
        Err(Error::invalid("rectangle", format!("{size} at ({x}, {y})"), format!("one within {image}")))
    }
}

impl From<Size> for Rect {
    fn from(size: Size) -> Self {
        Self { x: 0, y: 0, size }
    }
}
