//! What an upscaler can be asked to do.

use crate::number::numbered;

numbered! {
    /// A job for an upscaler. The discriminant is Streamline's `Feature`.
    pub enum Feature("feature") {
        /// Enlarges and antialiases a clean frame.
        SuperResolution = 0 => "super resolution",
        /// Denoises a ray-traced frame, and enlarges it.
        RayReconstruction = 1001 => "ray reconstruction",
    }
}
