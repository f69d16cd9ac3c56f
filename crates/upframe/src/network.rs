//! The pieces of the tiny networks that set the filters' gains.

use upframe_kernel::{DENSE_LIMIT, Dense, Machine, Real, Vector, each};

/// The shape of one layer, for the trainer. Its weights are `outputs` biases, then `outputs` for each input.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    /// Where its weights start.
    pub at: usize,
    /// How many numbers it takes.
    pub inputs: usize,
    /// How many it gives.
    pub outputs: usize,
    /// Whether it sets gains rather than feeding another layer.
    pub last: bool,
}

impl Layer {
    /// Where the next layer's weights start.
    pub const fn end(self) -> usize {
        self.at + (self.inputs + 1) * self.outputs
    }
}

/// A layer of `I` inputs and `O` outputs whose weights start at this index.
#[derive(Clone, Copy)]
pub(crate) struct Place<const I: usize, const O: usize>(pub usize);

impl<const I: usize, const O: usize> Place<I, O> {
    /// The layer whose weights follow this one's.
    pub const fn then<const J: usize, const P: usize>(self) -> Place<J, P> {
        Place(self.end())
    }

    pub const fn end(self) -> usize {
        self.layer(false).end()
    }

    pub const fn layer(self, last: bool) -> Layer {
        Layer { at: self.0, inputs: I, outputs: O, last }
    }

    pub fn load(self, weights: &[f32]) -> Dense<I, O> {
        Dense::new(weights, self.0)
    }
}

/// A layer whose outputs feed another.
#[inline(always)]
pub(crate) fn rectified<M: Machine, const I: usize, const O: usize>(
    m: &M,
    layer: &Dense<I, O>,
    input: Vector<M::F, I>,
) -> Vector<M::F, O> {
    m.dense(layer, input).within(0.0, DENSE_LIMIT - 0.01)
}

/// The weights in `before`, then those of a little-endian file.
pub(crate) const fn weights<const N: usize>(before: &[f32], bytes: &[u8]) -> [f32; N] {
    let mut floats = [0.0; N];
    floats.split_at_mut(before.len()).0.copy_from_slice(before);
    let (mut i, words) = (0, bytes.as_chunks().0);
    // A file of another length is one from before a change of shape, which the trainer must still be able to build with.
    while i < words.len() && before.len() + words.len() == N {
        floats[before.len() + i] = f32::from_le_bytes(words[i]);
        i += 1;
    }
    floats
}

/// `value / (|value| + scale)`: from −1 to 1, and half of that at `scale`.
#[inline(always)]
pub(crate) fn squash<F: Real>(value: F, scale: F) -> F {
    value / (value.abs() + scale)
}

/// An S-curve that is 0 below −2 and 1 above 2, so that a gain can be fully off.
#[inline(always)]
pub(crate) fn gate<F: Real>(value: F) -> F {
    let x = value.within(-2.0, 2.0);
    x.mul_add(x.abs().affine(-0.125, 0.5), x.constant(0.5))
}

/// The elements of `a`, then those of `b`.
#[inline(always)]
pub(crate) fn join<F: Copy, const A: usize, const B: usize, const N: usize>(
    a: Vector<F, A>,
    b: Vector<F, B>,
) -> Vector<F, N> {
    const { assert!(N == A + B) };
    each!(|i| if i < A { a[i] } else { b[i - A] })
}
