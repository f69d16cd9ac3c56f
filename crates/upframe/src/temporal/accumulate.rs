//! The pass at the output size: carries the history forwards, and adds the four nearest samples to it.
//!
//! A pixel is a weighted mean of its history and those samples, plus part of the nearest sample's innovation. The mean
//! is safe but blurs; the innovation adds only what the history lacks, so it converges on a sharp picture.

use upframe_kernel::{Dense, Kernel, Machine, Mapping, Real, Slot, Vector, each};

use super::gate::Gains;
use super::history::{CEILING, bilinear, carried, cubic, expand};
use super::innovate::News;
use crate::sharpen::Form;
use crate::shot::{Pair, Shot};

pub(super) struct Accumulate<const FAST: bool> {
    pub shot: Shot,
    /// See [`super::layers::tuning`].
    pub tuning: Dense<0, 1>,
    /// To the four nearest samples, and to the nearest one.
    pub mapping: Mapping,
    pub nearest: Mapping,
    pub news: News,
    pub gains: Gains,
    pub history: Pair,
    pub alpha: bool,
    pub output: Slot,
    /// Where the light goes in place of the output, to be sharpened.
    pub unsharp: Option<Slot>,
}

/// How much of a sample reaches a pixel that lies `x` and `y` render pixels from it.
#[inline(always)]
fn reach<F: Real>([xx, yy, xy]: [F; 3], x: F, y: F) -> F {
    let near = (-x).mul_add(x.mul_add(xx, y * xy), (-y * y).mul_add(yy, x.constant(1.0))).at_least(0.0);
    near * near
}

impl<const FAST: bool> Accumulate<FAST> {
    #[inline(always)]
    fn blend<M: Machine>(&self, m: &M) -> Vector<M::F, 4> {
        let Self { ref shot, news, gains, history, .. } = *self;
        let (ratio, nearest, site) = (m.uniforms(shot.ratio()), m.site(&self.nearest), m.site(&self.mapping));
        let [across, down, keep, fine] = m.tap(gains.flow, &nearest, 0, 0).0;
        let (motion, [x, y], apart) = (Vector([across, down]) * ratio, site.fraction.0, nearest.fraction - 0.5);
        // Read first, where the rest of the work is too little to wait behind.
        let early = if FAST {
            Some(carried(m, shot.exposure, bilinear(m, history.last, m.position(), motion).0))
        } else {
            None
        };
        let tuning = m.dense(&self.tuning, Vector([]))[0];
        let shares: Vector<_, 4> = each!(|k| [x.complement(), x][k % 2] * [y.complement(), y][k / 2]);
        let samples: Vector<_, 4> = each!(|k| m.tap::<4>(news.samples, &site, k as i32 % 2, k as i32 / 2));
        let (mut kept, mut taken) = (keep, shares.scale(keep.complement()));
        let fall = if FAST {
            let narrow = ratio.scale(tuning.affine(0.5, 0.7));
            [narrow[0] * narrow[0], narrow[1] * narrow[1], m.constant(0.0)]
        } else {
            let [xx, yy, xy, direct] = m.tap(gains.reach, &nearest, 0, 0).0;
            // A sample fades before it leaves the four.
            let more: Vector<_, 4> =
                each!(|k| reach([xx, yy, xy], x - (k % 2) as f32, y - (k / 2) as f32) * shares[k].at_most(1.0 / 6.0));
            (kept, taken) = (more.sum().mul_add(direct * -6.0, kept), more.scale_add(direct * 6.0, taken));
            [xx, yy, xy]
        };
        let mut mean = samples[0].scale(taken[0]);
        for k in 1..4 {
            mean = samples[k].scale_add(taken[k], mean);
        }
        let (innovation, gain) = (m.tap(news.innovations, &nearest, 0, 0), reach(fall, apart[0], apart[1]) * fine);
        let low = samples[0].min(samples[1]).min(samples[2].min(samples[3]));
        if let Some(old) = early {
            let mean = old.scale_add(kept, mean);
            return innovation.scale_add(gain, mean).max(low.min(mean));
        }

        // No gain may take a pixel beyond both its history and its samples, and the network may hold it to the samples.
        let new = innovation.scale_add(gain, mean);
        let high = samples[0].max(samples[1]).max(samples[2].max(samples[3]));
        let [sharpness, blur, above, below] = m.tap(gains.restraint, &nearest, 0, 0).0;
        let phase = sharpness * tuning.affine(0.75, 0.6);
        let old = carried(m, shot.exposure, cubic(m, history.last, motion, sharpness, phase, blur));
        let new = old.scale_add(kept, new);
        let most = (old - high).at_least(0.0).scale_add(above, high);
        new.max((old - low).at_most(0.0).scale_add(below, low)).min(most)
    }
}

impl<const FAST: bool> Kernel for Accumulate<FAST> {
    const TWICE: bool = FAST;

    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let mut new = self.blend(m).within(0.0, CEILING);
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
