//! Multiplies the albedo back into the filtered light, and lays transparent things on top.

use upframe_kernel::{Kernel, Machine, Real, Slot, Vector, each};

use super::surface::{EMITS, MOST_LIGHT, Surfaces};
use super::tally::Tally;
use crate::exposure::FACTOR;
use crate::pixel::load_colour;

pub(super) struct Compose {
    pub exposure: Slot,
    pub colour: Slot,
    pub surfaces: Surfaces,
    pub filtered: Slot,
    pub tally: Tally,
    pub layer: Option<Slot>,
    pub opacity: Option<Slot>,
    pub to: Slot,
}

impl Kernel for Compose {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (result, albedo) = (m.load::<3>(self.filtered, 0, 0), m.load::<3>(self.surfaces.albedo, 0, 0));
        let material = m.load::<4>(self.surfaces.material, 0, 0);
        let factor = m.first::<1>(self.exposure)[FACTOR];
        let given = load_colour(m, self.colour, factor);
        let denoised =
            (result * albedo).scale_add(self.tally.factor(m), (given.head() - albedo * MOST_LIGHT).at_least(0.0));
        let mut colour: Vector<_, 4> =
            Vector::select(material[EMITS].above(0.5), given.head(), denoised).push(given[3]);
        if let Some(image) = self.layer {
            let layer = load_colour(m, image, factor);
            let opacity: Vector<_, 3> = match self.opacity {
                Some(image) if image.channels() >= 3 => m.load(image, 0, 0),
                Some(image) => Vector([m.load::<1>(image, 0, 0)[0]; 3]),
                None => Vector([if image.channels() == 4 { layer[3] } else { m.constant(0.0) }; 3]),
            };
            let clear: Vector<_, 3> = each!(|c| opacity[c].finite_or(0.0).within(0.0, 1.0).complement());
            let alpha = (colour[3].complement() * clear.sum() * (1.0 / 3.0)).complement();
            colour = (colour.head() * clear + layer.head()).push(alpha);
        }
        m.store(self.to, colour);
    }
}
