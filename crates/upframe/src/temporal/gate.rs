//! The second pass at the render size: has the network set each sample's gains from the measures of its neighbourhood.

use upframe_kernel::{Kernel, Machine, Real, Slot, Vector};

use super::contrast::Contrast;
use super::edges::Edges;
use super::innovate::News;
use super::layers::Networks;
use super::track::Candidates;
use crate::network::{gate, join, rectified};
use crate::shot::{Pair, Shot};

/// What a sample does to the output pixels nearest to it. The fast preset has only the first.
#[derive(Clone, Copy)]
pub(super) struct Gains {
    /// The motion, the share of the history that is kept, and the gain of the innovation.
    pub flow: Slot,
    /// The factors of x², y² and xy in the fall of a sample's reach, and the gain of the samples themselves.
    pub reach: Slot,
    /// The history's sharpness in motion, its blur at rest, and how far a pixel may stay above its brightest sample and
    /// below its darkest.
    pub restraint: Slot,
}

pub(super) struct Gate<const FAST: bool> {
    pub shot: Shot,
    pub networks: Networks,
    pub news: News,
    pub trails: Pair,
    pub to: Gains,
}

impl<const FAST: bool> Kernel for Gate<FAST> {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let Self { ref shot, networks: Networks { ref quality, ref fast }, news, trails, to } = *self;
        let candidates = Candidates::find(m, shot, news.front, trails.last);
        let contrast = Contrast::measure(m, &news, if FAST { 4 } else { 8 });
        let (features, calm) = (join(contrast.features, candidates.features), contrast.glare.complement());
        // A sample that is only repeated would sharpen its own aliasing, so there the picture fades to a plain resize.
        let (novelty, trust) = (candidates.novelty, candidates.trust * candidates.novelty.affine(0.05, 0.95));
        if FAST {
            let [keep, gain, note] = m.dense(&fast.1, rectified(m, &fast.0, features)).0;
            let (keep, front) = (gate(keep + 1.0) * trust, candidates.front);
            m.store(to.flow, Vector([front[0], front[1], keep, gate(gain - 0.5) * keep * novelty * 1.5]));
            return m.store(trails.next, candidates.remember(front, note));
        }

        let edges = Edges::find(m, news.front, &contrast);
        let finer: Vector<_, 22> = join(join::<_, 9, 6, 15>(contrast.finer, candidates.finer), edges.features);
        let hidden = rectified(m, &quality.1, rectified(m, &quality.0, join(features, finer)));
        let [keep, fine, direct, narrow, sharp, soft, above, below, dilate, persist, hold, note, around, samples, own] =
            m.dense(&quality.2, hidden).0;

        let (motion, geometry) = candidates.choose([dilate, persist, hold]);
        m.store(trails.next, candidates.remember(geometry, note));
        let keep = gate(keep + 1.0) * trust;
        m.store(to.flow, Vector([motion[0], motion[1], keep, gate(fine - 1.0) * keep * novelty * 1.5]));

        let ([cos, sin], ratio) = (edges.steer([around, samples, own]).0, m.uniforms(shot.ratio()));
        let fall = Vector([cos + 1.0, cos.complement(), sin * 2.0]).scale(gate(narrow - 0.5).affine(1.0, 0.05));
        let fall = fall * Vector([ratio[0] * ratio[0], ratio[1] * ratio[1], ratio[0] * ratio[1]]);
        m.store::<4>(to.reach, fall.push(gate(direct - 1.0) * keep * novelty));

        let (above, below) =
            (gate(above + 1.0).min(candidates.trust), gate(below + 1.0).min(candidates.trust).min(calm));
        m.store(to.restraint, Vector([gate(sharp) * 0.6, gate(soft).affine(0.4, -0.2) * novelty, above, below]));
    }
}
