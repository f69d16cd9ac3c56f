//! The models that DLSS can be asked for.

use std::ops::RangeInclusive;

use crate::Mode;
use crate::number::numbered;

numbered! {
    /// A Super Resolution model. The discriminant is Streamline's `DLSSPreset`.
    #[derive(Default)]
    pub enum SuperResolutionPreset("super resolution preset") {
        /// Whichever model the plugin picks.
        #[default]
        Default = 0 => "default",
        /// Deprecated.
        E = 5 => "E",
        /// Deprecated.
        F = 6 => "F",
        /// Reverts to the default.
        G = 7 => "G",
        /// Reverts to the default.
        H = 8 => "H",
        /// Reverts to the default.
        I = 9 => "I",
        /// A first-generation transformer.
        J = 10 => "J",
        /// A first-generation transformer; the default for DLAA, Quality and Balanced.
        K = 11 => "K",
        /// DLSS 4.5, the sharper; the default for Ultra Performance.
        L = 12 => "L",
        /// DLSS 4.5, the faster; the default for Performance.
        M = 13 => "M",
        /// Reverts to the default.
        N = 14 => "N",
        /// Reverts to the default.
        O = 15 => "O",
    }
}

impl SuperResolutionPreset {
    /// The numbers of A to D, which Streamline has removed.
    pub const REMOVED: RangeInclusive<u32> = 1..=4;

    /// The model that the default stands for in a mode, if the mode is usable.
    pub const fn default_for(mode: Mode) -> Option<Self> {
        match mode {
            Mode::Dlaa | Mode::Quality | Mode::Balanced => Some(Self::K),
            Mode::Performance => Some(Self::M),
            Mode::UltraPerformance => Some(Self::L),
            Mode::Off | Mode::UltraQuality => None,
        }
    }

    /// Whether Streamline means to remove it.
    pub const fn is_deprecated(self) -> bool {
        matches!(self, Self::E | Self::F)
    }

    /// Whether Streamline runs the default model in its place.
    pub const fn reverts_to_default(self) -> bool {
        matches!(self, Self::G | Self::H | Self::I | Self::N | Self::O)
    }

    /// Whether it is a second-generation transformer.
    pub const fn is_dlss_4_5(self) -> bool {
        matches!(self, Self::L | Self::M)
    }
}

/// The two DLSS 4.5 models of Super Resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dlss45 {
    /// Sharper.
    L,
    /// Closer in speed to the first generation.
    M,
}

impl From<Dlss45> for SuperResolutionPreset {
    fn from(model: Dlss45) -> Self {
        match model {
            Dlss45::L => Self::L,
            Dlss45::M => Self::M,
        }
    }
}

numbered! {
    /// A Ray Reconstruction model. The discriminant is Streamline's `DLSSDPreset`.
    #[derive(Default)]
    pub enum RayReconstructionPreset("ray reconstruction preset") {
        /// Whichever model the plugin picks.
        #[default]
        Default = 0 => "default",
        /// A model before DLSS 4.5.
        D = 4 => "D",
        /// A model before DLSS 4.5.
        E = 5 => "E",
        /// DLSS 4.5; the default since Streamline 2.14.
        F = 6 => "F",
        /// Reverts to the default.
        G = 7 => "G",
        /// Reverts to the default.
        H = 8 => "H",
        /// Reverts to the default.
        I = 9 => "I",
        /// Reverts to the default.
        J = 10 => "J",
        /// Reverts to the default.
        K = 11 => "K",
        /// Reverts to the default.
        L = 12 => "L",
        /// Reverts to the default.
        M = 13 => "M",
        /// Reverts to the default.
        N = 14 => "N",
        /// Reverts to the default.
        O = 15 => "O",
    }
}

impl RayReconstructionPreset {
    /// The numbers of A to C, which Streamline has removed.
    pub const REMOVED: RangeInclusive<u32> = 1..=3;

    /// Whether Streamline runs the default model in its place.
    pub const fn reverts_to_default(self) -> bool {
        self as u32 >= Self::G as u32
    }

    /// Whether it is a second-generation transformer.
    pub const fn is_dlss_4_5(self) -> bool {
        matches!(self, Self::F)
    }
}

/// A preset for each mode, in Streamline's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Presets<P> {
    /// For [`Mode::Dlaa`].
    pub dlaa: P,
    /// For [`Mode::Quality`].
    pub quality: P,
    /// For [`Mode::Balanced`].
    pub balanced: P,
    /// For [`Mode::Performance`].
    pub performance: P,
    /// For [`Mode::UltraPerformance`].
    pub ultra_performance: P,
    /// For [`Mode::UltraQuality`].
    pub ultra_quality: P,
}

impl<P: Copy> Presets<P> {
    /// One preset for every mode.
    pub const fn all(preset: P) -> Self {
        Self {
            dlaa: preset,
            quality: preset,
            balanced: preset,
            performance: preset,
            ultra_performance: preset,
            ultra_quality: preset,
        }
    }

    /// The preset of a mode; Off has none.
    pub const fn get(&self, mode: Mode) -> Option<P> {
        match mode {
            Mode::Off => None,
            Mode::Dlaa => Some(self.dlaa),
            Mode::Quality => Some(self.quality),
            Mode::Balanced => Some(self.balanced),
            Mode::Performance => Some(self.performance),
            Mode::UltraPerformance => Some(self.ultra_performance),
            Mode::UltraQuality => Some(self.ultra_quality),
        }
    }
}
