//! Runs a kernel on two vectors of pixels at once. Their operations alternate, so one's fill the other's waits.

use std::ops::{BitAnd, BitOr, Not};

use crate::real::operators;
use crate::{Block, Machine, Mapping, Real, Site, Slot, Vector, each};

/// Two machines, numbers or masks.
#[derive(Clone, Copy)]
pub(crate) struct Twice<T>(pub T, pub T);

operators!(
    [F: Real] Twice<F>,
    |a, b| Twice(a.0 + b.0, a.1 + b.1),
    Twice(a.0 - b.0, a.1 - b.1),
    Twice(a.0 * b.0, a.1 * b.1),
    Twice(a.0 / b.0, a.1 / b.1),
    Twice(-a.0, -a.1)
);

/// Methods whose `$paired` arguments are split between the halves, and whose `$shared` ones go to both.
macro_rules! forward {
    ($($method:ident($($paired:ident),*; $($shared:ident: $type:ty),*) -> $result:ty,)*) => {$(
        #[inline(always)]
        fn $method(self $(, $paired: Self)* $(, $shared: $type)*) -> $result {
            Twice(self.0.$method($($paired.0,)* $($shared),*), self.1.$method($($paired.1,)* $($shared),*))
        }
    )*};
}

impl<T: BitAnd<Output = T>> BitAnd for Twice<T> {
    type Output = Self;
    forward!(bitand(other;) -> Self,);
}

impl<T: BitOr<Output = T>> BitOr for Twice<T> {
    type Output = Self;
    forward!(bitor(other;) -> Self,);
}

impl<T: Not<Output = T>> Not for Twice<T> {
    type Output = Self;
    forward!(not(;) -> Self,);
}

impl<F: Real> Real for Twice<F> {
    type Mask = Twice<F::Mask>;

    forward!(
        constant(; value: f32) -> Self,
        mul_add(factor, term;) -> Self,
        min(other;) -> Self,
        max(other;) -> Self,
        abs(;) -> Self,
        sqrt(;) -> Self,
        floor(;) -> Self,
        log2(;) -> Self,
        exp2(;) -> Self,
        subtract_bits(; from: u32, shift: u32) -> Self,
        lt(other;) -> Self::Mask,
        le(other;) -> Self::Mask,
        is_finite(;) -> Self::Mask,
        is_nan(;) -> Self::Mask,
    );

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Twice(F::select(mask.0, yes.0, no.0), F::select(mask.1, yes.1, no.1))
    }
}

#[inline(always)]
fn zip<F: Copy, const N: usize>(a: Vector<F, N>, b: Vector<F, N>) -> Vector<Twice<F>, N> {
    each!(|i| Twice(a[i], b[i]))
}

#[inline(always)]
fn unzip<F: Copy, const N: usize>(both: Vector<Twice<F>, N>) -> Twice<Vector<F, N>> {
    Twice(each!(|i| both[i].0), each!(|i| both[i].1))
}

impl<M: Machine> Machine for Twice<M> {
    type F = Twice<M::F>;
    type Anchor = Twice<M::Anchor>;

    #[inline(always)]
    fn constant(&self, value: f32) -> Self::F {
        Twice(self.0.constant(value), self.1.constant(value))
    }

    #[inline(always)]
    fn position(&self) -> Vector<Self::F, 2> {
        zip(self.0.position(), self.1.position())
    }

    #[inline(always)]
    fn load<const C: usize>(&self, image: Slot, dx: i32, dy: i32) -> Vector<Self::F, C> {
        zip(self.0.load(image, dx, dy), self.1.load(image, dx, dy))
    }

    #[inline(always)]
    fn anchor(&self, mapping: &Mapping, texel: Vector<Self::F, 2>) -> Self::Anchor {
        Twice(self.0.anchor(mapping, unzip(texel).0), self.1.anchor(mapping, unzip(texel).1))
    }

    #[inline(always)]
    fn tap<const C: usize>(&self, image: Slot, site: &Site<Self>, dx: i32, dy: i32) -> Vector<Self::F, C> {
        let (texel, fraction) = (unzip(site.texel), unzip(site.fraction));
        zip(
            self.0.tap(image, &Site { texel: texel.0, fraction: fraction.0, anchor: site.anchor.0 }, dx, dy),
            self.1.tap(image, &Site { texel: texel.1, fraction: fraction.1, anchor: site.anchor.1 }, dx, dy),
        )
    }

    #[inline(always)]
    fn pick<const C: usize>(&self, image: Slot, at: Vector<Self::F, 2>) -> Vector<Self::F, C> {
        zip(self.0.pick(image, unzip(at).0), self.1.pick(image, unzip(at).1))
    }

    #[inline(always)]
    fn first<const C: usize>(&self, image: Slot) -> Vector<Self::F, C> {
        zip(self.0.first(image), self.1.first(image))
    }

    #[inline(always)]
    fn block<const N: usize>(&self, image: Slot, corner: Vector<Self::F, 2>) -> Block<Self::F, N> {
        let (a, b) = (self.0.block::<N>(image, unzip(corner).0), self.1.block::<N>(image, unzip(corner).1));
        each!(|j| each!(|i| zip(a[j][i], b[j][i])))
    }

    #[inline(always)]
    fn resample(
        &self,
        image: Slot,
        corner: Vector<Self::F, 2>,
        across: Vector<Self::F, 4>,
        down: Vector<Self::F, 4>,
    ) -> Vector<Self::F, 4> {
        let (corner, across, down) = (unzip(corner), unzip(across), unzip(down));
        zip(self.0.resample(image, corner.0, across.0, down.0), self.1.resample(image, corner.1, across.1, down.1))
    }

    #[inline(always)]
    fn store<const C: usize>(&self, image: Slot, value: Vector<Self::F, C>) {
        self.0.store(image, unzip(value).0);
        self.1.store(image, unzip(value).1);
    }

    #[inline(always)]
    fn any(&self, mask: Twice<<M::F as Real>::Mask>) -> bool {
        self.0.any(mask.0 | mask.1)
    }
}
