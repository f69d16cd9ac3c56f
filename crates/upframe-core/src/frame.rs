//! The one description of a rendered frame that every upscaler takes.

use crate::number::{require, require_positive};
use crate::{BufferKind, Camera, DepthEncoding, Error, JitterOffset, MotionConvention, Result};

/// A rendered frame: tagged buffers, and the constants that say how to read them.
///
/// `I` is the image type: a [`View`](crate::View) on the CPU, a texture on the GPU. Each kind holds one buffer.
#[derive(Clone, Copy, Debug)]
pub struct Frame<I> {
    colour: I,
    others: [Option<I>; BufferKind::ALL.len()],
    /// Everything but the pixels.
    pub settings: FrameSettings,
}

/// The part of a [`Frame`] that is not pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameSettings {
    /// Pixel (x, y) was sampled at (x + 0.5 − `jitter_offset.x`, y + 0.5 − `jitter_offset.y`).
    pub jitter_offset: JitterOffset,
    /// The last frame is unrelated: a cut.
    pub reset: bool,
    /// This frame's camera. An upscaler remembers the last frame's.
    pub camera: Option<Camera>,
    /// What the [`BufferKind::Depth`] buffer holds. By default, what the camera's projection gives.
    pub depth_encoding: Option<DepthEncoding>,
    /// How to read the motion buffers.
    pub motion: MotionConvention,
    /// A factor that the renderer has already multiplied the colour by.
    pub pre_exposure: f32,
    /// The factor that takes the colour, without its pre-exposure, to display range. A
    /// [`BufferKind::Exposure`] buffer wins over it; with neither, it is measured from the frame.
    pub exposure: Option<f32>,
}

impl Default for FrameSettings {
    fn default() -> Self {
        Self {
            jitter_offset: JitterOffset::default(),
            reset: false,
            camera: None,
            depth_encoding: None,
            motion: MotionConvention::default(),
            pre_exposure: 1.0,
            exposure: None,
        }
    }
}

impl FrameSettings {
    /// The depth buffer's encoding: as declared, else the camera's, else the standard one.
    pub fn resolved_depth_encoding(&self) -> DepthEncoding {
        self.depth_encoding.or(self.camera.map(|camera| camera.depth)).unwrap_or_default()
    }

    /// Refuses jitter beyond half a pixel, an exposure that is not positive, and a camera that cannot be inverted.
    pub fn check(&self) -> Result<()> {
        self.jitter_offset.check()?;
        require_positive("pre-exposure", self.pre_exposure)?;
        self.exposure.map_or(Ok(()), |exposure| require_positive("exposure", exposure))?;
        self.camera.as_ref().map_or(Ok(()), Camera::check)
    }
}

impl<I> Frame<I> {
    /// A frame of colour alone, whose size is the render size.
    pub fn new(colour: I) -> Self {
        Self { colour, others: [const { None }; BufferKind::ALL.len()], settings: FrameSettings::default() }
    }

    /// A frame from a list of tags, with default settings. Refuses a kind tagged twice, and a list without colour.
    pub fn from_tags(tags: impl IntoIterator<Item = (BufferKind, I)>) -> Result<Self> {
        let mut others = [const { None }; BufferKind::ALL.len()];
        for (kind, image) in tags {
            require(others[kind.index()].replace(image).is_none(), kind, "two buffers", "only one")?;
        }
        let colour = others[BufferKind::InputColour.index()].take();
        let colour = colour.ok_or_else(|| Error::invalid(BufferKind::InputColour, "no buffer", "one"))?;
        Ok(Self { colour, others, settings: FrameSettings::default() })
    }

    /// The rendered colour.
    pub fn colour(&self) -> &I {
        &self.colour
    }

    /// The buffer of a kind.
    pub fn get(&self, kind: BufferKind) -> Option<&I> {
        if kind == BufferKind::InputColour { Some(&self.colour) } else { self.others[kind.index()].as_ref() }
    }

    /// The buffer of a kind, to change.
    pub fn get_mut(&mut self, kind: BufferKind) -> Option<&mut I> {
        if kind == BufferKind::InputColour { Some(&mut self.colour) } else { self.others[kind.index()].as_mut() }
    }

    /// Tags `image` as `kind`, in place of any earlier one.
    pub fn set(&mut self, kind: BufferKind, image: I) {
        match kind {
            BufferKind::InputColour => self.colour = image,
            _ => self.others[kind.index()] = Some(image),
        }
    }

    /// Takes a buffer out. The colour always stays.
    pub fn remove(&mut self, kind: BufferKind) -> Option<I> {
        self.others[kind.index()].take()
    }

    /// Every buffer with its kind.
    pub fn buffers(&self) -> impl Iterator<Item = (BufferKind, &I)> {
        BufferKind::ALL.into_iter().filter_map(|kind| Some((kind, self.get(kind)?)))
    }

    /// The same frame with each buffer passed through `convert`, the colour first.
    pub fn map<'a, J>(&'a self, mut convert: impl FnMut(BufferKind, &'a I) -> J) -> Frame<J> {
        let colour = convert(BufferKind::InputColour, &self.colour);
        let others = std::array::from_fn(|i| self.others[i].as_ref().map(|image| convert(BufferKind::ALL[i], image)));
        Frame { colour, others, settings: self.settings }
    }

    /// Tags `image` as `kind`.
    #[must_use]
    pub fn with(mut self, kind: BufferKind, image: I) -> Self {
        self.set(kind, image);
        self
    }

    /// Tags a depth buffer.
    #[must_use]
    pub fn depth(self, image: I) -> Self {
        self.with(BufferKind::Depth, image)
    }

    /// Tags distances along the view axis.
    #[must_use]
    pub fn linear_depth(self, image: I) -> Self {
        self.with(BufferKind::LinearDepth, image)
    }

    /// Tags motion vectors.
    #[must_use]
    pub fn motion(self, image: I) -> Self {
        self.with(BufferKind::Motion, image)
    }

    /// Tags the diffuse albedo.
    #[must_use]
    pub fn albedo(self, image: I) -> Self {
        self.with(BufferKind::Albedo, image)
    }

    /// Tags the specular albedo.
    #[must_use]
    pub fn specular_albedo(self, image: I) -> Self {
        self.with(BufferKind::SpecularAlbedo, image)
    }

    /// Tags shading normals.
    #[must_use]
    pub fn normals(self, image: I) -> Self {
        self.with(BufferKind::Normals, image)
    }

    /// Tags perceptual roughness.
    #[must_use]
    pub fn roughness(self, image: I) -> Self {
        self.with(BufferKind::Roughness, image)
    }

    /// Tags normals with roughness in the fourth channel.
    #[must_use]
    pub fn normal_roughness(self, image: I) -> Self {
        self.with(BufferKind::NormalRoughness, image)
    }

    /// Tags the motion of what is reflected.
    #[must_use]
    pub fn specular_motion(self, image: I) -> Self {
        self.with(BufferKind::SpecularMotion, image)
    }

    /// Tags the lengths of the specular rays.
    #[must_use]
    pub fn specular_hit_distance(self, image: I) -> Self {
        self.with(BufferKind::SpecularHitDistance, image)
    }

    /// Tags a reactive mask.
    #[must_use]
    pub fn reactive(self, image: I) -> Self {
        self.with(BufferKind::Reactive, image)
    }

    /// Declares how to read the motion buffers.
    #[must_use]
    pub fn motion_convention(mut self, convention: MotionConvention) -> Self {
        self.settings.motion = convention;
        self
    }

    /// Sets the jitter, from either of its types.
    #[must_use]
    pub fn jitter(mut self, jitter: impl Into<JitterOffset>) -> Self {
        self.settings.jitter_offset = jitter.into();
        self
    }

    /// Sets the camera.
    #[must_use]
    pub fn camera(mut self, camera: Camera) -> Self {
        self.settings.camera = Some(camera);
        self
    }

    /// Says whether this frame follows a cut.
    #[must_use]
    pub fn reset(mut self, reset: bool) -> Self {
        self.settings.reset = reset;
        self
    }
}
