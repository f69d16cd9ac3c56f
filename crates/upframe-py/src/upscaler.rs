//! The upscalers and the denoiser.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use upframe::{AnyDevice, Size};

use crate::array::Array;
use crate::convert::{self, exception, open, pair};
use crate::frame::Arrays;
use crate::threads::detached;

/// Turns one view's frames into pictures of `size`, which is (width, height). By itself it is the temporal upscaler.
#[pyclass(module = "upframe", frozen, subclass)]
pub(crate) struct Upscaler {
    method: Mutex<Box<dyn upframe::Upscaler<AnyDevice> + Send>>,
    size: Size,
    /// The method: "temporal", "spatial" or "denoise".
    #[pyo3(get)]
    name: &'static str,
    /// Where it runs: "cpu" or "gpu".
    #[pyo3(get)]
    device: &'static str,
}

impl Upscaler {
    fn of(
        size: &Bound<'_, PyAny>,
        preset: &str,
        method: upframe::Result<impl upframe::Upscaler<AnyDevice> + Send + 'static>,
    ) -> PyResult<Self> {
        let (size, mut method) = (convert::size("size", size)?, method.map_err(exception)?);
        method.set_preset(preset.parse().map_err(exception)?);
        Ok(Self { size, name: method.name(), device: method.device_mut().kind(), method: Mutex::new(Box::new(method)) })
    }
}

#[pymethods]
impl Upscaler {
    #[new]
    #[pyo3(signature = (size, *, device = "auto", sharpness = 0.0, preset = "quality"))]
    fn new(size: &Bound<'_, PyAny>, device: &str, sharpness: f32, preset: &str) -> PyResult<Self> {
        Self::of(size, preset, upframe::Temporal::on(open(size.py(), device)?).sharpness(sharpness))
    }

    /// Reconstructs the next frame, into `out` or else a new array with the colour's channels and dtype.
    ///
    /// The keywords are the frame's other buffers and its settings. A frame that is refused changes nothing.
    #[pyo3(signature = (colour, *, out = None, **frame))]
    fn upscale<'py>(
        &self,
        colour: &Bound<'py, PyAny>,
        out: Option<&Bound<'py, PyAny>>,
        frame: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let arrays = Arrays::read(colour, frame)?;
        let (frame, mut out) = (arrays.frame()?, Array::output(out, self.size, arrays.0.colour())?);
        let target = out.view_mut(frame.buffers().map(|(_, view)| *view))?;
        detached(colour.py(), &self.method, |method| method.upscale(&frame, target))?;
        Ok(out.object())
    }

    /// The pictures' (width, height).
    #[getter]
    fn size(&self) -> (u32, u32) {
        pair(self.size)
    }

    /// Bytes of working memory that it holds.
    #[getter]
    fn memory(&self, py: Python<'_>) -> PyResult<usize> {
        detached(py, &self.method, |method| Ok(method.memory()))
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[pyclass(module = "upframe", frozen, extends = Upscaler)]
        pub(crate) struct $name;

        #[pymethods]
        impl $name {
            #[new]
            #[pyo3(signature = (size, *, device = "auto", sharpness = 0.0, preset = "quality"))]
            fn new(size: &Bound<'_, PyAny>, device: &str, sharpness: f32, preset: &str) -> PyResult<PyClassInitializer<Self>> {
                let method = upframe::$name::on(open(size.py(), device)?).sharpness(sharpness);
                Ok(PyClassInitializer::from(Upscaler::of(size, preset, method)?).add_subclass(Self))
            }
        }
    )*};
}

methods! {
    /// Enlarges each frame on its own, from its colour alone.
    Spatial;
    /// Gathers detail from jittered frames, up to three times their size. It needs depth, and motion or a camera.
    Temporal;
    /// Denoises a path tracer's frames, and enlarges them up to three times. It needs albedo and normals.
    Denoiser;
}
