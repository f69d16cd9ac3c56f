//! A stand-in for Streamline's interposer. It proves a binding's layouts, order and error handling, never that DLSS runs.
//!
//! It shares no type with the binding: it reads each struct by the offsets in `abi.json`. It writes every call, and
//! every rule that the caller broke, to a journal. A test depends on this crate, so that cargo puts the shared library
//! beside the test's binary, and installs it with [`Double`].

#![cfg(target_os = "linux")]
#![expect(unsafe_code, reason = "the FFI layer")]

mod evaluate;
mod exports;
mod install;
mod memory;
mod paint;
mod settings;
mod world;

pub use install::Double;
