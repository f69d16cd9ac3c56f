//! Images that stay from frame to frame: interleaved, with a border, so that any 4 × 4 texels are four plain loads.

use half::f16;
use upframe_core::{Encoding, ImageInfo, Layout, SampleType, Size};

use super::ahead::prefetch_line;
use super::lanes::{Aligned, Lanes, MAX_LANES};
use crate::machine::weighted_sum;
use crate::{Precision, Vector, each};

/// Copies of the edge texel on each side.
pub(crate) const BORDER: usize = 3;

/// The layout of a kept image's live area, within rows that include the border.
pub(crate) fn layout(size: Size, precision: Precision) -> Layout {
    let sample = if precision == Precision::Half { SampleType::F16 } else { SampleType::F32 };
    let row_stride = (size.width() as usize + 2 * BORDER) * 4 * sample.bytes();
    Layout { info: ImageInfo { size, channels: 4, encoding: Encoding::Linear }, sample, row_stride }
}

/// Bytes from the corner of the border to the first live texel.
pub(crate) fn origin(layout: &Layout) -> usize {
    BORDER * (layout.row_stride + 4 * layout.sample.bytes())
}

/// Bytes in all, with room for a vector that starts at the last texel.
pub(crate) fn bytes(layout: &Layout) -> usize {
    (layout.info.size.height() as usize + 2 * BORDER) * layout.row_stride + 4 * MAX_LANES
}

/// A kept half-float image, to resample.
#[derive(Clone, Copy)]
pub(crate) struct Halves<'a> {
    values: &'a [f16],
    /// The last column and row of `values` at which a 4 × 4 block may start.
    limit: [i32; 2],
    row_stride: i32,
}

impl<'a> Halves<'a> {
    pub const BLACK: Self = Self { values: &[f16::ZERO; MAX_LANES], limit: [0; 2], row_stride: 0 };

    pub fn new(memory: &'a [u8], layout: &Layout) -> Self {
        assert!(layout.sample == SampleType::F16 && *layout == self::layout(layout.info.size, Precision::Half));
        let size = layout.info.size;
        Self {
            values: bytemuck::cast_slice(&memory[..bytes(layout)]),
            limit: [size.width(), size.height()].map(|side| (side as usize - 1 + BORDER) as i32),
            row_stride: layout.row_stride as i32 / 2,
        }
    }

    /// Filters down each pixel's block with the block's columns and channels in the lanes, then transposes, so that the
    /// cost is the same whether or not neighbouring pixels read near each other.
    #[inline(always)]
    pub fn resample<L: Lanes, const N: usize>(
        &self,
        lanes: L,
        corner: Vector<L::F, 2>,
        across: Vector<L::F, N>,
        down: Vector<L::F, N>,
    ) -> Vector<L::F, 4> {
        const { assert!(N <= BORDER + 1) };
        let (mut xs, mut ys, mut starts) = ([0; MAX_LANES], [0; MAX_LANES], Aligned([0_u32; MAX_LANES]));
        lanes.store_int(corner[0] + BORDER as f32, &mut xs);
        lanes.store_int(corner[1] + BORDER as f32, &mut ys);
        for i in 0..L::LEN {
            starts.0[i] =
                (ys[i].min(self.limit[1]).max(0) * self.row_stride + xs[i].min(self.limit[0]).max(0) * 4) as u32;
        }
        let mut weights = Aligned([[0.0; MAX_LANES]; N]);
        for j in 0..N {
            lanes.store(down[j], &mut weights.0[j]);
        }
        // From memory each of these is one load; left to itself the compiler extracts them from registers, far slower.
        let (starts, weights) = std::hint::black_box((&starts.0, &weights.0));

        let mut values = [across[0]; 2 * MAX_LANES];
        for part in 0..(4 * N).div_ceil(L::LEN) {
            let mut pixels = [across[0]; MAX_LANES];
            // Written out, so that the results stay in registers.
            macro_rules! lanes {
                ($($i:literal)*) => {$(
                    if const { $i < L::LEN } {
                        let start = starts[$i] as usize + part * L::LEN;
                        let rows: Vector<_, N> = each!(|j| {
                            let start = start + j * self.row_stride as usize;
                            // SAFETY: `starts` is limited so that four rows from it, each `MAX_LANES` long, lie in `values`.
                            lanes.load_half(unsafe { self.values.get_unchecked(start..start + L::LEN) })
                        });
                        pixels[$i] = if N == 1 { rows[0] } else { rows.dot(each!(|j| lanes.splat(weights[j][$i]))) };
                        let ask = |row: usize, further: usize| {
                            self.values.as_ptr().wrapping_add(start + row * self.row_stride as usize + further).cast()
                        };
                        // The pixels below will want the next rows, and those to the right the rest of these.
                        if N > 1 && part == 0 && $i % 2 == 0 {
                            prefetch_line::<false>(ask(N + $i / 2 % 2, 0));
                        }
                        if N > 1 && part == 0 && $i % 8 == 1 {
                            (0..N).for_each(|row| prefetch_line::<true>(ask(row, 8 * MAX_LANES)));
                        }
                    }
                )*};
            }
            lanes!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
            let columns = transpose(lanes, pixels);
            for i in 0..L::LEN {
                values[part * L::LEN + i] = columns[i];
            }
        }
        let across = if N == 1 { across * down } else { across };
        weighted_sum(each!(|i| each!(|c| values[4 * i + c])), across)
    }
}

/// Transposes the first `L::LEN` vectors by perfect shuffles.
#[inline(always)]
fn transpose<L: Lanes>(lanes: L, mut rows: [L::F; MAX_LANES]) -> [L::F; MAX_LANES] {
    // Written out, because a loop over the rounds keeps the vectors in memory.
    macro_rules! rounds {
        ($($least:literal)*) => {$(
            if L::LEN >= $least {
                let from = rows;
                for i in 0..L::LEN / 2 {
                    (rows[2 * i], rows[2 * i + 1]) = lanes.interleave(from[i], from[i + L::LEN / 2]);
                }
            }
        )*};
    }
    rounds!(2 4 8 16);
    rows
}
