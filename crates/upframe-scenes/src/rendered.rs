//! A frame that owns its pixels.

use upframe_core::{BufferKind, Camera, Frame, Image, JitterOffset, View};

/// What a renderer hands to an upscaler, at the render size.
#[derive(Clone, Debug, PartialEq)]
pub struct Rendered {
    /// Linear RGBA, with an alpha of 1.
    pub colour: Image,
    /// Distance along the view axis; infinite for the sky.
    pub depth: Image,
    /// Where each point was in the last frame, less where it is now: render pixels, y down, without jitter.
    pub motion: Image,
    /// The particles' opacity, in scenes that mark them.
    pub reactive: Option<Image>,
    /// What a denoiser needs, in noisy frames.
    pub guides: Option<Guides>,
    /// Where the pixels were sampled.
    pub jitter: JitterOffset,
    /// The camera, without jitter.
    pub camera: Camera,
}

/// The first surface that each pixel sees. All are zero for the sky.
#[derive(Clone, Debug, PartialEq)]
pub struct Guides {
    /// Diffuse albedo, RGB.
    pub albedo: Image,
    /// Specular albedo at the angle of view, RGB.
    pub specular_albedo: Image,
    /// The shading normal in world space.
    pub normals: Image,
    /// Perceptual roughness.
    pub roughness: Image,
    /// How far the mirror direction runs before it meets something; 10 000 if it reaches the sky.
    pub specular_hit_distance: Image,
}

impl Rendered {
    /// Borrows it as an upscaler's input.
    pub fn frame(&self) -> Frame<View<'_>> {
        let mut frame = Frame::new(self.colour.view()).linear_depth(self.depth.view()).motion(self.motion.view());
        if let Some(reactive) = &self.reactive {
            frame.set(BufferKind::Reactive, reactive.view());
        }
        if let Some(guides) = &self.guides {
            frame.set(BufferKind::Albedo, guides.albedo.view());
            frame.set(BufferKind::SpecularAlbedo, guides.specular_albedo.view());
            frame.set(BufferKind::Normals, guides.normals.view());
            frame.set(BufferKind::Roughness, guides.roughness.view());
            frame.set(BufferKind::SpecularHitDistance, guides.specular_hit_distance.view());
        }
        frame.jitter(self.jitter).camera(self.camera)
    }
}
