//! The instruction sets, and the few operations beyond arithmetic that the CPU back end needs of each.

use std::fmt;

use fearless_simd::Level;
use half::f16;

use crate::real::Plain;
use crate::{Dense, Real, Vector};

/// The most lanes of any instruction set.
pub(crate) const MAX_LANES: usize = 16;

/// A value that starts a cache line.
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub T);

/// A row of pixels' worth of numbers. Slices must hold at least `LEN` values.
pub(crate) trait Lanes: Copy {
    type F: Real;
    /// Lane numbers, ready for [`Lanes::permute`].
    type Pattern: Copy;
    const LEN: usize;

    fn splat(self, value: f32) -> Self::F;
    fn load(self, from: &[f32]) -> Self::F;
    fn store(self, value: Self::F, to: &mut [f32]);
    fn load_half(self, from: &[f16]) -> Self::F;
    fn store_half(self, value: Self::F, to: &mut [f16]);
    /// Whole numbers as integers; anything else gives some integer.
    fn store_int(self, value: Self::F, to: &mut [i32]);
    fn interleave(self, a: Self::F, b: Self::F) -> (Self::F, Self::F);
    fn deinterleave(self, a: Self::F, b: Self::F) -> (Self::F, Self::F);
    /// Interleaves within each *quad* of four lanes, which is faster than across them.
    #[inline(always)]
    fn interleave_in_quads(self, a: Self::F, b: Self::F) -> (Self::F, Self::F) {
        self.interleave(a, b)
    }
    /// The even quads of both, and the odd ones.
    #[inline(always)]
    fn deinterleave_quads(self, a: Self::F, b: Self::F) -> (Self::F, Self::F) {
        (a, b)
    }
    fn pattern(self, lanes: Self::F) -> Self::Pattern;
    fn permute(self, value: Self::F, pattern: Self::Pattern) -> Self::F;
    fn any(self, mask: <Self::F as Real>::Mask) -> bool;
    /// A layer in 16-bit integers, where there are instructions for that.
    #[inline(always)]
    fn dense_in_words<const I: usize, const O: usize>(
        self,
        _: &Dense<I, O>,
        _: Vector<Self::F, I>,
    ) -> Option<Vector<Self::F, O>> {
        None
    }
}

/// Work that is compiled once for each instruction set.
pub(crate) trait Job {
    /// Must be `#[inline(always)]`.
    fn run<L: Lanes>(self, lanes: L);
}

/// The instructions that kernels run on.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Set);

macro_rules! sets {
    ($($(#[$cfg:meta])* $name:ident $detect:ident $label:literal,)*) => {
        #[derive(Clone, Copy, Debug)]
        enum Set {
            $($(#[$cfg])* $name(fearless_simd::$name),)*
            Plain,
        }

        impl InstructionSet {
            /// Those that this processor has, the fastest first and [`InstructionSet::REFERENCE`] last.
            pub fn available() -> impl Iterator<Item = Self> {
                let _level = Level::new();
                [$($(#[$cfg])* _level.$detect().map(Set::$name),)* Some(Set::Plain)].into_iter().flatten().map(Self)
            }

            /// Its usual name.
            pub fn name(self) -> &'static str {
                match self.0 {
                    $($(#[$cfg])* Set::$name(_) => $label,)*
                    Set::Plain => "plain f64",
                }
            }

            #[inline(always)]
            pub(crate) fn run(self, job: impl Job) {
                match self.0 {
                    $($(#[$cfg])* Set::$name(simd) => fearless_simd::Simd::vectorize(
                        simd,
                        #[inline(always)]
                        move || job.run(super::simd::Wide(simd)),
                    ),)*
                    Set::Plain => job.run(OneLane),
                }
            }
        }
    };
}

sets! {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512 as_avx512 "AVX-512",
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2 as_avx2 "AVX2",
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Sse4_2 as_sse4_2 "SSE4.2",
    #[cfg(target_arch = "aarch64")]
    Neon as_neon "NEON",
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    WasmSimd128 as_wasm_simd128 "WebAssembly SIMD",
}

impl InstructionSet {
    /// One pixel at a time in `f64`: the tests' reference, and what a processor without SIMD runs.
    pub const REFERENCE: Self = Self(Set::Plain);

    /// The fastest that this processor has.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::REFERENCE)
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Copy)]
struct OneLane;

impl Lanes for OneLane {
    type F = Plain;
    type Pattern = ();
    const LEN: usize = 1;

    #[inline]
    fn splat(self, value: f32) -> Plain {
        Plain(value.into())
    }

    #[inline]
    fn load(self, from: &[f32]) -> Plain {
        Plain(from[0].into())
    }

    #[inline]
    fn store(self, value: Plain, to: &mut [f32]) {
        to[0] = value.0 as f32;
    }

    fn load_half(self, from: &[f16]) -> Plain {
        Plain(from[0].into())
    }

    fn store_half(self, value: Plain, to: &mut [f16]) {
        to[0] = f16::from_f64(value.0);
    }

    #[inline]
    fn store_int(self, value: Plain, to: &mut [i32]) {
        to[0] = value.0 as i32;
    }

    #[inline]
    fn interleave(self, a: Plain, b: Plain) -> (Plain, Plain) {
        (a, b)
    }

    #[inline]
    fn deinterleave(self, a: Plain, b: Plain) -> (Plain, Plain) {
        (a, b)
    }

    #[inline]
    fn pattern(self, _: Plain) {}

    #[inline]
    fn permute(self, value: Plain, (): ()) -> Plain {
        value
    }

    #[inline]
    fn any(self, mask: bool) -> bool {
        mask
    }
}
