//! The one interface of every method.

use upframe_core::{Describe, Feature, Frame, Needs, Result};
use upframe_kernel::{Cpu, Device, Inputs, Plan, Slot};

use crate::preset::Preset;

/// Turns frames into pictures of the output's size. Each view needs its own, because it holds that view's history.
///
/// `D` is where the images are: [`Cpu`] takes views of memory, and `Gpu` takes wgpu textures.
pub trait Upscaler<D: Device = Cpu> {
    /// The method, for people to read.
    fn name(&self) -> &'static str;

    /// What a frame must hold.
    fn needs(&self) -> &'static Needs;

    /// Whether it does the job of one of Streamline's features.
    fn supports(&self, feature: Feature) -> bool;

    /// Checks `frame` and reconstructs it into `output`. A frame that is refused changes nothing.
    ///
    /// Alpha is reconstructed when both the colour and the output have it. Otherwise the output's alpha is 1.
    fn upscale(&mut self, frame: &Frame<D::Image<'_>>, output: D::Target<'_>) -> Result<()>;

    /// Changes the preset, and keeps the history. The spatial upscaler and DLSS have no [`Preset`], and ignore it.
    fn set_preset(&mut self, _preset: Preset) {}

    /// Bytes of working memory that it holds.
    fn memory(&self) -> usize;

    /// Its device.
    fn device_mut(&mut self) -> &mut D;
}

/// Makes the buffers that a method reads inputs of `plan`.
pub(crate) fn bind<I: Describe + Copy>(
    frame: &Frame<I>,
    needs: &Needs,
    plan: &mut Plan<'_>,
    inputs: &mut Inputs<I>,
) -> Frame<Slot> {
    let mut bound = Frame::new(inputs.add(plan, *frame.colour()));
    bound.settings = frame.settings;
    for (kind, image) in frame.buffers() {
        if needs.reads(kind) && bound.get(kind).is_none() {
            bound.set(kind, inputs.add(plan, *image));
        }
    }
    bound
}
