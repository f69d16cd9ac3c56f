//! Random scenes for training an upscaler. Props are dropped where the camera will look, and sized in its pixels.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec2, Vec3A, vec2, vec3a};
use upframe_core::Size;

use super::set::{Paint, Set, at, standing};
use super::{flat, shot::Shot};
use crate::Scene;
use crate::animation::{Movement, Particle};
use crate::dice::Dice;
use crate::material::Material;
use crate::trace::{Cutout, Shape};

const DISTANCE: f32 = 10.0;
const FRAMES: f32 = Scene::FRAMES as f32;

impl Scene {
    /// One of a wide family of scenes, for [`render`](Self::render) and [`truth`](Self::truth).
    ///
    /// Detail and speed are chosen in the pixels of `output`, so that a small size looks like a crop of a full picture.
    pub fn random(seed: u64, output: Size) -> Self {
        let mut dice = Dice::new(seed);
        if dice.chance(0.1) {
            return flat::layers(dice, output);
        }
        // The slope of the view: down at the ground, about level, or up at the sky.
        let (low, high) = dice.pick(&[(-0.7, -0.1), (-0.2, -0.04), (-0.05, 0.05), (-0.05, 0.1), (0.05, 0.35)]);
        let towards = vec3a(0.0, dice.range(low, high), -1.0).normalize();
        let eye = vec3a(0.0, (-towards.y * DISTANCE * dice.range(1.0, 1.3)).max(dice.range(0.5, 1.8)), DISTANCE);
        let focal = dice.scale(450.0, 1500.0);
        let mut shot = Shot::crop(&mut dice, output, focal, eye, eye + towards * DISTANCE);
        shot.animate(&mut dice, f32::INFINITY);
        let mut set = Set::new(shot.rig.clone(), dice.sky(), dice);

        let pixel = DISTANCE / shot.focal;
        let ground = if set.dice.chance(0.75) { set.dice.photograph(pixel * 1.5) } else { set.dice.material(pixel) };
        let ground = set.paint(ground);
        set.block([0.0, -1.0, 0.0], [300.0, 1.0, 300.0], ground);
        let mut walls = vec![(Vec3A::Y, 0.0)];
        if set.dice.chance(0.5) {
            let (back, yaw) = (set.dice.scale(0.3, 6.0), set.dice.spread(1.0) * set.dice.unit());
            let wall = set.any_paint(pixel * (1.0 + back / DISTANCE));
            set.placed(standing([0.0, 0.0, -back], 1.0, yaw), |set| {
                set.card(Cutout::Whole, Vec3A::ZERO, [40.0; 2], wall)
            });
            walls.push((Quat::from_rotation_y(yaw) * Vec3A::Z, -back * yaw.cos()));
        } else if towards.y > -0.03 && set.dice.chance(0.25) {
            let lens = shot.rig.at(set.dice.range(0.0, FRAMES));
            set.scene.sky.sun = lens.through(vec2(set.dice.unit(), 0.5 * set.dice.unit())).normalize();
        }

        let size = Vec2::from(output.to_f32()) + 30.0;
        let swept = (size.x + shot.speed * FRAMES) * size.y;
        let props = (swept / set.dice.scale(1700.0, 5000.0)).clamp(2.0, 150.0) as u32;
        let restless = set.dice.pick(&[0.0, 0.15, 0.4, 0.7]);
        for _ in 0..props {
            let spot = Spot::find(&mut set.dice, &shot, &walls);
            set.any_prop(spot, restless);
        }
        set.effects(&shot, &walls);
        set.scene.gain = if set.dice.chance(0.75) { set.dice.scale(0.6, 1.6) } else { set.dice.scale(0.1, 6.0) };
        set.finish()
    }
}

/// A place that the camera sees at some time.
#[derive(Clone, Copy)]
pub struct Spot {
    pub position: Vec3A,
    /// The length that one pixel covers there.
    pub pixel: f32,
    pub time: f32,
}

impl Spot {
    /// Finds one in front of `walls`, each a normal and the plane's distance along it.
    pub fn find(dice: &mut Dice, shot: &Shot, walls: &[(Vec3A, f32)]) -> Self {
        let time = dice.range(0.0, FRAMES);
        let lens = shot.rig.at(time);
        let step = lens.through(0.5 + vec2(dice.spread(0.6), dice.spread(0.6)));
        let depths = walls.iter().map(|(normal, offset)| (offset - normal.dot(lens.eye())) / normal.dot(step));
        let furthest = shot.rig.eye.distance(shot.rig.target) * dice.scale(1.0, 3.5);
        let back = depths.filter(|depth| *depth > 0.5).fold(furthest, f32::min);
        let gap = if dice.chance(0.6) { dice.range(5.0, 50.0) / shot.focal } else { dice.range(0.05, 0.55) };
        let depth = back * (1.0 - gap);
        Self { position: lens.eye() + step * depth, pixel: depth / shot.focal, time }
    }
}

impl Set {
    pub fn any_paint(&mut self, pixel: f32) -> Paint {
        let material = self.dice.material(pixel);
        self.paint(material)
    }

    /// The paint of thin things: often nearly black.
    fn line_paint(&mut self) -> Paint {
        let material = Material::plain(self.dice.colour() * self.dice.pick(&[0.1, 0.3, 1.0, 1.0]));
        let material = self.dice.finish(material);
        self.paint(material)
    }

    fn bulb_paint(&mut self) -> Paint {
        let colour = if self.dice.chance(0.6) { vec3a(1.0, 0.8, 0.5) } else { self.dice.tint(0.9) };
        let mut material = Material::plain(colour).glowing(self.dice.scale(10.0, 500.0));
        if self.dice.chance(0.15) {
            material.dimmer = self.dice.dimmer();
        }
        self.paint(material)
    }

    /// Drops a prop at `spot`. `restless` is the chance that it travels.
    pub fn any_prop(&mut self, spot: Spot, restless: f32) {
        let dice = &mut self.dice;
        let radius = dice.scale(16.0, 75.0);
        let mut movement = Movement::default();
        if dice.chance(restless) {
            let velocity = dice.direction() * vec3a(1.0, 0.4, 0.6) * (dice.scale(0.5, 12.0) / radius);
            (movement.rate, movement.phase) = (dice.range(0.1, 0.4), dice.spread(PI));
            if dice.chance(0.6) {
                movement.velocity = velocity;
            } else {
                movement.slide = velocity / movement.rate;
            }
            if dice.chance(0.4) {
                movement.spin = dice.direction() * (dice.scale(0.3, 5.0) / radius);
            }
        }
        let tilt = Affine3A::from_rotation_z(dice.spread(1.0) * dice.pick(&[0.0, 0.03, 0.1, 0.8]));
        let placement = standing(spot.position, radius * spot.pixel, dice.spread(0.8)) * tilt;
        self.moving(placement * at(-movement.velocity * spot.time), movement, |set| {
            if set.dice.chance(0.45) { set.thin_prop(1.0 / radius) } else { set.solid_prop(1.0 / radius) }
        });
    }

    fn thin_prop(&mut self, pixel: f32) {
        let (radius, paint) = (0.5 * pixel * self.dice.scale(0.2, 3.0), self.line_paint());
        match self.dice.count(0, 11) {
            0..=2 => {
                let bars = (4.0 / (radius * 3.0 + pixel * self.dice.scale(2.0, 12.0))) as u32;
                self.placed(at([0.0, -0.5, 0.0]), |set| set.fence(2.0, bars.clamp(3, 48), radius, paint));
            }
            3..=5 => {
                let bulbs = self.dice.chance(0.4).then(|| (pixel * self.dice.scale(0.3, 2.2), self.bulb_paint()));
                for _ in 0..self.dice.count(1, 3) {
                    let ends = [-2.5, 2.5].map(|x| vec3a(x, self.dice.spread(0.8), self.dice.spread(0.8)));
                    let sag = self.dice.range(0.0, 0.5);
                    self.wire(ends, sag, radius.min(0.7 * pixel), paint, bulbs);
                }
            }
            6 | 7 => {
                let mast = pixel * self.dice.range(0.6, 2.0);
                self.rod([0.0, -2.0, 0.0], [0.0, 1.6, 0.0], mast, paint);
                for _ in 0..self.dice.count(4, 12) {
                    let top = vec3a(0.0, self.dice.range(0.0, 1.6), 0.0);
                    let foot = vec3a(self.dice.spread(1.6), -1.5, self.dice.spread(0.5));
                    self.rod(top, foot, radius.min(0.6 * pixel), paint);
                }
            }
            8 => {
                let bays = self.dice.count(4, 10);
                let turn = Affine3A::from_rotation_z(self.dice.pick(&[0.0, 0.5 * PI]));
                self.placed(standing(Vec3A::ZERO, 2.0, 0.0) * turn, |set| set.truss(bays, radius * 0.6, paint));
            }
            9 => {
                let mesh = pixel * self.dice.scale(4.0, 16.0);
                self.card(Cutout::Net(2.4 / mesh, (2.8 * radius / mesh).min(0.35)), Vec3A::ZERO, [1.2; 2], paint);
            }
            10 => {
                let (spin, spokes) = (self.spin(pixel), self.dice.count(8, 24));
                self.moving(Affine3A::IDENTITY, spin, |set| set.wheel(spokes, radius, paint));
            }
            _ => {
                let green = Material::plain(self.green());
                let (green, blades) = (self.paint(green), 1.6 / (pixel * self.dice.scale(1.5, 6.0)));
                for _ in 0..4 {
                    let centre = self.dice.direction() * vec3a(0.9, 0.15, 0.5);
                    self.card(Cutout::Blades(blades), centre, [0.8, 0.5], green);
                }
            }
        }
    }

    fn solid_prop(&mut self, pixel: f32) {
        let paints = [(); 3].map(|()| self.any_paint(pixel));
        let trim = self.line_paint();
        match self.dice.count(0, 17) {
            0..=3 => {
                let (green, sprays) = (self.green(), self.dice.count(8, 22));
                let leaves = 0.75 / (pixel * self.dice.scale(2.0, 9.0));
                let sway = Movement::swinging(Vec3A::Z * pixel * self.dice.pick(&[0.0, 0.0, 1.0, 4.0]), 0.3, 0.0);
                self.moving(Affine3A::IDENTITY, sway, |set| set.tree(green, sprays, leaves));
            }
            4..=7 => {
                let count = self.dice.scale(1.0, 30.0) as u32;
                self.clutter(count, &paints);
            }
            8 | 9 => {
                let (windows, glass) = ([self.dice.count(2, 3), self.dice.count(2, 3)], self.line_paint());
                self.placed(standing(Vec3A::ZERO, 1.3, 0.0), |set| set.house(windows, paints[0], trim, glass));
            }
            10 | 11 => {
                let print = self.dice.print(pixel);
                let (print, height) = (self.paint(print), self.dice.range(0.25, 0.8));
                self.board([1.0, height], print, trim);
            }
            12 | 13 => {
                // A screen or a belt.
                let mut face =
                    if self.dice.chance(0.6) { self.dice.photograph(pixel) } else { self.dice.graphic(pixel) };
                face.scroll = self.dice.heading() * face.frequency.length() * pixel * self.dice.scale(0.4, 5.0);
                face.glow = self.dice.pick(&[0.0, 1.0, 2.5]);
                let face = self.paint(face);
                self.board([1.0, 0.6], face, trim);
            }
            14 | 15 => {
                let (spin, arms) = (self.spin(pixel), self.dice.count(3, 7));
                let (teeth, width) = (self.dice.count(10, 32) as f32, self.dice.range(0.03, 0.15));
                self.moving(Affine3A::IDENTITY, spin, |set| {
                    if set.dice.chance(0.5) {
                        set.propeller(arms, width, paints[0]);
                    } else {
                        set.card(Cutout::Gear(teeth, arms as f32), Vec3A::ZERO, [1.0; 2], paints[0]);
                    }
                });
            }
            16 => {
                let rate = self.dice.range(0.1, 0.45);
                self.walker(rate, paints[0], trim);
            }
            _ => {
                let metal = Material::plain(self.dice.tint(0.4) * 0.85).metallic(self.dice.range(0.03, 0.3));
                let metal = self.paint(metal);
                self.part(Shape::Sphere, Vec3A::ZERO, [0.5; 3], Quat::IDENTITY, metal);
            }
        }
    }

    fn green(&mut self) -> Vec3A {
        vec3a(self.dice.scale(0.25, 1.2), 1.0, self.dice.range(0.1, 0.4)) * self.dice.scale(0.07, 0.35)
    }

    fn spin(&mut self, pixel: f32) -> Movement {
        Movement::spinning(Vec3A::Z * (self.dice.sign() * pixel * self.dice.scale(0.5, 10.0)))
    }

    /// What motion vectors do not explain: passing shadows, changing lamps, flashes and particles.
    fn effects(&mut self, shot: &Shot, walls: &[(Vec3A, f32)]) {
        let mut spot = |chance: f32| self.dice.chance(chance).then(|| Spot::find(&mut self.dice, shot, walls));
        let [shadow, lamp, flash, particles] = [0.3, 0.25, 0.15, 0.2].map(&mut spot);
        if let Some(spot) = shadow {
            let position = spot.position + self.scene.sky.sun * (250.0 * spot.pixel);
            self.any_prop(Spot { position, ..spot }, 1.0);
        }
        if let Some(Spot { position, pixel, .. }) = lamp {
            let mut glow = Material::plain(self.dice.tint(0.6)).glowing(self.dice.scale(100.0, 1500.0));
            if self.dice.chance(0.6) {
                glow.dimmer = self.dice.dimmer();
            }
            let (glow, velocity) = (self.paint(glow), self.dice.direction() * pixel * self.dice.pick(&[0.0, 3.0]));
            self.moving(at(position + vec3a(0.0, 40.0, 50.0) * pixel), Movement::travelling(velocity), |set| {
                set.ball(Vec3A::ZERO, 3.0 * pixel, glow);
                set.switch_on();
            });
        }
        if let Some(Spot { position, pixel, time }) = flash {
            let glow = Material::plain(self.dice.tint(0.8)).glowing(self.dice.scale(1.5, 40.0));
            let (glow, reach) = (self.paint(glow), self.dice.direction() * (70.0 * pixel));
            let (radius, lasts) = (pixel * self.dice.scale(0.2, 1.2), self.dice.range(3.0, 20.0));
            self.placed(at(position), |set| {
                set.live(time - lasts..time);
                set.rod(-reach, reach, radius, glow);
            });
        }
        if let Some(spot) = particles {
            self.particles(spot);
        }
    }

    /// Smoke, sparks or snow.
    fn particles(&mut self, Spot { position, pixel, .. }: Spot) {
        let dice = &mut self.dice;
        let (size, brightest, count) = dice.pick(&[(12.0, 1.0, 10), (1.5, 30.0, 30), (2.5, 2.0, 30)]);
        let (colour, wind) =
            (dice.tint(0.5) * brightest * dice.scale(0.15, 1.0), dice.direction() * dice.scale(0.5, 4.0));
        self.scene.reactive = dice.chance(0.5);
        self.scene.particles.extend((0..count).map(|_| Particle {
            origin: position + (dice.direction() * dice.range(0.0, 60.0) - wind * 8.0) * pixel,
            velocity: (wind + dice.direction() * 1.2) * pixel,
            radius: size * dice.scale(0.6, 1.6) * pixel,
            colour,
            opacity: dice.range(0.3, 1.0),
            lifetime: dice.range(10.0, 30.0),
            age: dice.range(0.0, 30.0),
        }));
    }
}
