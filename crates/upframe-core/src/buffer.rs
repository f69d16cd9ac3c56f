//! The kinds of buffer that a frame can carry.

/// What a buffer holds. The discriminant is Streamline's `BufferType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum BufferKind {
    /// The depth buffer, in the frame's [`DepthEncoding`](crate::DepthEncoding).
    Depth = 0,
    /// Motion, in the frame's [`MotionConvention`](crate::MotionConvention).
    Motion = 1,
    /// The rendered colour, premultiplied.
    InputColour = 3,
    /// The result.
    OutputColour = 4,
    /// Shading normals; zero where nothing was hit.
    Normals = 5,
    /// Perceptual roughness, 0 to 1.
    Roughness = 6,
    /// Diffuse albedo.
    Albedo = 7,
    /// Specular albedo.
    SpecularAlbedo = 8,
    /// Motion of what is reflected.
    SpecularMotion = 10,
    /// One pixel: the factor that takes the colour to display range.
    Exposure = 13,
    /// Normals, with roughness in the fourth channel.
    NormalRoughness = 14,
    /// 0 to 1: how little to trust history.
    Reactive = 29,
    /// The colour before transparent things were drawn.
    ColourBeforeTransparency = 40,
    /// Length of the specular ray.
    SpecularHitDistance = 42,
    /// Distance along the view axis; infinite or at least 1e9 where nothing was hit.
    LinearDepth = 49,
    /// Transparent things to lay over the denoised colour, premultiplied.
    TransparencyLayer = 51,
    /// The opacity of that layer.
    TransparencyOpacity = 52,
    /// Luminance after subsurface scattering less before it.
    SubsurfaceGuide = 58,
    /// Luminance after depth of field less before it.
    DepthOfFieldGuide = 64,
    /// Ray Reconstruction's responsivity mask.
    Responsivity = 68,
}

impl BufferKind {
    /// Every kind, in rising order.
    pub const ALL: [Self; 20] = [
        Self::Depth,
        Self::Motion,
        Self::InputColour,
        Self::OutputColour,
        Self::Normals,
        Self::Roughness,
        Self::Albedo,
        Self::SpecularAlbedo,
        Self::SpecularMotion,
        Self::Exposure,
        Self::NormalRoughness,
        Self::Reactive,
        Self::ColourBeforeTransparency,
        Self::SpecularHitDistance,
        Self::LinearDepth,
        Self::TransparencyLayer,
        Self::TransparencyOpacity,
        Self::SubsurfaceGuide,
        Self::DepthOfFieldGuide,
        Self::Responsivity,
    ];

    /// Its place in [`BufferKind::ALL`].
    pub(crate) fn index(self) -> usize {
        Self::ALL.partition_point(|&kind| (kind as u32) < self as u32)
    }
}
