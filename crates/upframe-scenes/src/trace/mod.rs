//! From scenes to pixels.

mod beams;
mod bvh;
mod direct;
mod film;
mod lamp;
mod path;
mod sampler;
mod shape;
mod stage;
mod surface;

pub use bvh::Bvh;
pub use film::lattice;
pub use shape::{Cutout, Part, Shape};
