//! A layer of a network, in the forms that the machines want.

use crate::{Machine, Real, Vector, each};

/// A layer's inputs must be smaller than this, its weights than twice this, and its outputs than 256. The CPU may then
/// multiply them as 16-bit integers, twice as fast as floats and in steps of about 0.0005.
pub const DENSE_LIMIT: f32 = 8.0;
/// One, as such an input and as such a weight.
pub(crate) const WHOLE_INPUT: f32 = 32768.0 / DENSE_LIMIT;
pub(crate) const WHOLE_WEIGHT: f32 = WHOLE_INPUT / 2.0;

/// The weights from `I` inputs to `O` outputs, for [`Machine::dense`].
#[derive(Clone, Copy, Debug)]
pub struct Dense<const I: usize, const O: usize> {
    /// Where they start among all the network's weights.
    pub(crate) at: usize,
    pub(crate) biases: [f32; O],
    pub(crate) rows: [[f32; O]; I],
    /// Rows `2 * i` and `2 * i + 1` as 16-bit integers, side by side.
    pub(crate) pairs: [[i32; O]; I],
}

impl<const I: usize, const O: usize> Dense<I, O> {
    /// `weights[at..]` holds `O` biases, then `O` weights for each input.
    pub fn new(weights: &[f32], at: usize) -> Self {
        let all = &weights[at..].as_chunks::<O>().0[..=I];
        let mut pairs = [[0; O]; I];
        for (i, row) in all[1..].iter().enumerate() {
            for (pair, weight) in pairs[i / 2].iter_mut().zip(row) {
                *pair |= ((rounded(weight * WHOLE_WEIGHT, 1.0).to_bits() & 0xffff) << (16 * (i % 2))) as i32;
            }
        }
        Self { at, biases: all[0], rows: std::array::from_fn(|i| all[i + 1]), pairs }
    }

    #[inline(always)]
    pub(crate) fn in_floats<M: Machine>(&self, m: &M, input: Vector<M::F, I>) -> Vector<M::F, O> {
        let mut sums: Vector<_, O> = each!(|o| m.constant(self.biases[o]));
        for i in 0..I {
            for o in 0..O {
                sums[o] = input[i].mul_add(m.constant(self.rows[i][o]), sums[o]);
            }
        }
        sums
    }
}

/// The float whose low 16 bits are `value * whole`, rounded.
#[inline(always)]
pub(crate) fn rounded<F: std::ops::Add<f32, Output = F>>(value: F, whole: f32) -> F {
    value + 12_582_912.0 / whole
}
