//! Noise-free shading, as a rasteriser with ray-traced sun shadows and mirrors would do it.

use std::f32::consts::PI;

use glam::Vec3A;

use super::stage::{Hit, Ray, Stage};

/// Smoother surfaces trace their reflection; rougher ones take it from the sky.
const MIRROR_ROUGHNESS: f32 = 0.16;

impl Stage<'_> {
    /// The light that comes back along `ray`, which met `hit`.
    pub fn shade(&self, ray: Ray, hit: Option<Hit>, reflections: u32) -> Vec3A {
        let Some(hit) = hit else {
            return self.sky.radiance(ray.direction) + self.sky.disc(ray.direction);
        };
        let surface = self.surface(ray, hit);
        if !surface.scatters() {
            return surface.emission;
        }
        let mut light = surface.diffuse * self.sky.ambient(surface.normal);
        if surface.normal.dot(self.sky.sun) > 0.0 && !self.blocked(surface.ray(self.sky.sun), 1e9) {
            light += surface.scatter(self.sky.sun).0 * self.sky.sunlight * PI;
        }
        for lamp in &self.lamps {
            let (direction, solid_angle) = lamp.as_point(surface.position);
            light += surface.scatter(direction).0 * lamp.radiance * solid_angle;
        }
        let mirror = surface.mirror_ray();
        let reflected = if surface.roughness < MIRROR_ROUGHNESS && reflections > 0 {
            self.shade(mirror, self.hit(mirror), reflections - 1)
        } else if surface.roughness < 0.4 {
            self.sky.radiance(mirror.direction)
        } else {
            self.sky.ambient(mirror.direction)
        };
        light + surface.specular_albedo() * reflected
    }
}
