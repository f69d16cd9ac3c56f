//! Picks the best upscaler that works here, and says why.

use std::fmt;

use upframe::streamline::{Options, RayReconstruction, SuperResolution};
use upframe::{Denoiser, Error, Feature, Gpu, Mode, Plan, Result, Size, Temporal, Upscaler};

use crate::{Dlss, DlssFeature, Streamline};

/// An upscaler, how to render for it, and the better ones that could not be had. Printing it says all three.
pub struct Choice {
    /// What was chosen.
    pub upscaler: Box<dyn Upscaler<Gpu>>,
    /// The render size, jitter and mip bias for it.
    pub plan: Plan,
    /// What would have been preferred.
    pub passed_over: Vec<PassedOver>,
}

/// An upscaler that could not be had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassedOver {
    /// Its name.
    pub name: &'static str,
    /// Why not.
    pub reason: Error,
}

/// The best upscaler for a feature: DLSS with its default options if it works, else Upframe's own on `gpu`.
///
/// `streamline` is whatever [`Streamline::open`] returned. If DLSS fails later, drop it and call this again: it is then
/// passed over, with that failure as the reason.
pub fn best(streamline: &Result<Streamline>, gpu: &Gpu, feature: Feature, mode: Mode, output: Size) -> Result<Choice> {
    let plan = Plan::new(mode, output)?;
    let dlss = match feature {
        Feature::SuperResolution => dlss::<SuperResolution>(streamline, gpu, mode, output),
        Feature::RayReconstruction => dlss::<RayReconstruction>(streamline, gpu, mode, output),
    };
    Ok(dlss.unwrap_or_else(|passed_over| {
        let upscaler: Box<dyn Upscaler<Gpu>> = match feature {
            Feature::SuperResolution => Box::new(Temporal::on(gpu.share())),
            Feature::RayReconstruction => Box::new(Denoiser::on(gpu.share())),
        };
        Choice { upscaler, plan, passed_over: vec![passed_over] }
    }))
}

fn dlss<F: DlssFeature + 'static>(
    streamline: &Result<Streamline>,
    gpu: &Gpu,
    mode: Mode,
    output: Size,
) -> Result<Choice, PassedOver> {
    let made = streamline.clone().and_then(|streamline| {
        if streamline.device() != gpu.device() {
            return Err(Error::invalid("device", "another one", "the one that Streamline opened"));
        }
        Dlss::<F>::new(&streamline, Options::new(mode, output))
    });
    let dlss = made.map_err(|reason| PassedOver { name: F::NAME, reason })?;
    Ok(Choice { plan: *dlss.plan(), upscaler: Box::new(dlss), passed_over: Vec::new() })
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} to {}", self.upscaler.name(), self.plan.render, self.plan.output)?;
        self.passed_over.iter().try_for_each(|other| write!(f, " (not {}: {})", other.name, other.reason))
    }
}
