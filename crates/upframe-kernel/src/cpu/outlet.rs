//! Lets a kernel write the commonest images itself, and not through a ring, so that the writes overlap its arithmetic.

use std::ptr::null_mut;

use half::f16;

use super::ahead::prefetch_line;
use super::lanes::{Lanes, MAX_LANES};
use super::transfer::join;
use crate::Vector;

/// The most pixels that a kernel computes at once.
pub(crate) const WIDEST: usize = 2 * MAX_LANES;
/// How far beyond a write its row is asked for, in bytes.
const AHEAD: usize = 2048;

/// A run of four-channel pixels, in floats or in halves that need no limiting.
#[derive(Clone, Copy)]
pub(crate) struct Outlet {
    /// Where column 0 would be. Null when closed.
    origin: *mut u8,
    halves: bool,
}

impl Outlet {
    pub const CLOSED: Self = Self { origin: null_mut(), halves: false };

    /// # Safety
    /// `pixels` start at `column`, and are aligned for their type. While the outlet is used nothing else may use them,
    /// and every vector that it is given must lie within them.
    pub unsafe fn new(pixels: &mut [u8], column: usize, halves: bool) -> Self {
        Self { origin: pixels.as_mut_ptr().wrapping_sub(column * if halves { 8 } else { 16 }), halves }
    }

    /// Writes a vector of pixels from column `x` on, and says whether it was open.
    #[inline(always)]
    pub fn store<L: Lanes>(&self, lanes: L, x: i32, value: Vector<L::F, 4>) -> bool {
        if self.origin.is_null() {
            return false;
        }
        let parts = join(lanes, value);
        for c in 0..4 {
            let at = 4 * x as usize + c * L::LEN;
            if self.halves {
                let to = self.origin.cast::<f16>().wrapping_add(at);
                // SAFETY: the promise that `new` was given.
                lanes.store_half(parts[c], unsafe { std::slice::from_raw_parts_mut(to, L::LEN) });
                prefetch_line::<false>(to.wrapping_byte_add(AHEAD).cast());
            } else {
                let to = self.origin.cast::<f32>().wrapping_add(at);
                // SAFETY: as above.
                lanes.store(parts[c], unsafe { std::slice::from_raw_parts_mut(to, L::LEN) });
                prefetch_line::<false>(to.wrapping_byte_add(AHEAD).cast());
            }
        }
        true
    }
}
