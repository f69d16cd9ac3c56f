//! Keyword arguments as a frame.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use upframe::{BufferKind, Frame, FrameSettings, JitterOffset, MotionCoverage, MotionUnit, View};

use crate::array::{Array, Form};
use crate::camera::{Camera, DEPTH_ENCODINGS};
use crate::convert::{choice, keywords, value};
use crate::plan::CameraJitter;

const BUFFERS: [(&str, BufferKind, Form); 12] = [
    ("depth", BufferKind::LinearDepth, Form::float(&[1])),
    ("motion", BufferKind::Motion, Form::float(&[2])),
    ("reactive", BufferKind::Reactive, Form::any(&[1])),
    ("albedo", BufferKind::Albedo, Form::COLOUR),
    ("specular_albedo", BufferKind::SpecularAlbedo, Form::COLOUR),
    ("normals", BufferKind::Normals, Form::float(&[3, 4])),
    ("roughness", BufferKind::Roughness, Form::any(&[1])),
    ("normal_roughness", BufferKind::NormalRoughness, Form::float(&[4])),
    ("specular_motion", BufferKind::SpecularMotion, Form::float(&[2])),
    ("specular_hit_distance", BufferKind::SpecularHitDistance, Form::float(&[1])),
    ("transparency_layer", BufferKind::TransparencyLayer, Form::COLOUR),
    ("transparency_opacity", BufferKind::TransparencyOpacity, Form::any(&[1, 3, 4])),
];
const UNITS: [(&str, MotionUnit); 3] =
    [("pixels", MotionUnit::Pixels), ("uv", MotionUnit::Uv), ("clip", MotionUnit::Clip)];
const COVERAGES: [(&str, MotionCoverage); 3] = [
    ("everything", MotionCoverage::Everything),
    ("without_sky", MotionCoverage::WithoutSky),
    ("without_camera", MotionCoverage::WithoutCamera),
];

/// Sets the setting called `name`, if there is one.
pub(crate) fn set(settings: &mut FrameSettings, name: &str, given: &Bound<'_, PyAny>) -> PyResult<bool> {
    let flag = || value(name, given, "True or False");
    let some = Some(given).filter(|given| !given.is_none());
    match name {
        "jitter_offset" => settings.jitter_offset = jitter_offset(given)?,
        "reset" => settings.reset = flag()?,
        "camera" => settings.camera = some.map(|it| value(name, it, "a Camera").map(|Camera(it)| it)).transpose()?,
        "depth_encoding" => settings.depth_encoding = some.map(|it| choice(name, it, &DEPTH_ENCODINGS)).transpose()?,
        "pre_exposure" => settings.pre_exposure = value(name, given, "a number")?,
        "exposure" => settings.exposure = value(name, given, "a number")?,
        "motion_unit" => settings.motion.unit = choice(name, given, &UNITS)?,
        "motion_coverage" => settings.motion.coverage = choice(name, given, &COVERAGES)?,
        "motion_y_up" => settings.motion.y_up = flag()?,
        "motion_forwards" => settings.motion.forwards = flag()?,
        "motion_jittered" => settings.motion.jittered = flag()?,
        "motion_at_output_size" => settings.motion.at_output_size = flag()?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn jitter_offset(given: &Bound<'_, PyAny>) -> PyResult<JitterOffset> {
    if let Ok(jitter) = given.cast::<CameraJitter>() {
        return Ok(jitter.get().0.into());
    }
    value("jitter_offset", given, "(x, y) or a CameraJitter").map(|[x, y]: [f32; 2]| JitterOffset { x, y })
}

/// A frame's arrays, held for the length of a call.
pub(crate) struct Arrays<'py>(pub Frame<Array<'py>>);

impl<'py> Arrays<'py> {
    pub fn read(colour: &Bound<'py, PyAny>, given: Option<&Bound<'py, PyDict>>) -> PyResult<Self> {
        let mut frame = Frame::new(Array::input("colour", colour, Form::COLOUR)?);
        keywords(given, |name, given| {
            let Some(&(_, kind, form)) = BUFFERS.iter().find(|buffer| buffer.0 == name) else {
                return set(&mut frame.settings, name, given);
            };
            if !given.is_none() {
                frame.set(kind, Array::input(name, given, form)?);
            }
            Ok(true)
        })?;
        if let Some(depth) = frame.settings.depth_encoding.and_then(|_| frame.remove(BufferKind::LinearDepth)) {
            frame.set(BufferKind::Depth, depth);
        }
        Ok(Self(frame))
    }

    pub fn frame(&self) -> PyResult<Frame<View<'_>>> {
        let mut frame = Frame::new(self.0.colour().view()?);
        frame.settings = self.0.settings;
        for (kind, array) in self.0.buffers() {
            frame.set(kind, array.view()?);
        }
        Ok(frame)
    }
}
