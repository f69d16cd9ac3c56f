//! Sampling the picture: one point a pixel for a frame, many for its truth.

use glam::{Vec2, Vec3A, vec2};
use upframe_core::{Image, JitterOffset, Size};

use super::beams::Beams;
use super::stage::{Hit, Ray, Stage};
use crate::pixels::Pixels;
use crate::{Rendered, Scene};

/// The samples that every pixel of a quick truth gets: a rotated grid.
const SCOUTS: [Vec2; 4] = [vec2(0.375, 0.125), vec2(0.875, 0.375), vec2(0.625, 0.875), vec2(0.125, 0.625)];
const MOST_SAMPLES: u32 = 1 << 16;

/// `count` points in the unit square, one in each of as many rows and columns: a golden-ratio lattice.
pub fn lattice(count: u32) -> Vec<Vec2> {
    let count = count.clamp(1, MOST_SAMPLES);
    let height = |i: &u32| i.wrapping_mul(0x9e37_79b9).wrapping_add(1 << 30);
    let mut columns: Vec<u32> = (0..count).collect();
    columns.sort_by_key(height);
    columns.iter().zip(0..count).map(|(&x, y)| (vec2(x as f32, y as f32) + 0.5) / count as f32).collect()
}

/// The picture coordinates of the place `within` a pixel.
#[inline]
pub fn place(size: Size, x: u32, y: u32, within: Vec2) -> Vec2 {
    (vec2(x as f32, y as f32) + within) / Vec2::from(size.to_f32())
}

/// Samples of one pixel.
#[derive(Clone, Copy)]
struct Tally {
    sum: Vec3A,
    low: Vec3A,
    high: Vec3A,
}

impl Tally {
    const EMPTY: Self = Self { sum: Vec3A::ZERO, low: Vec3A::INFINITY, high: Vec3A::ZERO };

    fn with(self, sample: Vec3A) -> Self {
        Self { sum: self.sum + sample, low: self.low.min(sample), high: self.high.max(sample) }
    }

    /// About how far apart the samples are on a display, where 1 is black to white.
    fn contrast(&self, gain: f32) -> f32 {
        let shown = |light: Vec3A| (light / (light + gain)).map(f32::sqrt);
        (shown(self.high) - shown(self.low)).max_element()
    }
}

impl Stage<'_> {
    /// A frame whose colour comes from `light`, given each pixel, its ray and what that met.
    pub fn film(
        &self,
        size: Size,
        jitter: JitterOffset,
        light: impl Fn([u32; 2], Ray, Option<Hit>) -> Vec3A + Sync,
    ) -> Rendered {
        let pixels = Pixels::compute(size, |x, y| {
            let uv = place(size, x, y, 0.5 - vec2(jitter.x, jitter.y));
            let ray = self.camera_ray(uv);
            let hit = self.hit(ray);
            (self.overlay(uv, hit, light([x, y], ray, hit)), self.depth_and_motion(ray, hit))
        });
        Rendered {
            colour: pixels.image(|((colour, _), _)| colour.extend(1.0).into()),
            reactive: self.scene.reactive.then(|| pixels.image(|((_, opacity), _)| [*opacity])),
            depth: pixels.image(|(_, (depth, _))| [*depth]),
            motion: pixels.image(|(_, (_, motion))| (*motion * Vec2::from(size.to_f32())).into()),
            guides: None,
            jitter,
            camera: self.lens.camera(),
        }
    }
}

impl Scene {
    /// A frame with noise-free shading: one point sample a pixel, and no mipmaps.
    pub fn render(&self, frame: u32, size: Size, jitter: impl Into<JitterOffset>) -> Rendered {
        let stage = Stage::new(self, frame);
        stage.film(size, jitter.into(), |_, ray, hit| stage.shade(ray, hit, 1))
    }

    /// What [`render`](Self::render) converges to under a one-pixel box filter, as linear RGB.
    ///
    /// A pixel gets `samples` stratified samples, or a quarter where it and its neighbours are flat, or four times as
    /// many where it holds part of a very bright thing. 16 serve for training and 64 for scoring.
    pub fn truth(&self, frame: u32, size: Size, samples: u32) -> Image {
        let stage = Stage::new(self, frame);
        let beams = Beams::new(&stage, size);
        let (mut rest, fine) = (lattice(samples), lattice(samples.saturating_mul(4)));
        let count = rest.len() as f32;
        let take_nearest = |scout: &Vec2| {
            let distance = |i: &usize| rest[*i].distance_squared(*scout);
            (0..rest.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|i| rest.remove(i))
        };
        let wanted = if samples < 32 { SCOUTS.to_vec() } else { lattice((samples / 4).min(64)) };
        let scouts: Vec<Vec2> = wanted.iter().filter_map(take_nearest).collect();
        let gather = |tally: Tally, x, y, points: &[Vec2]| {
            points.iter().fold(tally, |tally, &within| {
                let uv = place(size, x, y, within);
                let ray = stage.camera_ray(uv);
                let hit = beams.hit(x, y, ray);
                tally.with(stage.overlay(uv, hit, stage.shade(ray, hit, 1)).0)
            })
        };
        let scouted = Pixels::compute(size, |x, y| {
            let tally = gather(Tally::EMPTY, x, y, &scouts);
            (tally, tally.contrast(self.gain))
        });
        let pixels = Pixels::compute(size, |x, y| {
            let finely = || gather(Tally::EMPTY, x, y, &fine).sum / fine.len() as f32;
            if beams.near_bulb(x, y) {
                return finely();
            }
            let (tally, contrast) = *scouted.at(x, y);
            // Something thin can slip between one pixel's scouts, but seldom between its neighbours' too.
            let around = [(x.saturating_sub(1), y), (x + 1, y), (x, y.saturating_sub(1)), (x, y + 1)];
            if around.iter().fold(contrast, |most, &(x, y)| most.max(0.4 * scouted.at(x, y).1)) * count < 0.8 {
                return tally.sum / scouts.len() as f32;
            }
            let tally = gather(tally, x, y, &rest);
            if (tally.high - 8.0 * tally.low).max_element() < 6.0 * self.gain {
                return tally.sum / count;
            }
            finely()
        });
        pixels.image(|colour| colour.to_array())
    }
}
