//! Chooses the motion that each render pixel's history follows.
//!
//! A wire thinner than a pixel is hit by few samples, and in some frames by none. Its history survives only if the pixels
//! around it move with it. So the network blends three motions: the pixel's own, that of the nearest surface among
//! its neighbours, and that of a still nearer one which the *trail* remembers from earlier frames.

use upframe_kernel::{Machine, Real, Slot, Vector, each};

use crate::geometry::{DEPTH, REACTIVE};
use crate::network::{gate, squash};
use crate::pixel::AROUND;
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
    /// Its own geometry, the nearest of the 3 × 3, and the trail.
    own: Vector<F, 4>,
    front: Vector<F, 3>,
    trail: Vector<F, 4>,
    /// How many stops nearer than `front` the trail is.
    lead: F,
    /// The greatest reactive mask among the 3 × 3.
    reactive: F,
    /// What the network sees of them.
    pub features: Vector<F, 11>,
}

impl<F: Real> Candidates<F> {
    #[inline(always)]
    pub fn find<M: Machine<F = F>>(m: &M, shot: &Shot, last_trail: Slot) -> Self {
        let (ratio, own) = (m.uniform(shot.ratio()[0]), m.load::<4>(shot.geometry, 0, 0));
        let (mut front, mut back, mut reactive) = (own.head::<3>(), own.head::<3>(), own[REACTIVE]);
        for &[dx, dy] in &AROUND {
            let other = m.load::<4>(shot.geometry, dx, dy);
            front = Vector::select(other[DEPTH].lt(front[DEPTH]), other.head(), front);
            back = Vector::select(back[DEPTH].lt(other[DEPTH]), other.head(), back);
            reactive = reactive.max(other[REACTIVE]);
        }

        // Where the trail shows something nearer, look again along that thing's own motion.
        let near = front.head::<2>();
        let (at, known) = shot.follow(m, near);
        let mut trail = nearest(m, last_trail, shot.among_last_samples(m, at));
        let hides = trail[DEPTH].lt(front[DEPTH] - 0.1);
        if m.any(hides) {
            let again = nearest(m, last_trail, shot.among_last_samples(m, at - near + trail.head()));
            trail = Vector::select(hides, again, trail);
        }
        let trail = Vector::select(known, trail, front.push(m.constant(0.0)));

        let (speed, lead) = (near.abs().sum() * ratio, (front[DEPTH] - trail[DEPTH]).within(-DEEPEST, DEEPEST));
        let (pixel, stop) = (m.constant(0.7), m.constant(0.2));
        let phase: Vector<_, 2> = each!(|i| near[i] * ratio - (near[i] * ratio).floor());
        let features = Vector([
            squash((near - own.head()).abs().sum() * ratio, pixel),
            squash((near - back.head()).abs().sum() * ratio, pixel),
            squash((near - trail.head()).abs().sum() * ratio, speed.affine(0.1, 0.7)),
            squash((own.head::<2>() - trail.head()).abs().sum() * ratio, speed.affine(0.1, 0.7)),
            squash((own[DEPTH] - front[DEPTH]).at_most(DEEPEST), stop),
            squash((back[DEPTH] - front[DEPTH]).at_most(DEEPEST), stop),
            squash(lead, stop),
            squash(speed, m.constant(2.0)),
            (phase - phase * phase).sum() * 2.0,
            reactive,
            trail[MEMORY].at_least(-REMEMBERS),
        ]);
        Self { own, front, trail, lead, reactive, features }
    }

    /// How far the reactive masks of this frame and the last let the history be trusted.
    #[inline(always)]
    pub fn trust(&self) -> F {
        self.own[REACTIVE].max(-self.trail[MEMORY] - REMEMBERS).complement()
    }

    /// The motion to follow and the next trail, from four of the network's outputs.
    #[inline(always)]
    pub fn choose(&self, [dilate, persist, hold, note]: [F; 4]) -> (Vector<F, 2>, Vector<F, 4>) {
        let Self { own, front, trail, lead, reactive, .. } = *self;
        let hidden = squash((lead - 0.05).at_least(0.0), lead.constant(0.05));
        let motion = own.head::<2>().mix(front.head(), gate(dilate)).mix(trail.head(), gate(persist - 0.5) * hidden);
        let hold = gate(hold) * hidden;
        let [x, y] = front.head::<2>().mix(trail.head(), hold).0;
        let memory = (trail[MEMORY].at_least(-REMEMBERS) + note).within(-REMEMBERS, REMEMBERS);
        let memory = F::select(reactive.above(0.1), -reactive - REMEMBERS, memory);
        (motion, Vector([x, y, front[DEPTH] - lead * hold, memory]))
    }
}
