//! Plain arguments, and errors that name them.

use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use upframe::{AnyDevice, Error, Size};

/// Rust's error, with its field spelt as the argument is.
pub(crate) fn exception(error: Error) -> PyErr {
    let Error::Invalid { field, found, needed } = error else { return PyRuntimeError::new_err(error.to_string()) };
    let argument = match field.as_str() {
        "input colour" | "frame" | "render size" => "colour".into(),
        "linear depth" | "depth or linear depth" => "depth".into(),
        "output colour" | "output" | "output size" => "out".into(),
        "normals or normal roughness" => "normals".into(),
        "view matrix" | "projection matrix" | "answer size" | "proxy size" => field,
        _ if field.starts_with("camera ") => field,
        _ => field.replace([' ', '-'], "_"),
    };
    invalid(&argument, found, needed)
}

pub(crate) fn invalid(name: &str, found: impl ToString, needed: impl ToString) -> PyErr {
    PyValueError::new_err(Error::invalid(name, found, needed).to_string())
}

pub(crate) fn wrong_type(name: &str, found: impl ToString, needed: impl ToString) -> PyErr {
    PyTypeError::new_err(Error::invalid(name, found, needed).to_string())
}

/// Reads an argument. `needed` describes a good one.
pub(crate) fn value<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    given: &Bound<'py, PyAny>,
    needed: &str,
) -> PyResult<T> {
    given.extract().map_err(|_| wrong_type(name, format!("{given:?}"), needed))
}

/// Reads one of several names, with `-` or `_` between words.
pub(crate) fn choice<T: Copy>(name: &str, given: &Bound<'_, PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let text = value::<String>(name, given, "a string")?.replace('-', "_");
    choices.iter().find(|choice| text.eq_ignore_ascii_case(choice.0)).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        invalid(name, format!("{given:?}"), format!("one of {}", names.join(", ")))
    })
}

pub(crate) fn size(name: &str, given: &Bound<'_, PyAny>) -> PyResult<Size> {
    let [width, height] = value::<[i64; 2]>(name, given, "(width, height) in whole numbers")?;
    sides(width, height).ok_or_else(|| invalid(name, format!("{given:?}"), side_limit()))
}

pub(crate) fn sides<T: TryInto<u32>>(width: T, height: T) -> Option<Size> {
    Size::new(width.try_into().ok()?, height.try_into().ok()?).ok()
}

pub(crate) fn side_limit() -> String {
    format!("a size of 1 to {} pixels a side", Size::MAX_SIDE)
}

pub(crate) fn pair(size: Size) -> (u32, u32) {
    (size.width(), size.height())
}

pub(crate) fn open(py: Python<'_>, device: &str) -> PyResult<AnyDevice> {
    Ok(py.detach(|| AnyDevice::open(device.parse()?)).map_err(exception)?.0)
}

/// Hands each keyword argument to `take`, which returns whether it knows the name.
pub(crate) fn keywords<'py>(
    given: Option<&Bound<'py, PyDict>>,
    mut take: impl FnMut(&str, &Bound<'py, PyAny>) -> PyResult<bool>,
) -> PyResult<()> {
    for (name, value) in given.into_iter().flatten() {
        let name: &str = name.extract()?;
        if !take(name, &value)? {
            return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")));
        }
    }
    Ok(())
}
