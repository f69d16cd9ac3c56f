//! The seam between plans and the back ends that run them.

use arrayvec::ArrayVec;
use bumpalo::Bump;
use upframe_core::{Describe, Result};

use crate::{Place, Plan, Slot};

/// A back end, with the images that one view keeps from frame to frame.
pub trait Device {
    /// An image to read.
    type Image<'a>: Describe + Copy;
    /// An image to write, with whatever else a call needs.
    type Target<'a>: Describe;

    /// Runs `plan`, or records it for the caller to submit. After an error the kept images are as they were.
    fn run(&mut self, plan: &Plan<'_>, inputs: &[Self::Image<'_>], output: Self::Target<'_>) -> Result<()>;

    /// Bytes of working memory that it holds.
    fn memory(&self) -> usize;
}

/// The caller's images that a plan reads.
pub struct Inputs<I>(ArrayVec<I, 24>);

impl<I: Describe> Inputs<I> {
    /// Makes `image` an input of `plan`.
    pub fn add(&mut self, plan: &mut Plan<'_>, image: I) -> Slot {
        let slot = plan.declare(image.info(), Place::Input(self.0.len()));
        self.0.push(image);
        slot
    }
}

/// A device, and the memory in which plans for it are built.
pub struct Runner<D> {
    /// The device.
    pub device: D,
    arena: Bump,
}

impl<D: Device> Runner<D> {
    /// Takes over `device`.
    pub fn new(device: D) -> Self {
        Self { device, arena: Bump::new() }
    }

    /// Has `build` fill a plan that writes `output`, runs it, and returns what `build` returned.
    pub fn run<'a, 'i, T>(
        &'a mut self,
        output: D::Target<'_>,
        build: impl FnOnce(&mut Plan<'a>, &mut Inputs<D::Image<'i>>) -> T,
    ) -> Result<T> {
        self.arena.reset();
        let (mut plan, mut inputs) = (Plan::new(&self.arena, output.info()), Inputs(ArrayVec::new()));
        let built = build(&mut plan, &mut inputs);
        self.device.run(&plan, &inputs.0, output)?;
        Ok(built)
    }
}
