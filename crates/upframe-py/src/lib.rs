//! The native half of the Python package. Its types are in `python/upframe/_upframe.pyi`.

mod array;
mod bridge;
mod camera;
mod convert;
mod frame;
mod plan;
mod threads;
mod upscaler;

#[pyo3::pymodule]
mod _upframe {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        bridge::{Bridge, Meter},
        camera::{Camera, constants},
        plan::{CameraJitter, Plan},
        upscaler::{Denoiser, Spatial, Temporal, Upscaler},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::threads::claim();
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }

    /// Runs an `upframe` command line, whose first word is the program's name, and returns its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| upframe_cli::run(arguments))
    }
}
