//! Analytic shapes. Each fills the cube from −1 to 1 and is stretched into place.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3A, vec2, vec3a};

use super::bvh::Bounds;
use crate::noise::{floor, fract, hash};

#[derive(Clone, Copy)]
pub enum Shape {
    Sphere,
    Cuboid,
    /// Along z, with flat ends.
    Cylinder,
    /// In the plane z = 0.
    Quad(Cutout),
}

/// The alpha test of a quad.
#[derive(Clone, Copy)]
pub enum Cutout {
    Whole,
    Disc,
    /// A round spray of leaves, this many across.
    Leaves(f32),
    /// This many blades that taper upwards.
    Blades(f32),
    /// Diagonal netting: meshes across, and the share of each that is wire.
    Net(f32, f32),
    /// A toothed wheel: teeth and spokes.
    Gear(f32, f32),
}

impl Cutout {
    #[inline(never)]
    fn covers(self, p: Vec2, seed: u32) -> bool {
        match self {
            Self::Whole => true,
            Self::Disc => p.length_squared() < 1.0,
            Self::Leaves(across) => {
                let q = p * (0.5 * across);
                let random = hash(floor(q.x), floor(q.y), seed);
                let turn = vec2(fract(random * 31.0), fract(random * 977.0)) - 0.499;
                let leaf = turn.rotate(vec2(fract(q.x), fract(q.y)) - 0.5);
                let length = turn.length();
                random > p.length_squared() * 0.9 && leaf.y.abs() * length < 0.27 * length * length - leaf.x * leaf.x
            }
            Self::Blades(across) => {
                let up = 0.5 + 0.5 * p.y;
                let x = 0.5 * across * p.x * (1.5 - 0.5 * up * up);
                let height = 0.4 + 0.6 * hash(floor(x), 0, seed);
                x.abs() < 0.5 * across && (fract(x) - 0.5).abs() < 0.35 * (height - up)
            }
            Self::Net(across, wire) => fract((p.x + p.y) * 0.5 * across).min(fract((p.x - p.y) * 0.5 * across)) < wire,
            Self::Gear(teeth, spokes) => {
                let (radius, turns) = (p.length(), p.to_angle() / TAU);
                let rim = (0.72 + 1.1 * (fract(turns * teeth) - 0.5).abs() * 0.7).clamp(0.86, 1.0);
                let spoke = (fract(turns * spokes) - 0.5).abs() * radius * TAU / spokes < 0.05;
                radius < rim && (spoke || !(0.18..=0.72).contains(&radius))
            }
        }
    }
}

/// A shape fixed to a joint.
#[derive(Clone, Copy)]
pub struct Part {
    pub shape: Shape,
    /// From the unit shape to the joint.
    pub placement: Affine3A,
    /// Half its size along its own axes, in the joint's units.
    pub half: Vec3A,
    /// Where its texture starts.
    pub uv_origin: Vec2,
    pub joint: usize,
    pub material: usize,
}

/// The span of a ray inside the unit ball, found from its closest approach so that thin, far shapes keep their digits.
#[inline]
fn ball_span(origin: Vec3A, direction: Vec3A) -> Option<(f32, f32)> {
    let scale = 1.0 / direction.length_squared().max(1e-20);
    let middle = -origin.dot(direction) * scale;
    let inside = 1.0 - (origin + direction * middle).length_squared();
    (inside > 0.0).then(|| {
        let half = (inside * scale).sqrt();
        (middle - half, middle + half)
    })
}

/// Where a ray enters and leaves the range −1 to 1 of each axis.
#[inline]
pub fn slabs(origin: Vec3A, direction: Vec3A) -> (Vec3A, Vec3A) {
    let inverse = direction.recip().clamp(Vec3A::splat(-1e18), Vec3A::splat(1e18));
    let (middle, half) = (-origin * inverse, inverse.abs());
    (middle - half, middle + half)
}

impl Shape {
    /// Where a ray in the shape's own space enters it, if that is between 0 and `limit`.
    #[inline(always)]
    pub fn intersect(self, origin: Vec3A, direction: Vec3A, limit: f32, seed: u32) -> Option<f32> {
        let (near, far) = match self {
            Self::Sphere => ball_span(origin, direction)?,
            Self::Cuboid => {
                let (near, far) = slabs(origin, direction);
                (near.max_element(), far.min_element())
            }
            Self::Cylinder => {
                let flat = vec3a(1.0, 1.0, 0.0);
                let (side, ends) = (ball_span(origin * flat, direction * flat)?, slabs(origin, direction));
                (side.0.max(ends.0.z), side.1.min(ends.1.z))
            }
            Self::Quad(cutout) => {
                let t = -origin.z / direction.z;
                let p = (origin + direction * t).truncate();
                return (t > 0.0 && t < limit && p.abs().max_element() < 1.0 && cutout.covers(p, seed)).then_some(t);
            }
        };
        (near > 0.0 && near <= far && near < limit).then_some(near)
    }

    /// The normal at `p` in the shape's own space, and texture coordinates for a shape stretched by `half`.
    #[inline]
    pub fn chart(self, p: Vec3A, half: Vec3A) -> (Vec3A, Vec2) {
        let (q, size) = (p * half, p.abs());
        // Angles are measured round a diamond, which is near enough and needs no arc tangent.
        let around = |x: f32, y: f32| 1.5 * (1.0 - y / (x.abs() + y.abs() + 1e-9)).copysign(x);
        match self {
            Self::Sphere => (p, vec2(around(p.x, p.z) * half.x, q.y * 1.2)),
            Self::Cylinder if size.z < 0.9995 => (p.with_z(0.0), vec2(around(p.x, p.y) * half.x, q.z)),
            Self::Cuboid if size.x > size.y.max(size.z) => (Vec3A::X, vec2(q.z, q.y)),
            Self::Cuboid if size.y > size.z => (Vec3A::Y, vec2(q.x, q.z)),
            _ => (Vec3A::Z, q.truncate()),
        }
    }

    pub fn bounds(self, to_world: &Affine3A) -> Bounds {
        let [x, y, z] = [to_world.x_axis, to_world.y_axis, to_world.z_axis];
        let root = |v: Vec3A| v.map(f32::sqrt);
        let reach = match self {
            Self::Sphere => root(x * x + y * y + z * z),
            Self::Cuboid => x.abs() + y.abs() + z.abs(),
            Self::Cylinder => root(x * x + y * y) + z.abs(),
            Self::Quad(_) => x.abs() + y.abs(),
        } + 1e-4;
        Bounds { low: to_world.translation - reach, high: to_world.translation + reach }
    }
}
