//! What runs between the bridge's two halves when the pictures are in the caller's memory.

use upframe_core::{Describe, Encoding, Frame, Image, Result, View, ViewMut};
use upframe_kernel::{AnyDevice, Cpu, Device, Precision, Runner};

use super::bridge::{check_answer, check_output};
use super::resample::Resampling;
use super::workspace::{Transfer, whole};
use super::{Filter, Options};

/// Turns one finished picture into another. A closure `|proxy: &Image| Ok(answer)` is one.
pub trait Model {
    /// `proxy` holds R, G and B as sRGB codes from 0 to 1. So does the answer, which may also have a fourth channel
    /// that is ignored, and may be an enlargement.
    fn run(&mut self, proxy: &Image) -> Result<Image>;
}

impl<F: FnMut(&Image) -> Result<Image>> Model for F {
    fn run(&mut self, proxy: &Image) -> Result<Image> {
        self(proxy)
    }
}

/// A device whose images are views of the caller's memory.
pub trait HostDevice: for<'a> Device<Image<'a> = View<'a>, Target<'a> = ViewMut<'a>> {
    /// Makes sure that the last call's result is in `output`.
    fn wait(&mut self, _output: ViewMut<'_>) -> Result<()> {
        Ok(())
    }
}

impl HostDevice for Cpu {}

#[cfg(feature = "wgpu")]
impl HostDevice for upframe_kernel::gpu::Offscreen {}

impl HostDevice for AnyDevice {
    fn wait(&mut self, output: ViewMut<'_>) -> Result<()> {
        self.take_pending().finish(output)
    }
}

/// What happens without the bridge, for comparison: linear `colour` is clipped at `white_point`, and the model's answer
/// is the result. Highlights are lost and their hues shift. The output is opaque.
pub fn enhance_clipped(
    colour: View<'_>,
    white_point: f32,
    model: &mut (impl Model + ?Sized),
    output: ViewMut<'_>,
) -> Result<()> {
    Options::manual(white_point).check()?;
    let proxy = clip(colour, white_point, &output)?;
    unclip(&model.run(&proxy)?, white_point, output)
}

fn clip(colour: View<'_>, white: f32, output: &ViewMut<'_>) -> Result<Image> {
    let mut proxy = Image::new(check_output(&Frame::new(colour), output)?, 3)?.with_encoding(Encoding::Srgb);
    Runner::new(Cpu::new()).run(proxy.view_mut(), |plan, inputs| {
        let from = inputs.add(plan, colour);
        plan.pass(Transfer { from, to: plan.output(), encodes: true, white });
    })?;
    Ok(proxy)
}

fn unclip(answer: &Image, white: f32, output: ViewMut<'_>) -> Result<()> {
    check_answer(output.info().size, answer)?;
    Runner::new(Cpu::new()).run(output, |plan, inputs| {
        let (from, output) = (inputs.add(plan, answer.view()), plan.output());
        let codes = whole(plan, output.size());
        Resampling { filter: Filter::Area, fallback: None, range: [0.0, 1.0] }.add(plan, from, codes);
        let to = if output.is_srgb() { plan.local(output.size(), 4, Precision::Float) } else { output };
        plan.pass(Transfer { from: codes, to, encodes: false, white });
        if to != output {
            plan.pass(Transfer { from: to, to: output, encodes: true, white: 1.0 });
        }
    })
}
