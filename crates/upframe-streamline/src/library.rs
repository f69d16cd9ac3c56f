//! Finds, verifies and loads the interposer.

#![expect(unsafe_code, reason = "the FFI layer")]

use std::ffi::{c_char, c_void};
use std::path::{Path, PathBuf};

use libloading::Library;
use upframe::{Error, Result};

use crate::Config;
use crate::abi::{self, Base, ViewportHandle};

pub const INTERPOSER: &str = "sl.interposer.dll";
pub const WINDOWS_ONLY: &str = "Streamline is Windows only";

macro_rules! exports {
    ($($(#[$meta:meta])* $field:ident = $symbol:literal($($argument:ty),*);)*) => {
        /// The interposer's functions. The library is never unloaded, because its threads outlive `slShutdown`.
        pub struct Exports {
            $($(#[$meta])* pub $field: unsafe extern "C" fn($($argument),*) -> i32,)*
        }

        fn exports(library: &Library) -> Result<Exports, libloading::Error> {
            // SAFETY: the signatures are those of Streamline's headers.
            unsafe { Ok(Exports { $($(#[$meta])* $field: *library.get($symbol.as_bytes())?,)* }) }
        }
    };
}

exports! {
    init = "slInit"(*const abi::Preferences, u64);
    shutdown = "slShutdown"();
    is_feature_supported = "slIsFeatureSupported"(u32, *const abi::AdapterInfo);
    get_feature_requirements = "slGetFeatureRequirements"(u32, *mut abi::FeatureRequirements);
    get_feature_version = "slGetFeatureVersion"(u32, *mut abi::FeatureVersion);
    set_vulkan_info = "slSetVulkanInfo"(*const abi::VulkanInfo);
    #[cfg(windows)]
    set_d3d_device = "slSetD3DDevice"(*mut c_void);
    get_feature_function = "slGetFeatureFunction"(u32, *const c_char, *mut *mut c_void);
    get_new_frame_token = "slGetNewFrameToken"(*mut *const c_void, *const u32);
    set_constants = "slSetConstants"(*const abi::Constants, *const c_void, *const ViewportHandle);
    evaluate_feature = "slEvaluateFeature"(u32, *const c_void, *const *const Base, u32, *mut c_void);
    free_resources = "slFreeResources"(u32, *const ViewportHandle);
}

/// The absolute path of a folder that holds the interposer.
pub fn locate(config: &Config) -> Result<PathBuf> {
    let unnamed = if cfg!(windows) { "no Streamline folder was named" } else { WINDOWS_ONLY };
    let folder = config.folder.as_ref().ok_or_else(|| Error::Device(unnamed.into()))?;
    match std::path::absolute(folder) {
        Ok(folder) if folder.join(INTERPOSER).is_file() => Ok(folder),
        _ => {
            let aside = if cfg!(windows) { String::new() } else { format!(" (and {WINDOWS_ONLY})") };
            Err(Error::Device(format!("there is no {INTERPOSER} in \"{}\"{aside}", folder.display())))
        }
    }
}

pub fn load(folder: &Path, allow_unsigned: bool) -> Result<Exports> {
    let path = folder.join(INTERPOSER);
    // The file stays open, and so unchanged, until it is loaded.
    #[cfg(windows)]
    let _verified = (!allow_unsigned).then(|| crate::signature::verify(&path)).transpose()?;
    if !cfg!(windows) && !allow_unsigned {
        return Err(Error::Device(WINDOWS_ONLY.into()));
    }
    let aside = if cfg!(windows) { String::new() } else { format!(" ({WINDOWS_ONLY})") };
    let refuse = |error| Error::Device(format!("cannot load {}: {error}{aside}", path.display()));
    // SAFETY: this runs the library's code, which is NVIDIA's or which the caller vouched for.
    let library = unsafe { Library::new(&path) }.map_err(refuse)?;
    exports(Box::leak(Box::new(library))).map_err(refuse)
}

/// A path as Streamline and Windows take it.
pub fn wide(path: &Path) -> Vec<u16> {
    #[cfg(windows)]
    let units = std::os::windows::ffi::OsStrExt::encode_wide(path.as_os_str());
    #[cfg(not(windows))]
    let units = path.to_string_lossy().encode_utf16().collect::<Vec<_>>().into_iter();
    units.chain([0]).collect()
}
