//! The options of both DLSS features.

use std::fmt::Debug;

use glam::{DMat4, Mat4};

use super::{Dlss45, Presets, RayReconstructionPreset, SuperResolutionPreset};
use crate::number::{numbered, require, require_finite, require_positive};
use crate::{BufferKind, Camera, Describe, Feature, Frame, ImageInfo, Mode, Needs, Result, Size};

/// `sl::DLSSOptions`.
pub type SuperResolutionOptions = Options<SuperResolution>;
/// `sl::DLSSDOptions`.
pub type RayReconstructionOptions = Options<RayReconstruction>;

/// The options of a feature. Sharpness and the indicator's axes are left out: both stay at zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options<F: FeatureOptions> {
    /// The quality mode.
    pub mode: Mode,
    /// The size of the result.
    pub output: Size,
    /// A factor that the renderer has already multiplied the colour by. Default 1.
    pub pre_exposure: f32,
    /// A factor on the exposure. Default 1.
    pub exposure_scale: f32,
    /// The colour is linear and unbounded. Default true, which Ray Reconstruction demands.
    pub hdr: bool,
    /// Alpha is reconstructed too. Default false.
    pub alpha_upscaling: bool,
    /// The model for each mode.
    pub presets: Presets<F::Preset>,
    /// What only this feature has.
    pub feature: F,
}

/// The part of [`Options`] in which the features differ.
pub trait FeatureOptions: Copy + Debug + Default + PartialEq {
    /// Which feature it is.
    const FEATURE: Feature;
    /// Its kind of preset.
    type Preset: Copy + Debug + Default + PartialEq + Into<u32>;

    /// What it asks of a frame.
    fn needs(&self) -> &'static Needs;

    /// Refuses what it cannot use.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

impl<F: FeatureOptions> Options<F> {
    /// Streamline's defaults for everything else.
    pub fn new(mode: Mode, output: Size) -> Self {
        Self {
            mode,
            output,
            pre_exposure: 1.0,
            exposure_scale: 1.0,
            hdr: true,
            alpha_upscaling: false,
            presets: Presets::default(),
            feature: F::default(),
        }
    }

    /// Refuses what no Streamline call can use.
    pub fn check(&self) -> Result<()> {
        require_positive("pre-exposure", self.pre_exposure)?;
        require_positive("exposure scale", self.exposure_scale)?;
        require(self.hdr || F::FEATURE == Feature::SuperResolution, "hdr", false, "true for ray reconstruction")?;
        self.feature.check()
    }

    /// Checks the options, and a frame and its output against them.
    pub fn check_frame<I: Describe>(&self, frame: &Frame<I>, output: ImageInfo) -> Result<()> {
        self.check()?;
        self.check_output(output.size)?;
        self.feature.needs().check(frame, output)
    }

    /// Checks the options, and a list of tags against them and the size that was rendered.
    pub fn check_tags(&self, render: Size, tags: &[(BufferKind, ImageInfo)]) -> Result<()> {
        self.check()?;
        for &(kind, ImageInfo { size, .. }) in tags {
            match kind {
                BufferKind::InputColour => {
                    require(size == render, kind, size, format_args!("{render} (the render size)"))?
                }
                BufferKind::OutputColour => self.check_output(size)?,
                _ => {}
            }
        }
        self.feature.needs().check_tags(tags)
    }

    fn check_output(&self, size: Size) -> Result<()> {
        require(size == self.output, BufferKind::OutputColour, size, format_args!("{} (the output size)", self.output))
    }
}

/// What only Super Resolution has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SuperResolution {
    /// DLSS measures the exposure. Default false, but it does so anyway when no exposure buffer is tagged.
    pub auto_exposure: bool,
}

impl FeatureOptions for SuperResolution {
    const FEATURE: Feature = Feature::SuperResolution;
    type Preset = SuperResolutionPreset;

    fn needs(&self) -> &'static Needs {
        &Needs::DLSS_SR
    }
}

impl SuperResolutionOptions {
    /// Sets a DLSS 4.5 model for every mode.
    #[must_use]
    pub fn use_dlss_4_5(self, model: Dlss45) -> Self {
        Self { presets: Presets::all(model.into()), ..self }
    }
}

numbered! {
    /// Where Ray Reconstruction finds roughness. The discriminant is Streamline's `DLSSDNormalRoughnessMode`.
    #[derive(Default)]
    pub enum NormalRoughnessMode("normal and roughness mode") {
        /// In its own buffer.
        #[default]
        Unpacked = 0 => "unpacked",
        /// In the normals' fourth channel.
        Packed = 1 => "packed",
    }
}

/// What only Ray Reconstruction has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RayReconstruction {
    /// Where roughness is. Default unpacked.
    pub normal_roughness: NormalRoughnessMode,
    /// The camera's view matrix. Default identity.
    pub world_to_view: Mat4,
    /// Its inverse.
    pub view_to_world: Mat4,
}

impl FeatureOptions for RayReconstruction {
    const FEATURE: Feature = Feature::RayReconstruction;
    type Preset = RayReconstructionPreset;

    fn needs(&self) -> &'static Needs {
        match self.normal_roughness {
            NormalRoughnessMode::Unpacked => &Needs::DLSS_RR_UNPACKED,
            NormalRoughnessMode::Packed => &Needs::DLSS_RR_PACKED,
        }
    }

    fn check(&self) -> Result<()> {
        let (forth, back) = (self.world_to_view, self.view_to_world);
        require_finite("world to view", &forth)?;
        require_finite("view to world", &back)?;
        // Rounding grows with the camera's distance from the origin, so the tolerance does too.
        let largest = [forth, back].iter().flat_map(|matrix| matrix.abs().to_cols_array()).fold(1.0, f32::max);
        let inverse = (forth.as_dmat4() * back.as_dmat4()).abs_diff_eq(DMat4::IDENTITY, 1e-5 * f64::from(largest));
        require(inverse, "view to world", back, "the inverse of world to view")
    }
}

impl RayReconstructionOptions {
    /// Sets the DLSS 4.5 model for every mode.
    #[must_use]
    pub fn use_dlss_4_5(self) -> Self {
        Self { presets: Presets::all(RayReconstructionPreset::F), ..self }
    }

    /// Sets both view matrices.
    #[must_use]
    pub fn camera(mut self, camera: &Camera) -> Self {
        self.feature.world_to_view = camera.view;
        self.feature.view_to_world = camera.view.as_dmat4().inverse().as_mat4();
        self
    }
}
