//! Upframe for C and C++. `include/upframe.h` is made from these declarations.
//!
//! # Safety
//! Every function has one contract. A pointer is null, or points to what its type says for the length of the call; an
//! image's `pixels` hold `length` bytes, which no other thread writes meanwhile; a handle is not used once it is freed.

#![expect(unsafe_code, reason = "this crate is the C boundary")]
#![expect(clippy::missing_safety_doc, reason = "one contract, stated above and in the header, covers every function")]

mod boundary;
mod bridge;
mod constants;
mod frame;
mod image;
mod options;
mod plan;
mod upscaler;

pub use boundary::{UpframeStatus, upframe_last_error, upframe_version};
pub use bridge::*;
pub use constants::*;
pub use frame::*;
pub use image::*;
pub use options::*;
pub use plan::*;
pub use upscaler::*;
