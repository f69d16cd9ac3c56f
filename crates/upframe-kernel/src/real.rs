//! The number type of a kernel: one value for each pixel that the machine works on at once.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// The result of a comparison.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>> Mask for T {}

/// A float. Only [`Real::is_finite`], [`Real::is_nan`] and [`Real::select`] are defined on NaN and infinities, because
/// shader compilers assume that there are none.
pub trait Real:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    /// What comparisons give.
    type Mask: Mask;

    /// A constant of the same type as `self`.
    fn constant(self, value: f32) -> Self;
    /// `self * factor + term`, fused where that is fast.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// The lesser.
    fn min(self, other: Self) -> Self;
    /// The greater.
    fn max(self, other: Self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The square root of a number that is not negative.
    fn sqrt(self) -> Self;
    /// Rounds down.
    fn floor(self) -> Self;
    /// The logarithm of a positive, normal number, to about 2e-7.
    fn log2(self) -> Self;
    /// 2 to a power from −126 to 127, to about 2e-7.
    fn exp2(self) -> Self;
    /// The `f32` whose bits are `from - (bits >> shift)`: the classic rough reciprocal and inverse square root.
    fn subtract_bits(self, from: u32, shift: u32) -> Self;
    /// `self < other`.
    fn lt(self, other: Self) -> Self::Mask;
    /// `self <= other`.
    fn le(self, other: Self) -> Self::Mask;
    /// Neither NaN nor infinite.
    fn is_finite(self) -> Self::Mask;
    /// Not a number.
    fn is_nan(self) -> Self::Mask;
    /// `yes` where `mask` holds, else `no`.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// `self < limit`.
    #[inline(always)]
    fn below(self, limit: f32) -> Self::Mask {
        self.lt(self.constant(limit))
    }

    /// `self > limit`.
    #[inline(always)]
    fn above(self, limit: f32) -> Self::Mask {
        self.constant(limit).lt(self)
    }

    /// The greater of `self` and `low`.
    #[inline(always)]
    fn at_least(self, low: f32) -> Self {
        self.max(self.constant(low))
    }

    /// The lesser of `self` and `high`.
    #[inline(always)]
    fn at_most(self, high: f32) -> Self {
        self.min(self.constant(high))
    }

    /// Limits it to `low..=high`.
    #[inline(always)]
    fn within(self, low: f32, high: f32) -> Self {
        self.at_least(low).at_most(high)
    }

    /// `self * factor + term`, with constants.
    #[inline(always)]
    fn affine(self, factor: f32, term: f32) -> Self {
        self.mul_add(self.constant(factor), self.constant(term))
    }

    /// `1 - self`.
    #[inline(always)]
    fn complement(self) -> Self {
        self.constant(1.0) - self
    }

    /// `1 / self`.
    #[inline(always)]
    fn recip(self) -> Self {
        self.constant(1.0) / self
    }

    /// `self` at `share` 0, and `other` at 1.
    #[inline(always)]
    fn mix(self, other: Self, share: Self) -> Self {
        (other - self).mul_add(share, self)
    }

    /// `self` where it is finite, else `fallback`.
    #[inline(always)]
    fn finite_or(self, fallback: f32) -> Self {
        Self::select(self.is_finite(), self, self.constant(fallback))
    }

    /// The polynomial with these coefficients, the constant term first.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = self.constant(coefficients[N - 1]);
        for i in 1..N {
            sum = sum.mul_add(self, self.constant(coefficients[N - 1 - i]));
        }
        sum
    }
}

/// Gives a number type its operators, from an expression for each in `a` and `b`.
macro_rules! operators {
    ([$($generics:tt)*] $type:ty, |$a:ident, $b:ident| $add:expr, $sub:expr, $mul:expr, $div:expr, $neg:expr) => {
        operators!(@one [$($generics)*] $type, Add add |$a, $b| $add);
        operators!(@one [$($generics)*] $type, Sub sub |$a, $b| $sub);
        operators!(@one [$($generics)*] $type, Mul mul |$a, $b| $mul);
        operators!(@one [$($generics)*] $type, Div div |$a, $b| $div);
        impl<$($generics)*> std::ops::Neg for $type {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                let $a = self;
                $neg
            }
        }
    };
    (@one [$($generics:tt)*] $type:ty, $trait:ident $method:ident |$a:ident, $b:ident| $body:expr) => {
        impl<$($generics)*> std::ops::$trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
        impl<$($generics)*> std::ops::$trait<f32> for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                std::ops::$trait::$method(self, Real::constant(self, other))
            }
        }
    };
}
pub(crate) use operators;

/// A plain `f64`: the reference that the other number types are tested against.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain(pub f64);

operators!([] Plain, |a, b| Plain(a.0 + b.0), Plain(a.0 - b.0), Plain(a.0 * b.0), Plain(a.0 / b.0), Plain(-a.0));

macro_rules! forward {
    ($($method:ident($($other:ident)?)),*) => {$(
        #[inline]
        fn $method(self $(, $other: Self)?) -> Self {
            Self(self.0.$method($($other.0)?))
        }
    )*};
}

impl Real for Plain {
    type Mask = bool;

    forward!(min(other), max(other), abs(), sqrt(), floor(), log2(), exp2());

    #[inline]
    fn constant(self, value: f32) -> Self {
        Self(value.into())
    }

    #[inline]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    #[inline]
    fn subtract_bits(self, from: u32, shift: u32) -> Self {
        Self(f32::from_bits(from.wrapping_sub((self.0 as f32).to_bits() >> shift)).into())
    }

    #[inline]
    fn lt(self, other: Self) -> bool {
        self.0 < other.0
    }

    #[inline]
    fn le(self, other: Self) -> bool {
        self.0 <= other.0
    }

    #[inline]
    fn is_finite(self) -> bool {
        (self.0 as f32).is_finite()
    }

    #[inline]
    fn is_nan(self) -> bool {
        self.0.is_nan()
    }

    #[inline]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}
