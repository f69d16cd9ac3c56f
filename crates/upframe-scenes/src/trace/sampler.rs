//! Random numbers for paths: a Kronecker sequence, shifted at random for each pixel and dimension.
//!
//! One path's numbers are independent and uniform; the paths of one pixel spread out evenly.

use glam::{Vec2, Vec3A, vec2};

use crate::noise::{scramble, unit};

/// Each dimension's step: the fractional part of a prime's square root.
const STEPS: [u32; 32] = {
    let primes: [u128; 32] = [
        7, 2, 3, 11, 13, 5, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, 107,
        109, 113, 127, 131,
    ];
    let (mut steps, mut i) = ([0; 32], 0);
    while i < steps.len() {
        steps[i] = (primes[i] << 64).isqrt() as u32;
        i += 1;
    }
    steps
};

#[derive(Clone, Copy)]
pub struct Sampler {
    seed: u32,
    path: u32,
    dimension: u32,
}

impl Sampler {
    pub fn new(pixel: [u32; 2], stream: [u32; 4]) -> Self {
        Self { seed: stream.iter().chain(&pixel).fold(1, |seed, word| scramble(seed ^ word)), path: 0, dimension: 0 }
    }

    /// The numbers of one of the pixel's paths.
    #[inline]
    pub fn nth(self, path: u32) -> Self {
        Self { path, ..self }
    }

    /// A point in the unit square that no path draws.
    pub fn shift(self) -> Vec2 {
        Self { dimension: 1000, ..self }.two()
    }

    #[inline]
    pub fn one(&mut self) -> f32 {
        let step = STEPS[self.dimension as usize % STEPS.len()];
        self.dimension += 1;
        let shift = scramble(self.seed.wrapping_add(self.dimension.wrapping_mul(0x9e37_79b9)));
        unit(shift.wrapping_add(self.path.wrapping_mul(step)))
    }

    #[inline]
    pub fn two(&mut self) -> Vec2 {
        vec2(self.one(), self.one())
    }
}

/// A uniform direction whose cosine with `axis` is above 1 − `depth`. A depth of 2 is the whole sphere.
#[inline]
pub fn in_cone(axis: Vec3A, depth: f32, random: Vec2) -> Vec3A {
    let (drop, (u, v)) = (depth * random.x, axis.any_orthonormal_pair());
    let around = Vec2::from_angle(std::f32::consts::TAU * random.y) * (drop * (2.0 - drop)).max(0.0).sqrt();
    axis * (1.0 - drop) + u * around.x + v * around.y
}
