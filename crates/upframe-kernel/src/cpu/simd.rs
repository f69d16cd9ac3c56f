//! A kernel's numbers as `fearless_simd` vectors of the processor's own width.

use fearless_simd::prelude::*;
use half::f16;

use super::extras::Extras;
use super::lanes::Lanes;
use crate::dense::{WHOLE_INPUT, WHOLE_WEIGHT, rounded};
use crate::real::operators;
use crate::{Dense, Real, Vector, each};

#[derive(Clone, Copy)]
pub(crate) struct Float<S: Simd>(S::f32s);

operators!([S: Simd] Float<S>, |a, b| Self(a.0 + b.0), Self(a.0 - b.0), Self(a.0 * b.0), Self(a.0 / b.0), Self(-a.0));

macro_rules! forward {
    ($($method:ident($($other:ident),*)),*) => {$(
        #[inline(always)]
        fn $method(self $(, $other: Self)*) -> Self {
            Self(self.0.$method($($other.0),*))
        }
    )*};
}

impl<S: Simd> Real for Float<S> {
    type Mask = S::mask32s;

    forward!(mul_add(factor, term), min(other), max(other), abs(), sqrt(), floor());

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(S::f32s::splat(self.0.token(), value))
    }

    #[inline(always)]
    fn log2(self) -> Self {
        // With x = 2^e m and m in [√½, √2), log2(m) is the odd series of 2 atanh((m − 1) / (m + 1)) / ln 2.
        let bits: S::i32s = self.0.bitcast();
        let exponent = (bits - 0x3f35_04f3) >> 23;
        let mantissa = Self((bits - (exponent << 23)).bitcast());
        let t = (mantissa - 1.0) / (mantissa + 1.0);
        t.mul_add((t * t).polynomial([2.885_39, 0.961_798_8, 0.576_714_4, 0.431_735_9]), Self(exponent.to_float()))
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        let whole = Self(self.0.round_ties_even());
        let series =
            [1.0, std::f32::consts::LN_2, 0.240_226_5, 0.055_503_27, 0.009_618_057, 0.001_340_043, 0.000_154_614];
        let power = (whole.0.to_int::<S::i32s>() + 127) << 23;
        (self - whole).polynomial(series) * Self(power.bitcast())
    }

    #[inline(always)]
    fn subtract_bits(self, from: u32, shift: u32) -> Self {
        Self(S::f32s::from_bits(S::u32s::splat(self.0.token(), from) - (self.0.to_bits() >> shift)))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> S::mask32s {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn le(self, other: Self) -> S::mask32s {
        self.0.simd_le(other.0)
    }

    #[inline(always)]
    fn is_finite(self) -> S::mask32s {
        self.0.is_finite()
    }

    #[inline(always)]
    fn is_nan(self) -> S::mask32s {
        self.0.is_nan()
    }

    #[inline(always)]
    fn select(mask: S::mask32s, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Wide<S>(pub S);

impl<S: Extras> Lanes for Wide<S> {
    type F = Float<S>;
    type Pattern = S::u32s;
    const LEN: usize = S::f32s::LEN;

    #[inline(always)]
    fn splat(self, value: f32) -> Float<S> {
        Float(S::f32s::splat(self.0, value))
    }

    #[inline(always)]
    fn load(self, from: &[f32]) -> Float<S> {
        Float(S::f32s::from_slice(self.0, &from[..Self::LEN]))
    }

    #[inline(always)]
    fn store(self, value: Float<S>, to: &mut [f32]) {
        value.0.store_slice(&mut to[..Self::LEN]);
    }

    #[inline(always)]
    fn load_half(self, from: &[f16]) -> Float<S> {
        Float(self.0.widen_halves(from))
    }

    #[inline(always)]
    fn store_half(self, value: Float<S>, to: &mut [f16]) {
        self.0.narrow_to_halves(value.0, to);
    }

    #[inline(always)]
    fn store_int(self, value: Float<S>, to: &mut [i32]) {
        value.0.to_int::<S::i32s>().store_slice(&mut to[..Self::LEN]);
    }

    #[inline(always)]
    fn interleave(self, a: Float<S>, b: Float<S>) -> (Float<S>, Float<S>) {
        let (low, high) = a.0.interleave(b.0);
        (Float(low), Float(high))
    }

    #[inline(always)]
    fn deinterleave(self, a: Float<S>, b: Float<S>) -> (Float<S>, Float<S>) {
        let (even, odd) = a.0.deinterleave(b.0);
        (Float(even), Float(odd))
    }

    #[inline(always)]
    fn interleave_in_quads(self, a: Float<S>, b: Float<S>) -> (Float<S>, Float<S>) {
        let (low, high) = self.0.interleave_in_quads(a.0, b.0);
        (Float(low), Float(high))
    }

    #[inline(always)]
    fn deinterleave_quads(self, a: Float<S>, b: Float<S>) -> (Float<S>, Float<S>) {
        let (even, odd) = self.0.deinterleave_quads(a.0, b.0);
        (Float(even), Float(odd))
    }

    #[inline(always)]
    fn pattern(self, lanes: Float<S>) -> S::u32s {
        self.0.shuffle_pattern(lanes.0.to_int::<S::i32s>().bitcast())
    }

    #[inline(always)]
    fn permute(self, value: Float<S>, pattern: S::u32s) -> Float<S> {
        Float(self.0.shuffle(value.0, pattern))
    }

    #[inline(always)]
    fn any(self, mask: S::mask32s) -> bool {
        mask.any_true()
    }

    #[inline(always)]
    fn dense_in_words<const I: usize, const O: usize>(
        self,
        layer: &Dense<I, O>,
        input: Vector<Float<S>, I>,
    ) -> Option<Vector<Float<S>, O>> {
        let words: Vector<S::u32s, I> = each!(|i| rounded(input[i], WHOLE_INPUT).0.to_bits());
        let mut sums: Vector<_, O> = each!(|_| S::i32s::splat(self.0, 0));
        for i in 0..I.div_ceil(2) {
            let pair = (words[2 * i] & 0xffff) | words[(2 * i + 1).min(I - 1)] << 16;
            for o in 0..O {
                sums[o] =
                    self.0.add_word_products(sums[o], pair.bitcast(), S::i32s::splat(self.0, layer.pairs[i][o]))?;
            }
        }
        Some(each!(|o| Float(sums[o].to_float()).affine(1.0 / (WHOLE_INPUT * WHOLE_WEIGHT), layer.biases[o])))
    }
}
