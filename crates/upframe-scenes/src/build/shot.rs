//! Random camera work, measured in output pixels.

use glam::{Vec2, Vec3A, vec2};
use upframe_core::Size;

use crate::Scene;
use crate::dice::Dice;
use crate::rig::Rig;

/// A camera, and what it means in pixels.
pub struct Shot {
    pub rig: Rig,
    /// The focal length in pixels.
    pub focal: f32,
    /// Roughly the pixels that the picture moves in a frame.
    pub speed: f32,
}

impl Shot {
    /// A still camera whose `output` is a crop of a picture with the given focal length.
    pub fn crop(dice: &mut Dice, output: Size, focal: f32, eye: Vec3A, target: Vec3A) -> Self {
        let size = Vec2::from(output.to_f32());
        let focal = focal.max(0.8 * size.max_element());
        let mut rig = Rig::still(eye, target, size / focal);
        rig.shift = vec2(dice.spread(1.0), dice.spread(1.0)) * (vec2(0.45, 0.25) - 0.5 * rig.window).max(Vec2::ZERO);
        Self { rig, focal, speed: 0.0 }
    }

    /// Leaves it still, or sets it drifting, moving or racing at up to `fastest` pixels a frame.
    pub fn animate(&mut self, dice: &mut Dice, fastest: f32) {
        self.speed = match dice.count(0, 19) {
            0..=3 => return,
            4..=6 => dice.scale(0.08, 1.0),
            7..=17 => dice.scale(1.0, 6.0),
            _ => dice.scale(6.0, 32.0),
        }
        .min(fastest);
        let rig = &mut self.rig;
        let (angle, distance) = (self.speed / self.focal, rig.eye.distance(rig.target));
        let heading = (dice.heading() * vec2(1.0, 0.35)).normalize();
        let (pan, track) = (Vec3A::new(heading.y, heading.x, 0.0) * angle, Vec3A::from(heading.extend(0.0)) * angle);
        let forwards = Vec3A::Z * (dice.spread(3.0) * angle).clamp(-0.012, 0.012);
        match dice.count(0, 9) {
            0 | 1 => rig.turn = pan,
            2 | 3 => rig.velocity = track * distance,
            4..=6 => (rig.turn, rig.velocity) = (pan * 0.6, (track * dice.spread(0.8) + forwards) * distance),
            7 | 8 => (rig.orbit, rig.turn) = (dice.sign() * (angle * 2.5).min(0.02), pan * dice.range(0.0, 0.7)),
            _ => (rig.zoom, rig.turn) = (dice.spread(0.012), pan * 0.7),
        }
        if dice.chance(if self.speed > 6.0 { 0.6 } else { 0.12 }) {
            rig.turn.z = dice.spread(0.003) * self.speed.min(12.0);
        }
        if dice.chance(0.4) {
            rig.waver = dice.spread(0.7);
        }
        let change = dice.range(0.25, 0.75) * Scene::FRAMES as f32;
        match dice.count(0, 9) {
            0 => rig.moving.start = change,
            1 => rig.moving.end = change,
            _ => {}
        }
    }
}
