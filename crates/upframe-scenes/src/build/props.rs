//! Things to put in a scene. Most are about two units across, centred on the current joint, and face +z.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, Vec3A, vec3a};

use super::set::{Paint, Set, at};
use crate::animation::Movement;
use crate::material::Material;
use crate::trace::{Cutout, Shape};

impl Set {
    /// A crown of `sprays` alpha-tested cards, each `leaves` across, on a trunk that reaches down to −2.
    pub fn tree(&mut self, green: Vec3A, sprays: u32, leaves: f32) {
        let bark = self.paint(Material::plain([0.09, 0.06, 0.04]));
        let greens = [[0.5, 0.55, 0.6], [1.0, 1.0, 1.0], [1.7, 1.35, 0.9]]
            .map(|shade| self.paint(Material::plain(green * Vec3A::from(shade)).rough(0.5)));
        self.rod([0.0, -2.0, 0.0], [0.0, 0.1, 0.0], 0.055, bark);
        for spray in 0..sprays {
            let outwards = self.dice.direction();
            let centre = outwards * self.dice.range(0.35, 0.8);
            let facing = (self.dice.direction() + vec3a(0.0, 0.4, 0.9)).normalize();
            let turn = Quat::from_rotation_arc(Vec3::Z, facing.into()) * Quat::from_rotation_z(self.dice.spread(PI));
            let (size, paint) = (self.dice.range(0.3, 0.45), self.dice.pick(&greens));
            self.part(Shape::Quad(Cutout::Leaves(leaves)), centre, [size; 3], turn, paint);
            if spray < 6 {
                self.rod([0.0, -0.7, 0.0], centre, 0.015, bark);
            }
        }
    }

    /// Upright bars between two rails, from −`half_length` to `half_length`, and from 0 to 1 high.
    pub fn fence(&mut self, half_length: f32, bars: u32, radius: f32, paint: Paint) {
        for bar in 0..=bars {
            let x = half_length * (2.0 * bar as f32 / bars as f32 - 1.0);
            let (radius, top) = if bar % 12 == 0 { (radius * 2.5, 1.08) } else { (radius, 1.0) };
            self.rod([x, 0.0, 0.0], [x, top, 0.0], radius, paint);
        }
        for y in [0.12, 0.88] {
            self.rod([-half_length, y, 0.0], [half_length, y, 0.0], radius * 1.3, paint);
        }
    }

    /// A sagging wire, with a bulb of the given radius and paint at each joint.
    pub fn wire(&mut self, ends: [Vec3A; 2], sag: f32, radius: f32, paint: Paint, bulbs: Option<(f32, Paint)>) {
        const PIECES: u32 = 12;
        let point = |piece: u32| {
            let t = piece as f32 / PIECES as f32;
            ends[0].lerp(ends[1], t) - Vec3A::Y * (4.0 * sag * t * (1.0 - t))
        };
        for piece in 0..PIECES {
            self.rod(point(piece), point(piece + 1), radius, paint);
            if let Some((size, glow)) = bulbs {
                self.ball(point(piece) - Vec3A::Y * (1.5 * size), size, glow);
            }
        }
    }

    /// A rim of radius 1 on thin spokes.
    pub fn wheel(&mut self, spokes: u32, radius: f32, paint: Paint) {
        let rim = |i: u32| Quat::from_rotation_z(TAU * i as f32 / spokes as f32) * Vec3A::X;
        for i in 0..spokes {
            self.rod(Vec3A::ZERO, rim(i), radius, paint);
            self.rod(rim(i), rim(i + 1), radius * 2.0, paint);
        }
        self.ball(Vec3A::ZERO, 0.08, paint);
    }

    pub fn propeller(&mut self, blades: u32, width: f32, paint: Paint) {
        for i in 0..blades {
            let turn = Quat::from_rotation_z(TAU * i as f32 / blades as f32);
            let pitched = turn * Quat::from_rotation_x(0.3);
            self.part(Shape::Cuboid, turn * vec3a(0.53, 0.0, 0.0), [0.47, width, 0.01], pitched, paint);
        }
        self.ball(Vec3A::ZERO, 0.11, paint);
    }

    /// A girder from −1 to 1 along y.
    pub fn truss(&mut self, bays: u32, radius: f32, paint: Paint) {
        let half = 1.0 / bays as f32;
        for side in [-half, half] {
            self.rod([side, -1.0, 0.0], [side, 1.0, 0.0], radius * 1.8, paint);
            for bay in 0..bays {
                let y = 2.0 * half * bay as f32 - 1.0;
                self.rod([side, y, side], [-side, y + 2.0 * half, side], radius, paint);
            }
        }
    }

    /// Someone who strides towards +x, feet at −1.
    pub fn walker(&mut self, rate: f32, clothes: Paint, skin: Paint) {
        self.part(Shape::Sphere, [0.0, 0.33, 0.0], [0.15, 0.38, 0.2], Quat::IDENTITY, clothes);
        self.ball([0.02, 0.83, 0.0], 0.125, skin);
        let limbs = [(0.0, 0.1, 0.5, 0.0), (0.0, -0.1, 0.5, PI), (0.58, 0.22, 0.32, PI), (0.58, -0.22, 0.32, 0.0)];
        for (y, z, length, phase) in limbs {
            let (radius, end) = (0.14 * length, [0.0, -length, 0.0]);
            self.moving(at([0.0, y, z]), Movement::swinging(Vec3A::Z * 0.55, rate, phase), |set| {
                set.rod(Vec3A::ZERO, end, radius, clothes);
                set.ball(end, radius, clothes);
                set.moving(at(end), Movement::swinging(Vec3A::Z * 0.4, rate, phase - 1.2), |set| {
                    set.rod(Vec3A::ZERO, end, radius * 0.8, clothes);
                    set.ball(end, radius * 1.1, skin);
                });
            });
        }
    }

    /// A board in a frame.
    pub fn board(&mut self, half: [f32; 2], face: Paint, frame: Paint) {
        self.card(Cutout::Whole, Vec3A::ZERO, half, face);
        self.block([0.0, 0.0, -0.03], [half[0] + 0.04, half[1] + 0.04, 0.025], frame);
    }

    /// A house front with rows of barred windows. Its face is the plane z = 0.
    pub fn house(&mut self, [columns, rows]: [u32; 2], wall: Paint, trim: Paint, glass: Paint) {
        let (width, height) = (1.0 / columns as f32, 1.0 / rows as f32);
        self.block([0.0, 0.0, -0.6], [1.0, 1.0, 0.6], wall);
        self.block([0.0, 1.02, -0.6], [1.06, 0.025, 0.67], trim);
        for i in 0..columns * rows {
            let x = (2 * (i % columns) + 1) as f32 * width - 1.0;
            let y = (2 * (i / columns) + 1) as f32 * height - 1.0;
            let (w, h) = (0.42 * width, 0.55 * height);
            self.block([x, y, 0.0], [w * 1.2, h + 0.2 * w, 0.006], trim);
            self.block([x, y, 0.0], [w, h, 0.009], glass);
            self.block([x, y, 0.0], [0.06 * w, h, 0.014], trim);
            self.block([x, y + 0.25 * h, 0.0], [w, 0.06 * w, 0.013], trim);
            self.block([x, y - h - 0.2 * w, 0.0], [w * 1.4, 0.1 * w, 0.04], trim);
        }
    }

    /// A table on the plane y = 0, by half its width, its height and half its depth.
    pub fn table(&mut self, [width, height, depth]: [f32; 3], top: Paint, legs: Paint) {
        self.block([0.0, 0.96 * height, 0.0], [width, 0.04 * height, depth], top);
        for (x, z) in [(-0.88, -0.85), (0.88, -0.85), (-0.88, 0.85), (0.88, 0.85)] {
            self.rod([x * width, 0.0, z * depth], [x * width, 0.95 * height, z * depth], 0.035 * height, legs);
        }
    }

    pub fn shelves(&mut self, rows: u32, frame: Paint, covers: &[Paint]) {
        let pitch = 2.0 / rows as f32;
        for x in [-0.8, 0.8] {
            self.block([x, 0.0, 0.0], [0.025, 1.05, 0.21], frame);
        }
        for row in 0..=rows {
            let y = row as f32 * pitch - 1.0;
            self.block([0.0, y, 0.0], [0.8, 0.025, 0.2], frame);
            let (mut x, end) = (-0.76, if row < rows { self.dice.range(-0.1, 0.6) } else { -1.0 });
            while x < end {
                let half = vec3a(self.dice.range(0.06, 0.11) * pitch, self.dice.range(0.27, 0.41) * pitch, 0.15);
                let cover = self.dice.pick(covers);
                self.block([x + half.x, y + half.y, 0.0], half, cover);
                x += 2.15 * half.x;
            }
        }
    }

    /// A heap of boxes, drums and lumps.
    pub fn clutter(&mut self, count: u32, paints: &[Paint]) {
        let (size, tidy) = (1.1 / (count as f32).sqrt(), self.dice.chance(0.5));
        for _ in 0..count {
            let shape = self.dice.pick(&[Shape::Cuboid, Shape::Cuboid, Shape::Sphere, Shape::Cylinder]);
            let half = [(); 3].map(|()| size * self.dice.scale(0.25, 1.0));
            let turn = if tidy { Quat::IDENTITY } else { Quat::from_scaled_axis((self.dice.direction() * 2.0).into()) };
            let (centre, paint) = (self.dice.direction() * (1.1 - size), self.dice.pick(paints));
            self.part(shape, centre, half, turn, paint);
        }
    }
}
