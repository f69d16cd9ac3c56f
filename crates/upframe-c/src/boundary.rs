//! What every call does at the boundary: checking pointers, and turning errors and panics into a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, TryLockError};

use upframe::{Error, Result};

/// How a call ended. After a failure, `upframe_last_error` says why.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpframeStatus {
    /// It worked.
    Ok,
    /// An argument was refused, or the model failed.
    Invalid,
    /// The device is absent, lost or out of memory.
    Device,
    /// A bug in Upframe. The handle refuses further calls, and can be freed.
    Internal,
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, in UTF-8. Never null; valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn upframe_last_error() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, as "major.minor.patch".
#[unsafe(no_mangle)]
pub extern "C" fn upframe_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs the body of an exported function.
pub(crate) fn call(body: impl FnOnce() -> Result<()>) -> UpframeStatus {
    let (status, text) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return UpframeStatus::Ok,
        Ok(Err(Error::Device(why))) => (UpframeStatus::Device, why),
        Ok(Err(error)) => (UpframeStatus::Invalid, error.to_string()),
        Err(panic) => {
            let why = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            (UpframeStatus::Internal, format!("a bug in Upframe: {}", why.unwrap_or("no message")))
        }
    };
    // A C++ destructor may call in after the thread's storage has gone; the status is then all that it gets.
    let _ = MESSAGE.try_with(|message| message.replace(CString::new(text.replace('\0', " ")).unwrap_or_default()));
    status
}

pub(crate) fn null(field: impl ToString) -> Error {
    Error::invalid(field, "a null pointer", "a valid one")
}

/// Borrows a struct whose first field is `struct_size`, and reads no further if that is wrong.
pub(crate) unsafe fn sized<'a, T>(field: impl Display, pointer: *const T) -> Result<&'a T> {
    // SAFETY: every version of the struct starts with its size.
    let found = *unsafe { pointer.cast::<usize>().as_ref() }.ok_or_else(|| null(&field))?;
    if found != size_of::<T>() {
        let needed = format!("its sizeof in this library's header, {},", size_of::<T>());
        return Err(Error::invalid(field, format!("a struct_size of {found}"), needed));
    }
    // SAFETY: the caller says that a whole struct is there.
    Ok(unsafe { &*pointer })
}

/// Overwrites a struct whose `struct_size` the caller has set.
pub(crate) unsafe fn fill<T>(field: &str, pointer: *mut T, value: T) -> Result<()> {
    // SAFETY: the crate's contract, and the size is checked first.
    unsafe {
        sized(field, pointer)?;
        pointer.write(value);
    }
    Ok(())
}

/// Writes a plain result.
pub(crate) unsafe fn put<T>(field: &str, pointer: *mut T, value: T) -> Result<()> {
    if pointer.is_null() {
        return Err(null(field));
    }
    // SAFETY: the crate's contract.
    unsafe { pointer.write(value) };
    Ok(())
}

/// The value that a C enum's number stands for. Numbers are taken as integers, because C can pass any.
pub(crate) fn choose<T: Copy>(field: &str, number: u32, values: &[T]) -> Result<T> {
    let unknown = || Error::invalid(field, number, format!("a value from 0 to {}", values.len() - 1));
    values.get(number as usize).copied().ok_or_else(unknown)
}

/// Gives the caller a new handle, or null on failure.
pub(crate) unsafe fn create<T>(field: &str, pointer: *mut *mut T, make: impl FnOnce() -> Result<T>) -> UpframeStatus {
    // SAFETY: the crate's contract.
    call(|| unsafe {
        put(field, pointer, null_mut())?;
        put(field, pointer, Box::into_raw(Box::new(make()?)))
    })
}

/// Frees a handle from [`create`].
pub(crate) unsafe fn destroy<T>(handle: *mut T) {
    call(|| {
        if !handle.is_null() {
            // SAFETY: it came from `Box::into_raw`, and is freed once.
            drop(unsafe { Box::from_raw(handle) });
        }
        Ok(())
    });
}

/// Takes a handle for one call. A second thread, or a model that calls back in, gets an error.
pub(crate) unsafe fn enter<'a, T>(
    field: &str,
    handle: *const (impl AsRef<Mutex<T>> + 'a),
) -> Result<MutexGuard<'a, T>> {
    // SAFETY: the crate's contract.
    let handle = unsafe { handle.as_ref() }.ok_or_else(|| null(field))?;
    handle.as_ref().try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Error::invalid(field, "one that another call is using", "an idle one"),
        TryLockError::Poisoned(_) => Error::invalid(field, "one that has met an internal error", "a new one"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(call(|| panic!("row {}", 7)), UpframeStatus::Internal);
        assert_eq!(MESSAGE.take().to_str(), Ok("a bug in Upframe: row 7"));
    }
}
