//! Finds the way that edges run at a render pixel, so that a sample can reach far along them and little across.
//!
//! A direction is (cos 2θ, sin 2θ) of the slope, times how well the slopes agree: the structure tensor without its
//! trace. Wronski et al. (2019) steer their kernels in the same way.

use upframe_kernel::{Machine, Real, Slot, Vector, each};

use super::contrast::Contrast;
use crate::network::{gate, squash};
use crate::pixel::neighbourhood;

pub(super) struct Edges<F> {
    /// Of the history in the 3 × 3, of the samples, and of the history at this sample alone.
    directions: Vector<Vector<F, 2>, 3>,
    /// What the network sees of them.
    pub features: Vector<F, 7>,
}

/// The direction and the energy of slopes along the two diagonals.
#[inline(always)]
fn direction<F: Real, const N: usize>(falling: Vector<F, N>, rising: Vector<F, N>, least: F) -> (Vector<F, 2>, F) {
    let (a, b) = (falling.dot(falling), rising.dot(rising));
    let energy = least.mul_add(least.constant(N as f32), a + b);
    (Vector([falling.dot(rising) * 2.0, a - b]).scale(energy.recip()), energy * (1.0 / N as f32))
}

impl<F: Real> Edges<F> {
    /// `front` is [`super::innovate::News::front`].
    #[inline(always)]
    pub fn find<M: Machine<F = F>>(m: &M, front: Slot, contrast: &Contrast<F>) -> Self {
        let Contrast { lumas, least, spread, .. } = *contrast;
        let texels = neighbourhood(m, front);
        let (around, energy) = direction::<F, 9>(each!(|k| texels[k][2]), each!(|k| texels[k][3]), least);
        let (own, own_energy) = direction(Vector([texels[4][2]]), Vector([texels[4][3]]), least);
        let corner = |k: usize| k + k / 2;
        let (falling, rising) = (
            each!(|k| lumas[corner(k) + 4] - lumas[corner(k)]),
            each!(|k| lumas[corner(k) + 1] - lumas[corner(k) + 3]),
        );
        let samples = direction::<F, 4>(falling, rising, least).0;
        let variance = spread * spread;
        let features = Vector([
            around.dot(around),
            samples.dot(samples),
            around.dot(samples),
            around[0] * around[0],
            around.dot(own),
            squash(energy, variance * 2.0),
            squash(own_energy, variance * 2.0),
        ]);
        Self { directions: Vector([around, samples, own]), features }
    }

    /// One direction, no longer than 1, from three of the network's outputs.
    #[inline(always)]
    pub fn steer(&self, outputs: [F; 3]) -> Vector<F, 2> {
        let shares: Vector<_, 3> = each!(|i| gate(outputs[i]).affine(3.0, -1.5));
        let sum: Vector<_, 2> = each!(|axis| shares.dot(each!(|i| self.directions[i][axis])));
        sum.scale(sum.dot(sum).at_least(1.0).sqrt().recip())
    }
}
