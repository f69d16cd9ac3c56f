//! Flat, unlit layers that face the camera. One unit is one output pixel on the wall.

use glam::{Vec2, Vec3A, vec3a};
use upframe_core::Size;

use super::set::{Set, at};
use crate::Scene;
use crate::animation::Movement;
use crate::dice::Dice;
use crate::material::Material;
use crate::rig::Rig;
use crate::sky::Sky;
use crate::trace::Cutout;

fn layer(dice: &mut Dice) -> Material {
    match dice.count(0, 9) {
        0 => dice.print(1.0),
        1 => dice.photograph(1.0),
        _ => Material::patterned(dice.gratings(), Vec3A::ZERO, Vec3A::ONE, 1.0),
    }
    .glowing(1.0)
}

/// A still or sliding wall, with or without a disc before it.
pub fn layers(dice: Dice, output: Size) -> Scene {
    const DISTANCE: f32 = 10.0;
    const PIXEL: f32 = 0.01;
    let size = Vec2::from(output.to_f32());
    let rig = Rig::still(Vec3A::ZERO, Vec3A::NEG_Z, size * PIXEL / DISTANCE);
    let mut set = Set::new(rig, Sky::clear(Vec3A::Y, Vec3A::ZERO), dice);
    let plane = |nearness: f32| super::set::standing([0.0, 0.0, -DISTANCE * nearness], PIXEL * nearness, 0.0);

    let speed = if set.dice.chance(0.4) { 0.0 } else { set.dice.scale(0.3, 3.0) };
    let slide = Movement::travelling((set.dice.heading() * speed).extend(0.0).into());
    let wall = layer(&mut set.dice);
    let wall = set.paint(wall);
    set.moving(plane(1.0), slide, |set| set.card(Cutout::Whole, Vec3A::ZERO, size + 4000.0, wall));
    if set.dice.chance(0.5) {
        let (radius, disc) = (size.min_element() * set.dice.range(0.2, 0.6), layer(&mut set.dice));
        let (disc, nearness) = (set.paint(disc), set.dice.scale(0.15, 0.9));
        // It circles without turning: the second spin undoes the first.
        let circle = size.min_element() * set.dice.range(0.25, 0.7);
        let spin = vec3a(0.0, 0.0, set.dice.sign() * set.dice.scale(1.0, 6.0) / circle);
        let start = (set.dice.heading() * circle).extend(0.0);
        set.moving(plane(nearness), Movement::spinning(spin), |set| {
            set.moving(at(start), Movement::spinning(-spin), |set| {
                set.card(Cutout::Disc, Vec3A::ZERO, [radius; 2], disc);
            });
        });
    }
    set.finish()
}
