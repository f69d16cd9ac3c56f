//! The kinds of buffer that a frame can carry.

use crate::number::numbered;

numbered! {
    /// What a buffer holds. The discriminant is Streamline's `BufferType`.
    pub enum BufferKind("buffer kind") {
        /// The depth buffer, in the frame's [`DepthEncoding`](crate::DepthEncoding).
        Depth = 0 => "depth",
        /// Motion, in the frame's [`MotionConvention`](crate::MotionConvention).
        Motion = 1 => "motion",
        /// The rendered colour, premultiplied.
        InputColour = 3 => "input colour",
        /// The result.
        OutputColour = 4 => "output colour",
        /// Shading normals; zero where nothing was hit.
        Normals = 5 => "normals",
        /// Perceptual roughness, 0 to 1.
        Roughness = 6 => "roughness",
        /// Diffuse albedo.
        Albedo = 7 => "albedo",
        /// Specular albedo.
        SpecularAlbedo = 8 => "specular albedo",
        /// Motion of what is reflected.
        SpecularMotion = 10 => "specular motion",
        /// One pixel: the factor that takes the colour to display range.
        Exposure = 13 => "exposure",
        /// Normals, with roughness in the fourth channel.
        NormalRoughness = 14 => "normal roughness",
        /// 0 to 1: how little to trust history.
        Reactive = 29 => "reactive",
        /// The colour before transparent things were drawn.
        ColourBeforeTransparency = 40 => "colour before transparency",
        /// Length of the specular ray.
        SpecularHitDistance = 42 => "specular hit distance",
        /// Distance along the view axis; infinite or at least 1e9 where nothing was hit.
        LinearDepth = 49 => "linear depth",
        /// Transparent things to lay over the denoised colour, premultiplied.
        TransparencyLayer = 51 => "transparency layer",
        /// The opacity of that layer.
        TransparencyOpacity = 52 => "transparency opacity",
        /// Luminance after subsurface scattering less before it.
        SubsurfaceGuide = 58 => "subsurface guide",
        /// Luminance after depth of field less before it.
        DepthOfFieldGuide = 64 => "depth of field guide",
        /// Ray Reconstruction's responsivity mask.
        Responsivity = 68 => "responsivity",
    }
}

impl BufferKind {
    /// Its place in [`BufferKind::ALL`].
    pub(crate) fn index(self) -> usize {
        Self::ALL.partition_point(|&kind| (kind as u32) < self as u32)
    }
}
