//! What `fearless_simd` has no portable form of.

use fearless_simd::prelude::*;
use half::f16;
use half::slice::HalfFloatSliceExt;

/// The defaults serve instruction sets that lack these instructions.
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

    /// `sum` plus the products of the two 16-bit integers in each lane, if there is an instruction for that.
    #[inline(always)]
    fn add_word_products(self, _sum: Self::i32s, _a: Self::i32s, _b: Self::i32s) -> Option<Self::i32s> {
        None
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

    /// Methods that give the results of two instructions on the same two vectors.
    macro_rules! pairs {
        ($($name:ident: $first:expr, $second:expr;)*) => {$(
            #[inline(always)]
            fn $name(self, a: Self::f32s, b: Self::f32s) -> (Self::f32s, Self::f32s) {
                let (a, b) = (a.into(), b.into());
                // SAFETY: `self` proves the instruction set.
                unsafe { ($first(a, b).simd_into(self), $second(a, b).simd_into(self)) }
            }
        )*};
    }

    macro_rules! methods {
        ($lanes:literal, $widen:ident, $narrow:ident, |$value:ident, $pattern:ident| $shuffle:expr, |$sum:ident, $a:ident, $b:ident| $products:expr) => {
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

            #[inline(always)]
            fn add_word_products(self, $sum: Self::i32s, $a: Self::i32s, $b: Self::i32s) -> Option<Self::i32s> {
                // SAFETY: `self` proves the instruction set.
                Some(unsafe { $products }.simd_into(self))
            }

            #[inline(always)]
            fn shuffle_pattern(self, lanes: Self::u32s) -> Self::u32s {
                lanes
            }

            #[inline(always)]
            fn shuffle(self, $value: Self::f32s, $pattern: Self::u32s) -> Self::f32s {
                // SAFETY: `self` proves the instruction set.
                unsafe { $shuffle }.simd_into(self)
            }
        };
    }

    impl Extras for Avx2 {
        methods!(
            8,
            _mm256_cvtph_ps,
            _mm256_cvtps_ph,
            |value, pattern| _mm256_permutevar8x32_ps(value.into(), pattern.into()),
            |sum, a, b| _mm256_add_epi32(sum.into(), _mm256_madd_epi16(a.into(), b.into()))
        );
        pairs! {
            interleave_in_quads: _mm256_unpacklo_ps, _mm256_unpackhi_ps;
            deinterleave_quads: _mm256_permute2f128_ps::<0x20>, _mm256_permute2f128_ps::<0x31>;
        }
    }

    impl Extras for Avx512 {
        methods!(
            16,
            _mm512_cvtph_ps,
            _mm512_cvtps_ph,
            |value, pattern| _mm512_permutexvar_ps(pattern.into(), value.into()),
            |sum, a, b| _mm512_dpwssd_epi32(sum.into(), a.into(), b.into())
        );
        pairs! {
            interleave_in_quads: _mm512_unpacklo_ps, _mm512_unpackhi_ps;
            deinterleave_quads: _mm512_shuffle_f32x4::<0x88>, _mm512_shuffle_f32x4::<0xdd>;
        }
    }
}
