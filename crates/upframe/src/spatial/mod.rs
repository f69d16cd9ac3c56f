//! The upscaler that needs one frame's colour and nothing else, after AMD's FSR 1.

mod easu;

use upframe_core::{Describe, Feature, Frame, Needs, Result};
use upframe_kernel::{Cpu, Device, Plan, Precision, Runner, Slot};

use crate::sharpen::{Form, check_sharpness, sharpen};
use crate::upscaler::bind;
use crate::{Upscaler, exposure};

/// Enlarges each frame on its own, along its edges, and may then sharpen it.
///
/// ```
/// use upframe::{Frame, Image, Size, Spatial, Upscaler};
///
/// let small = Image::from_fn(Size::new(64, 36)?, |x, _| [if x < 32 { 0_u8 } else { 255 }; 3]);
/// let mut large = Image::<u8>::new(Size::new(128, 72)?, 3)?;
/// Spatial::new().sharpness(0.5)?.upscale(&Frame::new(small.view()), large.view_mut())?;
/// assert_eq!([large.pixel(60, 9), large.pixel(67, 9)], [[0; 3], [255; 3]]);
/// # Ok::<(), upframe::Error>(())
/// ```
pub struct Spatial<D: Device = Cpu> {
    runner: Runner<D>,
    sharpness: f32,
}

impl Spatial {
    /// On the CPU.
    pub fn new() -> Self {
        Self::on(Cpu::new())
    }
}

impl Default for Spatial {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: Device> Spatial<D> {
    /// On `device`.
    pub fn on(device: D) -> Self {
        Self { runner: Runner::new(device), sharpness: 0.0 }
    }

    /// Sets the sharpness, from 0 (off, the default) to 1.
    pub fn sharpness(mut self, sharpness: f32) -> Result<Self> {
        self.set_sharpness(sharpness)?;
        Ok(self)
    }

    /// Changes the sharpness, from 0 (off) to 1.
    pub fn set_sharpness(&mut self, sharpness: f32) -> Result<()> {
        self.sharpness = check_sharpness(sharpness)?;
        Ok(())
    }
}

impl<D: Device> Upscaler<D> for Spatial<D> {
    fn name(&self) -> &'static str {
        "spatial"
    }

    fn needs(&self) -> &'static Needs {
        &Needs::SPATIAL
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == Feature::SuperResolution
    }

    fn upscale(&mut self, frame: &Frame<D::Image<'_>>, output: D::Target<'_>) -> Result<()> {
        Needs::SPATIAL.check(frame, output.info())?;
        self.runner.run(output, |plan, inputs| {
            let frame = bind(frame, &Needs::SPATIAL, plan, inputs);
            build(plan, &frame, self.sharpness);
        })
    }

    fn memory(&self) -> usize {
        self.runner.device.memory()
    }

    fn device_mut(&mut self) -> &mut D {
        &mut self.runner.device
    }
}

fn build(plan: &mut Plan<'_>, frame: &Frame<Slot>, sharpness: f32) {
    let (colour, output) = (*frame.colour(), plan.output());
    let form = if colour.is_srgb() { Form::Encoded } else { Form::Light(exposure::measure(plan, frame, None)) };
    if sharpness == 0.0 {
        return easu::enlarge(plan, frame, form, output);
    }
    let enlarged = plan.local(output.size(), colour.channels().min(output.channels()) as u32, Precision::Float);
    easu::enlarge(plan, frame, form, enlarged);
    sharpen(plan, enlarged, form, sharpness);
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/spatial.md")]
struct SpatialPage;
