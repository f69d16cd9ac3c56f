//! The demo's scene: a fairground square in the late afternoon.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3A, vec2, vec3a};

use super::set::{Set, at, standing};
use crate::Scene;
use crate::animation::Movement;
use crate::dice::Dice;
use crate::material::{Material, Pattern};
use crate::rig::Rig;
use crate::sky::Sky;
use crate::tile::Look;
use crate::trace::Cutout;

impl Scene {
    /// A fairground for a 16:9 picture: a turning big wheel, railings, lettering and strings of bulbs.
    pub fn showcase() -> Self {
        let mut rig = Rig::still([0.0, 1.7, 10.0], [0.0, 3.2, -4.0], vec2(16.0, 9.0) * 0.072);
        rig.velocity = vec3a(0.006, 0.0, -0.008);
        let mut sky = Sky::clear([0.8, 0.45, 0.5], [2.7, 2.2, 1.5]);
        (sky.zenith, sky.horizon) = (vec3a(0.025, 0.17, 0.7), vec3a(0.55, 0.8, 1.05));
        sky.clouds = Some((Look::Clouds.tile(0), vec3a(2.2, 1.9, 1.7)));
        let mut set = Set::new(rig, sky, Dice::new(1));
        let paving = set.paint(Material::tiled(Look::Bricks, 0, [0.02, 0.02, 0.02], [0.85, 0.85, 0.8], 60.0));
        set.block([0.0, -1.0, 0.0], [300.0, 1.0, 300.0], paving);
        set.street();
        set.big_wheel();
        set.foreground();
        set.finish()
    }
}

impl Set {
    fn street(&mut self) {
        let trim = self.paint(Material::plain([0.8, 0.78, 0.72]));
        let glass = self.paint(Material::plain([0.01, 0.025, 0.05]).rough(0.2));
        let houses = [
            (Material::tiled(Look::Bricks, 1, [0.3, 0.04, 0.02], [0.8, 0.5, 0.36], 260.0), [-8.6, -3.0], 3.4, 0.75),
            (Material::tiled(Look::Grain, 0, [0.6, 0.36, 0.07], [0.9, 0.65, 0.2], 200.0), [-5.2, -10.0], 2.9, 0.5),
            (Material::tiled(Look::Planks, 2, [0.02, 0.1, 0.14], [0.2, 0.65, 0.8], 160.0), [-1.6, -17.0], 2.7, 0.2),
        ];
        for (wall, [x, z], size, yaw) in houses {
            let wall = self.paint(wall);
            self.placed(standing([x, size, z], size, yaw), |set| set.house([4, 3], wall, trim, glass));
        }
        for (x, z, size) in
            [(8.2, -3.5, 1.7), (13.0, -17.0, 2.3), (2.3, -22.0, 2.0), (8.0, -26.0, 2.2), (18.0, -22.0, 2.5)]
        {
            self.placed(standing([x, 1.7 * size, z], size, 0.0), |set| set.tree(vec3a(0.1, 0.24, 0.03), 70, 9.0));
        }
        for x in [6.0, 11.0, 16.0, 21.0, 26.0] {
            self.placed(standing([x, 1.2, -24.0], 3.0, 0.0), |set| set.tree(vec3a(0.06, 0.16, 0.04), 40, 9.0));
        }
        let wire = self.paint(Material::plain([0.02; 3]));
        let bulb = self.paint(Material::plain([1.0, 0.62, 0.25]).glowing(25.0));
        let top = vec3a(0.3, 5.6, -2.5);
        self.rod(top.with_y(0.0), top + 0.1 * Vec3A::Y, 0.04, wire);
        for end in [vec3a(-6.3, 5.8, -0.5), vec3a(-4.0, 5.6, -10.5), vec3a(7.5, 5.2, 0.5)] {
            self.wire([top, end], 0.7, 0.007, wire, Some((0.035, bulb)));
        }
    }

    fn big_wheel(&mut self) {
        const CABINS: u32 = 12;
        let steel = self.paint(Material::plain([0.85, 0.85, 0.82]).rough(0.4));
        let red = self.paint(Material::plain([0.55, 0.03, 0.02]).rough(0.35));
        let cabins = [[0.7, 0.05, 0.03], [0.85, 0.55, 0.03], [0.02, 0.3, 0.5]].map(|c| self.paint(Material::plain(c)));
        let spin = Vec3A::Z * 0.004;
        self.placed(standing([5.2, 5.9, -13.0], 4.8, -0.3), |set| {
            for (x, z) in [(-0.5, 0.14), (0.5, 0.14), (-0.5, -0.14), (0.5, -0.14)] {
                set.rod([0.0, 0.0, z * 0.6], [x, -1.25, z], 0.018, steel);
            }
            set.moving(Affine3A::IDENTITY, Movement::spinning(spin), |set| {
                set.wheel(3 * CABINS, 0.004, red);
                set.placed(standing([0.0, 0.0, 0.03], 0.7, 0.0), |set| set.wheel(2 * CABINS, 0.004, steel));
                for i in 0..CABINS {
                    let pivot = Quat::from_rotation_z(TAU * i as f32 / CABINS as f32) * vec3a(1.0, 0.0, 0.06);
                    set.moving(at(pivot), Movement::spinning(-spin), |set| {
                        set.block([0.0, -0.125, 0.0], [0.06, 0.03, 0.04], cabins[i as usize % 3]);
                        set.block([0.0, -0.02, 0.0], [0.066, 0.008, 0.046], cabins[i as usize % 3]);
                        for x in [-0.052, 0.052] {
                            set.rod([x, -0.1, 0.035], [x, -0.02, 0.035], 0.004, steel);
                        }
                    });
                }
            });
        });
    }

    fn foreground(&mut self) {
        let iron = self.paint(Material::plain([0.015, 0.02, 0.02]).rough(0.35));
        self.placed(standing([3.6, 0.0, 1.2], 1.15, -0.25), |set| set.fence(2.6, 60, 0.007, iron));
        let words = Pattern::Text(&["SUMMER FAIR", "Open 10-22", "Big wheel >"]);
        let sign = self.paint(Material::patterned(words, [0.003, 0.02, 0.07], [0.9, 0.85, 0.7], 6.0));
        let brass = self.paint(Material::plain([0.9, 0.62, 0.25]).metallic(0.3));
        self.placed(standing([-2.45, 1.25, 2.9], 0.9, 0.3), |set| {
            set.board([1.02, 0.48], sign, brass);
            for x in [-0.85, 0.85] {
                set.rod([x, -1.6, -0.08], [x, 0.4, -0.08], 0.025, iron);
            }
        });
        let stone = self.paint(Material::tiled(Look::Marble, 0, [0.15; 3], [0.75; 3], 200.0));
        let chrome = self.paint(Material::plain([0.9; 3]).metallic(0.05));
        self.rod([0.5, 0.0, 2.6], [0.5, 0.45, 2.6], 0.42, stone);
        self.ball([0.5, 0.93, 2.6], 0.48, chrome);

        let canvas = self.paint(Material::patterned(Pattern::Stripes(0.5), [0.7, 0.04, 0.03], [0.85; 3], 3.0));
        let wood = self.paint(Material::tiled(Look::Planks, 0, [0.05, 0.02, 0.01], [0.7, 0.4, 0.18], 130.0));
        self.placed(standing([3.4, 0.0, -4.5], 1.0, -0.2), |set| {
            set.block([0.0, 0.5, 0.0], [1.5, 0.5, 0.6], wood);
            set.block([0.0, 1.2, -0.6], [1.5, 1.2, 0.03], wood);
            let slope = at([0.0, 2.45, 0.2]) * Affine3A::from_rotation_x(-0.9);
            set.placed(slope, |set| set.card(Cutout::Whole, Vec3A::ZERO, [1.7, 0.8], canvas));
        });
        let skin = self.paint(Material::plain([0.6, 0.36, 0.24]));
        for (coat, x, z, yaw) in [([0.8, 0.3, 0.02], -1.3, -0.5, 0.0), ([0.03, 0.15, 0.5], 1.9, -3.0, 3.0)] {
            let coat = self.paint(Material::plain(coat));
            let walk = Movement::travelling(Vec3A::X * 0.035);
            self.moving(standing([x, 0.9, z], 0.88, yaw), walk, |set| set.walker(0.16, coat, skin));
        }
    }
}
