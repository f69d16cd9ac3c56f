//! How things move and change. Time is in frames.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3A};

/// A rigid movement: steady travel and spin, plus a back-and-forth slide and swing.
#[derive(Clone, Copy, Default)]
pub struct Movement {
    pub velocity: Vec3A,
    pub slide: Vec3A,
    /// Axis times radians a frame.
    pub spin: Vec3A,
    /// Axis times the largest angle.
    pub swing: Vec3A,
    /// Radians a frame of the slide's and swing's cycle.
    pub rate: f32,
    pub phase: f32,
}

impl Movement {
    pub fn spinning(spin: Vec3A) -> Self {
        Self { spin, ..Self::default() }
    }

    pub fn swinging(swing: Vec3A, rate: f32, phase: f32) -> Self {
        Self { swing, rate, phase, ..Self::default() }
    }

    pub fn travelling(velocity: Vec3A) -> Self {
        Self { velocity, ..Self::default() }
    }

    fn at(&self, time: f32) -> Affine3A {
        let cycle = (self.rate * time + self.phase).sin();
        let rotation = Quat::from_scaled_axis((self.spin * time + self.swing * cycle).into());
        Affine3A::from_rotation_translation(rotation, (self.velocity * time + self.slide * cycle).into())
    }
}

/// A moving frame of reference. Joint 0 is the world, and a parent comes before its children.
#[derive(Clone)]
pub struct Joint {
    pub parent: usize,
    pub placement: Affine3A,
    pub movement: Movement,
    /// When the shapes fixed to it exist.
    pub life: Range<f32>,
}

/// For ever.
pub const ALWAYS: Range<f32> = f32::NEG_INFINITY..f32::INFINITY;

/// Each joint's transform to the world.
pub fn poses(joints: &[Joint], time: f32) -> Vec<Affine3A> {
    let mut poses: Vec<Affine3A> = Vec::with_capacity(joints.len());
    for joint in joints {
        let parent = poses.get(joint.parent).copied().unwrap_or(Affine3A::IDENTITY);
        poses.push(parent * joint.placement * joint.movement.at(time));
    }
    poses
}

/// A light's strength over time: a pulse, and one sudden step.
#[derive(Clone, Copy)]
pub struct Dimmer {
    pub pulse: f32,
    pub rate: f32,
    pub step_at: f32,
    pub levels: [f32; 2],
}

impl Dimmer {
    pub const STEADY: Self = Self { pulse: 0.0, rate: 0.0, step_at: 0.0, levels: [1.0; 2] };

    pub fn at(&self, time: f32) -> f32 {
        (1.0 + self.pulse * (self.rate * time).sin()) * self.levels[usize::from(time >= self.step_at)]
    }
}

/// A see-through blob that falls along a path again and again. It writes neither depth nor motion.
#[derive(Clone, Copy)]
pub struct Particle {
    pub origin: Vec3A,
    pub velocity: Vec3A,
    pub radius: f32,
    pub colour: Vec3A,
    pub opacity: f32,
    pub lifetime: f32,
    pub age: f32,
}

impl Particle {
    /// Its position and opacity.
    pub fn at(&self, time: f32) -> (Vec3A, f32) {
        let age = (self.age + time).rem_euclid(self.lifetime);
        (self.origin + self.velocity * age, self.opacity * (3.0 * (1.0 - age / self.lifetime)).min(1.0))
    }
}
