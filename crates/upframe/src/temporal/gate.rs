//! The second pass at the render size: measures each sample's neighbourhood, and has the network set its gains.

use upframe_kernel::{Kernel, Machine, Real, Slot, Vector, each};

use super::layers::{FIRST, LAST, SECOND};
use super::track::Candidates;
use crate::network::{gate, join, squash};
use crate::pixel::AROUND;
use crate::shot::{Pair, Shot};

pub(super) struct Gate<'a> {
    pub shot: Shot,
    pub weights: &'a [f32; super::layers::COUNT],
    pub samples: Slot,
    pub innovations: Slot,
    pub trails: Pair,
    /// The motion, the share of the history that is kept, and the gain of the innovation near its sample.
    pub flow: Slot,
    /// The innovation's gain far from its sample, the history's sharpness, and how firmly a pixel is held below its
    /// brightest sample and above its darkest.
    pub gains: Slot,
}

/// One number for a colour and its alpha, so that an edge of either shows.
#[inline(always)]
fn luma<F: Real>(colour: Vector<F, 4>) -> F {
    colour[1].mul_add(colour[1].constant(2.0), colour[0] + colour[2] + colour[3]) * 0.25
}

/// The 3 × 3 samples and their innovations, mostly as lumas.
struct Neighbourhood<F> {
    /// The least and the greatest of the samples' channels, and the brightest of samples and history.
    low: Vector<F, 3>,
    high: Vector<F, 3>,
    brightest: F,
    /// The samples' mean less the central one.
    offset: F,
    /// The mean innovation, in every channel, and the mean of its magnitude.
    drift: Vector<F, 4>,
    size: F,
    /// Of the samples, the innovations and the history.
    variances: [F; 3],
}

impl Gate<'_> {
    #[inline(always)]
    fn neighbourhood<M: Machine>(
        &self,
        m: &M,
        sample: Vector<M::F, 4>,
        innovation: Vector<M::F, 4>,
    ) -> Neighbourhood<M::F> {
        let (zero, centre, new) = (m.constant(0.0), luma(sample), luma(innovation));
        let (mut low, mut high, mut brightest) = (sample.head(), sample.head(), centre - new);
        let (mut sum, mut drift, mut size) = (zero, innovation, new.abs());
        let mut products = Vector([zero, new * new, zero]);
        for &[dx, dy] in &AROUND {
            let (sample, innovation) = (m.load::<4>(self.samples, dx, dy), m.load::<4>(self.innovations, dx, dy));
            (low, high) = (low.min(sample.head()), high.max(sample.head()));
            let (sample, new) = (luma(sample), luma(innovation));
            brightest = brightest.max(sample - new);
            // Sums around the centre keep their precision where the light is bright and even.
            let step = sample - centre;
            (sum, drift, size) = (sum + step, drift + innovation, size + new.abs());
            products = Vector([
                step.mul_add(step, products[0]),
                new.mul_add(new, products[1]),
                step.mul_add(new, products[2]),
            ]);
        }
        let (offset, drift, products) = (sum * (1.0 / 9.0), drift * (1.0 / 9.0), products * (1.0 / 9.0));
        let shift = luma(drift);
        let [samples, innovations, both] = (products - Vector([offset * offset, shift * shift, offset * shift])).0;
        let variances = Vector([samples, innovations, samples + innovations - both * 2.0]).at_least(0.0).0;
        Neighbourhood {
            low,
            high,
            brightest: brightest.max(high.peak()),
            offset,
            drift,
            size: size * (1.0 / 9.0),
            variances,
        }
    }
}

impl Kernel for Gate<'_> {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (shot, zero, one) = (&self.shot, m.constant(0.0), m.constant(1.0));
        let (sample, innovation) = (m.load::<4>(self.samples, 0, 0), m.load::<4>(self.innovations, 0, 0));
        let (centre, new) = (luma(sample), luma(innovation));
        let Neighbourhood { low, high, brightest, offset, drift, size, variances } =
            self.neighbourhood(m, sample, innovation);

        // A step of `unit` is about as visible at any brightness.
        let level = (centre + offset - sample[3] * 0.25).at_least(0.0);
        let unit = (level + 0.01).sqrt() * level.affine(0.15, 0.1);
        let least = unit * unit * 0.0025;
        let (spread, old_spread) = ((variances[0] + least).sqrt(), (variances[2] + least).sqrt());
        let (old, shift) = ((sample - innovation).head::<3>(), luma(drift));
        // History outside the samples' range in any channel is a ghost, or a detail that they all missed.
        let outside: Vector<_, 3> =
            each!(|c| (old[c] - old[c].max(low[c]).min(high[c])) / (high[c] - low[c] + unit * 0.3));

        let (own, jitters) = (m.load::<2>(shot.geometry, 0, 0), shot.jitters());
        let (known, candidates) = (shot.follow(m, own).1, Candidates::find(m, shot, self.trails.last));
        let features = Vector([
            squash(spread, unit),
            squash(new, spread),
            squash(innovation.abs().sum(), spread * 3.0),
            squash(shift, spread * 0.5),
            squash(drift.abs().sum(), spread * 1.5),
            squash(size, spread * 0.7),
            squash(size, unit * 0.7),
            squash(new, unit),
            squash(-offset, spread),
            squash(shift - offset - new, old_spread),
            squash(outside.peak().at_least(0.0), one),
            squash(outside.low().at_most(0.0), one),
            squash(old_spread, spread),
            variances[1] / (variances[0] + variances[2] + least),
            squash(level, m.constant(0.5)),
            squash(brightest, m.constant(3.0)),
            squash((drift[0] - shift).abs() + (drift[2] - shift).abs(), unit),
            m.uniform(2.0 / shot.ratio()[0] - 1.0),
            m.uniform(f32::from(jitters[0] == jitters[1])),
            Real::select(known, zero, one),
        ]);
        let hidden = FIRST.rectified(m, self.weights, join(features, candidates.features));
        let out = LAST.linear(m, self.weights, SECOND.rectified(m, self.weights, hidden));

        let (motion, trail) = candidates.choose([out[6], out[7], out[8], out[9]]);
        let trust = Real::select(known, candidates.trust(), zero);
        // Beside something far brighter, ringing would be a dark ring whatever the network says.
        let glare = (brightest - low.sum() * 2.0 - 0.5).at_most(1.0);
        let (keep, cap) = (gate(out[0] + 1.0) * trust, gate(out[4] - 1.0).max(trust.complement()));
        let floor = gate(out[5] - 1.0).max(trust.complement()).max(glare);
        m.store(self.flow, Vector([motion[0], motion[1], keep, gate(out[1] - 0.5) * keep * 1.5]));
        m.store(self.gains, Vector([gate(out[2] - 1.0) * keep, gate(out[3]) * 0.6, cap, floor]));
        m.store(self.trails.next, trail);
    }
}
