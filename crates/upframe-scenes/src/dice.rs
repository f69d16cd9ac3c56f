//! Seeded random choices.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3A, vec3a};

/// A source of the distributions that scenes are drawn from.
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed).fork())
    }

    /// Uniform from 0 to 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        crate::noise::unit(self.seed())
    }

    pub fn seed(&mut self) -> u32 {
        self.0.u32(..)
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform within `limit` of zero.
    pub fn spread(&mut self, limit: f32) -> f32 {
        self.range(-limit, limit)
    }

    /// Uniform in the logarithm.
    pub fn scale(&mut self, low: f32, high: f32) -> f32 {
        low * (high / low).powf(self.unit())
    }

    /// From `low` to `high`, both included.
    pub fn count(&mut self, low: u32, high: u32) -> u32 {
        self.0.u32(low..=high)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    pub fn sign(&mut self) -> f32 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.u32(..choices.len() as u32) as usize]
    }

    /// A unit vector in the plane.
    pub fn heading(&mut self) -> Vec2 {
        Vec2::from_angle(TAU * self.unit())
    }

    /// A unit vector in space.
    pub fn direction(&mut self) -> Vec3A {
        let z = self.spread(1.0);
        (self.heading() * (1.0 - z * z).sqrt()).extend(z).into()
    }

    /// A hue whose largest channel is 1, up to `saturation` away from white.
    pub fn tint(&mut self, saturation: f32) -> Vec3A {
        let hue = vec3a(self.unit(), self.unit(), self.unit()) + 1e-3;
        let hue = hue / hue.max_element();
        Vec3A::ONE.lerp(hue * hue * hue, saturation)
    }

    /// A surface colour: earthy, muted or vivid.
    pub fn colour(&mut self) -> Vec3A {
        let hue = match self.count(0, 3) {
            0 => Vec3A::ONE.lerp(vec3a(1.0, 0.55, 0.25), self.unit()),
            1 => self.tint(0.3),
            2 => self.tint(0.75),
            _ => self.tint(0.98),
        };
        hue * self.range(0.22, 0.97).powi(2)
    }
}
