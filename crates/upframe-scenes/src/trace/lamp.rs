//! Glowing spheres and quads, as sources of light.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3A};

use super::sampler::in_cone;
use super::shape::Shape;
use super::stage::Ray;

pub struct Lamp {
    pub part: usize,
    pub radiance: Vec3A,
    to_world: Affine3A,
    /// A quad's normal; it shines both ways.
    normal: Option<Vec3A>,
    /// Its area, seen from the front.
    area: f32,
}

impl Lamp {
    pub fn new(part: usize, shape: Shape, to_world: Affine3A, radiance: Vec3A) -> Self {
        let face = to_world.x_axis.cross(to_world.y_axis);
        let normal = matches!(shape, Shape::Quad(_)).then(|| face.normalize());
        Self { part, radiance, to_world, normal, area: face.length() * if normal.is_some() { 4.0 } else { PI } }
    }

    /// The direction of its centre, and roughly the solid angle that it fills.
    #[inline]
    pub fn as_point(&self, from: Vec3A) -> (Vec3A, f32) {
        let (direction, distance) = (self.to_world.translation - from).normalize_and_length();
        let area = self.area * self.normal.map_or(1.0, |normal| normal.dot(direction).abs());
        (direction, area / (distance * distance + area))
    }

    /// One less the cosine of a sphere's angular radius.
    #[inline]
    fn cone_depth(&self, from: Vec3A) -> f32 {
        let sine_squared = (self.area / (PI * from.distance_squared(self.to_world.translation))).min(1.0);
        sine_squared / (1.0 + (1.0 - sine_squared).sqrt())
    }

    /// The direction of a random point on it, and the distance there.
    #[inline]
    pub fn sample(&self, from: Vec3A, random: Vec2) -> (Vec3A, f32) {
        if self.normal.is_some() {
            return (self.to_world.transform_point3a((2.0 * random - 1.0).extend(0.0).into()) - from)
                .normalize_and_length();
        }
        let offset = self.to_world.translation - from;
        let direction = in_cone(offset.normalize(), self.cone_depth(from), random);
        let half_chord = (self.area / PI - offset.cross(direction).length_squared()).max(0.0).sqrt();
        (direction, offset.dot(direction) - half_chord)
    }

    /// The density, in solid angle, with which [`sample`](Self::sample) picks a ray that meets it at `distance`.
    #[inline]
    pub fn density(&self, ray: Ray, distance: f32) -> f32 {
        match self.normal {
            Some(normal) => distance * distance / (self.area * normal.dot(ray.direction).abs()).max(1e-12),
            None => 1.0 / (TAU * self.cone_depth(ray.origin)),
        }
    }
}
