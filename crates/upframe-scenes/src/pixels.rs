//! Grids of values, computed in parallel.

use rayon::prelude::*;
use upframe_core::{Image, Size};

/// One value a pixel, row by row.
pub struct Pixels<T> {
    size: Size,
    values: Vec<T>,
}

impl<T: Send + Sync> Pixels<T> {
    pub fn compute(size: Size, pixel: impl Fn(u32, u32) -> T + Sync) -> Self {
        let width = size.width();
        let indices = (0..size.pixels() as u32).into_par_iter().with_min_len(256);
        Self { size, values: indices.map(|i| pixel(i % width, i / width)).collect() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn map<U: Send>(&self, change: impl Fn(&T) -> U + Sync + Send) -> Pixels<U> {
        Pixels { size: self.size, values: self.values.par_iter().map(change).collect() }
    }

    /// The value at a pixel, or at the nearest one inside the grid.
    #[inline]
    pub fn at(&self, x: u32, y: u32) -> &T {
        &self.values[(y.min(self.size.height() - 1) * self.size.width() + x.min(self.size.width() - 1)) as usize]
    }

    pub fn image<const C: usize>(&self, channels: impl Fn(&T) -> [f32; C]) -> Image {
        Image::from_fn(self.size, |x, y| channels(self.at(x, y)))
    }
}
