//! The colour bridge and its meter.

use std::str::FromStr;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use upframe::colour::{self, Options, WhiteSource};
use upframe::{AnyDevice, Error};

use crate::array::{Array, Form, as_array};
use crate::convert::{choice, exception, invalid, keywords, open, value, wrong_type};
use crate::frame::Arrays;
use crate::threads::detached;

const WHITE_SOURCES: [(&str, WhiteSource); 2] = [("exposure", WhiteSource::Exposure), ("manual", WhiteSource::Manual)];

fn parse<T: FromStr<Err = Error>>(name: &str, given: &Bound<'_, PyAny>) -> PyResult<T> {
    value::<String>(name, given, "a string")?.parse().map_err(exception)
}

fn set(options: &mut Options, name: &str, given: &Bound<'_, PyAny>) -> PyResult<bool> {
    macro_rules! fields {
        ($($read:expr => $($field:ident)*;)*) => {
            match name {
                $($(stringify!($field) => options.$field = $read?,)*)*
                _ => return Ok(false),
            }
        };
    }
    fields! {
        choice(name, given, &WHITE_SOURCES) => white_source;
        parse(name, given) => curve mode enlargement filter debug compare;
        value(name, given, "a number") => white_point exposure_trim model_scale detail colour guard split zoom;
        value(name, given, "True or False") => passthrough apply swap;
    }
    Ok(true)
}

/// Shows one view's frames to an image model, and brings its answers back. The keywords are its options.
#[pyclass(module = "upframe", frozen)]
pub(crate) struct Bridge(Mutex<colour::Bridge<AnyDevice>>);

#[pymethods]
impl Bridge {
    #[new]
    #[pyo3(signature = (*, device = "auto", **options))]
    fn new(py: Python<'_>, device: &str, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let bridge = Self(Mutex::new(colour::Bridge::on(open(py, device)?)));
        bridge.set_options(py, options)?;
        Ok(bridge)
    }

    /// Changes the options that are named. If one is refused, none changes.
    #[pyo3(signature = (**options))]
    fn set_options(&self, py: Python<'_>, options: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let mut changed = detached(py, &self.0, |bridge| Ok(bridge.options()))?;
        keywords(options, |name, given| set(&mut changed, name, given))?;
        detached(py, &self.0, |bridge| bridge.set_options(changed))
    }

    /// Encodes the frame, calls `model` with the proxy, and resolves its answer.
    #[pyo3(signature = (colour, model, *, out = None, **frame))]
    fn enhance<'py>(
        &self,
        colour: &Bound<'py, PyAny>,
        model: &Bound<'py, PyAny>,
        out: Option<&Bound<'py, PyAny>>,
        frame: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if !model.is_callable() {
            return Err(wrong_type("model", model.get_type().name()?, "a callable"));
        }
        let arrays = Arrays::read(colour, frame)?;
        let (out, proxy) = (output(out, &arrays)?, self.proxy(colour.py(), &arrays, None, None)?);
        // The model gets a copy, because it may work in place.
        let answer = model.call1((proxy.object().call_method0("copy")?,))?;
        self.finish(&arrays, &proxy, &answer, out)
    }

    /// The picture that the model is to see: (height, width, 3) sRGB codes at the model scale, float32 by default.
    #[pyo3(signature = (colour, *, dtype = None, out = None, **frame))]
    fn encode<'py>(
        &self,
        colour: &Bound<'py, PyAny>,
        dtype: Option<&Bound<'py, PyAny>>,
        out: Option<&Bound<'py, PyAny>>,
        frame: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.proxy(colour.py(), &Arrays::read(colour, frame)?, dtype, out)?.object())
    }

    /// The frame with the model's edit. `proxy` is what the model received, and `answer` what it returned.
    #[pyo3(signature = (colour, proxy, answer, *, out = None, **frame))]
    fn resolve<'py>(
        &self,
        colour: &Bound<'py, PyAny>,
        proxy: &Bound<'py, PyAny>,
        answer: &Bound<'py, PyAny>,
        out: Option<&Bound<'py, PyAny>>,
        frame: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let arrays = Arrays::read(colour, frame)?;
        self.finish(&arrays, &Array::input("proxy", proxy, Form::COLOUR)?, answer, output(out, &arrays)?)
    }

    /// With True, the next frame stands in for all later ones, so that settings can be compared on one picture.
    fn hold(&self, py: Python<'_>, hold: bool) -> PyResult<()> {
        detached(py, &self.0, |bridge| {
            bridge.hold(hold);
            Ok(())
        })
    }

    /// The white point of the last frame, if there was one.
    #[getter]
    fn white_point(&self, py: Python<'_>) -> PyResult<Option<f32>> {
        detached(py, &self.0, colour::Bridge::white_point)
    }
}

fn output<'py>(out: Option<&Bound<'py, PyAny>>, arrays: &Arrays<'py>) -> PyResult<Array<'py>> {
    Array::output(out, arrays.0.colour().layout.info.size, arrays.0.colour())
}

impl Bridge {
    fn proxy<'py>(
        &self,
        py: Python<'py>,
        arrays: &Arrays<'py>,
        dtype: Option<&Bound<'py, PyAny>>,
        out: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Array<'py>> {
        let frame = arrays.frame()?;
        let size = detached(py, &self.0, |bridge| bridge.options().model_size(frame.colour().layout().info.size))?;
        let mut proxy = match (dtype, out) {
            (Some(_), Some(_)) => return Err(invalid("dtype", "one beside out", "only one of the two")),
            (None, Some(_)) => Array::output(out, size, arrays.0.colour())?,
            (Some(dtype), None) => Array::empty(py, size, 3, dtype)?,
            (None, None) => Array::empty(py, size, 3, "float32")?,
        };
        let target = proxy.view_mut(frame.buffers().map(|(_, view)| *view))?;
        detached(py, &self.0, |bridge| bridge.encode(&frame, target))?;
        Ok(proxy)
    }

    fn finish<'py>(
        &self,
        arrays: &Arrays<'py>,
        proxy: &Array<'py>,
        answer: &Bound<'py, PyAny>,
        mut out: Array<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut array = as_array("answer", answer)?;
        // NumPy's arithmetic widens so readily that a model should not have to guard against it.
        if array.getattr("dtype")?.eq("float64")? {
            array = array.call_method1("astype", ("float32",))?;
        }
        let array = Array::input("answer", &array, Form::COLOUR)?;
        let (frame, proxy, edited) = (arrays.frame()?, proxy.view()?, array.view()?);
        let target = out.view_mut(frame.buffers().map(|(_, view)| *view).chain([proxy, edited]))?;
        detached(answer.py(), &self.0, |bridge| bridge.resolve(&frame, proxy, edited, target))?;
        Ok(out.object())
    }
}

/// Finds a white point for frames that have no exposure. It follows the scenery, so a night scene reads far too low.
#[pyclass(module = "upframe", frozen)]
pub(crate) struct Meter(Mutex<colour::Meter>);

#[pymethods]
impl Meter {
    #[new]
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// The white point that puts the next frame's mean at middle grey. It follows a sequence gradually, until `reset`.
    #[pyo3(signature = (colour, *, reset = false))]
    fn measure(&self, colour: &Bound<'_, PyAny>, reset: bool) -> PyResult<f32> {
        let arrays = Arrays::read(colour, None)?;
        let frame = arrays.frame()?.reset(reset);
        detached(colour.py(), &self.0, |meter| Ok(meter.measure(&frame)?.white_point))
    }
}
