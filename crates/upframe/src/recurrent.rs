//! The upscaler of any method that keeps a history.

use std::borrow::Cow;
use std::marker::PhantomData;

use upframe_core::{Describe, Feature, Frame, Needs, Result};
use upframe_kernel::{Cpu, Device, Plan, Runner, Slot};

use crate::network::Layer;
use crate::preset::Preset;
use crate::sharpen::check_sharpness;
use crate::shot::{Past, Shot};
use crate::upscaler::{Upscaler, bind};

/// What a method plans one frame from.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub(crate) frame: &'a Frame<Slot>,
    pub(crate) shot: Shot,
    pub(crate) weights: &'a [f32],
    pub(crate) sharpness: f32,
    pub(crate) preset: Preset,
}

/// What tells [`Temporal`](crate::Temporal) from [`Denoiser`](crate::Denoiser).
#[doc(hidden)]
pub trait Method {
    const NAME: &'static str;
    const NEEDS: &'static Needs;
    const FEATURE: Feature;
    const WEIGHTS: &'static [f32];

    fn layers(preset: Preset) -> Vec<Layer>;

    /// Adds the passes that follow [`Shot::begin`].
    fn plan(plan: &mut Plan<'_>, step: Step<'_>);
}

/// One view's upscaler with its history: a [`Temporal`](crate::Temporal) or a [`Denoiser`](crate::Denoiser).
///
/// The render size may change from frame to frame. A new output size starts a new history.
pub struct Recurrent<M, D: Device = Cpu> {
    runner: Runner<D>,
    past: Option<Past>,
    weights: Cow<'static, [f32]>,
    sharpness: f32,
    preset: Preset,
    method: PhantomData<M>,
}

impl<M: Method> Recurrent<M> {
    /// On the CPU.
    pub fn new() -> Self {
        Self::on(Cpu::new())
    }
}

impl<M: Method> Default for Recurrent<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Method, D: Device> Recurrent<M, D> {
    /// On `device`.
    pub fn on(device: D) -> Self {
        Self {
            runner: Runner::new(device),
            past: None,
            weights: M::WEIGHTS.into(),
            sharpness: 0.0,
            preset: Preset::default(),
            method: PhantomData,
        }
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

    /// Sets the preset. [`Upscaler::set_preset`] changes it.
    #[must_use]
    pub fn preset(self, preset: Preset) -> Self {
        Self { preset, ..self }
    }

    /// The layers to train and all the weights, for the trainer.
    #[doc(hidden)]
    pub fn network_mut(&mut self) -> (Vec<Layer>, &mut [f32]) {
        (M::layers(self.preset), self.weights.to_mut())
    }
}

impl<M: Method, D: Device> Upscaler<D> for Recurrent<M, D> {
    fn name(&self) -> &'static str {
        M::NAME
    }

    fn needs(&self) -> &'static Needs {
        M::NEEDS
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == M::FEATURE
    }

    fn upscale(&mut self, frame: &Frame<D::Image<'_>>, output: D::Target<'_>) -> Result<()> {
        M::NEEDS.check(frame, output.info())?;
        let now = self.runner.run(output, |plan, inputs| {
            let frame = &bind(frame, M::NEEDS, plan, inputs);
            let shot = Shot::begin(plan, frame, self.past);
            M::plan(plan, Step { frame, shot, weights: &self.weights, sharpness: self.sharpness, preset: self.preset });
            shot.now
        })?;
        self.past = Some(now);
        Ok(())
    }

    fn set_preset(&mut self, preset: Preset) {
        self.preset = preset;
    }

    fn memory(&self) -> usize {
        self.runner.device.memory()
    }

    fn device_mut(&mut self) -> &mut D {
        &mut self.runner.device
    }
}
