//! Temporal super resolution: jittered frames add up to a sharp picture, with gains set by a tiny network.

mod accumulate;
mod gate;
mod history;
mod innovate;
pub(crate) mod layers;

use std::borrow::Cow;

use upframe_core::{Describe, Feature, Frame, Needs, Result};
use upframe_kernel::{Cpu, Device, Mapping, Plan, Precision, Runner, Slot};

use self::accumulate::Accumulate;
use self::gate::Gate;
use self::innovate::Innovate;
use crate::network::Layer;
use crate::sharpen::{Form, check_sharpness, sharpen};
use crate::shot::{Past, Shot};
use crate::upscaler::{Upscaler, bind};

/// Super resolution and antialiasing from colour, depth, motion and jitter, at any ratio from 1 to 3.
///
/// The render size may change from frame to frame. A new output size starts a new history.
pub struct Temporal<D: Device = Cpu> {
    runner: Runner<D>,
    past: Option<Past>,
    weights: Cow<'static, [f32]>,
    sharpness: f32,
}

impl Temporal {
    /// One that runs on the CPU.
    pub fn new() -> Self {
        Self::on(Cpu::new())
    }
}

impl Default for Temporal {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: Device> Temporal<D> {
    /// The network's shape, for the trainer.
    #[doc(hidden)]
    pub const LAYERS: &'static [Layer] = &layers::LAYERS;

    /// One that runs on `device`.
    pub fn on(device: D) -> Self {
        Self { runner: Runner::new(device), past: None, weights: Cow::Borrowed(&layers::WEIGHTS), sharpness: 0.0 }
    }

    /// Sets the sharpness, from 0 (off, the default) to 1.
    pub fn sharpness(mut self, sharpness: f32) -> Result<Self> {
        self.set_sharpness(sharpness)?;
        Ok(self)
    }

    /// Changes the sharpness, from 0 (off) to 1. It does not touch the history.
    pub fn set_sharpness(&mut self, sharpness: f32) -> Result<()> {
        self.sharpness = check_sharpness(sharpness)?;
        Ok(())
    }

    /// The weights, for the trainer.
    #[doc(hidden)]
    pub fn weights_mut(&mut self) -> &mut [f32] {
        self.weights.to_mut()
    }
}

impl<D: Device> Upscaler<D> for Temporal<D> {
    fn name(&self) -> &'static str {
        "temporal"
    }

    fn needs(&self) -> &'static Needs {
        &Needs::TEMPORAL
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::SuperResolution
    }

    fn upscale(&mut self, frame: &Frame<D::Image<'_>>, output: D::Target<'_>) -> Result<()> {
        Needs::TEMPORAL.check(frame, output.info())?;
        let now = self.runner.run(output, |plan, inputs| {
            let frame = bind(frame, &Needs::TEMPORAL, plan, inputs);
            let shot = Shot::begin(plan, &frame, self.past);
            reconstruct(plan, &shot, *frame.colour(), false, &self.weights, self.sharpness);
            shot.now
        })?;
        self.past = Some(now);
        Ok(())
    }

    fn memory(&self) -> usize {
        self.runner.device.memory()
    }

    fn device_mut(&mut self) -> &mut D {
        &mut self.runner.device
    }
}

/// The pairs of kept images that [`reconstruct`] uses are those below this number.
pub(crate) const PAIRS: usize = 3;

/// Adds the passes that take `colour` to the plan's output.
pub(crate) fn reconstruct<'a>(
    plan: &mut Plan<'a>,
    shot: &Shot,
    colour: Slot,
    exposed: bool,
    weights: &'a [f32],
    sharpness: f32,
) {
    let (shot, render, output) = (*shot, colour.size(), plan.output());
    let (history, trail, memory) = (shot.history(plan, 0), shot.state(plan, 1), shot.state(plan, 2));
    let [samples, innovations, fallback, flow, gains] = [(); 5].map(|()| plan.local(render, 4, Precision::Half));
    plan.pass(Innovate { shot, weights, colour, exposed, history: history.last, samples, innovations });
    plan.pass(Gate { shot, weights, samples, innovations, trail, memory, fallback, flow, gains });
    let mapping = Mapping::stretch(render, output.size(), shot.jitters()[0]);
    let alpha = colour.channels() == 4;
    let unsharp = (sharpness > 0.0).then(|| plan.local(output.size(), colour.channels() as u32, Precision::Float));
    plan.pass(Accumulate {
        shot,
        weights,
        mapping,
        innovations,
        fallback,
        flow,
        gains,
        history,
        alpha,
        output,
        unsharp,
    });
    if let Some(unsharp) = unsharp {
        sharpen(plan, unsharp, Form::Light(shot.exposure), sharpness);
    }
}
