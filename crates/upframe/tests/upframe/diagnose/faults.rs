//! The mistakes that renderers make, to inject into sound frames.

use upframe::BufferKind::{InputColour, LinearDepth, Motion};
use upframe::diagnose::Kind;
use upframe::glam::Vec2;
use upframe::{BufferKind, Frame, Image, JitterOffset};

pub type Shot = Vec<Frame<Image>>;

pub struct Fault {
    pub name: &'static str,
    pub kind: Kind,
    /// Words that its message holds where the frames show it in full.
    pub words: &'static str,
    pub inject: fn(&mut Shot),
}

fn size(frame: &Frame<Image>) -> Vec2 {
    frame.colour().size().to_f32().into()
}

fn offset(frame: &Frame<Image>) -> Vec2 {
    Vec2::new(frame.settings.jitter_offset.x, frame.settings.jitter_offset.y)
}

fn jitter(shot: &mut Shot, change: fn(Vec2, Vec2) -> Vec2) {
    for frame in shot {
        let Vec2 { x, y } = change(offset(frame), size(frame));
        frame.settings.jitter_offset = JitterOffset { x, y };
    }
}

fn vectors(frame: &mut Frame<Image>, change: impl Fn(Vec2, Vec2) -> Vec2) {
    let size = size(frame);
    for vector in frame.get_mut(Motion).unwrap().samples_mut().chunks_exact_mut(2) {
        change(Vec2::from_slice(vector), size).write_to_slice(vector);
    }
}

pub fn motion(shot: &mut Shot, change: fn(Vec2, Vec2) -> Vec2) {
    shot.iter_mut().for_each(|frame| vectors(frame, change));
}

pub fn leave_jitter_in_motion(shot: &mut Shot) {
    for i in 1..shot.len() {
        let step = offset(&shot[i - 1]) - offset(&shot[i]);
        vectors(&mut shot[i], |vector, _| vector + step);
    }
}

pub fn values(shot: &mut Shot, kind: BufferKind, change: fn(f32) -> f32) {
    shot.iter_mut().flat_map(|frame| frame.get_mut(kind).unwrap().samples_mut()).for_each(|v| *v = change(*v));
}

fn spoil(shot: &mut Shot, kind: BufferKind) {
    shot[2].get_mut(kind).unwrap().pixel_mut(20, 10)[0] = f32::NAN;
}

fn srgb(linear: f32) -> f32 {
    if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn late(shot: &mut Shot) {
    (1..shot.len()).rev().for_each(|i| shot[i].settings.jitter_offset = shot[i - 1].settings.jitter_offset);
}

fn invert_views(shot: &mut Shot) {
    shot.iter_mut().flat_map(|frame| &mut frame.settings.camera).for_each(|camera| camera.view = camera.view.inverse());
}

const fn fault(name: &'static str, kind: Kind, words: &'static str, inject: fn(&mut Shot)) -> Fault {
    Fault { name, kind, words, inject }
}

pub const FAULTS: &[Fault] = &[
    fault("jitter negated", Kind::Jitter, "both axes", |s| jitter(s, |j, _| -j)),
    fault("jitter x flipped", Kind::Jitter, "sign in x", |s| jitter(s, |j, _| j * Vec2::new(-1.0, 1.0))),
    fault("jitter y flipped", Kind::Jitter, "sign in y", |s| jitter(s, |j, _| j * Vec2::new(1.0, -1.0))),
    fault("jitter in UV", Kind::Jitter, "(UV)", |s| jitter(s, |j, size| j / size)),
    fault("jitter in clip", Kind::Jitter, "in clip units", |s| jitter(s, |j, size| j * Vec2::new(2.0, -2.0) / size)),
    fault("jitter doubled", Kind::Jitter, "output pixels", |s| jitter(s, |j, _| j * 2.0)),
    fault("jitter halved", Kind::Jitter, "half", |s| jitter(s, |j, _| j / 2.0)),
    fault("jitter missing", Kind::Jitter, "missing", |s| jitter(s, |_, _| Vec2::ZERO)),
    fault("jitter uncentred", Kind::Jitter, "centre", |s| jitter(s, |j, _| j + 0.5)),
    fault("jitter late", Kind::Jitter, "not this frame's", late),
    fault("motion forwards", Kind::Motion, "wrong way", |s| motion(s, |m, _| -m)),
    fault("motion y up", Kind::Motion, "upside down", |s| motion(s, |m, _| m * Vec2::new(1.0, -1.0))),
    fault("motion in UV", Kind::Motion, "(UV)", |s| motion(s, |m, size| m / size)),
    fault("motion in clip", Kind::Motion, "in clip units", |s| motion(s, |m, size| m * Vec2::new(-2.0, 2.0) / size)),
    fault("motion doubled", Kind::Motion, "output pixels", |s| motion(s, |m, _| m * 2.0)),
    fault("motion halved", Kind::Motion, "", |s| motion(s, |m, _| m / 2.0)),
    fault("motion zero", Kind::Motion, "the camera's", |s| motion(s, |_, _| Vec2::ZERO)),
    fault("motion with jitter", Kind::Motion, "jitter is left", leave_jitter_in_motion),
    fault("motion NaN", Kind::Motion, "NaN at pixel (20, 10)", |s| spoil(s, Motion)),
    fault("camera inverted", Kind::Motion, "camera", invert_views),
    fault("depth inverse", Kind::Depth, "inverse", |s| values(s, LinearDepth, f32::recip)),
    fault("depth reversed", Kind::Depth, "reversed", |s| values(s, LinearDepth, |z| 0.1 / z)),
    fault("depth projected", Kind::Depth, "", |s| values(s, LinearDepth, |z| 1.0 - 0.1 / z)),
    fault("depth backwards", Kind::Depth, "", |s| values(s, LinearDepth, |z| 1001.0 - z.min(1000.0))),
    fault("depth negative", Kind::Depth, "negative", |s| values(s, LinearDepth, |z| -z)),
    fault("depth NaN", Kind::Depth, "NaN", |s| spoil(s, LinearDepth)),
    fault("colour NaN", Kind::Colour, "NaN", |s| spoil(s, InputColour)),
    fault("colour clipped", Kind::Colour, "display", |s| values(s, InputColour, |c| srgb(c.min(1.0)))),
    fault("colour tone-mapped", Kind::Colour, "display", |s| values(s, InputColour, |c| srgb(c / (1.0 + c)))),
    fault("colour 8-bit", Kind::Colour, "8-bit", |s| {
        values(s, InputColour, |c| (srgb(c.min(1.0)) * 255.0).round() / 255.0);
    }),
];
