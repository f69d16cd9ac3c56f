//! One frame's images and passes, declared once for every back end.

use arrayvec::ArrayVec;
use bumpalo::Bump;
use upframe_core::{Describe, Encoding, ImageInfo, Size};

use crate::Kernel;
use crate::cpu::{InstructionSet, Span};
use crate::graph::Graph;
use crate::survey::{Access, survey};

pub(crate) const MAX_IMAGES: usize = 64;
pub(crate) const MAX_PASSES: usize = 24;

/// How many bits an image of our own needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// Half floats will do.
    Half,
    /// Full floats.
    Float,
}

/// Where an image lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The caller's input of this index.
    Input(usize),
    /// The caller's output.
    Output,
    /// Between passes, a few rows at a time.
    Local(Precision),
    /// On the device, whole, under this index, from one plan to the next.
    Kept(usize, Precision),
}

/// An image in a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    index: u8,
    info: ImageInfo,
}

impl Slot {
    /// A slot that no plan hands out, for a back end's own use.
    #[cfg(feature = "wgpu")]
    pub(crate) fn spare(info: ImageInfo) -> Self {
        Self { index: MAX_IMAGES as u8 - 1, info }
    }

    /// Its place in [`Plan::images`].
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.index) % MAX_IMAGES
    }

    /// Width and height.
    #[inline(always)]
    pub fn size(self) -> Size {
        self.info.size
    }

    /// Values in a texel.
    #[inline(always)]
    pub fn channels(self) -> usize {
        self.info.channels as usize
    }

    /// Whether a kernel reads, or must write, sRGB-encoded colour. No back end applies the curve.
    #[inline(always)]
    pub fn is_srgb(self) -> bool {
        self.info.encoding == Encoding::Srgb
    }
}

impl Describe for Slot {
    fn info(&self) -> ImageInfo {
        self.info
    }
}

/// A kernel, compiled for every machine.
pub(crate) trait Compiled: Sync {
    fn run_span(&self, set: InstructionSet, span: &Span<'_>);
    fn record(&self, graph: &mut Graph);
}

impl<K: Kernel> Compiled for K {
    fn run_span(&self, set: InstructionSet, span: &Span<'_>) {
        span.run(set, self);
    }

    fn record(&self, graph: &mut Graph) {
        graph.record(self);
    }
}

/// A kernel with what it reads and writes.
pub struct Pass<'a> {
    pub(crate) kernel: &'a dyn Compiled,
    pub(crate) access: Access,
    /// The kernel's type, for labels.
    pub name: &'static str,
    /// The size of the images that it writes.
    pub size: Size,
}

impl Pass<'_> {
    /// Records its operations in `graph`, in place of what that held.
    pub fn record(&self, graph: &mut Graph) {
        self.kernel.record(graph);
    }
}

/// The work of one call. Its methods panic on a mistake in a kernel; no input to a correct kernel can cause that.
///
/// Passes run in stages. Within a stage they take turns over strips of rows, so that local images stay in cache. A pass
/// that reads a kept image written in the current stage starts the next one, and no local image may cross that line.
pub struct Plan<'a> {
    arena: &'a Bump,
    images: ArrayVec<(Slot, Place), MAX_IMAGES>,
    passes: ArrayVec<Pass<'a>, MAX_PASSES>,
    stage_starts: ArrayVec<usize, MAX_PASSES>,
    /// A bit for each image written in the current stage.
    written: u64,
    stage_ended: bool,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(arena: &'a Bump, output: ImageInfo) -> Self {
        let mut plan = Self {
            arena,
            images: ArrayVec::new(),
            passes: ArrayVec::new(),
            stage_starts: ArrayVec::new(),
            written: 0,
            stage_ended: true,
        };
        plan.declare(output, Place::Output);
        plan
    }

    /// The caller's output. One pass writes it, and none reads it.
    pub fn output(&self) -> Slot {
        self.images[0].0
    }

    /// An image of 1 to 4 channels that one pass writes and later passes of its stage load or tap.
    pub fn local(&mut self, size: Size, channels: u32, precision: Precision) -> Slot {
        self.declare(ImageInfo { size, channels, encoding: Encoding::Linear }, Place::Local(precision))
    }

    /// The four-channel image that the device keeps under a small `index`. It holds what was last written to it at this
    /// size and precision, or else arbitrary numbers. A stage may read it or write it, but not both.
    /// A kernel must keep what it writes within the range of the precision.
    pub fn kept(&mut self, index: usize, size: Size, precision: Precision) -> Slot {
        let taken = self.images.iter().any(|(_, place)| matches!(*place, Place::Kept(other, _) if other == index));
        assert!(!taken, "kept image {index} is declared twice");
        self.declare(ImageInfo { size, channels: 4, encoding: Encoding::Linear }, Place::Kept(index, precision))
    }

    /// Adds a pass over the images that `kernel` stores to: up to four, of one size.
    pub fn pass<K: Kernel + 'a>(&mut self, kernel: K) {
        const { assert!(!std::mem::needs_drop::<K>()) };
        let access = survey(&kernel);
        self.add(self.arena.alloc(kernel), access, std::any::type_name::<K>());
    }

    /// Makes the next pass the first of a new stage.
    pub fn end_stage(&mut self) {
        self.stage_ended = true;
    }

    /// Every image, by [`Slot::index`].
    pub fn images(&self) -> &[(Slot, Place)] {
        &self.images
    }

    /// Every pass, in order.
    pub fn passes(&self) -> &[Pass<'a>] {
        &self.passes
    }

    pub(crate) fn stages(&self) -> impl Iterator<Item = &[Pass<'a>]> {
        let ends = self.stage_starts.iter().skip(1).copied().chain([self.passes.len()]);
        self.stage_starts.iter().zip(ends).map(|(&start, end)| &self.passes[start..end])
    }

    pub(crate) fn declare(&mut self, info: ImageInfo, place: Place) -> Slot {
        assert!((1..=4).contains(&info.channels) && self.images.len() < MAX_IMAGES - 1);
        let slot = Slot { index: self.images.len() as u8, info };
        self.images.push((slot, place));
        slot
    }

    fn add(&mut self, kernel: &'a dyn Compiled, access: Access, name: &'static str) {
        let place =
            |slot: Slot| self.images.get(slot.index()).filter(|image| image.0 == slot).expect("a slot of this plan").1;
        let fresh = |written: u64, slot: Slot| written >> slot.index() & 1 == 1;
        let size = access.writes.first().expect("a kernel stores something").size();

        let waits = access.reads().any(|slot| matches!(place(slot), Place::Kept(..)) && fresh(self.written, slot));
        if std::mem::take(&mut self.stage_ended) || waits {
            self.stage_starts.push(self.passes.len());
            self.written = 0;
        }
        for near in &access.near {
            let ready = match place(near.image) {
                Place::Local(_) => fresh(self.written, near.image),
                other => other != Place::Output,
            };
            assert!(ready, "{name} reads an image that its stage has not written");
            assert!(near.mapping.is_some() || near.image.size() == size, "{name} loads an image of another size");
        }
        let whole = |slot: &Slot| matches!(place(*slot), Place::Input(_) | Place::Kept(..));
        assert!(access.far.iter().all(whole), "{name} picks from an image that is not whole");
        let half = |slot: &Slot| matches!(place(*slot), Place::Kept(_, Precision::Half));
        assert!(access.resampled.iter().all(half), "{name} resamples an image that is not kept in half floats");

        let stage = &self.passes[self.stage_starts[self.stage_starts.len() - 1]..];
        for &slot in &access.writes {
            let read =
                stage.iter().map(|pass| &pass.access).chain([&access]).flat_map(Access::reads).any(|s| s == slot);
            let taken = read || fresh(self.written, slot) || matches!(place(slot), Place::Input(_));
            assert!(slot.size() == size && !taken, "{name} cannot write image {}", slot.index());
            self.written |= 1 << slot.index();
        }
        self.passes.push(Pass { kernel, access, name, size });
    }
}
