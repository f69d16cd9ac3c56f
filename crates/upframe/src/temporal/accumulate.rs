//! The pass at the output size: carries the history forwards and adds the four nearest samples' innovations to it.

use upframe_kernel::{Kernel, Machine, Mapping, Real, Slot, Vector, each};

use super::history::{self, CEILING, expand};
use super::layers::FILTERS;
use crate::sharpen::Form;
use crate::shot::{Pair, Shot};

/// Neighbouring motions that differ by less than this, in render pixels, are of one surface and are interpolated.
const SMOOTH: f32 = 0.1;

pub(super) struct Accumulate<'a> {
    pub shot: Shot,
    pub weights: &'a [f32; super::layers::COUNT],
    /// To the four nearest samples, and to the nearest one.
    pub mapping: Mapping,
    pub nearest: Mapping,
    pub samples: Slot,
    pub innovations: Slot,
    /// See [`super::gate::Gate`].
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
        let (zero, ratio, site) = (m.constant(0.0), m.uniforms(self.shot.ratio()), m.site(&self.mapping));
        let [x, y] = site.fraction.0;
        let (across, down) = (Vector([x.complement(), x]), Vector([y.complement(), y]));
        let share: Vector<_, 4> = each!(|k| across[k % 2] * down[k / 2]);
        let flows: Vector<_, 4> = each!(|k| m.tap::<4>(self.flow, &site, k as i32 % 2, k as i32 / 2));
        let flow = (flows[0].head::<2>().scale(share[0]) + flows[3].head().scale(share[3]))
            + flows[1].head().scale_add(share[1], flows[2].head().scale(share[2]));
        let rows: Vector<_, 2> =
            each!(|j| Vector::select(x.below(0.5), flows[2 * j].head::<2>(), flows[2 * j + 1].head()));
        let closest = Vector::select(y.below(0.5), rows[0], rows[1]);
        let motion = Vector::select((flow - closest).abs().sum().below(SMOOTH), flow, closest) * ratio;
        let [_, _, phase, narrowness] = FILTERS.linear(m, self.weights, Vector([])).0;
        let [wide, sharpness, cap, floor] = m.tap(self.gains, &m.site(&self.nearest), 0, 0).0;
        let shape = Vector([sharpness, sharpness * phase.affine(0.75, 0.75)]);
        let old = history::read(m, self.history.last, self.shot.exposure, m.position(), motion, shape);

        // The squared distances to the samples' columns and rows, in units of the innovation's reach.
        let reach = ratio.scale(narrowness.affine(0.5, 0.8));
        let squares: Vector<Vector<_, 2>, 2> = each!(|axis| {
            let apart = [across, down][axis].scale(reach[axis]);
            Vector([apart[1] * apart[1], apart[0] * apart[0]])
        });
        let samples: Vector<_, 4> = each!(|k| m.tap::<4>(self.samples, &site, k as i32 % 2, k as i32 / 2));
        let (mut keep, mut sum) = (zero, Vector([zero; 4]));
        for k in 0..4 {
            let near = (squares[0][k % 2].complement() - squares[1][k / 2]).at_least(0.0);
            let innovation = m.tap::<4>(self.innovations, &site, k as i32 % 2, k as i32 / 2);
            let (gain, kept) = ((near * near).mul_add(flows[k][3], share[k] * wide), share[k] * flows[k][2]);
            keep = keep + kept;
            sum = samples[k].scale_add(share[k] - kept, innovation.scale_add(gain, sum));
        }
        // No gain may take a pixel beyond both its history and its samples, and the network may hold it to the samples.
        let low = samples[0].min(samples[1]).min(samples[2].min(samples[3]));
        let high = samples[0].max(samples[1]).max(samples[2].max(samples[3]));
        let least = (old - low).at_most(0.0).scale_add(floor.complement(), low).at_least(0.0);
        let most = (old - high).at_least(0.0).scale_add(cap.complement(), high);
        let mut new = old.scale_add(keep, sum).max(least).min(most).at_most(CEILING);
        // Where alpha overshoots, the colour does too: cutting alpha alone would leave a bright fringe.
        let overshoots = new[3].above(1.002);
        if m.any(overshoots) {
            new = Vector::select(overshoots, new.scale(new[3].at_least(1.0).recip()), new);
        }
        new[3] = if self.alpha { new[3].at_most(1.0) } else { m.constant(1.0) };
        m.store(self.history.next, new);

        let (light, alpha) = (each!(|c| expand(new[c])), new[3]);
        match self.unsharp {
            Some(unsharp) => m.store::<4>(unsharp, light.push(alpha)),
            None => Form::Light(self.shot.exposure).store(m, self.output, light, alpha),
        }
    }
}
