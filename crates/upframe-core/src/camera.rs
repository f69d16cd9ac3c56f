//! A camera at one moment.

use glam::Mat4;

use crate::DepthEncoding;

/// A snapshot of the camera, taken before jitter is applied. Perspective, orthographic or off-centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// World to camera.
    pub view: Mat4,
    /// Camera to clip, with clip y up and no jitter.
    pub projection: Mat4,
    /// The depth that `projection` gives.
    pub depth: DepthEncoding,
}
