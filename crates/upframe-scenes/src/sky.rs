//! The sky and the sun.

use glam::{Vec3A, vec2};

use crate::animation::Dimmer;
use crate::tile::Tile;

#[derive(Clone)]
pub struct Sky {
    pub zenith: Vec3A,
    pub horizon: Vec3A,
    /// The light from below.
    pub ground: Vec3A,
    /// The clouds' texture and colour.
    pub clouds: Option<(&'static Tile, Vec3A)>,
    /// The unit vector towards the sun.
    pub sun: Vec3A,
    /// What a white surface that faces the sun gives back.
    pub sunlight: Vec3A,
    /// The angular radius of the sun's disc.
    pub sun_radius: f32,
    /// The disc's brightness, as a multiple of `sunlight`.
    pub sun_glare: f32,
    pub dimmer: Dimmer,
}

impl Sky {
    /// A clear sky whose sun lies towards `sun`.
    pub fn clear(sun: impl Into<Vec3A>, sunlight: impl Into<Vec3A>) -> Self {
        Self {
            zenith: Vec3A::new(0.1, 0.27, 0.8),
            horizon: Vec3A::new(0.8, 0.85, 0.95),
            ground: Vec3A::new(0.2, 0.17, 0.13),
            clouds: None,
            sun: sun.into().normalize(),
            sunlight: sunlight.into(),
            sun_radius: 0.01,
            sun_glare: 1e4,
            dimmer: Dimmer::STEADY,
        }
    }

    /// The light from the unit direction `d`, without the sun's disc.
    #[inline]
    pub fn radiance(&self, d: Vec3A) -> Vec3A {
        let up = d.y.max(0.0);
        let mut light = self.horizon.lerp(self.zenith, 1.2 * up / (up + 0.2));
        if let Some((tile, colour)) = self.clouds {
            let texel = tile.sample(vec2(d.x, d.z) * (70.0 / (up + 0.15)));
            let cover = ((texel.x - 0.5) * 3.5).clamp(0.0, 1.0) * (up * 12.0).min(1.0);
            light = light.lerp(colour * (1.3 - 0.6 * texel.y), cover * cover * (3.0 - 2.0 * cover));
        }
        light.lerp(self.ground, (-8.0 * d.y).clamp(0.0, 1.0))
            + self.sunlight * (0.004 / (0.006 + d.distance_squared(self.sun)))
    }

    /// The sun's disc, seen along `d`.
    #[inline]
    pub fn disc(&self, d: Vec3A) -> Vec3A {
        let inside = d.distance_squared(self.sun) < self.sun_radius * self.sun_radius;
        if inside { self.sunlight * self.sun_glare } else { Vec3A::ZERO }
    }

    /// Roughly the mean light that falls on a surface with normal `n`.
    #[inline]
    pub fn ambient(&self, n: Vec3A) -> Vec3A {
        self.ground.lerp(0.4 * (self.zenith + self.horizon), 0.5 + 0.5 * n.y)
    }
}
