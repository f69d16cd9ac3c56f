//! The denoising demo's scene: a small gallery.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3A, vec2, vec3a};

use super::set::{Set, at, standing};
use crate::Scene;
use crate::animation::Movement;
use crate::dice::Dice;
use crate::material::{Material, Pattern};
use crate::rig::Rig;
use crate::sky::Sky;
use crate::tile::Look;
use crate::trace::{Cutout, Shape};

impl Scene {
    /// A gallery for a path-traced 16:9 picture: soft light, a polished floor, a mirror, metals and a pendulum.
    pub fn room() -> Self {
        let mut rig = Rig::still([0.9, 1.45, 3.9], [-0.1, 0.8, -1.0], vec2(16.0, 9.0) * 0.075);
        rig.velocity = vec3a(-0.004, 0.0, -0.003);
        let mut set = Set::new(rig, Sky::clear(Vec3A::Y, Vec3A::ZERO), Dice::new(3));
        set.gallery();
        set.exhibits();
        set.scene.indirect_limit = 3.0;
        set.finish()
    }
}

impl Set {
    fn gallery(&mut self) {
        let floor =
            self.paint(Material::patterned(Pattern::Checks, [0.05, 0.055, 0.06], [0.6, 0.56, 0.5], 2.0).rough(0.14));
        let plaster = self.paint(Material::plain([0.72, 0.69, 0.63]));
        let red = self.paint(Material::tiled(Look::Bricks, 1, [0.25, 0.03, 0.015], [0.75, 0.4, 0.28], 110.0));
        let blue = self.paint(Material::plain([0.06, 0.2, 0.36]));
        self.block([0.0, -0.1, 1.5], [3.2, 0.1, 4.0], floor);
        self.block([0.0, 3.3, 1.5], [3.2, 0.1, 4.0], plaster);
        self.block([0.0, 1.6, -2.1], [3.2, 1.6, 0.1], plaster);
        self.block([0.0, 1.6, 5.1], [3.2, 1.6, 0.1], plaster);
        self.block([-3.1, 1.6, 1.5], [0.1, 1.6, 4.0], red);
        self.block([3.1, 1.6, 1.5], [0.1, 1.6, 4.0], blue);
        for (colour, centre, half) in
            [([17.0, 14.0, 10.5], [-1.0, 3.19, 0.3], 0.7), ([11.0, 13.0, 16.0], [1.7, 3.19, 1.6], 0.6)]
        {
            let glow = self.paint(Material::plain(colour).glowing(1.3));
            self.part(Shape::Quad(Cutout::Whole), centre, [half; 3], Quat::from_rotation_x(FRAC_PI_2), glow);
            self.switch_on();
        }
    }

    fn exhibits(&mut self) {
        let wood = self.paint(Material::tiled(Look::Planks, 0, [0.06, 0.02, 0.01], [0.6, 0.3, 0.12], 200.0).rough(0.4));
        let black = self.paint(Material::plain([0.02; 3]).rough(0.4));
        let mirror = self.paint(Material::plain([0.9; 3]).metallic(0.0));
        let gold = self.paint(Material::plain([0.95, 0.66, 0.25]).metallic(0.28));
        let copper = self.paint(Material::plain([0.92, 0.5, 0.35]).metallic(0.12));
        let marble = self.paint(Material::tiled(Look::Marble, 1, [0.12; 3], [0.8; 3], 220.0).rough(0.5));
        let art = self.paint(Material::tiled(Look::Collage, 0, [0.0, 0.06, 0.25], [1.0, 0.75, 0.2], 70.0));
        let words = Pattern::Text(&["LIGHT AND", "MATTER"]);
        let words = self.paint(Material::patterned(words, [0.8; 3], [0.02; 3], 8.0));
        let covers = [[0.5, 0.04, 0.03], [0.03, 0.2, 0.3], [0.7, 0.5, 0.08], [0.6; 3], [0.05, 0.2, 0.06]];
        let covers = covers.map(|colour| self.paint(Material::plain(colour)));

        self.placed(at([-0.1, 1.85, -1.94]), |set| set.board([0.8, 0.5], art, black));
        self.placed(at([-0.1, 1.0, -1.94]), |set| set.board([0.62, 0.2], words, black));
        self.placed(standing([-2.25, 1.15, -1.3], 1.0, 0.55), |set| set.board([0.55, 1.1], mirror, wood));
        self.placed(standing([1.85, 0.95, -1.75], 0.9, 0.0), |set| set.shelves(4, wood, &covers));
        self.placed(standing([-2.3, 1.0, 0.2], 0.45, 0.0), |set| set.tree(vec3a(0.08, 0.25, 0.04), 22, 4.0));
        self.rod([-2.3, 0.0, 0.2], [-2.3, 0.35, 0.2], 0.2, copper);
        self.block([-0.95, 0.35, -0.2], [0.27, 0.35, 0.27], marble);
        self.ball([-0.95, 1.0, -0.2], 0.3, gold);
        self.ball([0.15, 0.36, 0.55], 0.36, mirror);
        self.placed(standing([1.55, 0.0, 0.2], 1.0, 0.3), |set| {
            set.table([0.55, 0.6, 0.35], wood, black);
            set.ball([-0.2, 0.75, 0.0], 0.15, covers[0]);
            set.rod([0.2, 0.6, 0.0], [0.2, 0.95, 0.0], 0.09, copper);
        });
        self.moving(at([0.55, 3.2, -0.6]), Movement::swinging(Vec3A::Z * 0.15, 0.06, -1.2), |set| {
            set.rod(Vec3A::ZERO, [0.0, -1.8, 0.0], 0.005, black);
            set.ball([0.0, -1.8, 0.0], 0.15, copper);
        });
    }
}
