//! The pass at the output size: carries the history forwards and adds the four nearest samples' innovations to it.

use upframe_kernel::{Kernel, Machine, Mapping, Real, Slot, Vector, each};

use super::history::{self, CEILING, expand};
use super::layers::PHASE;
use crate::sharpen::Form;
use crate::shot::{Pair, Shot};

pub(super) struct Accumulate<'a> {
    pub shot: Shot,
    pub weights: &'a [f32],
    pub mapping: Mapping,
    pub innovations: Slot,
    pub fallback: Slot,
    pub flow: Slot,
    pub gains: Slot,
    pub history: Pair,
    pub alpha: bool,
    pub output: Slot,
    /// Where the light goes in place of the output, to be sharpened.
    pub unsharp: Option<Slot>,
}

impl Kernel for Accumulate<'_> {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (zero, ratio) = (m.constant(0.0), m.uniforms(self.shot.ratio()));
        let site = m.site(&self.mapping);
        let [x, y] = site.fraction.0;
        let (across, down) = (Vector([x.complement(), x]), Vector([y.complement(), y]));
        let share: Vector<_, 4> = each!(|k| across[k % 2] * down[k / 2]);
        let flows: Vector<_, 4> = each!(|k| m.tap::<4>(self.flow, &site, k as i32 % 2, k as i32 / 2));
        let (mut flow, mut gains) = (Vector([zero; 2]), Vector([zero; 4]));
        for k in 0..4 {
            flow = flows[k].head().scale_add(share[k], flow);
            gains = m.tap::<4>(self.gains, &site, k as i32 % 2, k as i32 / 2).scale_add(share[k], gains);
        }
        let rows: Vector<_, 2> =
            each!(|j| Vector::select(x.below(0.5), flows[2 * j].head::<2>(), flows[2 * j + 1].head()));
        let closest = Vector::select(y.below(0.5), rows[0], rows[1]);
        let motion = Vector::select((flow - closest).abs().sum().below(0.1), flow, closest) * ratio;
        let phase = PHASE.linear(m, self.weights, Vector([]))[0].affine(0.25, 0.25);
        let shape = Vector([gains[1], gains[1] * phase * 3.0]);
        let old = history::read(m, self.history.last, self.shot.exposure, m.position(), motion, shape);

        let (mut keep, mut sum, mut low) = (zero, Vector([zero; 4]), Vector([m.constant(CEILING); 3]));
        for k in 0..4 {
            let (dx, dy) = (k as i32 % 2, k as i32 / 2);
            let offset = Vector([across[1 - k % 2], down[1 - k / 2]]) * ratio;
            let near = (offset.dot(offset) * gains[2]).complement().at_least(0.0);
            let gain = (near * near).mul_add(flows[k][3], share[k] * gains[0]);
            let sample = m.tap::<4>(self.fallback, &site, dx, dy);
            let kept = share[k] * flows[k][2];
            keep = keep + kept;
            low = low.min(sample.head());
            sum = sample.scale_add(share[k] - kept, m.tap(self.innovations, &site, dx, dy).scale_add(gain, sum));
        }
        let new = old.scale_add(keep, sum);
        let colour = new.head::<3>().max(low.scale(gains[3])).within(0.0, CEILING);
        let alpha = new[3].within(0.0, 1.0);
        m.store(self.history.next, colour.push::<4>(alpha));
        let (light, alpha) = (each!(|c| expand(colour[c])), if self.alpha { alpha } else { m.constant(1.0) });
        match self.unsharp {
            Some(unsharp) => m.store::<4>(unsharp, light.push(alpha)),
            None => Form::Light(self.shot.exposure).store(m, self.output, light, alpha),
        }
    }
}
