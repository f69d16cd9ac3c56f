//! One frame as floats, in the form that the comparisons read.

use upframe_core::glam::Vec2;
use upframe_core::{BufferKind, Describe, Frame, FrameSettings, Image, Needs, Result, Size, View};
use upframe_kernel::convert;

use super::Kind;
use super::picture::Picture;

/// Linear depth from here on is the sky.
pub const SKY: f32 = 1e9;

/// A copy of the frame in `f32`, with the buffers that an upscaler reads.
pub fn floats(frame: &Frame<View<'_>>) -> Result<Frame<Image>> {
    let read = frame.buffers().filter(|&(kind, _)| Needs::DENOISE.reads(kind));
    let copies = read.map(|(kind, &view)| {
        let info = view.info();
        let mut image = Image::new(info.size, info.channels)?.with_encoding(info.encoding);
        convert(view, image.view_mut())?;
        Ok((kind, image))
    });
    let mut floats = Frame::from_tags(copies.collect::<Result<Vec<_>>>()?)?;
    floats.settings = frame.settings;
    Ok(floats)
}

/// What to say of a buffer that holds NaN, or an infinity where that means nothing.
pub fn not_finite(buffer: BufferKind, image: &Image) -> Option<(Kind, String)> {
    let (kind, may_be_infinite) = match buffer {
        BufferKind::InputColour => (Kind::Colour, false),
        BufferKind::Motion | BufferKind::SpecularMotion => (Kind::Motion, false),
        BufferKind::Depth | BufferKind::LinearDepth => (Kind::Depth, true),
        _ => (Kind::Contract, buffer == BufferKind::SpecularHitDistance),
    };
    let bad = |value: &f32| value.is_nan() | (value.is_infinite() & !may_be_infinite);
    let count = Some(image.samples().iter().filter(|value| bad(value)).count()).filter(|&count| count > 0)?;
    let first = image.samples().iter().position(bad)?;
    let (pixel, width, value) =
        (first / image.channels() as usize, image.size().width() as usize, image.samples()[first]);
    let mend = if value.is_nan() { "look for a division by zero there" } else { "clamp it, or store 32-bit floats" };
    let (x, y) = (pixel % width, pixel / width);
    Some((kind, format!("the {buffer} is {value} at pixel ({x}, {y}), with {count} NaN or infinite in all; {mend}")))
}

pub fn jitter(settings: &FrameSettings) -> Vec2 {
    Vec2::new(settings.jitter_offset.x, settings.jitter_offset.y)
}

/// The depth buffer, and whether it is declared linear.
pub fn depth(frame: &Frame<Image>) -> Option<(&Image, bool)> {
    let linear = frame.get(BufferKind::LinearDepth).map(|image| (image, true));
    linear.or(frame.get(BufferKind::Depth).map(|image| (image, false)))
}

/// The stored depth of the sky.
pub fn far(frame: &Frame<Image>) -> f32 {
    if frame.get(BufferKind::LinearDepth).is_some() { SKY } else { frame.settings.resolved_depth_encoding().ends()[1] }
}

/// Up to about `count` pixels, evenly spread, at least `gap` apart and `margin` from the edges.
pub fn lattice(size: Size, count: usize, gap: usize, margin: u32) -> impl Iterator<Item = (u32, u32)> {
    let step = ((size.pixels() as f32 / count as f32).sqrt().ceil() as usize).max(gap);
    let along = move |length: u32| (margin..length.saturating_sub(margin)).step_by(step);
    along(size.height()).flat_map(move |y| along(size.width()).map(move |x| (x, y)))
}

/// A frame that is one of a pair.
pub struct Still {
    pub frame: Frame<Image>,
    pub size: Size,
    /// The jitter of the frame before it.
    pub jitter_before: Option<Vec2>,
    /// What the guides show, which is free of noise and of changing light, and then what the colour shows.
    pub pictures: Vec<Picture>,
}

impl Still {
    pub fn new(frame: Frame<Image>, jitter_before: Option<Vec2>) -> Self {
        let pictures = Picture::of_guides(&frame).into_iter().chain([Picture::of_colour(frame.colour())]).collect();
        Self { size: frame.colour().size(), frame, jitter_before, pictures }
    }

    /// The motion buffer's vector as it is declared, in render pixels. One that is not finite counts as none.
    pub fn motion(&self, x: u32, y: u32) -> Vec2 {
        let Some(image) = self.frame.get(BufferKind::Motion) else { return Vec2::ZERO };
        let (settings, buffer) = (&self.frame.settings, image.size());
        let ratio = Vec2::from(buffer.to_f32()) / Vec2::from(self.size.to_f32());
        let at = ((Vec2::new(x as f32, y as f32) + 0.5) * ratio).as_uvec2();
        let stored = Vec2::from_slice(image.pixel(at.x.min(buffer.width() - 1), at.y.min(buffer.height() - 1)));
        let step = self.jitter_step().filter(|_| settings.motion.jittered).unwrap_or_default();
        Some(stored * settings.motion.to_pixels(buffer) / ratio - step).filter(|m| m.is_finite()).unwrap_or_default()
    }

    /// What jitter alone adds to the way back to the last frame.
    pub fn jitter_step(&self) -> Option<Vec2> {
        Some(self.jitter_before? - jitter(&self.frame.settings))
    }

    /// The stored depth, made finite. NaN counts as the sky's distance.
    pub fn depth(&self, x: u32, y: u32) -> f32 {
        let stored = depth(&self.frame).map(|(image, _)| image.pixel(x, y)[0]);
        stored.filter(|depth| !depth.is_nan()).map_or(SKY, |depth| depth.clamp(-SKY, SKY))
    }
}
