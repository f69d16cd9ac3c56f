//! A few rows of an image as planes of floats, padded so that no kernel has an edge case.

use std::cell::Cell;
use std::marker::PhantomData;

use upframe_core::Size;

use super::ahead::prefetch_line;
use super::lanes::{Lanes, MAX_LANES};
use crate::machine::REACH;

/// Copies of the edge texel on each side of a plane: enough for a vector that starts `REACH` beyond either end.
const PAD: usize = 2 * MAX_LANES;

/// Row `y` lives at `y & mask`, with its planes one after another. Every method limits its arguments, so that none
/// can reach outside the memory that [`Ring::new`] was given.
#[derive(Clone, Copy)]
pub(crate) struct Ring<'a> {
    /// Column 0 of the first plane of the first row.
    origin: *mut f32,
    plane_stride: usize,
    row_stride: usize,
    last_plane: usize,
    width: i32,
    last_row: i32,
    mask: i32,
    /// Column `x` is stored at `x & fold`.
    fold: i32,
    memory: PhantomData<&'a [Cell<f32>]>,
}

impl<'a> Ring<'a> {
    /// The floats that a ring of `rows` takes.
    pub fn floats(size: Size, channels: usize, rows: u32) -> usize {
        Self::plane_stride(size) * channels * rows as usize
    }

    /// `rows` is a power of two.
    pub fn new(memory: &'a mut [f32], size: Size, channels: usize, rows: u32) -> Self {
        assert!(rows.is_power_of_two() && channels > 0 && memory.len() >= Self::floats(size, channels, rows));
        let plane_stride = Self::plane_stride(size);
        Self {
            origin: memory.as_mut_ptr().wrapping_add(PAD),
            plane_stride,
            row_stride: plane_stride * channels,
            last_plane: channels - 1,
            width: size.width() as i32,
            last_row: size.height() as i32 - 1,
            mask: rows as i32 - 1,
            fold: -1,
            memory: PhantomData,
        }
    }

    /// Makes every run of this many columns, a power of two, land on the first. For an image that is exported run by
    /// run and never read, so that it stays in the first-level cache.
    pub fn folded(self, run: usize) -> Self {
        Self { fold: run as i32 - 1, ..self }
    }

    fn plane_stride(size: Size) -> usize {
        // An odd number of cache lines keeps the planes from falling into the same cache sets.
        ((size.width() as usize + 2 * PAD).div_ceil(MAX_LANES) | 1) * MAX_LANES
    }

    /// The start of `MAX_LANES` floats within the ring.
    #[inline(always)]
    fn address(&self, channel: usize, x: i32, dx: i32, y: i32) -> *mut f32 {
        let row = (y.min(self.last_row).max(0) & self.mask) as usize;
        let plane = self.origin.wrapping_add(row * self.row_stride + channel.min(self.last_plane) * self.plane_stride);
        plane.wrapping_offset(x.min(self.width).max(-REACH) as isize + dx.clamp(-REACH, REACH) as isize)
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, channel: usize, x: i32, dx: i32, y: i32) -> L::F {
        // SAFETY: `address` stays within the ring, which one thread borrows for `'a`, and the slice dies at once.
        lanes.load(unsafe { std::slice::from_raw_parts(self.address(channel, x, dx, y), L::LEN) })
    }

    /// Asks for what a load two vectors further along the row will need. A kernel reads more planes at once than the
    /// processor's own prefetcher follows.
    #[inline(always)]
    pub fn warm(&self, channel: usize, x: i32, y: i32) {
        prefetch_line::<true>(self.address(channel, x, 0, y).wrapping_add(2 * MAX_LANES + 8).cast());
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&self, lanes: L, channel: usize, x: i32, y: i32, value: L::F) {
        // SAFETY: as in `load`; no other reference into the ring exists meanwhile.
        lanes.store(value, unsafe {
            std::slice::from_raw_parts_mut(self.address(channel, x & self.fold, 0, y), L::LEN)
        });
    }

    /// Repeats the ends of row `y` into its padding.
    #[inline(always)]
    pub fn pad<L: Lanes>(&self, lanes: L, y: i32) {
        for channel in 0..=self.last_plane {
            for (edge, start) in [(0, -REACH), (self.width - 1, self.width)] {
                // SAFETY: `address` stays within the ring.
                let value = lanes.splat(unsafe { *self.address(channel, edge, 0, y) });
                let outwards = if start < 0 { -REACH } else { 0 };
                for step in 0..PAD / L::LEN {
                    let offset = outwards + (step * L::LEN) as i32;
                    let to = self.address(channel, start, 0, y).wrapping_offset(offset as isize);
                    // SAFETY: these are the `PAD` floats before column 0 or from `width` on, within the plane.
                    lanes.store(value, unsafe { std::slice::from_raw_parts_mut(to, L::LEN) });
                }
            }
        }
    }
}
