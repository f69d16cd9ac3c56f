//! Render sizes and jitter.

use pyo3::prelude::*;
use upframe::JitterOffset;

use crate::camera::{from_matrix, to_matrix};
use crate::convert::{exception, invalid, pair, size};

/// How to render for an output size: at the size that DLSS gives for `mode`.
#[pyclass(module = "upframe", frozen, get_all)]
pub(crate) struct Plan {
    /// The size of the result.
    output: (u32, u32),
    /// The size to render at.
    render: (u32, u32),
    /// The smallest size for dynamic resolution.
    min: (u32, u32),
    /// The largest size for dynamic resolution.
    max: (u32, u32),
    /// The length of the jitter cycle.
    jitter_phases: u32,
    /// What to add to the renderer's own mip bias.
    mip_bias: f32,
}

impl From<upframe::Plan> for Plan {
    fn from(upframe::Plan { output, render, min, max, jitter_phases, mip_bias }: upframe::Plan) -> Self {
        let [output, render, min, max] = [output, render, min, max].map(pair);
        Self { output, render, min, max, jitter_phases, mip_bias }
    }
}

#[pymethods]
impl Plan {
    #[new]
    fn new(mode: &str, output: &Bound<'_, PyAny>) -> PyResult<Self> {
        let output = size("output", output)?;
        mode.parse().and_then(|mode| upframe::Plan::new(mode, output)).map(Self::from).map_err(exception)
    }

    /// The plan for a render size of your own.
    #[staticmethod]
    fn from_sizes(output: &Bound<'_, PyAny>, render: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (output, render) = (size("output", output)?, size("render", render)?);
        let plan = upframe::Plan::from_sizes(output, render, render, render);
        plan.map(Self::from).map_err(|_| invalid("render", render, format!("a size within {output}")))
    }

    /// Where frame number `index` samples.
    fn jitter(&self, index: u64) -> CameraJitter {
        CameraJitter(upframe::CameraJitter::halton(index, self.jitter_phases))
    }

    fn __repr__(&self) -> String {
        format!("<upframe.Plan: render {:?} for output {:?}>", self.render, self.output)
    }
}

/// Where the camera samples, from each pixel's centre, in render pixels with y down.
#[pyclass(module = "upframe", frozen)]
pub(crate) struct CameraJitter(pub upframe::CameraJitter);

#[pymethods]
impl CameraJitter {
    #[new]
    fn new(x: f32, y: f32) -> Self {
        Self(upframe::CameraJitter { x, y })
    }

    /// Across.
    #[getter]
    fn x(&self) -> f32 {
        self.0.x
    }

    /// Down.
    #[getter]
    fn y(&self) -> f32 {
        self.0.y
    }

    /// Streamline's jitter offset: how far the picture moved, which is the negative.
    #[getter]
    fn offset(&self) -> (f32, f32) {
        let JitterOffset { x, y } = self.0.into();
        (x, y)
    }

    /// The projection to render with. Give the upscaler the one without jitter.
    fn apply<'py>(&self, projection: &Bound<'py, PyAny>, render: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        from_matrix(render.py(), self.0.apply(to_matrix("projection", projection)?, size("render", render)?))
    }

    fn __repr__(&self) -> String {
        format!("CameraJitter({:?}, {:?})", self.0.x, self.0.y)
    }
}
