//! Decides how much of its past each pixel keeps, and adds the new sample to the running mean.

use upframe_kernel::{Dense, Kernel, Machine, Real, Slot, Vector, each};

use super::layers::LATENT;
use super::surface::{BEHIND, EMITS, ROUGHNESS, SPECULAR, Surfaces, grey, tone};
use super::tally;
use crate::network::{gate, rectified, squash};

/// The most frames in a running mean.
const LONGEST: f32 = 40.0;

/// The mean of 3 × 3 texels that lie `step` apart.
pub(super) struct Average<const C: usize> {
    pub from: Slot,
    pub to: Slot,
    pub step: i32,
}

impl<const C: usize> Kernel for Average<C> {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let mut sum = m.load::<C>(self.from, -self.step, -self.step);
        for k in 1..9 {
            sum = sum + m.load(self.from, (k % 3 - 1) * self.step, (k / 3 - 1) * self.step);
        }
        m.store(self.to, sum * (1.0 / 9.0));
    }
}

pub(super) struct Judge {
    pub network: (Dense<22, 32>, Dense<32, 24>, Dense<24, { LATENT + 3 }>),
    pub surfaces: Surfaces,
    /// See [`super::reproject::Reproject`].
    pub geometry: Slot,
    pub mean: Slot,
    pub result: Slot,
    /// The evidence at the pixel, over 3 × 3 and over 9 × 9.
    pub evidence: [Slot; 3],
    /// The frame has a roughness.
    pub knows_gloss: bool,
    pub next_mean: Slot,
    /// The new mean, with a tone that is steady enough to find edges in.
    pub level: Slot,
    pub latent: Slot,
    pub entries: Slot,
}

impl Kernel for Judge {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (now, material) = (m.load::<3>(self.surfaces.light, 0, 0), m.load::<4>(self.surfaces.material, 0, 0));
        let (mean, result) = (m.load::<4>(self.mean, 0, 0), m.load::<4>(self.result, 0, 0));
        let evidence: Vector<_, 3> = each!(|i| m.load::<4>(self.evidence[i], 0, 0));
        let [near, wide] = [evidence[1], evidence[2]];
        let (old, around) = (tone(grey(result.head())), tone(near[0]));
        let (noise, small) = (wide[3] + 0.01, m.constant(0.04));
        let features = Vector([
            squash(tone(grey(now)) - old, noise * 2.0),
            squash(around - tone(near[1]), noise),
            squash(around - tone(near[1]), small * 3.0),
            squash(tone(wide[0]) - tone(wide[1]), noise * 0.4),
            squash(tone(wide[0]) - tone(wide[1]), small),
            squash(tone(grey(mean.head())) - old, noise),
            squash(old - tone(near[1]), small),
            squash(tone(near[1]) - tone(wide[1]), small),
            squash(near[2], small),
            squash(wide[2], small),
            squash(wide[2], small * 0.1),
            squash(near[3], small * 3.0),
            squash(wide[3], small * 3.0),
            squash(tone(wide[0]), m.constant(1.0)) * 2.0 - 1.0,
            (mean[3] + 1.0).sqrt().recip(),
            result[3],
            squash(material[ROUGHNESS], m.constant(0.2)),
            material[SPECULAR],
            material[BEHIND],
            squash(grey(m.load(self.surfaces.albedo, 0, 0)), m.constant(0.2)),
            squash(m.load::<2>(self.geometry, 0, 0).abs().sum(), m.constant(1.5)),
            m.uniform(self.knows_gloss.into()),
        ]);
        let hidden = rectified(m, &self.network.1, rectified(m, &self.network.0, features));
        let out = m.dense(&self.network.2, hidden);

        m.store(self.entries, tally::entry(grey(now), grey(result.head()), wide[1], material[EMITS]));
        let count = (mean[3] * gate(out[0] + 1.2)).at_most(LONGEST - 1.0) + 1.0;
        let mean = mean.head::<3>().mix(now, count.recip());
        m.store::<4>(self.next_mean, mean.push(count));
        let steady =
            tone(grey(mean)).mix(around, gate(out[1] - 1.0)).mix(old, gate(out[2]) * count.recip().complement());
        m.store::<4>(self.level, mean.push(steady));
        let youth = count.sqrt().recip();
        let latent: Vector<_, LATENT> = each!(|i| if i == 0 { out[3] * 0.25 + youth } else { out[3 + i] });
        m.store(self.latent, latent.within(-4.0, 4.0));
    }
}
