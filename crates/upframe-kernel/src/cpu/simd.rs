//! A kernel's numbers as `fearless_simd` vectors of the processor's own width.

use fearless_simd::prelude::*;
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::lanes::Lanes;
use crate::Real;
use crate::real::operators;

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

/// What `fearless_simd` has no portable form of. The defaults serve instruction sets that lack these instructions.
pub(crate) trait Extras: Simd {
    #[inline(always)]
    fn widen_halves(self, from: &[f16]) -> Self::f32s {
        let bits = Self::u32s::from_fn(
            self,
            #[inline(always)]
            |i| from[i].to_bits().into(),
        );
        let (magnitude, sign) = ((bits & 0x7fff) << 13, (bits & 0x8000) << 16);
        // Rebias the exponent. A subnormal half borrows a leading one, which is then subtracted.
        let normal = magnitude + (112 << 23);
        let subnormal = (Self::f32s::from_bits(normal + (1 << 23)) - f32::from_bits(113 << 23)).to_bits();
        let finite = magnitude.simd_lt(1 << 23).select(subnormal, normal);
        Self::f32s::from_bits(magnitude.simd_lt(31 << 23).select(finite, magnitude | (255 << 23)) | sign)
    }

    #[inline(always)]
    fn narrow_to_halves(self, value: Self::f32s, to: &mut [f16]) {
        to[..Self::f32s::LEN].convert_from_f32_slice(value.as_slice());
    }

    #[inline(always)]
    fn interleave_in_quads(self, a: Self::f32s, b: Self::f32s) -> (Self::f32s, Self::f32s) {
        a.interleave(b)
    }

    #[inline(always)]
    fn deinterleave_quads(self, a: Self::f32s, b: Self::f32s) -> (Self::f32s, Self::f32s) {
        (a, b)
    }

    /// Turns lane numbers into what [`Extras::shuffle`] takes: here, the numbers of each lane's four bytes.
    #[inline(always)]
    fn shuffle_pattern(self, lanes: Self::u32s) -> Self::u32s {
        lanes * 0x0404_0404 + 0x0302_0100
    }

    #[inline(always)]
    fn shuffle(self, value: Self::f32s, pattern: Self::u32s) -> Self::f32s {
        value.swizzle_dyn(pattern.to_bytes())
    }
}

#[cfg(target_arch = "aarch64")]
impl Extras for fearless_simd::Neon {}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Extras for fearless_simd::WasmSimd128 {}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, Avx512, Sse4_2};
    use half::f16;

    use super::Extras;

    impl Extras for Sse4_2 {}

    macro_rules! extras {
        ($set:ident, $lanes:literal, $widen:ident, $narrow:ident, $($pairs:ident($first:expr, $second:expr),)* |$value:ident, $pattern:ident| $shuffle:expr) => {
            impl Extras for $set {
                #[inline(always)]
                fn widen_halves(self, from: &[f16]) -> Self::f32s {
                    // SAFETY: `self` proves the instruction set, and the slice is as long as the integer vector.
                    unsafe { $widen(std::ptr::read_unaligned(from[..$lanes].as_ptr().cast())) }.simd_into(self)
                }

                #[inline(always)]
                fn narrow_to_halves(self, value: Self::f32s, to: &mut [f16]) {
                    // SAFETY: `self` proves the instruction set.
                    let packed = unsafe { $narrow::<_MM_FROUND_TO_NEAREST_INT>(value.into()) };
                    // SAFETY: any bytes are valid halves, and the sizes agree.
                    let halves: [f16; $lanes] = unsafe { std::mem::transmute(packed) };
                    to[..$lanes].copy_from_slice(&halves);
                }

                $(#[inline(always)]
                fn $pairs(self, a: Self::f32s, b: Self::f32s) -> (Self::f32s, Self::f32s) {
                    let (a, b) = (a.into(), b.into());
                    // SAFETY: `self` proves the instruction set.
                    unsafe { ($first(a, b).simd_into(self), $second(a, b).simd_into(self)) }
                })*

                #[inline(always)]
                fn shuffle_pattern(self, lanes: Self::u32s) -> Self::u32s {
                    lanes
                }

                #[inline(always)]
                fn shuffle(self, $value: Self::f32s, $pattern: Self::u32s) -> Self::f32s {
                    // SAFETY: `self` proves the instruction set.
                    unsafe { $shuffle }.simd_into(self)
                }
            }
        };
    }
    extras!(
        Avx2,
        8,
        _mm256_cvtph_ps,
        _mm256_cvtps_ph,
        interleave_in_quads(_mm256_unpacklo_ps, _mm256_unpackhi_ps),
        deinterleave_quads(_mm256_permute2f128_ps::<0x20>, _mm256_permute2f128_ps::<0x31>),
        |v, p| _mm256_permutevar8x32_ps(v.into(), p.into())
    );
    extras!(
        Avx512,
        16,
        _mm512_cvtph_ps,
        _mm512_cvtps_ph,
        interleave_in_quads(_mm512_unpacklo_ps, _mm512_unpackhi_ps),
        deinterleave_quads(_mm512_shuffle_f32x4::<0x88>, _mm512_shuffle_f32x4::<0xdd>),
        |v, p| _mm512_permutexvar_ps(p.into(), v.into())
    );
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
}
