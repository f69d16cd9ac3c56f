//! Chooses the motion that each render pixel's history follows.
//!
//! A wire thinner than a pixel is hit by few samples, and in some frames by none. Its history survives only if the pixels
//! around it move with it. So the network blends three motions: the pixel's own, that of the nearest surface among
//! its neighbours, and that of a still nearer one which the *trail* remembers from earlier frames.

use upframe_kernel::{Machine, Real, Slot, Vector, each};

use crate::geometry::{DEPTH, REACTIVE};
use crate::network::{gate, squash};
use crate::pixel::neighbourhood;
use crate::shot::{Shot, nearest};

/// Channel of the trail, after the motion and the depth: what the network remembers.
const MEMORY: usize = 3;
/// The memory lies within this of zero. Below that, the channel says how reactive the pixel was instead: a particle
/// must be cleared from the history in the frame after it has left, when the mask is clear again.
const REMEMBERS: f32 = 2.0;
/// The most by which depths count as differing, in stops, so that the sky is not infinitely far behind everything.
const DEEPEST: f32 = 3.0;

/// The motions that a pixel might follow.
pub(super) struct Candidates<F> {
    /// Its own motion, the geometry of the nearest in the 3 × 3, and the trail.
    own: Vector<F, 2>,
    pub front: Vector<F, 3>,
    trail: Vector<F, 4>,
    /// How many stops nearer than `front` the trail is.
    lead: F,
    /// The greatest reactive mask among the 3 × 3.
    reactive: F,
    /// How far the frame's edge and the reactive masks of this frame and the last let the history be trusted.
    pub trust: F,
    /// 0 where the sample is the last frame's again, with no jitter and no motion, and so shows no new detail.
    pub novelty: F,
    /// What every network sees of them, and what only the larger does.
    pub features: Vector<F, 7>,
    pub finer: Vector<F, 6>,
}

impl<F: Real> Candidates<F> {
    /// `front` is [`super::innovate::News::front`].
    #[inline(always)]
    pub fn find<M: Machine<F = F>>(m: &M, shot: &Shot, front: Slot, last_trail: Slot) -> Self {
        let (zero, ratio, near) = (m.constant(0.0), m.uniform(shot.ratio()[0]), m.load::<2>(front, 0, 0));
        let (at, known) = shot.follow(m, near);
        let trail = nearest(m, last_trail, shot.among_last_samples(m, at));

        let texels = neighbourhood(m, shot.geometry);
        let (depths, masks): (Vector<_, 9>, Vector<_, 9>) =
            (each!(|k| texels[k][DEPTH]), each!(|k| texels[k][REACTIVE]));
        let (own, front, reactive) = (texels[4], near.push(depths.low()), masks.peak());
        let beside = ((texels[1] + texels[3]) + (texels[5] + texels[7])).head() * 0.25;
        let trail = Vector::select(known, trail, front.push(zero));
        let trust = F::select(known, own[REACTIVE].max(-trail[MEMORY] - REMEMBERS).complement(), zero);

        let (speed, lead) = (near.abs().sum() * ratio, (front[DEPTH] - trail[DEPTH]).within(-DEEPEST, DEEPEST));
        let (pixel, stop, jitters) = (ratio.recip() * 0.7, m.constant(0.2), shot.jitters());
        let repeats = m.uniform(f32::from(jitters[0] == jitters[1]));
        let novelty = speed.mul_add(m.constant(20.0), repeats.complement()).at_most(1.0);
        let slack = speed.affine(0.1, 0.7) * ratio.recip();
        let phase: Vector<_, 2> = each!(|i| near[i] * ratio - (near[i] * ratio).floor());
        let features = Vector([
            squash((near - own.head()).abs().sum(), pixel),
            squash((near - trail.head()).abs().sum(), slack),
            (phase - phase * phase).sum() * 2.0,
            trail[MEMORY].at_least(-REMEMBERS),
            trust.complement(),
            ratio.recip().affine(2.0, -1.0),
            repeats,
        ]);
        let finer = Vector([
            squash((near - beside).abs().sum(), pixel * 0.5),
            squash((own.head::<2>() - trail.head()).abs().sum(), slack),
            squash((own[DEPTH] - front[DEPTH]).at_most(DEEPEST), stop),
            squash((depths.peak() - front[DEPTH]).at_most(DEEPEST), stop),
            squash(lead, stop),
            squash(speed, m.constant(2.0)),
        ]);
        Self { own: own.head(), front, trail, lead, reactive, trust, novelty, features, finer }
    }

    /// The motion to follow and the geometry to remember, from three of the network's outputs.
    #[inline(always)]
    pub fn choose(&self, [dilate, persist, hold]: [F; 3]) -> (Vector<F, 2>, Vector<F, 3>) {
        let Self { own, front, trail, lead, .. } = *self;
        let hidden = squash((lead - 0.05).at_least(0.0), lead.constant(0.05));
        let motion = own.mix(front.head(), gate(dilate + 0.5)).mix(trail.head(), gate(persist - 0.5) * hidden);
        let hold = gate(hold) * hidden;
        (motion, front.head::<2>().mix(trail.head(), hold).push(front[DEPTH] - lead * hold))
    }

    /// The next trail, with the network's `note` added to its memory.
    #[inline(always)]
    pub fn remember(&self, geometry: Vector<F, 3>, note: F) -> Vector<F, 4> {
        let memory = (self.trail[MEMORY].at_least(-REMEMBERS) + note).within(-REMEMBERS, REMEMBERS);
        geometry.push(F::select(self.reactive.above(0.1), -self.reactive - REMEMBERS, memory))
    }
}
