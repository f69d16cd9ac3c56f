//! A scene's contents.

use crate::animation::{Joint, Particle};
use crate::material::Material;
use crate::rig::Rig;
use crate::sky::Sky;
use crate::trace::{Bvh, Part};

/// An animated world and the camera that films it.
#[derive(Clone)]
pub struct Scene {
    pub(crate) rig: Rig,
    pub(crate) sky: Sky,
    pub(crate) joints: Vec<Joint>,
    pub(crate) parts: Vec<Part>,
    pub(crate) materials: Vec<Material>,
    /// The parts, spheres or quads, that are sampled as lights.
    pub(crate) lamps: Vec<usize>,
    pub(crate) particles: Vec<Particle>,
    /// Whether the particles are marked in a reactive mask.
    pub(crate) reactive: bool,
    /// A factor on all light.
    pub(crate) gain: f32,
    /// The most that a path gains at any one bounce after its first, as in production renderers.
    pub(crate) indirect_limit: f32,
    /// Keeps the noise of one scene apart from that of another.
    pub(crate) noise_seed: u32,
    pub(crate) bvh: Bvh,
}

impl Scene {
    /// The frames that scenes are composed for. Later ones render too, but the camera may leave the set.
    pub const FRAMES: u32 = 24;
}
