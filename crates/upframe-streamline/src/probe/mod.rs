//! What `upframe probe` says about Streamline.

#[cfg(feature = "self-test")]
mod report;
#[cfg(feature = "self-test")]
mod transfer;
#[cfg(feature = "self-test")]
mod trial;

#[cfg(feature = "self-test")]
pub use report::{Report, self_test};
use upframe::{Feature, Result};

use crate::{Config, Streamline};

/// Streamline's state, for people to read: the adapter and each feature's versions, or why it cannot run.
///
/// With a folder in `config` this starts Streamline, so call it before any other graphics call.
pub fn state(config: &Config) -> String {
    open(config).map_or_else(|why| format!("unavailable: {why}"), |streamline| describe(&streamline, config))
}

fn open(config: &Config) -> Result<Streamline> {
    Streamline::open(config, |adapter| wgpu::DeviceDescriptor {
        required_limits: adapter.limits(),
        ..Default::default()
    })
}

fn describe(streamline: &Streamline, config: &Config) -> String {
    let about = streamline.adapter().get_info();
    let trust = if config.allow_unsigned { "signature not checked" } else { "signed by NVIDIA" };
    let mut text = format!("{} on {}, driver {} {}; {trust}", about.name, config.api, about.driver, about.driver_info);
    for feature in Feature::ALL {
        text += &match streamline.versions(feature) {
            Ok([plugin, model]) => format!("\n{feature}: Streamline {plugin}, NGX {model}"),
            Err(why) => format!("\n{feature}: unavailable: {why}"),
        };
    }
    text
}
