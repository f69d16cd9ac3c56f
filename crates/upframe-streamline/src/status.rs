//! What Streamline's results mean for the caller.

use upframe::{Error, Result};

use crate::log;

/// The names of `sl::Result`, from 0.
pub const NAMES: &str =
    "eOk eErrorIO eErrorDriverOutOfDate eErrorOSOutOfDate eErrorOSDisabledHWS eErrorDeviceNotCreated
    eErrorNoSupportedAdapterFound eErrorAdapterNotSupported eErrorNoPlugins eErrorVulkanAPI eErrorDXGIAPI eErrorD3DAPI
    eErrorNRDAPI eErrorNVAPI eErrorReflexAPI eErrorNGXFailed eErrorJSONParsing eErrorMissingProxy
    eErrorMissingResourceState eErrorInvalidIntegration eErrorMissingInputParameter eErrorNotInitialized
    eErrorComputeFailed eErrorInitNotCalled eErrorExceptionHandler eErrorInvalidParameter eErrorMissingConstants
    eErrorDuplicatedConstants eErrorMissingOrInvalidAPI eErrorCommonConstantsMissing eErrorUnsupportedInterface
    eErrorFeatureMissing eErrorFeatureNotSupported eErrorFeatureMissingHooks eErrorFeatureFailedToLoad
    eErrorFeatureWrongPriority eErrorFeatureMissingDependency eErrorFeatureManagerInvalidState eErrorInvalidState
    eWarnOutOfVRAM";

pub const INVALID_PARAMETER: i32 = 25;
const OUT_OF_VRAM: i32 = 39;

/// Makes a call into Streamline. A failure names the call, the cause and what Streamline logged about it.
pub fn call(name: &str, function: impl FnOnce() -> i32) -> Result<()> {
    let mark = log::mark();
    let result = function();
    let meaning = match result {
        0 => return Ok(()),
        OUT_OF_VRAM => {
            log::warn(format!("{name} did its work, but video memory is over budget"));
            return Ok(());
        }
        2 => "the NVIDIA driver is too old",
        3 => "Windows is too old",
        4 => "hardware-accelerated GPU scheduling is off in Windows' settings",
        6 | 7 | 32 => "this GPU does not support the feature",
        8 | 31 | 34 => "a plugin is absent from the folder or did not load",
        INVALID_PARAMETER => "Streamline does not support this mode or size",
        5 | 18..=21 | 23 | 26..=28 => "Upframe called Streamline wrongly; please report it",
        _ => "Streamline failed",
    };
    let symbol = usize::try_from(result).ok().and_then(|index| NAMES.split_whitespace().nth(index));
    log::settle();
    log::account_for(mark);
    let (symbol, logged) = (symbol.unwrap_or("an unknown result"), log::problems_since(mark));
    Err(Error::Device(format!("{meaning} ({name} returned {result}, {symbol}){logged}")))
}
