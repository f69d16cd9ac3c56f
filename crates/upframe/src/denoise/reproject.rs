//! Finds each pixel's past: along its reflection's motion where it is a mirror, and only on its own surface.

use upframe_kernel::{Kernel, Machine, Real, Slot, Vector, each};

use super::surface::{BEHIND, MOST_LIGHT, ROUGHNESS, SPECULAR, Surfaces, grey, tone};
use crate::exposure::CARRY;
use crate::geometry::{DEPTH, FASTEST, Motion, Parallax, REACTIVE};
use crate::shot::{Shot, nearest};

/// A firefly counts for no more than this in the averages that show a change of light.
const BRIGHTEST_EVIDENCE: f32 = 12.0;

/// Where a reflection's motion comes from.
pub(super) enum Reflection {
    /// The renderer gives it.
    Given(Motion),
    /// It moves as a point that far behind the mirror would.
    Behind(Parallax),
    /// It is taken to move with the surface.
    Unknown,
}

pub(super) struct Reproject {
    pub shot: Shot,
    pub surfaces: Surfaces,
    pub reflection: Reflection,
    /// The last frame's shapes, running means and results.
    pub last: [Slot; 3],
    /// The geometry with the motion that was followed.
    pub geometry: Slot,
    /// The running mean of the light, and the number of frames in it.
    pub mean: Slot,
    /// The last result, and the network's memory.
    pub result: Slot,
    /// The new light and the old, as grey, and two measures of noise.
    pub evidence: Slot,
}

impl Kernel for Reproject {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (shot, zero, one) = (&self.shot, m.constant(0.0), m.constant(1.0));
        let Surfaces { light, shape, material, .. } = self.surfaces;
        let (geometry, own, material) =
            (m.load::<4>(shot.geometry, 0, 0), m.load::<4>(shape, 0, 0), m.load::<4>(material, 0, 0));

        // Of two opposite neighbours, the more alike tells how the surface itself bends and recedes.
        let steps: Vector<_, 2> = each!(|axis| {
            let (dx, dy) = (1 - axis as i32, axis as i32);
            (m.load::<4>(shape, dx, dy) - own).abs().min((m.load(shape, -dx, -dy) - own).abs())
        });
        let (bend, slope) = (steps[0].head::<3>().sum() + steps[1].head::<3>().sum(), steps[0][3] + steps[1][3]);
        let lag = match &self.reflection {
            Reflection::Given(motion) => motion.read(m) - geometry.head(),
            Reflection::Behind(parallax) => {
                // A curved mirror's image lies close behind it, and so moves with it.
                let flatness = bend.mul_add(m.uniform(2.0 * shot.now.render.to_f32()[1]), one).recip();
                parallax.lag(m, geometry[DEPTH], material[BEHIND]).scale(flatness)
            }
            Reflection::Unknown => Vector([zero; 2]),
        };
        // This is a rule, because a gradient cannot see that a motion many pixels away would match.
        let mirrors = material[SPECULAR].affine(2.0, -0.6).within(0.0, 1.0)
            * material[ROUGHNESS].affine(-5.0, 1.5).within(0.0, 1.0);
        let motion = lag.scale_add(mirrors, geometry.head()).within(-FASTEST, FASTEST);
        m.store(self.geometry, Vector([motion[0], motion[1], geometry[DEPTH], geometry[REACTIVE]]));

        let (at, known) = shot.follow(m, motion);
        let at = shot.among_last_samples(m, at);
        let corner = each!(|i| at[i].floor());
        let [x, y] = (at - corner).0;
        let tolerance = slope.affine(2.0, 0.12).recip();
        let (mut total, mut mean, mut result) = (zero, Vector([zero; 4]), Vector([zero; 4]));
        for k in 0..4 {
            let texel = Vector([corner[0] + (k % 2) as f32, corner[1] + (k / 2) as f32]);
            let step = nearest(m, self.last[0], texel) - own;
            let turn: Vector<_, 3> = step.head();
            let alike =
                (turn.dot(turn) * 2.0 + (step[3] * tolerance) * (step[3] * tolerance)).complement().at_least(0.0);
            let share = (if k % 2 == 0 { x.complement() } else { x }) * (if k / 2 == 0 { y.complement() } else { y });
            let weight = (share + 0.002) * alike.mul_add(alike, m.constant(1e-3));
            total = total + weight;
            mean = nearest(m, self.last[1], texel).scale_add(weight, mean);
            result = nearest(m, self.last[2], texel).scale_add(weight, result);
        }
        let (now, carry) = (m.load::<3>(light, 0, 0), m.first::<2>(shot.exposure)[CARRY]);
        let (mean, result) = (mean.scale(total.recip()), result.scale(total.recip()));
        let trust = total.affine(4.0, -0.01).within(0.0, 1.0) * geometry[REACTIVE].complement();
        let rescaled: Vector<_, 2> = each!(|i| [mean, result][i].head::<3>().scale(carry).within(0.0, MOST_LIGHT));
        let result = Vector::select(known, rescaled[1].push::<4>(result[3]), now.push(zero));
        m.store(self.mean, Vector::select(known, rescaled[0].push::<4>(mean[3] * trust), now.push(zero)));
        m.store(self.result, result);

        // Noise bends the light along every direction, and an edge or a line does not along its own.
        let (centre, mut grain) = (tone(grey(now)), one);
        for k in 0..4 {
            let (dx, dy) = [(1, 0), (0, 1), (1, 1), (1, -1)][k];
            let ends = tone(grey(m.load(light, dx, dy))) + tone(grey(m.load(light, -dx, -dy)));
            grain = grain.min((ends * 0.5 - centre).abs());
        }
        let (new, old) = (grey(now), grey(result.head()));
        let surprise = (centre - tone(old)).abs().at_most(1.0);
        m.store(
            self.evidence,
            Vector([new.at_most(BRIGHTEST_EVIDENCE), old.at_most(BRIGHTEST_EVIDENCE), grain, surprise]),
        );
    }
}
