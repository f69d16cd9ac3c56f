//! Runs one per-pixel function on SIMD lanes and threads, or as a wgpu compute pass. Knows no upscaling.
//!
//! A [`Kernel`] is generic over a [`Machine`]. A [`Plan`] lists a frame's images and passes, and a [`Device`] runs it.
//!
//! ```
//! use upframe_core::{Describe, Image, Size};
//! use upframe_kernel::{Cpu, Kernel, Machine, Runner, Slot};
//!
//! struct Blur {
//!     from: Slot,
//!     to: Slot,
//! }
//!
//! impl Kernel for Blur {
//!     #[inline(always)]
//!     fn run<M: Machine>(&self, m: &M) {
//!         m.store(self.to, (m.load::<1>(self.from, -1, 0) + m.load(self.from, 1, 0)) * 0.5);
//!     }
//! }
//!
//! let size = Size::new(3, 1)?;
//! let (input, mut output) = (Image::from_vec(vec![0.0_f32, 2.0, 8.0], size)?, Image::<f32>::new(size, 1)?);
//! Runner::new(Cpu::new()).run(output.view_mut(), |plan, inputs| {
//!     let from = inputs.add(plan, input.view());
//!     plan.pass(Blur { from, to: plan.output() });
//! })?;
//! assert_eq!(output.samples(), [1.0, 4.0, 5.0]);
//! # Ok::<(), upframe_core::Error>(())
//! ```
//!
//! # Writing a kernel
//! - Mark it and all that it calls `#[inline(always)]`, and build arrays with [`each!`], never with `array::map` or
//!   iterator adapters: a call that is not inlined loses the instruction set and runs many times slower.
//! - A plain `f32` in its arithmetic is a constant of the shader. A value that changes from frame to frame goes through
//!   [`Machine::uniform`].
//! - A Rust `if` on the kernel's own fields is fine: each way through it becomes a shader of its own.

mod any;
mod copy;
mod cpu;
mod dense;
mod device;
#[cfg(feature = "wgpu")]
pub mod gpu;
pub mod graph;
mod machine;
mod plan;
mod real;
mod schedule;
mod survey;
mod vector;
pub mod wgsl;

pub use any::{AnyDevice, DeviceChoice, Pending};
pub use copy::{CopyPixels, convert};
pub use cpu::{Cpu, InstructionSet};
pub use dense::{DENSE_LIMIT, Dense};
pub use device::{Device, Inputs, Runner};
pub use machine::{Block, Kernel, Machine, Mapping, Site};
pub use plan::{Pass, Place, Plan, Precision, Slot};
pub use real::{Mask, Real};
pub use vector::Vector;
