//! A scene under construction.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3A, vec2};

use crate::Scene;
use crate::animation::{ALWAYS, Joint, Movement, poses};
use crate::dice::Dice;
use crate::material::Material;
use crate::rig::Rig;
use crate::sky::Sky;
use crate::trace::{Bvh, Cutout, Part, Shape};

/// A material that has been added to the scene.
#[derive(Clone, Copy)]
pub struct Paint(usize);

pub struct Set {
    pub scene: Scene,
    pub dice: Dice,
    /// The joint that new parts are fixed to.
    joint: usize,
}

/// A move to `position`.
pub fn at(position: impl Into<Vec3A>) -> Affine3A {
    Affine3A::from_translation(position.into().into())
}

/// A move to `position`, scaled and turned about the upright.
pub fn standing(position: impl Into<Vec3A>, scale: f32, yaw: f32) -> Affine3A {
    at(position) * Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_y(yaw), Vec3::ZERO)
}

impl Set {
    pub fn new(rig: Rig, sky: Sky, dice: Dice) -> Self {
        let world = Joint { parent: 0, placement: Affine3A::IDENTITY, movement: Movement::default(), life: ALWAYS };
        let scene = Scene {
            rig,
            sky,
            joints: vec![world],
            parts: Vec::new(),
            materials: Vec::new(),
            lamps: Vec::new(),
            particles: Vec::new(),
            reactive: false,
            gain: 1.0,
            indirect_limit: 100.0,
            noise_seed: 0,
            bvh: Bvh::default(),
        };
        Self { scene, dice, joint: 0 }
    }

    pub fn finish(mut self) -> Scene {
        self.scene.noise_seed = self.dice.seed();
        let poses = poses(&self.scene.joints, 0.5 * Scene::FRAMES as f32);
        let bounds = |part: &Part| part.shape.bounds(&(poses[part.joint] * part.placement));
        Scene { bvh: Bvh::new(&self.scene.parts.iter().map(bounds).collect::<Vec<_>>()), ..self.scene }
    }

    pub fn paint(&mut self, material: Material) -> Paint {
        self.scene.materials.push(material);
        Paint(self.scene.materials.len() - 1)
    }

    /// Runs `build` within a new joint.
    pub fn moving(&mut self, placement: Affine3A, movement: Movement, build: impl FnOnce(&mut Self)) {
        let parent = self.joint;
        self.joint = self.scene.joints.len();
        self.scene.joints.push(Joint { parent, placement, movement, life: self.scene.joints[parent].life.clone() });
        build(self);
        self.joint = parent;
    }

    pub fn placed(&mut self, placement: Affine3A, build: impl FnOnce(&mut Self)) {
        self.moving(placement, Movement::default(), build);
    }

    /// Lets the current joint's parts exist only for a time.
    pub fn live(&mut self, life: std::ops::Range<f32>) {
        self.scene.joints[self.joint].life = life;
    }

    pub fn part(&mut self, shape: Shape, centre: impl Into<Vec3A>, half: impl Into<Vec3A>, turn: Quat, paint: Paint) {
        let (centre, half) = (centre.into(), half.into());
        let placement = Affine3A::from_scale_rotation_translation(half.into(), turn, centre.into());
        let uv_origin = vec2(centre.x + centre.z, centre.y);
        self.scene.parts.push(Part { shape, placement, half, uv_origin, joint: self.joint, material: paint.0 });
    }

    pub fn ball(&mut self, centre: impl Into<Vec3A>, radius: f32, paint: Paint) {
        self.part(Shape::Sphere, centre, [radius; 3], Quat::IDENTITY, paint);
    }

    pub fn block(&mut self, centre: impl Into<Vec3A>, half: impl Into<Vec3A>, paint: Paint) {
        self.part(Shape::Cuboid, centre, half, Quat::IDENTITY, paint);
    }

    /// A quad that faces +z.
    pub fn card(&mut self, cutout: Cutout, centre: impl Into<Vec3A>, half: impl Into<Vec2>, paint: Paint) {
        self.part(Shape::Quad(cutout), centre, half.into().extend(1.0), Quat::IDENTITY, paint);
    }

    pub fn rod(&mut self, from: impl Into<Vec3A>, to: impl Into<Vec3A>, radius: f32, paint: Paint) {
        let (from, to) = (from.into(), to.into());
        let (axis, length) = (to - from).normalize_and_length();
        let turn = Quat::from_rotation_arc(Vec3::Z, axis.into());
        self.part(Shape::Cylinder, from.midpoint(to), [radius, radius, 0.5 * length], turn, paint);
    }

    /// Makes the last part, a plain glowing sphere or quad, light the scene.
    pub fn switch_on(&mut self) {
        self.scene.lamps.push(self.scene.parts.len() - 1);
    }
}
