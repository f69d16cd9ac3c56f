//! Random materials and skies. `pixel` is the length that one output pixel covers.

use glam::{Vec2, Vec3A, vec3a};

use crate::Scene;
use crate::animation::Dimmer;
use crate::dice::Dice;
use crate::material::{Grating, Material, Pattern};
use crate::sky::Sky;
use crate::tile::Look;

impl Dice {
    /// Any opaque material.
    pub fn material(&mut self, pixel: f32) -> Material {
        let material = match self.count(0, 19) {
            0..=10 => self.photograph(pixel),
            11..=15 => Material::plain(self.colour()),
            _ => self.graphic(pixel),
        };
        self.finish(material)
    }

    /// Matt, glossy or metal.
    pub fn finish(&mut self, material: Material) -> Material {
        match self.count(0, 19) {
            0..=11 => material.rough(self.range(0.5, 1.0)),
            12..=16 => material.rough(self.range(0.13, 0.5)),
            _ => {
                let colours = material.colours.map(|colour| 0.25 + 0.7 * colour);
                Material { colours, ..material }.metallic(self.range(0.06, 0.55))
            }
        }
    }

    /// A natural texture, from magnified to strongly minified.
    pub fn photograph(&mut self, pixel: f32) -> Material {
        let tile = self.pick(&Look::ALL).tile(self.seed());
        let light = (self.colour() * 1.5 + 0.05).min(Vec3A::splat(0.95));
        let dark = if self.chance(0.2) { self.colour() * 0.5 } else { light * self.scale(0.03, 0.7) };
        let (saturation, relief) = (self.range(0.1, 0.8), if self.chance(0.5) { self.scale(0.2, 1.6) } else { 0.0 });
        let pattern = Pattern::Tile { tile, hue: self.tint(saturation), relief };
        let texels = if self.chance(0.75) { self.scale(0.45, 2.2) } else { self.scale(0.12, 6.0) };
        Material::patterned(pattern, dark, light, texels / pixel)
    }

    /// Checks, stripes, lines, gratings or print.
    pub fn graphic(&mut self, pixel: f32) -> Material {
        let (pattern, period) = match self.count(0, 7) {
            0 => (Pattern::Checks, self.scale(1.5, 24.0)),
            1 | 2 => (Pattern::Stripes(self.range(0.1, 0.6)), self.scale(2.2, 30.0)),
            3 => (Pattern::Grid(self.scale(0.04, 0.25)), self.scale(4.0, 30.0)),
            4 => (self.gratings(), 1.0),
            5 => (self.gratings(), self.scale(5.0, 100.0)),
            _ => return self.print(pixel),
        };
        let [first, second] = self.contrasting();
        let turn = if self.chance(0.5) { Vec2::X } else { self.heading() };
        Material { frequency: turn / (period * pixel), ..Material::patterned(pattern, first, second, 1.0) }
    }

    pub fn print(&mut self, pixel: f32) -> Material {
        let [paper, ink] = self.contrasting();
        Material::patterned(Pattern::Print(self.seed()), paper, ink, 1.0 / (pixel * self.scale(4.5, 20.0)))
    }

    fn contrasting(&mut self) -> [Vec3A; 2] {
        let (dark, light) = (self.colour() * self.scale(0.1, 1.0), self.colour().lerp(Vec3A::splat(0.9), self.unit()));
        if self.chance(0.5) { [dark, light] } else { [light, dark] }
    }

    /// A sum of gratings of up to 0.45 cycles a unit, shared by the channels or apart for each.
    pub fn gratings(&mut self) -> Pattern {
        let (each, apart, top) = (self.count(1, 3), self.chance(0.65), self.range(0.14, 0.6).min(0.45));
        let channels: &[Vec3A] = if apart { &Vec3A::AXES } else { &[Vec3A::ONE] };
        let grating = |i: u32| Grating {
            frequency: self.heading() * top * self.range(0.55, 1.0),
            phase: self.unit(),
            amplitude: channels[(i / each) as usize] * (0.5 / each as f32),
        };
        Pattern::Gratings((0..each * channels.len() as u32).map(grating).collect())
    }

    /// A light that pulses, goes out or comes on.
    pub fn dimmer(&mut self) -> Dimmer {
        let step_at = self.range(4.0, Scene::FRAMES as f32 - 4.0);
        match self.count(0, 3) {
            0 => Dimmer { pulse: self.range(0.2, 0.9), rate: self.scale(0.1, 0.9), ..Dimmer::STEADY },
            1 => Dimmer { step_at, levels: [self.range(0.0, 0.4), 1.0], ..Dimmer::STEADY },
            _ => Dimmer { step_at, levels: [1.0, self.pick(&[0.0, 0.0, 0.3])], ..Dimmer::STEADY },
        }
    }

    /// Noon, dusk or overcast, with the sun mostly on the +z side.
    pub fn sky(&mut self) -> Sky {
        let sun = vec3a(self.spread(1.0), self.range(0.15, 1.1), self.range(-0.15, 1.2));
        let warm = Vec3A::ONE.lerp(vec3a(1.0, 0.65, 0.35), self.unit() * self.unit());
        let mut sky = Sky::clear(sun, warm * self.scale(0.9, 4.5));
        let (level, grey) = (self.scale(0.4, 1.6), self.unit() * self.unit());
        sky.zenith = sky.zenith.lerp(self.tint(0.3) * 0.6, grey) * level;
        sky.horizon *= self.tint(0.3) * warm * level * self.scale(0.8, 2.0);
        sky.ground *= level;
        sky.clouds = self.chance(0.55).then(|| (Look::Clouds.tile(self.seed()), warm * level * self.scale(0.4, 2.0)));
        (sky.sun_radius, sky.sun_glare) = (self.scale(0.003, 0.015), self.scale(3e3, 1e5));
        if self.chance(0.07) {
            sky.dimmer = self.dimmer();
        }
        sky
    }
}
