//! Cheap moving frames of any size, for benchmarks: squares that slide over a wall of waves.

use glam::{Vec2, Vec3A, vec2};
use upframe_core::{Image, JitterOffset, Size};

use crate::material::sine;
use crate::noise::{fract, hash};
use crate::rig::Rig;
use crate::{Guides, Rendered};

/// How a synthetic frame moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Nothing moves.
    Still,
    /// The wall and the squares slide by a pixel or two a frame.
    #[default]
    Smooth,
    /// Each pixel's motion vector points somewhere else, up to 64 pixels away: the worst case for caches.
    Chaotic,
}

/// An endless sequence that needs no ray tracing and has no truth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Synthetic {
    /// How it moves.
    pub pace: Pace,
    /// Adds a path tracer's noise, and the guides that a denoiser needs.
    pub noisy: bool,
}

/// What a pixel sees.
struct Layer {
    square: bool,
    motion: Vec2,
    /// The point on the layer, in pixels.
    point: Vec2,
}

impl Layer {
    fn albedo(&self) -> Vec3A {
        let wave = |f: f32| sine(f * self.point.x + (0.19 - f) * self.point.y + if self.square { 0.3 } else { 0.0 });
        0.5 + 0.45 * Vec3A::new(wave(0.05), wave(0.11), wave(0.17))
    }
}

impl Synthetic {
    /// One frame. Its camera is still.
    pub fn render(self, frame: u32, size: Size, jitter: impl Into<JitterOffset>) -> Rendered {
        let (jitter, speed) = (jitter.into(), if self.pace == Pace::Still { 0.0 } else { 1.0 });
        let time = speed * frame as f32;
        let layer = |x: u32, y: u32| {
            let p = vec2(x as f32 - jitter.x, y as f32 - jitter.y) + 0.5;
            let square = fract((p.x + 1.7 * time) / 128.0).max(fract(p.y / 128.0)) < 0.375;
            let motion = if square { vec2(1.7, 0.0) } else { vec2(-0.8, -0.35) };
            Layer { square, motion: motion * speed, point: p + motion * time }
        };
        let random =
            |x: u32, y: u32, stream: u32| hash(x as i32, y as i32, frame.wrapping_mul(0x2c1b_3c6d) ^ stream << 28);
        let either =
            |square: f32, wall: f32| Image::from_fn(size, |x, y| [if layer(x, y).square { square } else { wall }]);
        Rendered {
            colour: Image::from_fn(size, |x, y| {
                let light = if self.noisy { 4.0 * random(x, y, 0).powi(3) } else { 1.0 };
                (layer(x, y).albedo() * light).extend(1.0).into()
            }),
            depth: either(2.0, 10.0),
            motion: Image::from_fn(size, |x, y| match self.pace {
                Pace::Chaotic => [1, 2].map(|stream| 128.0 * random(x, y, stream) - 64.0),
                Pace::Still | Pace::Smooth => layer(x, y).motion.into(),
            }),
            reactive: None,
            guides: self.noisy.then(|| Guides {
                albedo: Image::from_fn(size, |x, y| layer(x, y).albedo().into()),
                specular_albedo: Image::from_fn(size, |x, y| [if layer(x, y).square { 0.5 } else { 0.04 }; 3]),
                normals: Image::from_fn(size, |x, y| {
                    (0.3 * (layer(x, y).point / 90.0).map(sine)).extend(1.0).normalize().into()
                }),
                roughness: either(0.15, 0.7),
                specular_hit_distance: either(3.0, 8.0),
            }),
            jitter,
            camera: Rig::still(Vec3A::ZERO, Vec3A::NEG_Z, Vec2::from(size.to_f32()) / size.height() as f32)
                .at(0.0)
                .camera(),
        }
    }
}
