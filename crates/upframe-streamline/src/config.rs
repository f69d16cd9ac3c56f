//! Where Streamline is, and what it is told about the application.

use std::ffi::CString;
use std::fmt;
use std::path::PathBuf;

use upframe::{Error, Result};

/// The graphics API that DLSS runs on. The discriminant is Streamline's `RenderAPI`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Api {
    /// Commands are appended to the caller's list.
    #[default]
    Vulkan = 2,
    /// Each frame submits the caller's list, and then DLSS's own commands.
    Direct3D12 = 1,
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Vulkan { "Vulkan" } else { "Direct3D 12" })
    }
}

/// How to start Streamline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The folder with `sl.interposer.dll`, its plugins and NVIDIA's models. Nowhere else is searched.
    pub folder: Option<PathBuf>,
    /// The graphics API.
    pub api: Api,
    /// A GUID of your choice that identifies the application to NVIDIA's runtime. The default is Upframe's.
    pub project_id: String,
    /// The application's version. The default is Upframe's.
    pub engine_version: String,
    /// Load, and so run, an interposer that lacks NVIDIA's signature, such as one that you built. Default false.
    pub allow_unsigned: bool,
    /// Flags for the wgpu instance. Default none.
    pub instance_flags: wgpu::InstanceFlags,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            folder: None,
            api: Api::default(),
            project_id: "5b0e7c1a-93d4-4f68-a2c7-1e84d6f03b59".into(),
            engine_version: env!("CARGO_PKG_VERSION").into(),
            allow_unsigned: false,
            instance_flags: wgpu::InstanceFlags::empty(),
        }
    }
}

impl Config {
    /// The defaults, with Streamline in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    /// The project and the version as C strings. Without both, a production build turns DLSS off.
    pub(crate) fn identity(&self) -> Result<[CString; 2]> {
        let (project, version) = (self.project_id.as_str(), self.engine_version.as_str());
        let is_guid = project.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && project.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
        let text = |field, text: &str, valid: bool, needed| {
            CString::new(text).ok().filter(|_| valid).ok_or_else(|| Error::invalid(field, format!("{text:?}"), needed))
        };
        Ok([
            text("project id", project, is_guid, "a GUID of 8-4-4-4-12 hexadecimal digits")?,
            text("engine version", version, !version.is_empty(), "some text without a zero byte")?,
        ])
    }
}
