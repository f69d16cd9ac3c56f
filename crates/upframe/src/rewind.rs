//! Playing frames backwards, so that a shot's first frame can have a history.
//!
//! A frame holds only its motion towards the frame before. The way forwards is that motion inverted: each pixel of the
//! later frame is sent to where it came from, and each pixel there takes the arrival whose depth is most like its own.
//!
//! ```
//! use upframe::{Frame, Image, Size, Temporal, Upscaler, rewind::Rewind};
//!
//! # let size = Size::new(32, 18)?;
//! # let (colour, depth) = (Image::from_fn(size, |_, _| [0.5_f32; 3]), Image::from_fn(size, |_, _| [1.0_f32]));
//! # let motion = Image::<f32>::new(size, 2)?;
//! # let frames = [Frame::new(colour.view()).linear_depth(depth.view()).motion(motion.view()); 9];
//! let (mut temporal, mut output) = (Temporal::new(), Image::<f32>::new(Size::new(64, 36)?, 3)?);
//! temporal.upscale(&frames[8].reset(true), output.view_mut())?;
//! for [earlier, later] in frames.array_windows().rev() {
//!     temporal.upscale(&Rewind::new(earlier, later)?.apply(earlier), output.view_mut())?;
//! }
//! // `output` is now the result of frame 0. Go on with frame 1 as it is.
//! # Ok::<(), upframe::Error>(())
//! ```

use upframe_core::glam::{IVec2, Vec2};
use upframe_core::{BufferKind, Describe, Frame, Image, MotionConvention, Needs, Result, View};
use upframe_kernel::{CopyPixels, Cpu, Runner};

use crate::geometry::{self, DEPTH, REACTIVE};
use crate::shot::Past;
use crate::upscaler::bind;

/// What a difference of one stop in depth costs an arrival, in squared pixels of distance.
const DEPTH_WEIGHT: f32 = 64.0;

/// The buffers that let a frame follow the one after it.
#[derive(Clone, Debug)]
pub struct Rewind {
    motion: Image,
    reactive: Image,
}

impl Rewind {
    /// Finds where the pixels of `earlier` are in `later`, the next frame. Those that are not there become reactive.
    ///
    /// Both frames need what [`Temporal`](crate::Temporal) needs, with any motion at the render size.
    pub fn new(earlier: &Frame<View<'_>>, later: &Frame<View<'_>>) -> Result<Self> {
        let (here, there) = (resolve(earlier, later)?, resolve(later, earlier)?);
        let (size, [width, height]) = (here.size(), here.size().to_f32());
        let scale = Vec2::new(width, height) / Vec2::from(there.size().to_f32());
        let [jitter, later_jitter] =
            [earlier, later].map(|frame| Vec2::new(frame.settings.jitter_offset.x, frame.settings.jitter_offset.y));
        let here = here.samples().as_chunks::<4>().0;

        let mut motion = Image::new(size, 2)?;
        let mut costs = vec![f32::INFINITY; size.pixels()];
        let vectors = motion.samples_mut().as_chunks_mut::<2>().0;
        for (y, row) in there.samples().chunks_exact(4 * there.size().width() as usize).enumerate() {
            for (x, texel) in row.as_chunks::<4>().0.iter().enumerate() {
                let back = Vec2::new(texel[0], texel[1]) * scale;
                let at = (Vec2::new(x as f32, y as f32) + 0.5 - later_jitter) * scale + back + jitter - 0.5;
                // Truncation is `floor` for every place that has a neighbour in the frame, and much faster.
                let corner = (at + 2.0).as_ivec2() - 2;
                for to in [[0, 0], [1, 0], [0, 1], [1, 1]].map(|step| corner + IVec2::from(step)) {
                    if to.x as u32 >= size.width() || to.y as u32 >= size.height() {
                        continue;
                    }
                    let index = to.y as usize * size.width() as usize + to.x as usize;
                    let cost =
                        at.distance_squared(to.as_vec2()) + DEPTH_WEIGHT * (texel[DEPTH] - here[index][DEPTH]).abs();
                    if cost < costs[index] {
                        (costs[index], vectors[index]) = (cost, (-back).into());
                    }
                }
            }
        }
        let reactive = costs.iter().zip(here).map(|(cost, texel)| if cost.is_finite() { texel[REACTIVE] } else { 1.0 });
        Ok(Self { motion, reactive: Image::from_vec(reactive.collect(), size)? })
    }

    /// `earlier` as an upscaler must see it when the last frame that it had was `later`.
    pub fn apply<'a>(&'a self, earlier: &Frame<View<'a>>) -> Frame<View<'a>> {
        let mut frame = earlier.motion(self.motion.view()).reactive(self.reactive.view());
        frame.remove(BufferKind::SpecularMotion);
        frame.motion_convention(MotionConvention::default()).reset(false)
    }
}

/// The frame's [`geometry`], as it would be if it followed `other`.
fn resolve(frame: &Frame<View<'_>>, other: &Frame<View<'_>>) -> Result<Image> {
    let mut result = Image::new(frame.colour().info().size, 4)?;
    Needs::TEMPORAL.check(frame, result.info())?;
    Runner::new(Cpu::new()).run(result.view_mut(), |plan, inputs| {
        let frame = bind(frame, &Needs::TEMPORAL, plan, inputs);
        let from = geometry::resolve(plan, &frame, &Past::bare(other.colour().info().size, other.settings));
        plan.pass(CopyPixels { from, to: plan.output() });
    })?;
    Ok(result)
}
