//! One level of the edge-stopping à-trous filter (Dammertz et al. 2010; Schied et al. 2017).

use upframe_kernel::{Dense, Kernel, Machine, Real, Slot, Vector, each};

use super::layers::LATENT;
use super::surface::Surfaces;
use crate::pixel::AROUND;

pub(super) struct Smooth {
    pub stops: Dense<LATENT, 6>,
    pub surfaces: Surfaces,
    pub latent: Slot,
    pub level: usize,
    pub from: Slot,
    pub to: Slot,
}

impl Kernel for Smooth {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (Surfaces { shape, material, .. }, step) = (self.surfaces, 1 << self.level);
        let (centre, own, stuff) =
            (m.load::<4>(self.from, 0, 0), m.load::<4>(shape, 0, 0), m.load::<4>(material, 0, 0));
        let set = m.dense(&self.stops, m.load::<LATENT>(self.latent, 0, 0)) + 1.0;
        let [by_tone, by_normal, by_depth, by_reflection, by_material, reach] = (set * set).0;
        let slopes: Vector<_, 2> = each!(|axis| {
            let (dx, dy) = (1 - axis as i32, axis as i32);
            (m.load::<4>(shape, dx, dy)[3] - own[3]).abs().min((m.load::<4>(shape, -dx, -dy)[3] - own[3]).abs())
        });
        let by_depth = by_depth / slopes.sum().mul_add(m.uniform(4.0 * step as f32), m.constant(0.15));
        let by_stuff = Vector([by_material * 2.0, by_material, by_reflection * 2.0, m.constant(4.0)]);

        let (mut total, mut sum) = (m.constant(1.0), centre);
        for &[dx, dy] in &AROUND {
            let other = m.load::<4>(self.from, dx * step, dy * step);
            let apart = m.load::<4>(shape, dx * step, dy * step) - own;
            let (turn, shade): (Vector<_, 3>, _) = (apart.head(), (other[3] - centre[3]) * by_tone * 2.0);
            let distance = (m.load(material, dx * step, dy * step) - stuff).abs().dot(by_stuff)
                + turn.dot(turn).mul_add(by_normal * 4.0, apart[3].abs().mul_add(by_depth, shade * shade));
            // (1 + d)⁻⁴ falls as fast as needed, and never has a gradient of zero.
            let falloff = (distance.at_most(1e4) + 1.0).recip();
            let weight = (falloff * falloff) * (falloff * falloff) * reach * if dx * dy == 0 { 0.7 } else { 0.5 };
            (total, sum) = (total + weight, other.scale_add(weight, sum));
        }
        m.store(self.to, sum.scale(total.recip()));
    }
}
