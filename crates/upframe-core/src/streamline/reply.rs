//! A plugin's answer to "what size should I render at?".

use crate::number::require;
use crate::{Error, Plan, Result, Size};

/// `sl::DLSSOptimalSettings` or `sl::DLSSDOptimalSettings`, as the plugin filled it in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OptimalSettings {
    /// The width and height to render at.
    pub render: [u32; 2],
    /// A suggested sharpness, which nothing uses.
    pub sharpness: f32,
    /// The smallest size for dynamic resolution.
    pub min: [u32; 2],
    /// The largest size for dynamic resolution.
    pub max: [u32; 2],
}

impl OptimalSettings {
    /// The plan that this reply gives for `output`. Refuses a reply that cannot be right.
    pub fn plan(&self, output: Size) -> Result<Plan> {
        let size = |field, sides| {
            Size::try_from(sides).map_err(|error| match error {
                Error::Invalid { found, needed, .. } => Error::invalid(field, found, needed),
                other => other,
            })
        };
        require((0.0..=1.0).contains(&self.sharpness), "optimal sharpness", self.sharpness, "0 to 1")?;
        Plan::from_sizes(
            output,
            size("optimal render size", self.render)?,
            size("smallest render size", self.min)?,
            size("largest render size", self.max)?,
        )
    }
}
