#![doc = include_str!("../../docs/colour.md")]

mod anchors;
mod bridge;
mod contrast;
mod curve;
mod encode;
mod meter;
mod model;
mod oklab;
mod options;
mod resample;
mod resolve;
mod scan;
mod views;
mod white;
mod workspace;

pub use anchors::Anchors;
pub use bridge::Bridge;
pub use contrast::LocalContrast;
pub use meter::{Calibration, Meter, Reading};
pub use model::{HostDevice, Model, enhance_clipped};
pub use oklab::{correct_hue, from_oklab, to_oklab};
pub use options::{Compare, Curve, DebugView, Enlargement, Filter, Mode, Options, WhiteSource};
pub use scan::{Candidate, Scan, ScanState, Shape};
