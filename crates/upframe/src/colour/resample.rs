//! Changes a picture's size, one axis at a time.

use std::f32::consts::PI;

use upframe_core::Size;
use upframe_kernel::{Kernel, Machine, Plan, Real, Slot, Vector, each};

use super::Filter;
use super::curve::{LIMIT, is_within};
use super::workspace::{black, whole};

/// The largest ratio of two sizes, which bounds the length of a shader.
pub(super) const MAX_RATIO: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Resampling {
    pub filter: Filter,
    /// The picture, of any size, that stands in where a texel is not usable. Without one, black does.
    pub fallback: Option<Slot>,
    /// What the result is limited to.
    pub range: [f32; 2],
}

impl Resampling {
    /// Adds the passes that stretch the whole image `from` over `to`.
    pub fn add(self, plan: &mut Plan<'_>, from: Slot, to: Slot) {
        let between = whole(plan, Size::fixed(to.size().width(), from.size().height()));
        plan.pass(Resample { from, to: between, axis: 0, how: Self { range: [-LIMIT, LIMIT], ..self } });
        plan.pass(Resample { from: between, to, axis: 1, how: Self { fallback: None, ..self } });
    }
}

struct Resample {
    from: Slot,
    to: Slot,
    axis: usize,
    how: Resampling,
}

/// sinc(x) sinc(x / 3), from the series of the second and sin 3θ = 3 sin θ − 4 sin³ θ.
#[inline(always)]
fn lanczos3<F: Real>(distance: F) -> F {
    let angle = distance.at_most(3.0) * (PI / 3.0);
    let series =
        [1.0, -1.666_666_7e-1, 8.333_334e-3, -1.984_127e-4, 2.755_732e-6, -2.505_211e-8, 1.605_904e-10, -7.647e-13];
    let window = (angle * angle).polynomial(series);
    let sine = window * angle;
    window * window * (sine * sine).affine(-4.0 / 3.0, 1.0)
}

#[inline(always)]
fn catmull_rom<F: Real>(distance: F) -> F {
    let outer = distance.at_most(2.0).polynomial([2.0, -4.0, 2.5, -0.5]);
    F::select(distance.below(1.0), distance.polynomial([1.0, 0.0, -2.5, 1.5]), outer)
}

impl Resample {
    #[inline(always)]
    fn texel<M: Machine>(&self, m: &M, at: Vector<M::F, 2>) -> Vector<M::F, 3> {
        let texel = m.pick(self.from, at);
        let (usable, mut spare) = (is_within(texel, m.constant(LIMIT)), black(m));
        if let Some(fallback) = self.how.fallback
            && m.any(!usable)
        {
            let under = (at + 0.5) * m.uniforms(fallback.size().to_f32()) / m.uniforms(self.from.size().to_f32());
            spare = super::curve::usable_or(m.pick(fallback, each!(|i| under[i].floor())), spare);
        }
        Vector::select(usable, texel, spare)
    }
}

impl Kernel for Resample {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (from, to) = (self.from.size().to_f32()[self.axis], self.to.size().to_f32()[self.axis]);
        let (ratio, here) = (from / to, m.position());
        let stretch = ratio.max(1.0);
        let (radius, taps) = match self.how.filter {
            Filter::Area => (0.0, ratio.ceil() + f32::from(ratio.fract() > 0.0)),
            Filter::Bicubic => (2.0 * stretch, (4.0 * stretch).ceil()),
            Filter::Lanczos3 => (3.0 * stretch, (6.0 * stretch).ceil()),
        };
        // In units of which a texel has `to` and a pixel `from`, their borders are whole numbers.
        let [from, to, radius, per_stretch] = m.uniforms([from, to, radius, stretch.recip()]).0;
        let start = here[self.axis] * from;
        let centre = from.mul_add(m.constant(0.5), start) / to - 0.5;
        let first = if self.how.filter == Filter::Area { (start + 0.5) / to } else { centre - radius + 1.0 }.floor();

        let (mut sum, mut total) = (black(m), m.constant(0.0));
        for tap in 0..taps as u32 {
            let index = first + tap as f32;
            let weight = match self.how.filter {
                Filter::Area => {
                    ((index * to - start + to).min(from) - (index * to - start).at_least(0.0)).at_least(0.0)
                }
                Filter::Bicubic => catmull_rom((index - centre).abs() * per_stretch),
                Filter::Lanczos3 => lanczos3((index - centre).abs() * per_stretch),
            };
            sum = self.texel(m, each!(|i| if i == self.axis { index } else { here[i] })).scale_add(weight, sum);
            total = total + weight;
        }
        let [low, high] = self.how.range;
        m.store::<4>(self.to, sum.scale(total.recip()).within(low, high).push(m.constant(1.0)));
    }
}
