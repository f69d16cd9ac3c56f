//! Random scenes for training a denoiser: furnished rooms and yards, under lamps of every size.

use glam::{Quat, Vec2, Vec3A, vec3a};
use upframe_core::Size;

use super::random::Spot;
use super::set::{Set, at, standing};
use super::shot::Shot;
use crate::Scene;
use crate::animation::Movement;
use crate::dice::Dice;
use crate::material::Material;
use crate::trace::{Cutout, Shape};

impl Scene {
    /// One of a wide family of scenes, for [`path_trace`](Self::path_trace) and [`path_truth`](Self::path_truth),
    /// framed for `output` as in [`random`](Self::random).
    pub fn random_lit(seed: u64, output: Size) -> Self {
        let mut dice = Dice::new(!seed);
        let (half_width, height, back) = (dice.range(2.5, 4.5), dice.range(2.6, 4.0), dice.range(1.0, 3.0));
        let eye = vec3a(dice.spread(1.0), dice.range(0.6, 1.8), dice.range(3.0, 5.0));
        let target = vec3a(dice.spread(1.6), dice.range(-0.6, 1.6).max(0.0), dice.spread(0.9));
        let focal = dice.scale(350.0, 1000.0);
        let mut shot = Shot::crop(&mut dice, output, focal, eye, target);
        shot.animate(&mut dice, focal / 100.0);
        let mut set = Set::new(shot.rig.clone(), dice.sky(), dice);
        let pixel = eye.distance(target) / shot.focal;

        let floor = if set.dice.chance(0.75) { set.dice.photograph(pixel) } else { set.dice.material(pixel) };
        let floor = floor.rough(if set.dice.chance(0.6) { set.dice.range(0.05, 0.4) } else { 0.8 });
        let floor = set.paint(floor);
        set.block([0.0, -1.0, 0.0], [100.0, 1.0, 100.0], floor);
        let mut walls = vec![(Vec3A::Y, 0.0)];
        let indoors = set.dice.chance(0.75);
        if indoors || set.dice.chance(0.5) {
            let wall = set.any_paint(pixel);
            set.block([0.0, 0.5 * height, -back - 0.1], [half_width, 0.5 * height, 0.1], wall);
            walls.push((Vec3A::Z, -back));
        }
        if indoors {
            set.enclose(half_width, height, back, pixel);
            walls.extend([(Vec3A::X, -half_width), (Vec3A::X, half_width)]);
        }
        for lamp in 0..if indoors { set.dice.count(1, 3) } else { set.dice.count(0, 1) } {
            let position = vec3a(set.dice.spread(half_width - 0.9), height - 0.8, set.dice.range(0.8 - back, 4.0));
            set.any_lamp(position, indoors && lamp == 0);
        }

        let size = Vec2::from(output.to_f32()) + 30.0;
        let swept = (size.x + shot.speed * Scene::FRAMES as f32) * size.y;
        let restless = set.dice.pick(&[0.0, 0.3, 0.6]);
        for _ in 0..(swept / set.dice.scale(3000.0, 8000.0)).clamp(2.0, 60.0) as u32 {
            let spot = Spot::find(&mut set.dice, &shot, &walls);
            if set.dice.chance(0.4) { set.any_prop(spot, restless) } else { set.any_furniture(spot, restless) }
        }
        set.scene.indirect_limit =
            if set.dice.chance(0.8) { set.dice.scale(3.0, 20.0) } else { set.dice.scale(20.0, 200.0) };
        let brightness = set.dice.scale(0.06, 0.35);
        set.finish().exposed(brightness)
    }

    /// Sets the gain so that the brighter end of the sequence has about this mean, its lamps and highlights aside.
    fn exposed(mut self, brightness: f32) -> Self {
        let level = |frame| {
            let mut values = self.path_truth(frame, Size::fixed(8, 8), 16).into_samples();
            values.sort_by(f32::total_cmp);
            let dimmer = &values[..values.len() * 9 / 10];
            dimmer.iter().sum::<f32>() / dimmer.len() as f32
        };
        self.gain = brightness / level(0).max(level(Self::FRAMES - 1)).max(1e-3);
        self.indirect_limit /= self.gain;
        self
    }
}

impl Set {
    /// Side walls, a wall behind the camera and a ceiling, which may be slats that let the sun in.
    fn enclose(&mut self, half_width: f32, height: f32, back: f32, pixel: f32) {
        let plaster = Material::plain(self.dice.tint(0.12) * self.dice.range(0.5, 0.85));
        let (plaster, middle) = (self.paint(plaster), 0.5 * height);
        for side in [-1.0, 1.0] {
            let wall = if self.dice.chance(0.6) { plaster } else { self.any_paint(pixel) };
            self.block([side * (half_width + 0.1), middle, 4.0 - 0.5 * back], [0.1, middle, 4.0 + 0.5 * back], wall);
        }
        self.block([0.0, middle, 8.1], [half_width, middle, 0.1], plaster);
        if self.dice.chance(0.25) {
            let width = self.dice.range(0.15, 0.4);
            for slat in 0..12 {
                self.block([0.0, height, slat as f32 - back], [half_width, 0.03, width], plaster);
            }
        } else {
            self.block([0.0, height + 0.1, 2.5], [half_width + 0.2, 0.1, 6.0], plaster);
            self.scene.sky.sunlight = Vec3A::ZERO;
        }
    }

    /// A panel, a globe or a tiny bulb. It may move, pulse or go out; a room's `main` lamp only dims.
    fn any_lamp(&mut self, position: Vec3A, main: bool) {
        let (panel, dice) = (self.dice.chance(0.55), &mut self.dice);
        let size = if panel { dice.scale(0.15, 0.75) } else { dice.scale(0.015, 0.3) };
        let colour = Vec3A::ONE.lerp(vec3a(1.0, 0.65, 0.35), dice.unit()) * dice.tint(0.12);
        let mut glow = Material::plain(colour).glowing(dice.scale(1.5, 8.0) / (size * size));
        if dice.chance(0.2) {
            glow.dimmer = dice.dimmer();
            glow.dimmer.levels = glow.dimmer.levels.map(|level| if main { level.max(0.2) } else { level });
        }
        let slide = dice.direction() * dice.pick(&[0.0, 0.0, 0.0, 0.0, 0.6]);
        let movement = Movement { slide, rate: dice.range(0.05, 0.25), ..Movement::default() };
        let (drop, glow) = (dice.unit() * dice.unit() * 1.5, self.paint(glow));
        self.moving(at(position), movement, |set| {
            if panel {
                let turn =
                    Quat::from_rotation_y(set.dice.spread(3.0)) * Quat::from_rotation_x(set.dice.range(0.0, 1.6));
                set.part(Shape::Quad(Cutout::Whole), Vec3A::ZERO, [size; 3], turn, glow);
            } else {
                set.ball([0.0, -drop, 0.0], size, glow);
            }
            set.switch_on();
        });
    }

    /// Something large and simple, which shows soft shadows and reflections.
    fn any_furniture(&mut self, spot: Spot, restless: f32) {
        let radius = self.dice.scale(14.0, 55.0);
        let (size, pixel) = (radius * spot.pixel, 1.0 / radius);
        let paints = [(); 3].map(|()| self.any_paint(pixel));
        let roughness = if self.dice.chance(0.5) { self.dice.range(0.0, 0.08) } else { self.dice.range(0.08, 0.6) };
        let metal = Material::plain(self.dice.tint(0.4) * 0.9).metallic(roughness);
        let (metal, mut movement) = (self.paint(metal), Movement::default());
        if self.dice.chance(restless) {
            let slide = self.dice.direction().with_y(0.0) * (pixel * self.dice.scale(6.0, 50.0));
            movement = Movement { slide, spin: Vec3A::Y * self.dice.spread(0.04), rate: 0.12, ..movement };
        }
        // What is near the floor stands on it.
        let position = spot.position.with_y(if spot.position.y < 2.0 * size { 0.6 * size } else { spot.position.y });
        let placement = standing(position, size, self.dice.spread(0.7));
        self.moving(placement, movement, |set| match set.dice.count(0, 8) {
            0 | 1 => set.ball(Vec3A::ZERO, 0.6, metal),
            2 => set.board([0.8, 1.0], metal, paints[0]),
            3 => set.rod([0.0, -0.6, 0.0], [0.0, 0.8, 0.0], 0.35, metal),
            4 => set.ball(Vec3A::ZERO, 0.6, paints[0]),
            5 => set.placed(at([0.0, -0.6, 0.0]), |set| set.table([1.0, 1.0, 0.6], paints[0], paints[1])),
            6 => set.shelves(2, paints[0], &paints),
            _ => set.block(Vec3A::ZERO, [0.8, 0.6, 0.5], paints[0]),
        });
    }
}
