//! OpenEXR files. The `exr` crate parses headers and decompresses blocks; the rest is here.

mod attributes;
mod catalogue;
mod decode;
mod deflate;
mod encode;
mod file;
mod read;
mod select;
mod write;
mod zip;

pub(crate) use attributes::is_custom;
pub(crate) use read::{fingerprint, follows_cut, read};
pub(crate) use write::{encode_frame, encode_result};
