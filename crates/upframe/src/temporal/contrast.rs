//! Measures the 3 × 3 samples around a render pixel against the history: whether they differ by a change or by detail.

use upframe_kernel::{Machine, Real, Vector, each};

use super::innovate::News;
use crate::network::squash;
use crate::pixel::{AROUND, neighbourhood};

pub(super) struct Contrast<F> {
    /// The samples' lumas, row by row.
    pub lumas: Vector<F, 9>,
    /// A variance that is too small to see.
    pub least: F,
    /// The deviation of the samples.
    pub spread: F,
    /// From 0 to 1: something here is so much brighter than the rest that any ringing would be a dark ring.
    pub glare: F,
    /// What every network sees, and what only the larger does.
    pub features: Vector<F, 9>,
    pub finer: Vector<F, 9>,
}

/// From 0 to ±1, how far the history lies above and below the samples' range in any channel. It is then a ghost, or a
/// detail that they all missed.
#[inline(always)]
fn outside<M: Machine>(m: &M, from: &News, neighbours: usize, unit: M::F) -> (M::F, M::F) {
    let sample = m.load::<3>(from.samples, 0, 0);
    let (old, mut low, mut high) = (sample - m.load(from.innovations, 0, 0), sample, sample);
    for &[dx, dy] in &AROUND[..neighbours] {
        let other = m.load(from.samples, dx, dy);
        (low, high) = (low.min(other), high.max(other));
    }
    let beyond: Vector<_, 3> =
        each!(|c| squash(old[c] - old[c].max(low[c]).min(high[c]), unit.mul_add(m.constant(0.3), high[c] - low[c])));
    (beyond.peak().at_least(0.0), beyond.low().at_most(0.0))
}

impl<F: Real> Contrast<F> {
    /// The range of colours is taken over this many `neighbours`.
    #[inline(always)]
    pub fn measure<M: Machine<F = F>>(m: &M, from: &News, neighbours: usize) -> Self {
        let texels = neighbourhood(m, from.lumas);
        let [lumas, news, reds, blues]: [Vector<_, 9>; 4] = each!(|c| each!(|k| texels[k][c])).0;
        let ([centre, new, red, blue], ninth) = (texels[4].0, 1.0 / 9.0);
        let (darkest, brightest) = (lumas.low(), (lumas - news).max(lumas).peak());

        // Sums around the centre keep their precision where the light is bright and even.
        let steps: Vector<_, 9> = each!(|k| lumas[k] - centre);
        let (offset, shift, size) = (steps.sum() * ninth, news.sum() * ninth, news.abs().sum() * ninth);
        let tint = (reds.sum().abs() + blues.sum().abs()) * ninth;
        let products = Vector([steps.dot(steps), news.dot(news), steps.dot(news)]) * ninth;
        let [samples, innovations, both] = (products - Vector([offset * offset, shift * shift, offset * shift])).0;
        let [samples, innovations, history] =
            Vector([samples, innovations, samples + innovations - both * 2.0]).at_least(0.0).0;

        // A step of `unit` is about as visible at any brightness.
        let level = (centre + offset).at_least(0.0);
        let unit = (level + 0.01).sqrt() * level.affine(0.15, 0.1);
        let least = unit * unit * 0.0025;
        let (spread, old_spread) = ((samples + least).sqrt(), (history + least).sqrt());
        let (above, below) = outside(m, from, neighbours, unit);
        let (change, drift) = (squash(new, spread), squash(shift, spread * 0.5));
        let features = Vector([
            squash(spread, unit),
            change,
            change.abs(),
            squash(shift.abs() + tint, spread * 0.7),
            squash(size, spread * 0.7),
            squash(-offset, spread),
            above.max(-below),
            squash(brightest, m.constant(3.0)),
            squash(size + tint, unit * 0.7),
        ]);
        let finer = Vector([
            squash(new.abs() + red.abs() + blue.abs(), spread * 1.5),
            drift,
            squash(new, unit),
            squash(shift - offset - new, old_spread),
            above + below,
            squash(old_spread, spread),
            innovations / (samples + history + least),
            squash(level, m.constant(0.5)),
            squash(tint, unit),
        ]);
        let glare = darkest.at_least(0.0).mul_add(m.constant(-4.0), brightest - 0.7).within(0.0, 1.0);
        Self { lumas, least, spread, glare, features, finer }
    }
}
