//! Blends the filter's levels with the last result, multiplies the albedo back, and lays transparent things on top.

use upframe_kernel::{Kernel, Machine, Real, Slot, Vector, each};

use super::layers::{BLEND_FIRST, BLEND_LAST, BLEND_SECOND, LATENT, LEVELS};
use super::surface::{EMITS, MOST_LIGHT, ROUGHNESS, SPECULAR, Surfaces, grey, tone};
use crate::exposure::FACTOR;
use crate::network::{gate, join, squash};
use crate::pixel::{load_colour, overflows};

pub(super) struct Compose<'a> {
    pub weights: &'a [f32],
    pub exposure: Slot,
    pub colour: Slot,
    pub surfaces: Surfaces,
    /// The running mean, then each level.
    pub levels: [Slot; LEVELS + 1],
    pub latent: Slot,
    /// See [`super::reproject::Reproject`].
    pub mean: Slot,
    pub result: Slot,
    /// The evidence over 3 × 3.
    pub evidence: Slot,
    pub layer: Option<Slot>,
    pub opacity: Option<Slot>,
    pub next_result: Slot,
    pub next_shape: Slot,
    pub to: Slot,
}

impl Kernel for Compose<'_> {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let Surfaces { light, albedo, shape, material } = self.surfaces;
        let (now, albedo, material) =
            (m.load::<3>(light, 0, 0), m.load::<3>(albedo, 0, 0), m.load::<4>(material, 0, 0));
        let (last, age, evidence) =
            (m.load::<4>(self.result, 0, 0), m.load::<4>(self.mean, 0, 0)[3], m.load::<4>(self.evidence, 0, 0));
        let levels: Vector<_, { LEVELS + 1 }> = each!(|i| m.load::<3>(self.levels[i], 0, 0));
        let tones: Vector<_, { LEVELS + 1 }> = each!(|i| tone(grey(levels[i])));
        let (old, small) = (tone(grey(last.head())), m.constant(0.03));
        let features = Vector([
            squash(tones[0] - tones[1], small * 3.0),
            squash(tones[1] - tones[2], small),
            squash(tones[2] - tones[3], small * 0.6),
            squash(tones[3] - tones[4], small * 0.4),
            squash(old - tones[1], small * 2.0),
            squash(old - tones[2], small),
            squash(old - tones[4], small),
            squash(tone(grey(now)) - tones[2], small * 6.0),
            squash(evidence[2], small),
            squash(evidence[3], small * 4.0),
            tones[2].at_most(2.0) - 1.0,
            (age + 1.0).sqrt().recip(),
            last[3],
            squash(material[ROUGHNESS], m.constant(0.2)),
            material[SPECULAR],
            material[EMITS],
        ]);
        let hidden = BLEND_FIRST.rectified(m, self.weights, join(features, m.load::<LATENT>(self.latent, 0, 0)));
        let out = BLEND_LAST.linear(m, self.weights, BLEND_SECOND.rectified(m, self.weights, hidden));

        let mut result = levels[LEVELS];
        for i in 0..LEVELS {
            result = result.mix(levels[LEVELS - 1 - i], gate(out[i] - 0.5 * i as f32));
        }
        // Stopping at bright pixels loses light, and the network may give back as much as it expects was lost.
        let result = result.scale(gate(out[LEVELS + 3]).affine(0.6, 0.7).mix(m.constant(1.0), material[EMITS]));
        let result = result.mix(last.head(), gate(out[LEVELS] - 0.5) * age.at_most(1.0));
        let result = result.mix(now, gate(material[EMITS].mul_add(m.constant(3.5), out[LEVELS + 1] - 1.7)));
        m.store::<4>(self.next_result, result.push((last[3] + out[LEVELS + 2]).within(-2.0, 2.0)));
        m.store(self.next_shape, m.load::<4>(shape, 0, 0));

        let factor = m.first::<1>(self.exposure)[FACTOR];
        let given = load_colour(m, self.colour, factor);
        let excess =
            Vector::select(overflows(m, self.colour), given.head(), (given.head() - albedo * MOST_LIGHT).at_least(0.0));
        let mut colour: Vector<_, 4> = (result * albedo + excess).push(given[3]);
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
