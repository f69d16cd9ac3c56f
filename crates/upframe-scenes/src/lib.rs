//! Seeded, ray-traced scenes with exact depth and motion, and the truth that an upscaler should reach.
//!
//! ```
//! use upframe_core::{CameraJitter, Size};
//! use upframe_scenes::Scene;
//!
//! let output = Size::fixed(48, 48);
//! let scene = Scene::random(7, output);
//! let rendered = scene.render(3, Size::fixed(24, 24), CameraJitter::halton(3, 32));
//! assert_eq!(rendered.colour.size(), Size::fixed(24, 24));
//! assert_eq!(scene.truth(3, output, 16).size(), output);
//! ```
//!
//! | Scene | Frames | Truth |
//! |---|---|---|
//! | [`Scene::showcase`], [`Scene::random`] | [`Scene::render`], without noise | [`Scene::truth`] |
//! | [`Scene::room`], [`Scene::random_lit`] | [`Scene::path_trace`], with guides | [`Scene::path_truth`] |
//!
//! [`Drill`]s are flat scenes for training, [`measure`] scores a result against the truth, and [`Synthetic`] feeds benchmarks.
//!
//! Every size covers the same frustum. The same arguments give the same pixels on any number of threads.

mod animation;
mod build;
mod dice;
mod drill;
mod material;
pub mod measure;
mod noise;
mod pixels;
mod rendered;
mod rig;
mod scene;
mod sky;
mod synthetic;
mod text;
mod tile;
mod trace;

pub use drill::Drill;
pub use rendered::{Guides, Rendered};
pub use scene::Scene;
pub use synthetic::{Pace, Synthetic};
pub use text::{draw_text, text_size};
