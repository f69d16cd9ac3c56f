//! A scene frozen at one frame.

use glam::{Affine3A, Vec2, Vec3A};

use super::bvh::{Bounds, Bvh};
use super::lamp::Lamp;
use super::shape::Shape;
use super::surface::Surface;
use crate::Scene;
use crate::animation::poses;
use crate::rig::Lens;
use crate::sky::Sky;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3A,
    /// Of unit length.
    pub direction: Vec3A,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f32,
    pub part: usize,
}

/// A particle, in picture coordinates.
struct Sprite {
    centre: Vec2,
    inverse_radius: Vec2,
    depth: f32,
    colour: Vec3A,
    opacity: f32,
}

pub struct Stage<'a> {
    pub scene: &'a Scene,
    pub lens: Lens,
    pub sky: Sky,
    pub lamps: Vec<Lamp>,
    time: f32,
    last_lens: Lens,
    /// For each joint that moved, from the world now to the world a frame ago.
    rewinds: Vec<Option<Affine3A>>,
    /// Each part's shape, and the transform from the world into it.
    pub shapes: Vec<(Shape, Affine3A)>,
    /// Each part's box in the world; empty while it does not exist.
    pub bounds: Vec<Bounds>,
    glows: Vec<f32>,
    sprites: Vec<Sprite>,
    bvh: Bvh,
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, frame: u32) -> Self {
        let time = frame as f32;
        let (now, before) = (poses(&scene.joints, time), poses(&scene.joints, time - 1.0));
        let to_world: Vec<_> = scene.parts.iter().map(|part| now[part.joint] * part.placement).collect();
        let placed = || scene.parts.iter().zip(&to_world);
        let bounds: Vec<_> = placed()
            .map(|(part, to_world)| {
                if scene.joints[part.joint].life.contains(&time) { part.shape.bounds(to_world) } else { Bounds::EMPTY }
            })
            .collect();
        let glows: Vec<_> = scene.materials.iter().map(|m| m.glow * m.dimmer.at(time)).collect();
        let lamp = |&index: &usize| {
            let part = &scene.parts[index];
            Lamp::new(
                index,
                part.shape,
                to_world[index],
                scene.materials[part.material].colours[0] * glows[part.material],
            )
        };
        let lens = scene.rig.at(time);
        let sprites = scene.particles.iter().filter_map(|particle| {
            let (position, opacity) = particle.at(time);
            let (centre, depth) = lens.project(position - lens.eye());
            let inverse_radius = lens.window() * depth / particle.radius;
            let seen = depth > 0.1 && ((centre - 0.5).abs() - inverse_radius.recip()).max_element() < 0.55;
            seen.then_some(Sprite { centre, inverse_radius, depth, colour: particle.colour, opacity })
        });
        Self {
            scene,
            time,
            sky: Sky { sunlight: scene.sky.sunlight * scene.sky.dimmer.at(time), ..scene.sky.clone() },
            lamps: scene.lamps.iter().map(lamp).filter(|lamp| lamp.radiance.max_element() > 0.0).collect(),
            last_lens: scene.rig.at(time - 1.0),
            rewinds: now.iter().zip(before).map(|(now, then)| (*now != then).then(|| then * now.inverse())).collect(),
            shapes: placed().map(|(part, to_world)| (part.shape, to_world.inverse())).collect(),
            sprites: sprites.collect(),
            bvh: scene.bvh.refitted(&bounds),
            bounds,
            glows,
            lens,
        }
    }

    #[inline]
    pub fn camera_ray(&self, uv: Vec2) -> Ray {
        Ray { origin: self.lens.eye(), direction: self.lens.through(uv).normalize() }
    }

    #[inline(always)]
    pub fn meet(&self, ray: Ray, part: usize, limit: f32) -> Option<f32> {
        let (shape, to_local) = &self.shapes[part];
        shape.intersect(to_local.transform_point3a(ray.origin), to_local.matrix3 * ray.direction, limit, part as u32)
    }

    /// The first thing along a ray.
    pub fn hit(&self, ray: Ray) -> Option<Hit> {
        let mut nearest = None;
        self.bvh.traverse(ray.origin, ray.direction, 1e9, |part, limit| {
            self.meet(ray, part, limit).inspect(|&distance| nearest = Some(Hit { distance, part })).unwrap_or(limit)
        });
        nearest
    }

    /// Whether anything lies along a ray before `limit`.
    pub fn blocked(&self, ray: Ray, limit: f32) -> bool {
        let mut blocked = false;
        self.bvh.traverse(ray.origin, ray.direction, limit, |part, limit| {
            blocked = self.meet(ray, part, limit).is_some();
            if blocked { 0.0 } else { limit }
        });
        blocked
    }

    #[inline]
    pub fn surface(&self, ray: Ray, hit: Hit) -> Surface {
        let (part, to_local) = (&self.scene.parts[hit.part], &self.shapes[hit.part].1);
        let material = &self.scene.materials[part.material];
        let position = ray.origin + ray.direction * hit.distance;
        let (normal, uv) = part.shape.chart(to_local.transform_point3a(position), part.half);
        let to_world = to_local.matrix3.transpose();
        let face = (to_world * normal).normalize();
        let face = if face.dot(ray.direction) > 0.0 { -face } else { face };
        let (colour, slope) = material.paint(uv + part.uv_origin, self.time);
        let mut normal = face;
        if slope != Vec2::ZERO {
            let across = face.cross(to_world * (Vec3A::new(0.02, 1.0, 0.3) * part.half)).normalize_or_zero();
            let bumped = (face + across * slope.x + across.cross(face) * slope.y).normalize();
            normal = if bumped.dot(ray.direction) < 0.0 { bumped } else { face };
        }
        let (diffuse, specular, emission) = match material {
            _ if material.glow > 0.0 => (Vec3A::ZERO, Vec3A::ZERO, colour * self.glows[part.material]),
            _ if material.metal => (Vec3A::ZERO, colour, Vec3A::ZERO),
            _ => (colour, Vec3A::splat(0.04), Vec3A::ZERO),
        };
        let position = position + face * (2e-4 + 2e-5 * hit.distance);
        Surface { position, normal, view: -ray.direction, diffuse, specular, emission, roughness: material.roughness }
    }

    /// The depth of what a camera ray met, and its motion in picture coordinates.
    pub fn depth_and_motion(&self, ray: Ray, hit: Option<Hit>) -> (f32, Vec2) {
        let Some(hit) = hit else {
            return (f32::INFINITY, self.last_lens.project(ray.direction).0 - self.lens.project(ray.direction).0);
        };
        let point = ray.origin + ray.direction * hit.distance;
        let before = self.rewinds[self.scene.parts[hit.part].joint].map_or(point, |back| back.transform_point3a(point));
        let (uv, depth) = self.lens.project(point - self.lens.eye());
        (depth, self.last_lens.project(before - self.last_lens.eye()).0 - uv)
    }

    /// Lays the particles over `colour`, and gives their opacity too.
    #[inline]
    pub fn overlay(&self, uv: Vec2, hit: Option<Hit>, mut colour: Vec3A) -> (Vec3A, f32) {
        let mut clear = 1.0;
        for sprite in &self.sprites {
            let inside = 1.0 - ((uv - sprite.centre) * sprite.inverse_radius).length_squared();
            if inside > 0.0 && hit.is_none_or(|hit| hit.distance > sprite.depth * self.lens.through(uv).length()) {
                let opacity = sprite.opacity * inside * inside * (3.0 - 2.0 * inside);
                colour = colour.lerp(sprite.colour, opacity);
                clear *= 1.0 - opacity;
            }
        }
        (colour * self.scene.gain, 1.0 - clear)
    }
}
