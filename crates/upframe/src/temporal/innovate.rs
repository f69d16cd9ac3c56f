//! The first pass at the render size: each new sample, and its *innovation*, which is the sample less what the history
//! holds at the place where the sample's surface was.

use upframe_kernel::{Kernel, Machine, Slot, Vector, each};

use super::history::{self, compress};
use super::layers::FILTERS;
use crate::exposure::FACTOR;
use crate::pixel::load_colour;
use crate::shot::Shot;

pub(super) struct Innovate<'a> {
    pub shot: Shot,
    pub weights: &'a [f32; super::layers::COUNT],
    pub colour: Slot,
    /// The colour has been exposed already.
    pub exposed: bool,
    pub history: Slot,
    pub samples: Slot,
    pub innovations: Slot,
}

impl Kernel for Innovate<'_> {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (shot, zero) = (&self.shot, m.constant(0.0));
        let factor = if self.exposed { m.constant(1.0) } else { m.first::<1>(shot.exposure)[FACTOR] };
        let light = load_colour(m, self.colour, factor);
        let sample: Vector<_, 4> = each!(|c| if c < 3 { compress(light[c]) } else { light[c] });

        let (at, known) = shot.follow(m, m.load(shot.geometry, 0, 0));
        let shape = FILTERS.linear(m, self.weights, Vector([])).head() * 0.25 + 0.25;
        let part = at * m.uniforms(shot.ratio()) - 0.5;
        let expected = history::read(m, self.history, shot.exposure, Vector([zero; 2]), part, shape).at_least(0.0);
        m.store(self.samples, sample);
        m.store(self.innovations, Vector::select(known, sample - expected, Vector([zero; 4])));
    }
}
