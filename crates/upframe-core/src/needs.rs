//! The one checker of frames, and each upscaler's table of needs.

use crate::BufferKind::{self, *};
use crate::number::{one_of, require};
use crate::{Describe, Encoding, Error, Frame, ImageInfo, Result, Size};

/// What an upscaler asks of a frame besides its colour. A kind that it does not read is accepted, whatever its shape.
///
/// ```
/// use upframe_core::{Describe, Frame, Image, Needs, Size};
///
/// let colour = Image::<f32>::new(Size::new(64, 36)?, 4)?;
/// let output = Image::<f32>::new(Size::new(128, 72)?, 4)?;
/// let frame = Frame::new(colour.view());
/// Needs::SPATIAL.check(&frame, output.info())?;
/// assert_eq!(
///     Needs::TEMPORAL.check(&frame, output.info()).unwrap_err().to_string(),
///     "depth or linear depth: found no buffer, but one for the temporal upscaler is needed",
/// );
/// # Ok::<(), upframe_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    name: &'static str,
    /// One kind of each group must be tagged.
    required: &'static [&'static [BufferKind]],
    optional: &'static [BufferKind],
    refused: &'static [BufferKind],
    /// The smallest render size, as a fraction of the output.
    smallest_render: [u32; 2],
    smallest_output: Size,
    /// The upscaler adapts what it is given: it derives motion from the camera, skips spare channels and decodes albedo.
    adapts: bool,
}

impl Needs {
    /// The spatial upscaler: colour alone, to any larger size.
    pub const SPATIAL: Self = Self {
        name: "the spatial upscaler",
        required: &[],
        optional: &[],
        refused: &[],
        smallest_render: [0, 1],
        smallest_output: Size::ONE,
        adapts: true,
    };

    /// The temporal upscaler: either kind of depth, and motion or else a camera. It enlarges up to three times.
    pub const TEMPORAL: Self = Self {
        name: "the temporal upscaler",
        required: &[&[Depth, LinearDepth], &[Motion]],
        optional: &[Reactive, Exposure],
        smallest_render: [1, 3],
        ..Self::SPATIAL
    };

    /// The denoiser: albedo and normals. It enlarges up to three times.
    pub const DENOISE: Self = Self {
        name: "the denoiser",
        required: &[&[Albedo], &[Normals, NormalRoughness]],
        optional: &[
            Depth,
            LinearDepth,
            Motion,
            SpecularAlbedo,
            Roughness,
            SpecularMotion,
            SpecularHitDistance,
            TransparencyLayer,
            TransparencyOpacity,
            Reactive,
            Exposure,
        ],
        ..Self::TEMPORAL
    };

    /// DLSS Super Resolution.
    pub const DLSS_SR: Self = Self {
        name: "DLSS Super Resolution",
        required: &[&[Depth], &[Motion]],
        smallest_output: Size::fixed(32, 32),
        adapts: false,
        ..Self::TEMPORAL
    };

    /// DLSS Ray Reconstruction, with roughness in the normals' fourth channel.
    pub const DLSS_RR_PACKED: Self = Self {
        name: "DLSS Ray Reconstruction with packed roughness",
        required: &[
            &[Depth, LinearDepth],
            &[Motion],
            &[Albedo],
            &[SpecularAlbedo],
            &[NormalRoughness],
            &[SpecularMotion, SpecularHitDistance],
        ],
        optional: &[
            Exposure,
            TransparencyLayer,
            TransparencyOpacity,
            ColourBeforeTransparency,
            SubsurfaceGuide,
            DepthOfFieldGuide,
            Responsivity,
        ],
        ..Self::DLSS_SR
    };

    /// DLSS Ray Reconstruction, with normals and roughness in two buffers.
    pub const DLSS_RR_UNPACKED: Self = Self {
        name: "DLSS Ray Reconstruction with unpacked roughness",
        required: &[
            &[Depth, LinearDepth],
            &[Motion],
            &[Albedo],
            &[SpecularAlbedo],
            &[Normals],
            &[Roughness],
            &[SpecularMotion, SpecularHitDistance],
        ],
        refused: &[NormalRoughness],
        ..Self::DLSS_RR_PACKED
    };

    /// Whether the upscaler reads a buffer of this kind. The output is written, not read.
    pub fn reads(&self, kind: BufferKind) -> bool {
        kind == InputColour || self.guides().any(|guide| guide == kind)
    }

    /// Checks a frame's kinds, sizes, channels, encodings and settings. It allocates only to report an error.
    pub fn check<I: Describe>(&self, frame: &Frame<I>, output: ImageInfo) -> Result<()> {
        let colour = frame.colour().info();
        self.check_format(InputColour, colour)?;
        self.check_format(OutputColour, output)?;
        self.check_sizes(colour.size, output.size)?;
        self.check_kinds(frame)?;
        for kind in self.guides() {
            let Some(info) = frame.get(kind).map(I::info) else { continue };
            let (size, which) = match kind {
                Exposure => (Size::ONE, "one pixel"),
                Motion | SpecularMotion if frame.settings.motion.at_output_size => (output.size, "the output size"),
                _ => (colour.size, "the render size"),
            };
            require(info.size == size, kind, info.size, format_args!("{size} ({which})"))?;
            self.check_format(kind, info)?;
        }
        self.check_coverage(frame)?;
        frame.settings.check()
    }

    /// Checks a list of tags, the output among them, under the default settings. A kind tagged twice is refused.
    pub fn check_tags(&self, tags: &[(BufferKind, ImageInfo)]) -> Result<()> {
        let frame = Frame::from_tags(tags.iter().copied())?;
        self.check(&frame, *frame.get(OutputColour).ok_or_else(|| self.missing(&[OutputColour]))?)
    }

    /// Checks that the upscaler can go from one size to the other.
    pub fn check_sizes(&self, render: Size, output: Size) -> Result<()> {
        let (name, least, smallest) = (self.name, self.smallest_output, output.fraction(self.smallest_render));
        require(least.fits_in(output), "output size", output, format_args!("at least {least} for {name}"))?;
        render.check_render_within(output)?;
        let needed = format_args!("at least {smallest} for {name} to reach {output}");
        require(smallest.fits_in(render), "render size", render, needed)
    }

    fn guides(&self) -> impl Iterator<Item = BufferKind> {
        self.required.iter().copied().flatten().chain(self.optional).copied()
    }

    fn missing(&self, group: &[BufferKind]) -> Error {
        Error::invalid(one_of(group), "no buffer", format!("one for {}", self.name))
    }

    fn check_kinds<I>(&self, frame: &Frame<I>) -> Result<()> {
        for &kind in self.refused {
            require(frame.get(kind).is_none(), kind, "a buffer", format_args!("none for {}", self.name))?;
        }
        for &group in self.required.iter().filter(|group| group.iter().all(|&kind| frame.get(kind).is_none())) {
            if !(self.adapts && group == [Motion]) {
                return Err(self.missing(group));
            }
            let needed = format_args!("one of them for {}", self.name);
            require(frame.settings.camera.is_some(), Motion, "neither a buffer nor a camera", needed)?;
        }
        Ok(())
    }

    fn check_format(&self, kind: BufferKind, info: ImageInfo) -> Result<()> {
        let exact: &[u32] = match kind {
            Depth | LinearDepth | Roughness | Exposure | Reactive | Responsivity => &[1],
            SpecularHitDistance | SubsurfaceGuide | DepthOfFieldGuide => &[1],
            Motion | SpecularMotion => &[2],
            InputColour | OutputColour | ColourBeforeTransparency | TransparencyLayer => &[3, 4],
            Normals | Albedo | SpecularAlbedo => &[3, 4],
            NormalRoughness => &[4],
            TransparencyOpacity => &[1, 3, 4],
        };
        let allowed = if self.adapts { &[1, 2, 3, 4][exact[0] as usize - 1..] } else { exact };
        if !allowed.contains(&info.channels) {
            let plural = if info.channels == 1 { "" } else { "s" };
            let needed = format!("a buffer with {}", one_of(allowed));
            return Err(Error::invalid(kind, format!("{} channel{plural}", info.channels), needed));
        }
        let may_be_encoded = match kind {
            InputColour | OutputColour | ColourBeforeTransparency | TransparencyLayer => true,
            Albedo | SpecularAlbedo => self.adapts,
            _ => false,
        };
        require(may_be_encoded || info.encoding == Encoding::Linear, kind, "the sRGB encoding", "a linear one")
    }

    /// What a motion buffer leaves out comes from depth and the camera.
    fn check_coverage<I>(&self, frame: &Frame<I>) -> Result<()> {
        let coverage = frame.settings.motion.coverage;
        let Some(lacking) = coverage.lacking() else { return Ok(()) };
        if !self.reads(Motion) || frame.get(Motion).is_none() {
            return Ok(());
        }
        if !self.adapts {
            return coverage.check_for_dlss();
        }
        let needed = format_args!("one to supply {lacking}");
        require(frame.settings.camera.is_some(), "camera", "none", needed)?;
        require(frame.get(Depth).or(frame.get(LinearDepth)).is_some(), "depth or linear depth", "no buffer", needed)
    }
}
