//! Images that stay from frame to frame: interleaved, with a border, so that any 4 × 4 texels are four plain loads.

use half::f16;
use upframe_core::{Encoding, ImageInfo, Layout, SampleType, Size};

use super::ahead::prefetch_line;
use super::lanes::{Aligned, Lanes, MAX_LANES};
use crate::machine::weighted_sum;
use crate::{Block, Precision, Vector, each};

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
    pub fn resample<L: Lanes>(
        &self,
        lanes: L,
        corner: Vector<L::F, 2>,
        across: Vector<L::F, 4>,
        down: Vector<L::F, 4>,
    ) -> Vector<L::F, 4> {
        if L::LEN == 1 {
            let rows = self.block::<L, 4>(lanes, corner);
            return weighted_sum(each!(|j| weighted_sum(rows[j], across)), down);
        }
        let (starts, mut weights) = (self.starts(lanes, corner), Aligned([[0.0; MAX_LANES]; 4]));
        for j in 0..4 {
            lanes.store(down[j], &mut weights.0[j]);
        }
        let (starts, weights, quads) = (opaque(&starts.0), opaque(&weights.0), L::LEN / 4);

        // Group `g` is pixel `g` of every quad of lanes.
        let groups = each!(|g| {
            let mut columns = [across[0]; 4];
            for part in 0..4 / quads {
                let mut pixels: Vector<_, 4> = each!(|quad| {
                    let lane = (4 * quad + g) % L::LEN;
                    let start = starts[lane] as usize + part * L::LEN;
                    let rows: Vector<_, 4> = each!(|j| lanes.load_half(self.from(start, j, L::LEN)));
                    rows.dot(each!(|j| lanes.splat(weights[j][lane])))
                });
                for _ in 0..quads.ilog2() {
                    let from = pixels;
                    for i in 0..quads / 2 {
                        (pixels[i], pixels[i + quads / 2]) = lanes.deinterleave_quads(from[2 * i], from[2 * i + 1]);
                    }
                }
                for i in 0..quads {
                    columns[part * quads + i] = pixels[i];
                }
            }
            let mut own = [0.0; MAX_LANES];
            for (lane, own) in own.iter_mut().enumerate() {
                *own = (lane / 4 * 4 + g) as f32;
            }
            Vector(columns).dot(each!(|i| lanes.permute(across[i], lanes.pattern(lanes.load(&own)))))
        });

        self.warm::<L, 4>(starts);
        transpose_quads(lanes, groups)
    }

    /// The texels from `corner` on, row by row.
    #[inline(always)]
    pub fn block<L: Lanes, const N: usize>(&self, lanes: L, corner: Vector<L::F, 2>) -> Block<L::F, N> {
        const { assert!(N <= BORDER + 1) };
        let starts = self.starts(lanes, corner);
        let starts = opaque(&starts.0);
        self.warm::<L, N>(starts);
        let texels =
            |lane: usize, i: usize, j: usize, count: usize| self.from(starts[lane] as usize + 4 * i, j, 4 * count);
        each!(|j| each!(|i| {
            if L::LEN == 1 {
                return each!(|c| lanes.load_half(&texels(0, i, j, 1)[c..]));
            }
            // A row is read two texels at a time, where a vector holds that many.
            let count = if N > 1 && L::LEN > 4 { 2 } else { 1 };
            let (first, pixels) = (i / count * count, L::LEN / 4 / count);
            let groups = each!(|g| {
                let parts: Vector<_, 2> = each!(|part| {
                    let mut halves = [f16::ZERO; MAX_LANES];
                    for pixel in 0..pixels {
                        let lane = (4 * (part * pixels + pixel) + g) % L::LEN;
                        halves[4 * count * pixel..][..4 * count].copy_from_slice(texels(lane, first, j, count));
                    }
                    lanes.load_half(&halves)
                });
                let (left, right) =
                    if count == 2 { lanes.deinterleave_quads(parts[0], parts[1]) } else { (parts[0], parts[0]) };
                if i == first { left } else { right }
            });
            transpose_quads(lanes, groups)
        }))
    }

    /// Asks for what the pixels below will want of the next rows, and those to the right of these.
    #[inline(always)]
    fn warm<L: Lanes, const N: usize>(&self, starts: &[u32; MAX_LANES]) {
        for lane in (0..L::LEN).step_by(if N == 2 { 4 } else { 8 }) {
            let ask = |row: usize, further: usize| {
                self.values
                    .as_ptr()
                    .wrapping_add(starts[lane] as usize + row * self.row_stride as usize + further)
                    .cast()
            };
            (N..4.max(N + 1)).for_each(|row| prefetch_line::<false>(ask(row, 0)));
            (0..N).for_each(|row| prefetch_line::<true>(ask(row, 16 * MAX_LANES)));
        }
    }

    /// Where each pixel's block starts in `values`.
    #[inline(always)]
    fn starts<L: Lanes>(&self, lanes: L, corner: Vector<L::F, 2>) -> Aligned<[u32; MAX_LANES]> {
        let (mut xs, mut ys, mut starts) = ([0; MAX_LANES], [0; MAX_LANES], Aligned([0; MAX_LANES]));
        lanes.store_int(corner[0] + BORDER as f32, &mut xs);
        lanes.store_int(corner[1] + BORDER as f32, &mut ys);
        for i in 0..L::LEN {
            starts.0[i] =
                (ys[i].min(self.limit[1]).max(0) * self.row_stride + xs[i].min(self.limit[0]).max(0) * 4) as u32;
        }
        starts
    }

    /// `count` values in a row of the block that holds `start`, which comes from [`Halves::starts`].
    #[inline(always)]
    fn from(&self, start: usize, row: usize, count: usize) -> &[f16] {
        let start = start + row * self.row_stride as usize;
        // SAFETY: `starts` is limited so that four rows from it, each `MAX_LANES` long, lie in `values`.
        unsafe { self.values.get_unchecked(start..start + count) }
    }
}

/// Hides where a reference points. From memory each lane's number is one load; left to itself the compiler extracts
/// them from registers, far slower. `black_box` would also keep all later addresses from being computed before the loop.
#[inline(always)]
fn opaque<T>(reference: &T) -> &T {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    {
        let mut pointer = std::ptr::from_ref(reference);
        // SAFETY: the assembly is a comment, so the pointer comes back as it went in.
        unsafe {
            std::arch::asm!("/* {0} */", inout(reg) pointer, options(pure, readonly, nostack, preserves_flags));
            &*pointer
        }
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    std::hint::black_box(reference)
}

/// Transposes each quad of lanes with the same quad of the other three vectors.
#[inline(always)]
fn transpose_quads<L: Lanes>(lanes: L, v: Vector<L::F, 4>) -> Vector<L::F, 4> {
    let (even, odd) = (lanes.interleave_in_quads(v[0], v[2]), lanes.interleave_in_quads(v[1], v[3]));
    let ((a, b), (c, d)) = (lanes.interleave_in_quads(even.0, odd.0), lanes.interleave_in_quads(even.1, odd.1));
    Vector([a, b, c, d])
}
