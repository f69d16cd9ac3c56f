//! The second pass at the render size: measures each sample's neighbourhood, and has the network set its gains.

use upframe_kernel::{Kernel, Machine, Real, Slot, Vector, each};

use super::layers::{FEATURES, FIRST, GAINS, LAST, MEMORY, SECOND};
use crate::geometry::{DEPTH, REACTIVE};
use crate::network::{gate, join, squash};
use crate::shot::{Pair, Shot, bilinear, nearest};

pub(super) struct Gate<'a> {
    pub shot: Shot,
    pub weights: &'a [f32],
    pub samples: Slot,
    pub innovations: Slot,
    pub trail: Pair,
    pub memory: Pair,
    pub fallback: Slot,
    pub flow: Slot,
    pub gains: Slot,
}

#[inline(always)]
pub(super) fn luma<F: Real>(colour: Vector<F, 4>) -> F {
    colour.weigh([0.25, 0.5, 0.25, 0.25])
}

impl Kernel for Gate<'_> {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (shot, zero, one) = (&self.shot, m.constant(0.0), m.constant(1.0));
        let own = m.load::<4>(shot.geometry, 0, 0);
        let (sample, innovation) = (m.load::<4>(self.samples, 0, 0), m.load::<4>(self.innovations, 0, 0));
        let (y, dy) = (luma(sample), luma(innovation));
        let mut front = own.head::<3>();
        let mut back = front;
        let (mut sum, mut drift) = (sample, innovation);
        let (mut low, mut high, mut brightest) = (y, y, y - dy);
        let (mut yy, mut dd, mut yd, mut size) = (zero, dy * dy, zero, dy.abs());
        let mut reactive = own[REACTIVE];
        for k in 0..8 {
            let (dx, dy) = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)][k];
            let other = m.load::<4>(shot.geometry, dx, dy);
            front = Vector::select(other[DEPTH].lt(front[DEPTH]), other.head(), front);
            back = Vector::select(back[DEPTH].lt(other[DEPTH]), other.head(), back);
            reactive = reactive.max(other[REACTIVE]);
            let (s, i) = (m.load::<4>(self.samples, dx, dy), m.load::<4>(self.innovations, dx, dy));
            (sum, drift) = (sum + s, drift + i);
            let (s, i) = (luma(s), luma(i));
            (low, high, brightest) = (low.min(s), high.max(s), brightest.max(s - i));
            let s = s - y;
            (yy, dd, yd, size) = (s.mul_add(s, yy), i.mul_add(i, dd), s.mul_add(i, yd), size + i.abs());
        }
        let (mean, drift) = (sum * (1.0 / 9.0), drift * (1.0 / 9.0));
        let (my, md) = (luma(mean) - y, luma(drift));
        let vy = (yy * (1.0 / 9.0) - my * my).at_least(0.0);
        let vd = (dd * (1.0 / 9.0) - md * md).at_least(0.0);
        let vh = (vy + vd - (yd * (1.0 / 9.0) - my * md) * 2.0).at_least(0.0);
        let level = mean.head::<3>().sum() * (1.0 / 3.0);
        let unit = (level + 0.01).sqrt() * level.affine(0.15, 0.1);
        let tiny = unit * 0.05;
        let spread = (vy + tiny * tiny).sqrt();
        let old_spread = (vh + tiny * tiny).sqrt();
        let h = y - dy;

        let ratio = m.uniforms(shot.ratio());
        let (at, known) = shot.follow(m, own.head());
        let last = shot.among_last_samples(m, at);
        let none = Vector([zero; 4]);
        let trail = Vector::select(known, nearest(m, self.trail.last, last), front.push(zero));
        let remembered = Vector::select(known, bilinear(m, self.memory.last, last), none);
        let remembered: Vector<_, MEMORY> = remembered.push(trail[3]);
        let speed = (front.head() * ratio).abs().sum();
        let (near, far): (Vector<_, 2>, Vector<_, 2>) = (front.head(), back.head());
        let shift = near * ratio;
        let t: Vector<_, 2> = each!(|i| shift[i] - shift[i].floor());
        let jitters = shot.jitters();
        let features: Vector<_, FEATURES> = Vector([
            squash(spread, unit),
            squash(dy, spread),
            squash(innovation.abs().sum(), spread * 3.0),
            squash(md, spread * 0.5),
            squash(drift.abs().sum(), spread * 1.5),
            squash(size, spread * 6.0),
            squash(size, unit * 6.0),
            squash(dy, unit),
            squash(-my, spread),
            squash(-my - dy + md, old_spread),
            squash((h - high).at_least(0.0) + (h - low).at_most(0.0), spread),
            squash(old_spread, spread),
            vd / (vy + vh + tiny * tiny),
            squash(level, m.constant(0.5)),
            squash(high.max(brightest), m.constant(3.0)),
            squash(speed, m.constant(3.0)),
            (t - t * t).sum() * 2.0,
            squash(((near - own.head()) * ratio).abs().sum(), m.constant(0.7)),
            squash(((near - far) * ratio).abs().sum(), m.constant(0.7)),
            squash(own[DEPTH] - front[DEPTH], m.constant(0.2)),
            squash(trail[DEPTH] - front[DEPTH], m.constant(0.2)),
            squash(((trail.head() - own.head()) * ratio).abs().sum(), speed.affine(0.1, 0.7)),
            reactive,
            ratio[0].recip().affine(2.0, -1.0),
            m.uniform(f32::from(jitters[0] == jitters[1])),
            Real::select(known, zero, one),
        ]);
        let hidden = FIRST.rectified(m, self.weights, join(features, remembered));
        let hidden = SECOND.rectified(m, self.weights, hidden);
        let out = LAST.linear(m, self.weights, hidden);

        let trust = Real::select(known, own[REACTIVE].complement(), zero);
        let keep = gate(out[0] + 1.0) * trust;
        let motion = own.head::<2>().mix(near, gate(out[1]));
        let glare = high.max(brightest).affine(0.5, -1.25).within(0.0, 1.0);
        m.store(self.fallback, sample.mix(mean, gate(out[2]).affine(2.0, -1.0)).at_least(0.0));
        m.store(self.flow, Vector([motion[0], motion[1], keep, gate(out[3] - 0.5) * keep * 1.5]));
        m.store(
            self.gains,
            Vector([
                gate(out[4] - 1.0) * keep,
                gate(out[5]) * 0.6,
                gate(out[6]).affine(1.5, 0.15),
                gate(out[7] - 1.0).max(glare),
            ]),
        );
        let next: Vector<_, MEMORY> = each!(|i| (remembered[i] + out[GAINS + i]).within(-2.0, 2.0));
        m.store(self.trail.next, front.push::<4>(next[4]));
        m.store(self.memory.next, next.head::<4>());
    }
}
