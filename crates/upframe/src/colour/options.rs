//! The bridge's settings.

use upframe_core::{Error, Result, Size};

/// Declares an enum whose first variant is its default, with `ALL`, `name`, `Display` and `FromStr`.
macro_rules! choices {
    ($($(#[$doc:meta])* $type:ident $field:literal { $($(#[$about:meta])* $variant:ident $text:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $type {
            $($(#[$about])* $variant,)*
        }

        impl $type {
            /// Every value, the default first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// Their names.
            pub const NAMES: &[&str] = &[$($text),*];

            /// Its name in messages and on a command line.
            pub const fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl Default for $type {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                Ok(Self::ALL[find($field, Self::NAMES, text)?])
            }
        }
    )*};
}

/// Which of `names` `text` is, whatever its case and separators.
fn find(field: &str, names: &[&str], text: &str) -> Result<usize> {
    let letters = |name: &str| name.replace([' ', '-', '_'], "").to_ascii_lowercase();
    let found = names.iter().position(|name| letters(name) == letters(text));
    found.ok_or_else(|| Error::invalid(field, format!("{text:?}"), format!("one of {}", names.join(", "))))
}

choices! {
    /// Where the white point comes from. Until it has a reading, [`Options::white_point`] stands in.
    WhiteSource "white source" {
        /// The frame's pre-exposure over its exposure.
        Exposure "exposure",
        /// [`Options::white_point`].
        Manual "manual",
        /// The [`Scan`](super::Scan) and its anchors.
        Scan "scan",
    }

    /// How light is brought within 0 to 1. Each keeps the ratios of the channels.
    Curve "curve" {
        /// Leaves a peak of up to ¾ alone, and rolls off as `Neutwo` above.
        Hybrid "hybrid",
        /// Leaves a luminance of up to ¾ alone, and rolls off exponentially above. It cannot be undone.
        SoftKnee "softknee",
        /// Takes the peak `m` to `m / √(m² + 1)`.
        Neutwo "neutwo",
    }

    /// How the answer returns to the frame.
    Mode "mode" {
        /// As a guarded change to the frame's own light.
        Composed "composed",
        /// Through the inverse of the curve, unguarded.
        Replace "replace",
    }

    /// How an answer smaller than the frame is used.
    Enlargement "enlargement" {
        /// Only its difference from the proxy is enlarged, so the frame keeps its detail.
        Matched "matched",
        /// It is enlarged as it is, so its blur counts as an edit.
        Classic "classic",
    }

    /// The filter that takes pictures to a model scale above 1 and back.
    Filter "filter" {
        /// Lanczos 3.
        Lanczos3 "lanczos3",
        /// Catmull-Rom.
        Bicubic "bicubic",
        /// The mean over each pixel's rectangle.
        Area "area",
    }

    /// A picture to show in place of the result.
    DebugView "debug" {
        /// The result.
        Off "off",
        /// What the model saw.
        Proxy "proxy",
        /// What it returned.
        Answer "answer",
        /// Their difference, times 20, about grey.
        Edit "edit",
    }

    /// How to show the frame (left) beside the result (right).
    Compare "compare" {
        /// The result alone.
        Off "off",
        /// Each in one half.
        SideBySide "side_by_side",
        /// One picture, cut at [`Options::split`].
        Wipe "wipe",
    }
}

/// The bridge's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Where the white point comes from.
    pub white_source: WhiteSource,
    /// The frame value that the model sees as white, when no source gives one: 1e-4 to 1e9, by default 1.
    pub white_point: f32,
    /// Multiplies the white point of [`WhiteSource::Exposure`]: 0.25 to 4, by default 1.
    pub exposure_trim: f32,
    /// Multiplies the white point of [`WhiteSource::Scan`]: 0.25 to 4, by default 1.
    pub scan_trim: f32,
    /// How light is brought within 0 to 1.
    pub curve: Curve,
    /// How the answer returns to the frame.
    pub mode: Mode,
    /// The frame is a finished, encoded picture already: the model sees it as it is.
    pub passthrough: bool,
    /// The model's size over the frame's: 0.25 to 2, by default 1.
    pub model_scale: f32,
    /// Matters below a model scale of 1.
    pub enlargement: Enlargement,
    /// Matters above a model scale of 1.
    pub filter: Filter,
    /// How much of the answer is used: 0 to 2, by default 1.
    pub detail: f32,
    /// 0 keeps the frame's colour, 1 (the default) takes the model's, and up to 4 saturates it further.
    pub colour: f32,
    /// The largest factor by which luminance may rise or fall: 1 to 8, by default 2.
    pub guard: f32,
    /// With `false` the model still runs, but the output is the frame.
    pub apply: bool,
    /// A picture to show in place of the result.
    pub debug: DebugView,
    /// How to show the frame beside the result.
    pub compare: Compare,
    /// Where [`Compare::Wipe`] cuts: 0 to 1, by default a half.
    pub split: f32,
    /// How far [`Compare::SideBySide`] magnifies: 1 (the default) to 2.
    pub zoom: f32,
    /// Puts the result on the left.
    pub swap: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            white_source: WhiteSource::default(),
            white_point: 1.0,
            exposure_trim: 1.0,
            scan_trim: 1.0,
            curve: Curve::default(),
            mode: Mode::default(),
            passthrough: false,
            model_scale: 1.0,
            enlargement: Enlargement::default(),
            filter: Filter::default(),
            detail: 1.0,
            colour: 1.0,
            guard: 2.0,
            apply: true,
            debug: DebugView::default(),
            compare: Compare::default(),
            split: 0.5,
            zoom: 1.0,
            swap: false,
        }
    }
}

impl Options {
    /// The defaults, with a white point that no exposure overrides.
    pub fn manual(white_point: f32) -> Self {
        Self { white_source: WhiteSource::Manual, white_point, ..Self::default() }
    }

    /// Refuses a number outside its range, and [`Mode::Replace`] with a curve that cannot be undone.
    pub fn check(&self) -> Result<()> {
        for (field, value, low, high) in [
            ("white point", self.white_point, 1e-4, 1e9),
            ("exposure trim", self.exposure_trim, 0.25, 4.0),
            ("scan trim", self.scan_trim, 0.25, 4.0),
            ("model scale", self.model_scale, 0.25, 2.0),
            ("detail", self.detail, 0.0, 2.0),
            ("colour", self.colour, 0.0, 4.0),
            ("guard", self.guard, 1.0, 8.0),
            ("split", self.split, 0.0, 1.0),
            ("zoom", self.zoom, 1.0, 2.0),
        ] {
            if !(low..=high).contains(&value) {
                return Err(Error::invalid(field, value, format!("{low} to {high}")));
            }
        }
        if self.mode == Mode::Replace && self.curve == Curve::SoftKnee && !self.passthrough {
            return Err(Error::invalid("curve", self.curve, "neutwo or hybrid for the mode replace"));
        }
        Ok(())
    }

    /// The size of the proxy for a frame of size `frame`.
    pub fn model_size(&self, frame: Size) -> Result<Size> {
        // Back to the decimal that was written, so that 0.7 of 5 rounds up as 3.5 does.
        frame.scaled((f64::from(self.model_scale) * 1e7).round() / 1e7 + 1e-12)
    }

    /// The curve that is applied: none in passthrough.
    pub(super) fn active_curve(&self) -> Option<Curve> {
        (!self.passthrough).then_some(self.curve)
    }
}
