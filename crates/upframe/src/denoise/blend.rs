//! Blends the filter's levels with each other and with the last result.

use upframe_kernel::{Dense, Kernel, Machine, Real, Slot, Vector, each};

use super::layers::{LATENT, LEVELS};
use super::surface::{ROUGHNESS, SPECULAR, Surfaces, grey, tone};
use crate::network::{gate, join, rectified, squash};

pub(super) struct Blend {
    pub network: (Dense<{ LATENT + 18 }, 24>, Dense<24, 16>, Dense<16, { LEVELS + 4 }>),
    pub surfaces: Surfaces,
    /// The running mean, then each level.
    pub levels: [Slot; LEVELS + 1],
    pub latent: Slot,
    /// See [`super::reproject::Reproject`].
    pub mean: Slot,
    pub result: Slot,
    /// The evidence over 3 × 3.
    pub evidence: Slot,
    pub next_result: Slot,
    pub next_shape: Slot,
    pub to: Slot,
}

/// How much two lights differ in colour, whatever their strength.
#[inline(always)]
fn tint<F: Real>(a: Vector<F, 3>, b: Vector<F, 3>) -> F {
    let (grey_a, grey_b) = (grey(a) + 0.01, grey(b) + 0.01);
    squash((a.scale(grey_b) - b.scale(grey_a)).abs().sum(), grey_a * grey_b * 0.3)
}

impl Kernel for Blend {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let Surfaces { light, albedo, shape, material } = self.surfaces;
        let (now, material) = (m.load::<3>(light, 0, 0), m.load::<4>(material, 0, 0));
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
            squash(grey(m.load(albedo, 0, 0)), m.constant(0.2)),
            tint(levels[1], levels[3]),
            tint(last.head(), levels[2]),
        ]);
        let hidden = rectified(m, &self.network.0, join(features, m.load::<LATENT>(self.latent, 0, 0)));
        let out = m.dense(&self.network.2, rectified(m, &self.network.1, hidden));

        let mut result = levels[LEVELS];
        for i in 0..LEVELS {
            result = result.mix(levels[LEVELS - 1 - i], gate(out[i] - 0.5 * i as f32));
        }
        // Stopping at bright pixels loses light, and the network may give back as much as it expects was lost.
        let result = result.scale(gate(out[LEVELS + 3]).affine(0.6, 0.7));
        let result = result.mix(last.head(), gate(out[LEVELS] - 0.5) * age.at_most(1.0));
        let result = result.mix(now, gate(out[LEVELS + 1] - 1.7));
        m.store::<4>(self.next_result, result.push((last[3] + out[LEVELS + 2]).within(-2.0, 2.0)));
        m.store(self.next_shape, m.load::<4>(shape, 0, 0));

        m.store(self.to, result);
    }
}
