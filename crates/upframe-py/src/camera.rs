//! Cameras, their matrices, and Streamline's constants.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use upframe::glam::Mat4;
use upframe::streamline::Constants;
use upframe::{DepthEncoding, FrameSettings};

use crate::convert::{choice, exception, keywords, size, value};
use crate::frame;

pub(crate) const DEPTH_ENCODINGS: [(&str, DepthEncoding); 3] = [
    ("standard", DepthEncoding::Standard),
    ("reversed", DepthEncoding::Reversed),
    ("minus_one_to_one", DepthEncoding::MinusOneToOne),
];

pub(crate) fn to_matrix(name: &str, given: &Bound<'_, PyAny>) -> PyResult<Mat4> {
    Ok(Mat4::from_cols_array_2d(&value(name, given, "a 4x4 matrix")?))
}

pub(crate) fn from_matrix(py: Python<'_>, matrix: Mat4) -> PyResult<Bound<'_, PyAny>> {
    py.import("numpy")?.call_method1("array", (matrix.to_cols_array_2d(), "float32"))
}

/// A camera before jitter is applied. Its matrices multiply a row vector, so the translation is in the last row.
#[pyclass(module = "upframe", frozen, from_py_object)]
#[derive(Clone)]
pub(crate) struct Camera(pub upframe::Camera);

impl Camera {
    fn checked(camera: upframe::Camera) -> PyResult<Self> {
        camera.check().map(|()| Self(camera)).map_err(exception)
    }
}

#[pymethods]
impl Camera {
    #[new]
    #[pyo3(signature = (view, projection, depth = None))]
    fn new(view: &Bound<'_, PyAny>, projection: &Bound<'_, PyAny>, depth: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let depth = depth.map(|depth| choice("depth", depth, &DEPTH_ENCODINGS)).transpose()?.unwrap_or_default();
        Self::checked(upframe::Camera::new(to_matrix("view", view)?, to_matrix("projection", projection)?, depth))
    }

    /// At the origin, looking down -z. The field of view is vertical, in radians; `far` may be infinite.
    #[staticmethod]
    fn perspective(field_of_view: f32, aspect: f32, near: f32, far: f32) -> PyResult<Self> {
        Self::checked(upframe::Camera::perspective(field_of_view, aspect, near, far))
    }

    /// At the origin, looking down -z and seeing `width` by `height` units.
    #[staticmethod]
    fn orthographic(width: f32, height: f32, near: f32, far: f32) -> PyResult<Self> {
        Self::checked(upframe::Camera::orthographic(width, height, near, far))
    }

    /// The same right-handed lens, placed at `eye` and turned to `target`, with +y up.
    fn look_at(&self, eye: [f32; 3], target: [f32; 3]) -> PyResult<Self> {
        Self::checked(self.0.look_at(eye, target))
    }

    /// World to camera.
    #[getter]
    fn view<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_matrix(py, self.0.view)
    }

    /// Camera to clip, with clip y up.
    #[getter]
    fn projection<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_matrix(py, self.0.projection)
    }
}

/// The fields of Streamline's `sl::Constants` that vary. The keywords are a frame's settings, with a camera.
#[pyfunction]
#[pyo3(signature = (render, output, *, previous = None, **settings))]
pub(crate) fn constants<'py>(
    render: &Bound<'py, PyAny>,
    output: &Bound<'py, PyAny>,
    previous: Option<Camera>,
    settings: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, mut read) = (render.py(), FrameSettings::default());
    keywords(settings, |name, given| frame::set(&mut read, name, given))?;
    let (previous, render, output) =
        (previous.map(|camera| camera.0), size("render", render)?, size("output", output)?);
    let made = Constants::new(&read, previous.as_ref(), render, output).map_err(exception)?;

    let fields = PyDict::new(py);
    macro_rules! fields {
        ($($convert:expr => $($field:ident)*;)*) => {$($(fields.set_item(stringify!($field), $convert(made.$field))?;)*)*};
    }
    fields.set_item("jitter_offset", (made.jitter_offset.x, made.jitter_offset.y))?;
    fields.set_item("mvec_scale", <(f32, f32)>::from(made.mvec_scale()))?;
    fields! {
        <(f32, f32, f32)>::from => camera_pos camera_up camera_right camera_fwd;
        f64::from => camera_near camera_far camera_fov camera_aspect_ratio;
        bool::from => depth_inverted reset orthographic_projection motion_vectors_jittered;
    }
    for (name, matrix) in [
        ("camera_view_to_clip", made.camera_view_to_clip),
        ("clip_to_camera_view", made.clip_to_camera_view),
        ("clip_to_prev_clip", made.clip_to_prev_clip),
        ("prev_clip_to_clip", made.prev_clip_to_clip),
    ] {
        fields.set_item(name, from_matrix(py, matrix)?)?;
    }
    Ok(fields)
}
