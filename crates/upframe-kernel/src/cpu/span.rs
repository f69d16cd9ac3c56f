//! The machine that runs a kernel along part of a row.

use std::ops::Range;

use upframe_core::View;

use super::kept::Halves;
use super::lanes::{Aligned, InstructionSet, Job, Lanes, MAX_LANES};
use super::outlet::Outlet;
use super::ring::Ring;
use super::transfer::gather;
use super::twice::Twice;
use crate::plan::MAX_IMAGES;
use crate::{Block, Dense, Kernel, Machine, Mapping, Real, Site, Slot, Vector, each};

/// The ways in which a stage can read an image whole.
#[derive(Clone, Copy)]
pub(crate) struct Whole<'a> {
    pub view: Option<View<'a>>,
    pub halves: Halves<'a>,
    pub first: [f32; 4],
}

/// A run of pixels in one row, with the images of its stage.
pub(crate) struct Span<'a> {
    pub rings: [Ring<'a>; MAX_IMAGES],
    pub outlets: [Outlet; MAX_IMAGES],
    pub wholes: [Whole<'a>; MAX_IMAGES],
    pub columns: Range<i32>,
    pub y: i32,
}

impl Span<'_> {
    pub fn run<K: Kernel>(&self, set: InstructionSet, kernel: &K) {
        set.run(Sweep(self, kernel));
    }
}

/// Exactly two references, so that they reach the compiled function as arguments, and all that the addressing needs
/// lies directly behind them. Only then does the compiler know that no store changes it, and take it out of the loop.
struct Sweep<'a, K>(&'a Span<'a>, &'a K);

impl<K: Kernel> Job for Sweep<'_, K> {
    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self(Span { rings, outlets, wholes, columns, y }, kernel) = self;
        // Without one aligned value on the stack, the compiler spills vectors across cache lines.
        std::hint::black_box(&Aligned(*y));
        let mut x = columns.start;
        while x < columns.end {
            let (first, step) = (Pixels { lanes, rings, outlets, wholes, x, y: *y }, L::LEN as i32);
            if const { K::TWICE && L::LEN == MAX_LANES } {
                kernel.run(&Twice(first, Pixels { x: x + step, ..first }));
                x += 2 * step;
            } else {
                kernel.run(&first);
                x += step;
            }
        }
    }
}

/// One vector's worth of pixels.
#[derive(Clone, Copy)]
struct Pixels<'a, L> {
    lanes: L,
    rings: &'a [Ring<'a>; MAX_IMAGES],
    outlets: &'a [Outlet; MAX_IMAGES],
    wholes: &'a [Whole<'a>; MAX_IMAGES],
    x: i32,
    y: i32,
}

impl<L: Lanes> Pixels<'_, L> {
    #[inline(always)]
    fn integers(&self, value: L::F) -> [i32; MAX_LANES] {
        let mut integers = [0; MAX_LANES];
        self.lanes.store_int(value, &mut integers);
        integers
    }
}

impl<L: Lanes> Machine for Pixels<'_, L> {
    type F = L::F;
    /// The first lane's texel, and how far past it each lane's lies.
    type Anchor = (i32, i32, L::Pattern);

    #[inline(always)]
    fn constant(&self, value: f32) -> L::F {
        self.lanes.splat(value)
    }

    #[inline(always)]
    fn position(&self) -> Vector<L::F, 2> {
        const COUNT: [f32; MAX_LANES] = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
        Vector([self.lanes.load(&COUNT) + self.x as f32, self.lanes.splat(self.y as f32)])
    }

    #[inline(always)]
    fn load<const C: usize>(&self, image: Slot, dx: i32, dy: i32) -> Vector<L::F, C> {
        each!(|c| self.rings[image.index()].load(self.lanes, c, self.x, dx, self.y + dy))
    }

    #[inline(always)]
    fn anchor(&self, _: &Mapping, texel: Vector<L::F, 2>) -> Self::Anchor {
        let (x, y) = (self.integers(texel[0])[0], self.integers(texel[1])[0]);
        (x, y, self.lanes.pattern((texel[0] - x as f32).at_most((L::LEN - 1) as f32)))
    }

    #[inline(always)]
    fn tap<const C: usize>(&self, image: Slot, site: &Site<Self>, dx: i32, dy: i32) -> Vector<L::F, C> {
        let (x, y, pattern) = site.anchor;
        // Rows above this one were read for the last row of pixels.
        if dx == 0 && dy > 0 {
            (0..C).for_each(|c| self.rings[image.index()].warm(c, x, y.wrapping_add(dy)));
        }
        each!(|c| self.lanes.permute(self.rings[image.index()].load(self.lanes, c, x, dx, y.wrapping_add(dy)), pattern))
    }

    #[inline(always)]
    fn pick<const C: usize>(&self, image: Slot, at: Vector<L::F, 2>) -> Vector<L::F, C> {
        let mut planes = [[0.0; MAX_LANES]; C];
        if let Some(view) = &self.wholes[image.index()].view {
            gather(view, &self.integers(at[0])[..L::LEN], &self.integers(at[1])[..L::LEN], &mut planes);
        }
        each!(|c| self.lanes.load(&planes[c]))
    }

    #[inline(always)]
    fn first<const C: usize>(&self, image: Slot) -> Vector<L::F, C> {
        each!(|c| self.lanes.splat(self.wholes[image.index()].first[c]))
    }

    #[inline(always)]
    fn block<const N: usize>(&self, image: Slot, corner: Vector<L::F, 2>) -> Block<L::F, N> {
        self.wholes[image.index()].halves.block(self.lanes, corner)
    }

    #[inline(always)]
    fn resample(
        &self,
        image: Slot,
        corner: Vector<L::F, 2>,
        across: Vector<L::F, 4>,
        down: Vector<L::F, 4>,
    ) -> Vector<L::F, 4> {
        self.wholes[image.index()].halves.resample(self.lanes, corner, across, down)
    }

    #[inline(always)]
    fn store<const C: usize>(&self, image: Slot, value: Vector<L::F, C>) {
        if C == 4 && self.outlets[image.index()].store(self.lanes, self.x, each!(|c| value[c % C])) {
            return;
        }
        // Values that the image has no channel for land in its last plane, before the one that belongs there.
        for step in 1..C + 1 {
            self.rings[image.index()].store(self.lanes, C - step, self.x, self.y, value[C - step]);
        }
    }

    #[inline(always)]
    fn dense<const I: usize, const O: usize>(&self, layer: &Dense<I, O>, input: Vector<L::F, I>) -> Vector<L::F, O> {
        // Converting costs more than a small layer saves.
        if const { I >= 8 && O >= 8 }
            && let Some(output) = self.lanes.dense_in_words(layer, input)
        {
            return output;
        }
        layer.in_floats(self, input)
    }

    #[inline(always)]
    fn any(&self, mask: <L::F as Real>::Mask) -> bool {
        self.lanes.any(mask)
    }
}
