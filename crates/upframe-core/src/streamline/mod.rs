//! What only DLSS needs: Streamline's presets, options, constants and reply.
//!
//! This plans a Balanced 4K frame with the DLSS 4.5 model, checks its buffers and builds its constants:
//!
//! ```
//! use upframe_core::streamline::{Constants, Dlss45, SuperResolutionOptions};
//! use upframe_core::{Camera, Frame, ImageInfo, Mode, Plan, Size};
//!
//! let plan = Plan::new(Mode::Balanced, Size::new(3840, 2160)?)?;
//! let options = SuperResolutionOptions::new(Mode::Balanced, plan.output).use_dlss_4_5(Dlss45::M);
//!
//! let lens = Camera::perspective(50_f32.to_radians(), 16.0 / 9.0, 0.1, 100.0);
//! let [now, before] = [0.0, 0.1].map(|x| lens.look_at([x, 0.0, 5.0], [x, 0.0, 0.0]));
//! let [colour, depth, motion] = [4, 1, 2].map(|channels| ImageInfo::linear(plan.render, channels));
//! let frame = Frame::new(colour).depth(depth).motion(motion).camera(now).jitter(plan.jitter(7));
//!
//! options.check_frame(&frame, ImageInfo::linear(plan.output, 4))?;
//! let constants = Constants::new(&frame.settings, Some(&before), plan.render, plan.output)?;
//! assert_eq!(constants.mvec_scale().to_array(), [1.0 / 2227.0, 1.0 / 1253.0]);
//! # Ok::<(), upframe_core::Error>(())
//! ```

mod constants;
mod options;
mod preset;
mod reply;

pub use constants::Constants;
pub use options::{
    FeatureOptions, NormalRoughnessMode, Options, RayReconstruction, RayReconstructionOptions, SuperResolution,
    SuperResolutionOptions,
};
pub use preset::{Dlss45, Presets, RayReconstructionPreset, SuperResolutionPreset};
pub use reply::OptimalSettings;
