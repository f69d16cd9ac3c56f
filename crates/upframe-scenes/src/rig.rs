//! The camera and its path.

use std::ops::Range;

use glam::camera::rh::{proj::directx::frustum, view::look_to_quat};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec3A, vec2};
use upframe_core::{Camera, DepthEncoding};

use crate::animation::ALWAYS;

const NEAR: f32 = 0.05;
const FAR: f32 = 2000.0;

/// A camera that starts at `eye` with `target` in the middle of its window. Rates are per frame.
#[derive(Clone)]
pub struct Rig {
    pub eye: Vec3A,
    pub target: Vec3A,
    /// The window's size on the plane one unit ahead.
    pub window: Vec2,
    /// The window's middle on that plane: off the axis for a crop of a larger picture.
    pub shift: Vec2,
    /// Travel, in the axes of the starting view.
    pub velocity: Vec3A,
    /// Pitch, yaw and roll.
    pub turn: Vec3A,
    /// The turn about the upright through the target.
    pub orbit: f32,
    pub zoom: f32,
    /// How far the speed wavers, as a share of itself.
    pub waver: f32,
    /// When it moves.
    pub moving: Range<f32>,
}

impl Rig {
    pub fn still(eye: impl Into<Vec3A>, target: impl Into<Vec3A>, window: Vec2) -> Self {
        let (eye, target, zero) = (eye.into(), target.into(), Vec3A::ZERO);
        let shift = Vec2::ZERO;
        Self {
            eye,
            target,
            window,
            shift,
            velocity: zero,
            turn: zero,
            orbit: 0.0,
            zoom: 0.0,
            waver: 0.0,
            moving: ALWAYS,
        }
    }

    pub fn at(&self, time: f32) -> Lens {
        let travelled = |t: f32| t.clamp(self.moving.start, self.moving.end);
        let t = travelled(time) - travelled(0.0);
        let t = t + self.waver * 4.0 * (t / 4.0).sin();
        let aim = look_to_quat((self.target - self.eye).normalize().into(), Vec3::Y).inverse();
        let orbit = Quat::from_rotation_y(self.orbit * t);
        let off_axis = Quat::from_rotation_arc(self.shift.extend(-1.0).normalize(), Vec3::NEG_Z);
        let turn = Quat::from_scaled_axis((self.turn.with_z(0.0) * t).into()) * Quat::from_rotation_z(self.turn.z * t);
        let eye = self.target + orbit * (self.eye - self.target + aim * self.velocity * t);
        let to_world = Affine3A::from_rotation_translation((orbit * aim * turn * off_axis).normalize(), eye.into());
        let span = self.window * vec2(1.0, -1.0) * (-self.zoom * t).exp();
        Lens { to_world, to_view: to_world.inverse(), corner: self.shift - 0.5 * span, span }
    }
}

/// The camera at one moment. Picture coordinates run from 0 to 1, y down.
pub struct Lens {
    to_world: Affine3A,
    to_view: Affine3A,
    corner: Vec2,
    span: Vec2,
}

impl Lens {
    #[inline]
    pub fn eye(&self) -> Vec3A {
        self.to_world.translation
    }

    /// The step from the eye through `uv` that goes one unit along the view axis.
    #[inline]
    pub fn through(&self, uv: Vec2) -> Vec3A {
        self.to_world.matrix3 * Vec3A::from((self.corner + uv * self.span).extend(-1.0))
    }

    /// Where the point `offset` from the eye appears, and its depth.
    #[inline]
    pub fn project(&self, offset: Vec3A) -> (Vec2, f32) {
        let view = self.to_view.matrix3 * offset;
        ((view.truncate() / (-view.z).max(1e-3) - self.corner) / self.span, -view.z)
    }

    /// The picture's size on the plane one unit ahead.
    pub fn window(&self) -> Vec2 {
        self.span.abs()
    }

    pub fn camera(&self) -> Camera {
        let (first, last) = (self.corner * NEAR, (self.corner + self.span) * NEAR);
        let projection = frustum(first.x, last.x, last.y, first.y, NEAR, FAR);
        Camera { view: Mat4::from(self.to_view), projection, depth: DepthEncoding::Standard }
    }
}
