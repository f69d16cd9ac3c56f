//! The first pass at the render size: each new sample, and its *innovation*, which is the sample less what the history
//! holds at the place where the nearest surface around it was.

use upframe_kernel::{Kernel, Machine, Real, Slot, Vector, each};

use super::history::{bilinear, carried, compress};
use crate::exposure::FACTOR;
use crate::geometry::DEPTH;
use crate::pixel::{AROUND, load_colour};
use crate::shot::Shot;

/// What the pass finds.
#[derive(Clone, Copy)]
pub(super) struct News {
    pub samples: Slot,
    pub innovations: Slot,
    /// The sample's luma, the innovation's, and the innovation's red and blue less that.
    pub lumas: Slot,
    /// The motion of the nearest surface in the 3 × 3, and the history's slopes along its two diagonals.
    pub front: Slot,
}

pub(super) struct Innovate {
    pub shot: Shot,
    pub colour: Slot,
    /// The colour has been exposed already.
    pub exposed: bool,
    pub history: Slot,
    pub to: News,
}

/// One number for a colour and its alpha, so that an edge of either shows.
#[inline(always)]
fn luma<F: Real>(colour: Vector<F, 4>) -> F {
    colour.weigh([0.25, 0.5, 0.25, 0.25])
}

impl Kernel for Innovate {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (shot, nothing) = (&self.shot, Vector([m.constant(0.0); 4]));
        let mut front = m.load::<3>(shot.geometry, 0, 0);
        for &[dx, dy] in &AROUND {
            let other = m.load::<3>(shot.geometry, dx, dy);
            front = Vector::select(other[DEPTH].lt(front[DEPTH]), other, front);
        }
        let (at, known) = shot.follow(m, front.head());
        let (expected, Vector([upper, lower])) =
            bilinear(m, self.history, nothing.head(), at * m.uniforms(shot.ratio()) - 0.5);

        let factor = if self.exposed { m.constant(1.0) } else { m.first::<1>(shot.exposure)[FACTOR] };
        let light = load_colour(m, self.colour, factor);
        let sample: Vector<_, 4> = each!(|c| if c < 3 { compress(light[c]) } else { light[c] });
        let innovation = Vector::select(known, sample - carried(m, shot.exposure, expected), nothing);
        let slopes =
            Vector::select(known, Vector([luma(lower[1] - upper[0]), luma(upper[1] - lower[0])]), nothing.head());

        let new = luma(innovation);
        m.store(self.to.samples, sample);
        m.store(self.to.innovations, innovation);
        m.store(self.to.lumas, Vector([luma(sample) - 0.25, new, innovation[0] - new, innovation[2] - new]));
        m.store(self.to.front, Vector([front[0], front[1], slopes[0], slopes[1]]));
    }
}
