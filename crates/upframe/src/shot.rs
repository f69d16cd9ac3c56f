//! What the methods with a history share: this frame's exposure and geometry, and the way back to the last frame.

use upframe_core::{Frame, FrameSettings, Size};
use upframe_kernel::{Machine, Plan, Precision, Real, Slot, Vector, each};

use crate::{exposure, geometry};

/// What a view remembers of its last frame, besides the kept images.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Past {
    /// Which of each pair of kept images it wrote.
    side: usize,
    pub render: Size,
    output: Size,
    pub settings: FrameSettings,
}

impl Past {
    /// That of a frame which left no kept images.
    pub fn bare(render: Size, settings: FrameSettings) -> Self {
        Self { side: 0, render, output: render, settings }
    }
}

/// A kept image in two copies that change places every frame.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub last: Slot,
    pub next: Slot,
}

/// One frame, with its conventions resolved.
#[derive(Clone, Copy)]
pub(crate) struct Shot {
    /// See [`exposure::measure`].
    pub exposure: Slot,
    /// See [`geometry`].
    pub geometry: Slot,
    pub now: Past,
    /// The last frame, or this one again if there is no history.
    pub before: Past,
    pub continues: bool,
}

impl Shot {
    /// Adds the passes that every method with a history starts with.
    pub fn begin(plan: &mut Plan<'_>, frame: &Frame<Slot>, past: Option<Past>) -> Self {
        let (render, output, settings) = (frame.colour().size(), plan.output().size(), frame.settings);
        let past = past.filter(|past| !settings.reset && past.output == output && geometry::tracks(frame));
        let now = Past { side: past.map_or(0, |past| 1 - past.side), render, output, settings };
        let previous =
            past.map(|past| exposure::Previous { side: past.side, pre_exposure: past.settings.pre_exposure });
        let exposure = exposure::measure(plan, frame, previous);
        let before = past.unwrap_or(now);
        Self { exposure, geometry: geometry::resolve(plan, frame, &before), now, before, continues: past.is_some() }
    }

    /// The pair of kept images with this number, at the render size.
    pub fn state(&self, plan: &mut Plan<'_>, number: usize) -> Pair {
        self.pair(plan, number, self.before.render, self.now.render)
    }

    /// The pair of kept images with this number, at the output size.
    pub fn history(&self, plan: &mut Plan<'_>, number: usize) -> Pair {
        self.pair(plan, number, self.now.output, self.now.output)
    }

    fn pair(&self, plan: &mut Plan<'_>, number: usize, last: Size, next: Size) -> Pair {
        let first = exposure::KEPT + 2 * number;
        let (written, read) = (first + self.now.side, first + 1 - self.now.side);
        Pair { last: plan.kept(read, last, Precision::Half), next: plan.kept(written, next, Precision::Half) }
    }

    /// Output pixels for each render pixel.
    #[inline(always)]
    pub fn ratio(&self) -> [f32; 2] {
        ratio(self.now.output, self.now.render)
    }

    /// This frame's and the last frame's jitter offset.
    #[inline(always)]
    pub fn jitters(&self) -> [[f32; 2]; 2] {
        let (now, before) = (self.now.settings.jitter_offset, self.before.settings.jitter_offset);
        [[now.x, now.y], [before.x, before.y]]
    }

    /// Where this render pixel's sample was in the last frame, in this frame's render pixels from the corner, and
    /// whether there is a history there.
    #[inline(always)]
    pub fn follow<M: Machine>(&self, m: &M, motion: Vector<M::F, 2>) -> (Vector<M::F, 2>, <M::F as Real>::Mask) {
        let at = m.position() + 0.5 - m.uniforms(self.jitters()[0]) + motion;
        let half = m.uniforms(self.now.render.to_f32()) * 0.5;
        let beyond = ((at - half).abs() - half).peak();
        (at, beyond.lt(m.uniform(if self.continues { 0.25 } else { -1e9 })))
    }

    /// The place that [`Shot::follow`] gave, as a position among the texels of the last frame's state.
    #[inline(always)]
    pub fn among_last_samples<M: Machine>(&self, m: &M, at: Vector<M::F, 2>) -> Vector<M::F, 2> {
        at * m.uniforms(ratio(self.before.render, self.now.render)) + m.uniforms(self.jitters()[1]) - 0.5
    }
}

#[inline(always)]
fn ratio(to: Size, from: Size) -> [f32; 2] {
    [to.to_f32()[0] / from.to_f32()[0], to.to_f32()[1] / from.to_f32()[1]]
}

/// The texel of a kept image nearest to a position.
#[inline(always)]
pub(crate) fn nearest<M: Machine>(m: &M, image: Slot, at: Vector<M::F, 2>) -> Vector<M::F, 4> {
    m.block::<1>(image, each!(|i| (at[i] + 0.5).floor()))[0][0]
}
