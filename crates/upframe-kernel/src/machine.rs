//! What a kernel can do besides arithmetic.

use upframe_core::Size;

use crate::{Dense, Real, Slot, Vector, each};

/// How far [`Machine::load`] and [`Machine::tap`] may reach, in texels.
pub(crate) const REACH: i32 = 16;

/// A function that is run for each pixel of the images that it stores to.
pub trait Kernel: Sync {
    /// Whether the CPU should take two vectors of pixels at once. That helps a short kernel that mostly waits.
    const TWICE: bool = false;

    /// Computes one pixel. Must be `#[inline(always)]`; see the crate's front page.
    fn run<M: Machine>(&self, m: &M);
}

/// Places a pass's pixels on a coarser grid: pixel `p` lies at `(p + 0.5) * scale + offset`, where texel `i` is at `i`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    /// Texels for each pixel; at most 1.
    pub scale: [f32; 2],
    /// In texels.
    pub offset: [f32; 2],
}

impl Mapping {
    /// Stretches an image of size `from` over a pass of size `to`, and shifts it by `offset` texels. With no offset,
    /// taps 0 and 1 are those of a bilinear read; with 0.5, tap 0 is the nearest texel.
    pub fn stretch(from: Size, to: Size, offset: [f32; 2]) -> Self {
        let (from, to) = (from.to_f32(), to.to_f32());
        let scale = [from[0] / to[0], from[1] / to[1]];
        // At scale 1, an offset of few bits keeps every position exact, so that no texel is stepped over by rounding.
        let exact = |i: usize| if scale[i] == 1.0 { (offset[i] * 512.0).round() / 512.0 } else { offset[i] };
        Self { scale, offset: [exact(0) - 0.5, exact(1) - 0.5] }
    }
}

/// Where a [`Mapping`] puts this pixel.
pub struct Site<M: Machine> {
    /// The texel at or before it.
    pub texel: Vector<M::F, 2>,
    /// How far past that texel, from 0 to 1.
    pub fraction: Vector<M::F, 2>,
    pub(crate) anchor: M::Anchor,
}

/// Rows of four-channel texels.
pub type Block<F, const N: usize> = Vector<Vector<Vector<F, 4>, N>, N>;

/// Runs or records a kernel. Every read repeats the image's edge, and asks for no more channels than it has.
pub trait Machine: Sized {
    /// Its numbers.
    type F: Real;
    /// What it remembers of a [`Site`].
    type Anchor: Copy;

    /// A number that is the same in every frame.
    fn constant(&self, value: f32) -> Self::F;

    /// A number that may change from frame to frame.
    #[inline(always)]
    fn uniform(&self, value: f32) -> Self::F {
        self.constant(value)
    }

    /// This pixel's column and row.
    fn position(&self) -> Vector<Self::F, 2>;

    /// The texel at this pixel plus (`dx`, `dy`), each within ±16, of an image of the pass's size.
    fn load<const C: usize>(&self, image: Slot, dx: i32, dy: i32) -> Vector<Self::F, C>;

    /// The texel at the site plus (`dx`, `dy`), each within ±16. As fast as [`Machine::load`].
    fn tap<const C: usize>(&self, image: Slot, site: &Site<Self>, dx: i32, dy: i32) -> Vector<Self::F, C>;

    /// The texel at any whole column and row of an input or a kept image. Slow on the CPU: one lane at a time.
    fn pick<const C: usize>(&self, image: Slot, at: Vector<Self::F, 2>) -> Vector<Self::F, C>;

    /// The first texel of an input or a kept image. As fast as a uniform.
    #[inline(always)]
    fn first<const C: usize>(&self, image: Slot) -> Vector<Self::F, C> {
        self.pick(image, each!(|_| self.constant(0.0)))
    }

    /// The `N` × `N` texels from `corner` on, in a kept half-float image. `N` is at most 4.
    /// Its speed does not depend on where neighbouring pixels read.
    fn block<const N: usize>(&self, image: Slot, corner: Vector<Self::F, 2>) -> Block<Self::F, N>;

    /// The weighted sum of a 4 × 4 [`Machine::block`], in a third of the time.
    #[inline(always)]
    fn resample(
        &self,
        image: Slot,
        corner: Vector<Self::F, 2>,
        across: Vector<Self::F, 4>,
        down: Vector<Self::F, 4>,
    ) -> Vector<Self::F, 4> {
        let rows = self.block::<4>(image, corner);
        weighted_sum(each!(|j| weighted_sum(rows[j], across)), down)
    }

    /// Writes this pixel. The image keeps as many of the values as it has channels.
    fn store<const C: usize>(&self, image: Slot, value: Vector<Self::F, C>);

    /// Whether work that matters only where `mask` holds must be done. It may say yes when it need not, so the work
    /// must end in a [`Real::select`] on that mask.
    #[inline(always)]
    fn any(&self, _mask: <Self::F as Real>::Mask) -> bool {
        true
    }

    /// A layer of a network. See [`DENSE_LIMIT`](crate::DENSE_LIMIT).
    #[inline(always)]
    fn dense<const I: usize, const O: usize>(
        &self,
        layer: &Dense<I, O>,
        input: Vector<Self::F, I>,
    ) -> Vector<Self::F, O> {
        layer.in_floats(self, input)
    }

    /// What [`Machine::site`] needs of each machine.
    #[doc(hidden)]
    fn anchor(&self, mapping: &Mapping, texel: Vector<Self::F, 2>) -> Self::Anchor;

    /// Finds this pixel on a coarser grid, for [`Machine::tap`].
    #[inline(always)]
    fn site(&self, mapping: &Mapping) -> Site<Self> {
        let centre = self.position() + 0.5;
        let at: Vector<_, 2> =
            each!(|i| centre[i].mul_add(self.uniform(mapping.scale[i]), self.uniform(mapping.offset[i])));
        let texel = each!(|i| at[i].floor());
        Site { texel, fraction: at - texel, anchor: self.anchor(mapping, texel) }
    }

    /// Several numbers that may change from frame to frame.
    #[inline(always)]
    fn uniforms<const N: usize>(&self, values: [f32; N]) -> Vector<Self::F, N> {
        each!(|i| self.uniform(values[i]))
    }
}

#[inline(always)]
pub(crate) fn weighted_sum<F: Real, const N: usize, const C: usize>(
    values: Vector<Vector<F, C>, N>,
    weights: Vector<F, N>,
) -> Vector<F, C> {
    let mut sum = values[0].scale(weights[0]);
    for i in 1..N {
        sum = values[i].scale_add(weights[i], sum);
    }
    sum
}
