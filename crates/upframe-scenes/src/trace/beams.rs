//! Short lists of what each small block of pixels can see, which spare its many camera rays the walk through the tree.

use glam::{Vec2, Vec3A, vec2};
use upframe_core::Size;

use super::bvh::Bounds;
use super::shape::{Shape, slabs};
use super::stage::{Hit, Ray, Stage};
use crate::pixels::Pixels;

/// Pixels along a block's side.
const SIDE: u32 = 3;

pub struct Beams<'a> {
    stage: &'a Stage<'a>,
    /// Each block's parts with the least distance at which they can be met, nearest first.
    blocks: Pixels<Vec<Hit>>,
}

impl<'a> Beams<'a> {
    /// Sends one ray through the middle of each block, at parts that have been thickened by the block's radius.
    pub fn new(stage: &'a Stage<'a>, size: Size) -> Self {
        let (block, eye) = (SIDE as f32 / Vec2::from(size.to_f32()), stage.lens.eye());
        let angle = 0.51 * (block * stage.lens.window()).length();
        let thicken = |(bounds, (shape, to_local)): (&Bounds, &(Shape, glam::Affine3A))| {
            if bounds.low.x > bounds.high.x {
                return (Bounds::EMPTY, Vec3A::ZERO);
            }
            let margin = angle * (bounds.low - eye).abs().max((bounds.high - eye).abs()).length();
            let [x, y, z] = [to_local.x_axis, to_local.y_axis, to_local.z_axis];
            let half = Vec3A::ONE.with_z(if matches!(shape, Shape::Quad(_)) { 0.0 } else { 1.0 });
            let half = half + margin * (x * x + y * y + z * z).map(f32::sqrt);
            (Bounds { low: bounds.low - margin, high: bounds.high + margin }, half)
        };
        let (bounds, halves): (Vec<_>, Vec<_>) = stage.bounds.iter().zip(&stage.shapes).map(thicken).unzip();
        let bvh = stage.scene.bvh.refitted(&bounds);
        let blocks = Pixels::compute(Size::fixed(size.width().div_ceil(SIDE), size.height().div_ceil(SIDE)), |x, y| {
            let (ray, mut parts) = (stage.camera_ray((vec2(x as f32, y as f32) + 0.5) * block), Vec::new());
            bvh.traverse(ray.origin, ray.direction, 1e9, |part, limit| {
                let (to_local, half) = (&stage.shapes[part].1, halves[part]);
                let (near, far) =
                    slabs(to_local.transform_point3a(eye) / half, to_local.matrix3 * ray.direction / half);
                if near.max_element() <= far.min_element() {
                    parts.push(Hit { distance: near.max_element(), part });
                }
                limit
            });
            parts.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            parts
        });
        Self { stage, blocks }
    }

    /// Whether pixel (`x`, `y`) may hold part of a bulb, which a few samples would miss.
    pub fn near_bulb(&self, x: u32, y: u32) -> bool {
        let scene = self.stage.scene;
        let bright = |hit: &Hit| scene.materials[scene.parts[hit.part].material].glow > 5.0;
        self.blocks.at(x / SIDE, y / SIDE).iter().any(bright)
    }

    /// The first thing along a camera ray through pixel (`x`, `y`).
    #[inline]
    pub fn hit(&self, x: u32, y: u32, ray: Ray) -> Option<Hit> {
        let (mut nearest, mut limit) = (None, 1e9);
        for &Hit { distance, part } in self.blocks.at(x / SIDE, y / SIDE) {
            if distance > limit {
                break;
            }
            if let Some(distance) = self.stage.meet(ray, part, limit) {
                (nearest, limit) = (Some(Hit { distance, part }), distance);
            }
        }
        nearest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;
    use crate::trace::film::place;

    #[test]
    fn beams_find_what_the_tree_finds() {
        let (size, mut rng) = (Size::fixed(64, 50), fastrand::Rng::with_seed(0));
        for scene in (0..20).map(|seed| Scene::random(seed, size)).chain([Scene::showcase()]) {
            let stage = Stage::new(&scene, 20);
            let beams = Beams::new(&stage, size);
            for (x, y) in (0..50).flat_map(|y| (0..64).map(move |x| (x, y))) {
                let ray = stage.camera_ray(place(size, x, y, vec2(rng.f32(), rng.f32())));
                assert_eq!(beams.hit(x, y, ray).map(|hit| hit.distance), stage.hit(ray).map(|hit| hit.distance));
            }
        }
    }
}
