//! Asks for the next rows of the inputs while this step's are computed, so that importing them does not wait for memory.

use std::ops::Range;

use arrayvec::ArrayVec;
use upframe_core::{Describe, View};

const CACHE_LINE: usize = 64;

/// Bytes that the next step will import, each with how many of them to ask for at a time.
#[derive(Default)]
pub(crate) struct Ahead<'a>(ArrayVec<(&'a [u8], usize), 16>);

impl<'a> Ahead<'a> {
    /// Notes as many rows as were just `fetched`, to be asked for over this many calls of [`Ahead::advance`].
    pub fn expect(&mut self, view: View<'a>, fetched: &Range<i32>, calls: usize) {
        let (layout, rows) = (view.layout(), fetched.end as usize..fetched.end as usize + fetched.len());
        for y in rows.take_while(|&y| y < view.info().size.height() as usize) {
            let _ =
                self.0.try_push((view.row(y as u32), layout.row_bytes().div_ceil(calls).next_multiple_of(CACHE_LINE)));
        }
    }

    pub fn advance(&mut self) {
        self.0.retain(|(bytes, share)| {
            let now;
            (now, *bytes) = bytes.split_at(bytes.len().min(*share));
            prefetch(now);
            !bytes.is_empty()
        });
    }
}

/// Starts to bring `bytes` into the second-level cache.
pub(crate) fn prefetch(bytes: &[u8]) {
    bytes.chunks(CACHE_LINE).for_each(|line| prefetch_line::<false>(line.as_ptr()));
}

/// Starts to bring the line at any address, valid or not, into the first-level cache if it is needed `SOON`, else into
/// the second.
#[inline(always)]
pub(crate) fn prefetch_line<const SOON: bool>(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes anything.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        if SOON { _mm_prefetch::<_MM_HINT_T0>(_address.cast()) } else { _mm_prefetch::<_MM_HINT_T1>(_address.cast()) }
    }
}
