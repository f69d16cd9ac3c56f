//! Path tracing, with one lamp sampled at each bounce and combined with the surface's own sample by Veach's balance
//! heuristic. Frames and truth run the same estimator, so the mean of the frames is the truth.

use std::f32::consts::PI;

use glam::{Vec2, Vec3A, vec2};
use upframe_core::{Image, JitterOffset, Size};

use super::beams::Beams;
use super::film::{lattice, place};
use super::sampler::{Sampler, in_cone};
use super::stage::{Hit, Ray, Stage};
use super::surface::Surface;
use crate::pixels::Pixels;
use crate::{Guides, Rendered, Scene};

/// The surfaces that a path may scatter from.
const BOUNCES: u32 = 4;
const SKY_DISTANCE: f32 = 1e4;

/// What a camera ray found. Several paths can start from one.
enum Start {
    Light(Vec3A),
    Surface(Surface),
}

impl Stage<'_> {
    fn start(&self, ray: Ray, hit: Option<Hit>) -> Start {
        match hit.map(|hit| self.surface(ray, hit)) {
            None => Start::Light(self.sky.radiance(ray.direction) + self.sky.disc(ray.direction)),
            Some(surface) if surface.scatters() => Start::Surface(surface),
            Some(surface) => Start::Light(surface.emission),
        }
    }

    /// The lamps, and the sun if it shines.
    fn light_count(&self) -> f32 {
        self.lamps.len() as f32 + f32::from(self.sky.sunlight != Vec3A::ZERO)
    }

    /// The light of one lamp, or of the sun, standing for all.
    fn direct_light(&self, surface: &Surface, sampler: &mut Sampler) -> Vec3A {
        let (count, choice, random) = (self.light_count(), sampler.one(), sampler.two());
        let (ray, reach, light) = if let Some(lamp) = self.lamps.get((choice * count) as usize) {
            let (direction, distance) = lamp.sample(surface.position, random);
            let (scattered, density) = surface.scatter_and_density(direction);
            let density = density + lamp.density(surface.ray(direction), distance) / count;
            (surface.ray(direction), distance * 0.998, scattered * lamp.radiance / density)
        } else {
            let direction = in_cone(self.sky.sun, 0.5 * self.sky.sun_radius * self.sky.sun_radius, random);
            (surface.ray(direction), 1e9, surface.scatter(direction).0 * self.sky.sunlight * (PI * count))
        };
        if light.element_sum() > 0.0 && !self.blocked(ray, reach) { light } else { Vec3A::ZERO }
    }

    fn path(&self, start: &Start, mut sampler: Sampler) -> Vec3A {
        let mut surface = match start {
            Start::Light(light) => return *light,
            Start::Surface(surface) => *surface,
        };
        let (mut total, mut weight) = (Vec3A::ZERO, Vec3A::ONE);
        for bounce in 0..BOUNCES {
            let limit = if bounce == 0 { f32::MAX } else { self.scene.indirect_limit };
            let limited = |light: Vec3A| light * (limit / light.max_element()).min(1.0);
            total += limited(weight * self.direct_light(&surface, &mut sampler));

            let ray = surface.ray(surface.sample(sampler.one(), sampler.two()));
            let (scattered, density) = surface.scatter_and_density(ray.direction);
            if density <= 0.0 {
                break;
            }
            weight *= scattered / density;
            if bounce > 0 {
                // Russian roulette: a faint path seldom goes on, and counts for more when it does.
                let survival = (1.5 * weight.max_element()).min(1.0);
                if sampler.one() >= survival {
                    break;
                }
                weight /= survival;
            }
            let Some(hit) = self.hit(ray) else {
                return total + limited(weight * self.sky.radiance(ray.direction));
            };
            surface = self.surface(ray, hit);
            if !surface.scatters() {
                let lamp = self.lamps.iter().find(|lamp| lamp.part == hit.part);
                let rival = lamp.map_or(0.0, |lamp| lamp.density(ray, hit.distance) / self.light_count());
                return total + limited(weight * surface.emission * (density / (density + rival)));
            }
        }
        total
    }

    fn guides(&self, size: Size, jitter: JitterOffset) -> Guides {
        let seen = Pixels::compute(size, |x, y| {
            let ray = self.camera_ray(place(size, x, y, 0.5 - vec2(jitter.x, jitter.y)));
            let surface = self.surface(ray, self.hit(ray)?);
            Some((surface, self.hit(surface.mirror_ray()).map_or(SKY_DISTANCE, |hit| hit.distance)))
        });
        let vectors = |get: fn(&Surface) -> Vec3A| seen.image(|seen| seen.map_or([0.0; 3], |(s, _)| get(&s).into()));
        Guides {
            albedo: vectors(|surface| surface.diffuse),
            specular_albedo: vectors(|surface| surface.specular_albedo() * f32::from(surface.scatters())),
            normals: vectors(|surface| surface.normal),
            roughness: seen.image(|seen| [seen.map_or(0.0, |(surface, _)| surface.roughness)]),
            specular_hit_distance: seen.image(|seen| [seen.map_or(0.0, |(_, distance)| distance)]),
        }
    }
}

impl Scene {
    /// A noisy frame with its guides. A pixel's `samples` paths all start at its one jittered point.
    ///
    /// The noise is white, and changes with the frame and with the jitter.
    pub fn path_trace(&self, frame: u32, size: Size, jitter: impl Into<JitterOffset>, samples: u32) -> Rendered {
        let (stage, jitter, samples) = (Stage::new(self, frame), jitter.into(), samples.max(1));
        let stream = [frame, jitter.x.to_bits(), jitter.y.to_bits(), self.noise_seed];
        let rendered = stage.film(size, jitter, |pixel, ray, hit| {
            let (start, sampler) = (stage.start(ray, hit), Sampler::new(pixel, stream));
            (0..samples).map(|i| stage.path(&start, sampler.nth(i))).sum::<Vec3A>() / samples as f32
        });
        Rendered { guides: Some(stage.guides(size, jitter)), ..rendered }
    }

    /// What [`path_trace`](Self::path_trace) converges to under a one-pixel box filter, as linear RGB.
    ///
    /// It is unbiased at any count of `samples`, and its noise is independent of every frame's.
    pub fn path_truth(&self, frame: u32, size: Size, samples: u32) -> Image {
        let (stage, samples) = (Stage::new(self, frame), samples.max(1));
        let beams = Beams::new(&stage, size);
        // Edges need fewer samples than light does, so up to four paths share a camera ray.
        let points = lattice(samples.min(16).max(samples / 4));
        let pixels = Pixels::compute(size, |x, y| {
            let sampler = Sampler::new([x, y], [frame, u32::MAX, u32::MAX, self.noise_seed]);
            let shift = sampler.shift();
            let through = |(first, point): (u32, &Vec2)| {
                let uv = place(size, x, y, (point + shift).map(crate::noise::fract));
                let ray = stage.camera_ray(uv);
                let hit = beams.hit(x, y, ray);
                let (start, paths) = (stage.start(ray, hit), (first..samples).step_by(points.len()));
                let share = 1.0 / paths.len() as f32;
                stage.overlay(uv, hit, paths.map(|i| stage.path(&start, sampler.nth(i))).sum::<Vec3A>() * share).0
            };
            (0..).zip(&points).map(through).sum::<Vec3A>() / points.len() as f32
        });
        pixels.image(|colour| colour.to_array())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::mean_brightness;
    use crate::trace::Shape;

    #[test]
    fn sampling_the_lamps_does_not_change_the_mean() {
        for shape in [None, Some(Shape::Sphere)] {
            let mut scene = Scene::room();
            scene.indirect_limit = f32::MAX;
            scene.materials.iter_mut().for_each(|material| material.glow *= 0.1);
            for &lamp in &scene.lamps {
                scene.parts[lamp].shape = shape.unwrap_or(scene.parts[lamp].shape);
            }
            let mean = |scene: &Scene| mean_brightness(&scene.path_truth(0, Size::fixed(8, 6), 4096)).unwrap();
            let sampled = mean(&scene);
            scene.lamps.clear();
            let found_by_chance = mean(&scene);
            assert!((sampled / found_by_chance - 1.0).abs() < 0.03, "{sampled} and {found_by_chance}");
        }
    }

    #[test]
    fn a_surface_draws_directions_with_the_density_that_it_states() {
        for (roughness, diffuse) in [(0.35, 0.0), (0.5, 0.3), (1.0, 0.0)] {
            let (zero, view) = (Vec3A::ZERO, Vec3A::new(0.8, 0.6, 0.0));
            let (diffuse, specular) = (Vec3A::splat(diffuse), Vec3A::splat(0.5));
            let surface =
                Surface { position: zero, normal: Vec3A::Y, view, diffuse, specular, emission: zero, roughness };
            let (mut drawn, mut uniform) = (0.0, 0.0);
            for i in 0..50_000 {
                let mut sampler = Sampler::new([0; 2], [0; 4]).nth(i);
                let (scattered, density) = surface.scatter_and_density(surface.sample(sampler.one(), sampler.two()));
                drawn += scattered.x / density.max(1e-9);
                uniform += surface.scatter(in_cone(Vec3A::Y, 1.0, sampler.two())).0.x * 2.0 * PI;
            }
            assert!((drawn / uniform - 1.0).abs() < 0.02, "{drawn} and {uniform} at roughness {roughness}");
        }
    }
}
