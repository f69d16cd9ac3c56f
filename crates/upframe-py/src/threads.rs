//! Running Rust's work without the GIL, also in a process that was forked.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use upframe::Error;

use crate::convert::exception;

/// The process whose threads serve rayon's global pool.
static OWNER: AtomicU32 = AtomicU32::new(0);
/// The pool of a forked process, with that process's id.
static FORKED: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);

pub(crate) fn claim() {
    OWNER.store(std::process::id(), Relaxed);
}

/// A fork copies the global pool without its threads, so work sent there would wait for ever.
fn pool_after_fork() -> PyResult<Option<&'static ThreadPool>> {
    let process = std::process::id();
    if process == OWNER.load(Relaxed) {
        return Ok(None);
    }
    let mut forked = FORKED.lock().unwrap_or_else(PoisonError::into_inner);
    if forked.is_none_or(|(owner, _)| owner != process) {
        let pool = ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        *forked = Some((process, Box::leak(Box::new(pool))));
    }
    Ok(forked.map(|(_, pool)| pool))
}

/// Runs `work` on `object` with the GIL released. Threads that share the object take turns.
pub(crate) fn detached<T: Send, R: Send>(
    py: Python<'_>,
    object: &Mutex<T>,
    work: impl FnOnce(&mut T) -> upframe::Result<R> + Send,
) -> PyResult<R> {
    let pool = pool_after_fork()?;
    let result = py.detach(|| {
        let object =
            &mut *object.lock().map_err(|_| Error::Device("an earlier call panicked; make a new object".into()))?;
        match pool {
            Some(pool) => pool.install(|| work(object)),
            None => work(object),
        }
    });
    result.map_err(exception)
}
