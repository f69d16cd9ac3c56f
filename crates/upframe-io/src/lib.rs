//! Frames on disk: OpenEXR and PNG files, numbered sequences, and the passes of Blender and other renderers.
//!
//! ```
//! use upframe_core::{Frame, Image, Size};
//! use upframe_io::{Destination, FrameFile, ReadOptions, Sequence, WriteOptions, write_frame, write_result};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (frames, results) = (folder.path().join("frames"), folder.path().join("results"));
//! let grey = Image::from_fn(Size::new(4, 2)?, |_, _| [0.18_f32; 3]);
//! write_frame(frames.join("shot.0001.exr"), &Frame::new(grey.view()), &WriteOptions::default())?;
//!
//! let sequence = Sequence::open(&frames)?;
//! let paths = Destination::new(&results, &sequence)?.paths(&[])?;
//! for (entry, path) in sequence.entries().iter().zip(&paths) {
//!     let file = FrameFile::read(&entry.path, &ReadOptions::default())?;
//!     let frame = file.frame(); // what an upscaler takes
//!     write_result(path, &[(*frame.colour(), file.metadata())], &WriteOptions::default())?;
//! }
//! assert!(results.join("shot.0001.exr").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each call runs on the calling thread; read and write different frames on different threads.

mod atomic;
mod blender;
mod error;
mod fingerprint;
mod format;
mod metadata;
mod notes;
mod openexr;
mod pixels;
mod png;
mod primaries;
mod read;
mod role;
mod sequence;
mod window;
mod write;

pub use blender::BlenderNote;
pub use error::{Error, Result};
pub use fingerprint::{Existing, Fingerprint, recorded_fingerprint};
pub use format::Format;
pub use metadata::Metadata;
pub use notes::{Note, Notes};
pub use pixels::Pixels;
pub use read::{FrameFile, Purpose, ReadOptions};
pub use role::{ChannelMapping, Role};
pub use sequence::{Destination, Entry, FrameRange, Gap, Sequence};
pub use write::{Precision, WriteOptions, write_frame, write_image, write_result};
