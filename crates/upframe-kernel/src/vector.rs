//! Short vectors of a kernel's numbers: colours, positions, features.

use std::ops::{Add, Div, Index, IndexMut, Mul, Sub};

use crate::Real;

/// The [`Vector`] whose element `i` is the expression. Unlike `array::from_fn`, it is sure to be inlined.
#[macro_export]
macro_rules! each {
    (|$i:pat_param| $body:expr) => {
        $crate::Vector::from_fn(
            #[inline(always)]
            |$i: usize| $body,
        )
    };
}

/// `N` numbers. Operators work element by element, with another vector or with an `f32`.
#[derive(Clone, Copy, Debug)]
pub struct Vector<F, const N: usize>(pub [F; N]);

impl<F: Copy, const N: usize> Vector<F, N> {
    /// What [`each!`] calls.
    #[inline(always)]
    pub fn from_fn(mut element: impl FnMut(usize) -> F) -> Self {
        const { assert!(N <= 40) };
        let mut elements = [element(0); N];
        // Written out, because the compiler leaves a loop with a long body rolled, and its indices unknown.
        macro_rules! fill {
            ($($i:literal)*) => {$(
                if const { $i < N } {
                    elements[$i % N] = element($i);
                }
            )*};
        }
        fill!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39);
        Self(elements)
    }

    /// The first `M` elements.
    #[inline(always)]
    pub fn head<const M: usize>(self) -> Vector<F, M> {
        const { assert!(M <= N) };
        each!(|i| self[i])
    }

    /// These elements and one more.
    #[inline(always)]
    pub fn push<const M: usize>(self, last: F) -> Vector<F, M> {
        const { assert!(M == N + 1) };
        each!(|i| if i < N { self[i] } else { last })
    }
}

impl<F: Real, const N: usize> Vector<F, N> {
    /// Each element times `factor`.
    #[inline(always)]
    pub fn scale(self, factor: F) -> Self {
        each!(|i| self[i] * factor)
    }

    /// `self * factor + term`.
    #[inline(always)]
    pub fn scale_add(self, factor: F, term: Self) -> Self {
        each!(|i| self[i].mul_add(factor, term[i]))
    }

    /// `self` at `share` 0, and `other` at 1.
    #[inline(always)]
    pub fn mix(self, other: Self, share: F) -> Self {
        (other - self).scale_add(share, self)
    }

    /// The lesser of each pair.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        each!(|i| self[i].min(other[i]))
    }

    /// The greater of each pair.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        each!(|i| self[i].max(other[i]))
    }

    /// The magnitudes.
    #[inline(always)]
    pub fn abs(self) -> Self {
        each!(|i| self[i].abs())
    }

    /// No element below `low`.
    #[inline(always)]
    pub fn at_least(self, low: f32) -> Self {
        each!(|i| self[i].at_least(low))
    }

    /// No element above `high`.
    #[inline(always)]
    pub fn at_most(self, high: f32) -> Self {
        each!(|i| self[i].at_most(high))
    }

    /// Every element within `low..=high`.
    #[inline(always)]
    pub fn within(self, low: f32, high: f32) -> Self {
        each!(|i| self[i].within(low, high))
    }

    /// `yes` where `mask` holds, else `no`.
    #[inline(always)]
    pub fn select(mask: F::Mask, yes: Self, no: Self) -> Self {
        each!(|i| F::select(mask, yes[i], no[i]))
    }

    /// The sum of the products.
    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        let mut sum = self[0] * other[0];
        for i in 1..N {
            sum = self[i].mul_add(other[i], sum);
        }
        sum
    }

    /// The sum of the products with constants.
    #[inline(always)]
    pub fn weigh(self, weights: [f32; N]) -> F {
        self.dot(each!(|i| self[0].constant(weights[i])))
    }
}

macro_rules! reductions {
    ($($(#[$doc:meta])* $name:ident $combine:ident),*) => {
        impl<F: Real, const N: usize> Vector<F, N> {$(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name(self) -> F {
                let mut result = self[0];
                for i in 1..N {
                    result = result.$combine(self[i]);
                }
                result
            }
        )*}
    };
}
reductions!(
    /// The sum of the elements.
    sum add,
    /// The greatest element.
    peak max,
    /// The least element.
    low min
);

macro_rules! elementwise {
    ($($trait:ident $method:ident),*) => {$(
        impl<F: Real, const N: usize> $trait for Vector<F, N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(|i| self[i].$method(other[i]))
            }
        }

        impl<F: Real, const N: usize> $trait<f32> for Vector<F, N> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                each!(|i| self[i].$method(other))
            }
        }
    )*};
}
elementwise!(Add add, Sub sub, Mul mul, Div div);

impl<F, const N: usize> Index<usize> for Vector<F, N> {
    type Output = F;
    #[inline(always)]
    fn index(&self, i: usize) -> &F {
        &self.0[i]
    }
}

impl<F, const N: usize> IndexMut<usize> for Vector<F, N> {
    #[inline(always)]
    fn index_mut(&mut self, i: usize) -> &mut F {
        &mut self.0[i]
    }
}
