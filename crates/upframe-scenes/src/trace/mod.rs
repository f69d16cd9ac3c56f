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
pub use shape::{Cutout, Part, Shape};
pub use film::lattice;
